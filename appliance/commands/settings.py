"""`fingerspell settings`: get, set or reset the station's settings."""

import argparse
import dataclasses
import json
from pathlib import Path

from appliance.commands.terminal import add_action, show
from appliance.station.home import Home
from appliance.station.settings import as_text, known_key, load_settings
from appliance.teacher import settings
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar=_("ACTION"), required=True)
    get = add_action(actions, "get", _("print one setting, or all of them"), _get)
    get.add_argument("key", nargs="?", metavar=_("KEY"))
    get.add_argument("--json", action="store_true", help=_("print JSON"))
    get.add_argument("--settings", type=Path, metavar=_("FILE"), help=_("check and print this file instead"))
    change = add_action(actions, "set", _("check a value and apply it, without a restart"), _set)
    change.add_argument("key", metavar=_("KEY"))
    change.add_argument("value", nargs="+", metavar=_("VALUE"))
    reset = add_action(actions, "reset", _("put one setting, or all of them, back to the default"), _reset)
    reset.add_argument("key", nargs="?", metavar=_("KEY"))


def run(args: argparse.Namespace) -> int:
    args.action(args, Home.find())
    return 0


def _get(args: argparse.Namespace, home: Home) -> None:
    if args.settings:
        args.settings.stat()  # only the station's own file is optional
    values = dataclasses.asdict(load_settings(args.settings or home.settings))
    if args.json:
        print(json.dumps(values[known_key(args.key)] if args.key else values, ensure_ascii=False))
    elif args.key:
        print(as_text(values[known_key(args.key)]))
    else:
        for key, value in values.items():
            print(f"{key:<16} {as_text(value)}")


def _set(args: argparse.Namespace, home: Home) -> None:
    show(settings.change(home, {args.key: " ".join(args.value)}))


def _reset(args: argparse.Namespace, home: Home) -> None:
    show(settings.reset(home, args.key))
