"""`fingerspell settings`: get, set or reset the station's settings."""

import argparse
import dataclasses
import json
import sys
from pathlib import Path

from appliance.errors import SettingsError
from appliance.station.home import Home
from appliance.station.settings import as_text, clean_value, known_key, load_settings, salvage_settings


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    get = actions.add_parser("get", help="print one setting, or all of them")
    get.add_argument("key", nargs="?", metavar="KEY")
    get.add_argument("--json", action="store_true", help="print JSON")
    get.add_argument("--settings", type=Path, metavar="FILE", help="check and print this file instead")
    get.set_defaults(action=_get)
    set_ = actions.add_parser("set", help="check a value and apply it, without a restart")
    set_.add_argument("key", metavar="KEY")
    set_.add_argument("value", nargs="+", metavar="VALUE")
    set_.set_defaults(action=_set)
    reset = actions.add_parser("reset", help="put one setting, or all of them, back to the default")
    reset.add_argument("key", nargs="?", metavar="KEY")
    reset.set_defaults(action=_reset)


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
    from appliance.station.settings_file import change_settings

    key = known_key(args.key)
    value = _usable(home, key, clean_value(key, " ".join(args.value)))
    changed = change_settings(home, {key: value})
    print(f"{key} is {'now' if changed else 'already'} {as_text(value)}")
    _warn(home)


def _reset(args: argparse.Namespace, home: Home) -> None:
    from appliance.station.settings_file import change_settings, reset_settings

    if args.key:
        change_settings(home, {args.key: None})
    else:
        reset_settings(home)
    print(f"{args.key or 'every setting'} is back to its default")
    _warn(home)


def _usable(home: Home, key: str, value: object) -> object:
    """Refuse a well-formed value that would stop this station from reading."""
    if key == "alphabet":
        from appliance.station.model_store import ModelStore

        if value not in (known := ModelStore(home.models).alphabets()):
            raise SettingsError(f"no model reads {value}; give one of {', '.join(known)}, or install a model")
    if key == "tracker" and value == "mediapipe":
        import importlib.util

        if not importlib.util.find_spec("mediapipe"):
            raise SettingsError("the mediapipe package is not installed; keep the tracker litert")
    if key == "camera":
        from appliance.devices.cameras import is_video, video_path

        if is_video(str(value)):
            return str(video_path(str(value)))  # absolute, since the daemon runs in another folder
    return value


def _warn(home: Home) -> None:
    for problem in salvage_settings(home.settings)[1]:
        print(f"fingerspell: warning: {problem}", file=sys.stderr)
