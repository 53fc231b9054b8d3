"""`fingerspell status`: what the running station is doing."""

import argparse
import dataclasses
import datetime
import json

from appliance.devices import board
from appliance.errors import FingerspellError
from appliance.station.findings import part_name
from appliance.station.home import Home
from appliance.station.status import read_status
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=_("print JSON"))


def run(args: argparse.Namespace) -> int:
    home = Home.find()
    status = read_status(home)
    if status is None:
        start = "sudo systemctl start fingerspell" if home.is_installed else "fingerspell run"
        raise FingerspellError(_("the station is not running; start it with: {command}", command=start))
    celsius, throttling = board.temperature_celsius(), board.throttling()
    if args.json:
        health = {"temperature_celsius": celsius, "throttling": throttling}
        print(json.dumps(dataclasses.asdict(status) | health, ensure_ascii=False))
        return 0
    uptime = datetime.timedelta(seconds=round(status.uptime_seconds))
    state, unknown = _("idle") if status.idle else _("in use"), _("unknown")
    rows = [
        (_("station"), _("{state}, up {uptime}", state=state, uptime=uptime)),
        (_("model"), f"{status.model or _('none')} ({status.alphabet})"),
        (_("activity"), status.activity),
        (_("frame rate"), _("{fps:.1f} a second", fps=status.fps)),
        (_("delay"), unknown if status.delay_ms is None else f"{status.delay_ms:.0f} ms"),
        *((part_name(device), about) for device, about in status.devices.items()),
        (_("temperature"), unknown if celsius is None else f"{celsius:.0f} °C"),
        (_("throttling"), unknown if throttling is None else ", ".join(map(_, throttling)) or _("none")),
        *([(_("unsaved"), str(status.unsaved))] if status.unsaved else []),
        *((_("FAULT"), message) for message in status.faults.values()),
    ]
    for name, value in rows:
        print(f"{name:<12} {value}")
    return 0
