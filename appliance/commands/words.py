"""`fingerspell words`: check, set and show the teacher's word list."""

import argparse
import json
import sys

from appliance.classroom.sheets import LARGEST_BYTES
from appliance.commands.terminal import add_action, read_input, show
from appliance.station.home import Home
from appliance.teacher import plan
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar=_("ACTION"), required=True)
    check = add_action(actions, "check", _("print a list as it would be practised"), _check)
    store = add_action(actions, "set", _("make a list the station's, or a sheet with weeks its plan"), _set)
    listing = add_action(actions, "show", _("print the station's list"), _show)
    for subparser in (check, store):
        subparser.add_argument(
            "file", metavar=_("FILE"), help=_("plain text or CSV, or - for standard input")
        )
        subparser.add_argument(
            "--alphabet", type=str.lower, metavar=_("NAME"), help=_("default: the station's")
        )
    for subparser in (check, listing):
        subparser.add_argument("--json", action="store_true", help=_("print JSON"))


def run(args: argparse.Namespace) -> int:
    args.action(args, Home.find())
    return 0


def _check(args: argparse.Namespace, home: Home) -> None:
    word_list = plan.check_words(home, *read_input(args.file, LARGEST_BYTES), args.alphabet)
    weeks = [f"{week.name}: {' '.join([*week.letters, *week.words])}" for week in word_list.weeks]
    for note in (*word_list.notes, *weeks):
        print(f"fingerspell: {note}", file=sys.stderr)
    _print(word_list.words, args.json)


def _set(args: argparse.Namespace, home: Home) -> None:
    show(plan.set_words(home, *read_input(args.file, LARGEST_BYTES), args.alphabet))


def _show(args: argparse.Namespace, home: Home) -> None:
    _print(plan.station_words(home), args.json)


def _print(words: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(words, ensure_ascii=False))
    elif words:
        print(*words, sep="\n")
