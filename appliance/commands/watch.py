"""`fingerspell watch`: a running station's events, for other programs."""

import argparse

from appliance.station.home import Home
from appliance.station.link import event_lines
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _("It prints one line of JSON for each event, until the station stops.")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)  # as `run` takes it


def run(args: argparse.Namespace) -> int:
    for line in event_lines(Home.find()):
        print(line, flush=True)
    return 0
