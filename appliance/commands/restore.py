"""`fingerspell restore`: replace all that the station stores with a backup."""

import argparse

from appliance.commands.terminal import seekable_input, show
from appliance.station.home import Home
from appliance.teacher import backups
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _("Results that are not in the backup are lost. To keep them, use merge.")
    parser.add_argument("file", metavar=_("FILE"), help=_("a backup, or - for standard input"))


def run(args: argparse.Namespace) -> int:
    with seekable_input(args.file) as source:
        show(backups.restore(Home.find(), source))
    return 0
