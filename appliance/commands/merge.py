"""`fingerspell merge`: add the pupils and results in other stations' backups."""

import argparse
import contextlib

from appliance.commands.terminal import seekable_input, show
from appliance.station.home import Home
from appliance.teacher import backups
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar=_("FILE"), help=_("a backup, or - for standard input"))


def run(args: argparse.Namespace) -> int:
    with contextlib.ExitStack() as stack:
        show(backups.merge(Home.find(), [stack.enter_context(seekable_input(file)) for file in args.files]))
    return 0
