"""`fingerspell status`: what the running station is doing."""

import argparse
import dataclasses
import datetime
import json

from appliance.devices import board
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.station.status import read_status


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    home = Home.find()
    status = read_status(home)
    if status is None:
        start = "sudo systemctl start fingerspell" if home.is_installed else "fingerspell run"
        raise FingerspellError(f"the station is not running; start it with: {start}")
    celsius, throttling = board.temperature_celsius(), board.throttling()
    if args.json:
        health = {"temperature_celsius": celsius, "throttling": throttling}
        print(json.dumps(dataclasses.asdict(status) | health, ensure_ascii=False))
        return 0
    uptime = datetime.timedelta(seconds=round(status.uptime_seconds))
    rows = [
        ("station", f"{'idle' if status.idle else 'in use'}, up {uptime}"),
        ("model", f"{status.model or 'none'} ({status.alphabet})"),
        ("activity", status.activity),
        ("frame rate", f"{status.fps:.1f} a second"),
        ("delay", "unknown" if status.delay_ms is None else f"{status.delay_ms:.0f} ms"),
        *status.devices.items(),
        ("temperature", "unknown" if celsius is None else f"{celsius:.0f} °C"),
        ("throttling", "unknown" if throttling is None else ", ".join(throttling) or "none"),
        *(("FAULT", message) for message in status.faults.values()),
    ]
    for name, value in rows:
        print(f"{name:<12} {value}")
    return 0
