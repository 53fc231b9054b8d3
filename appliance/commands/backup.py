"""`fingerspell backup`: write all that the station stores as one file."""

import argparse
import sys
from pathlib import Path

from appliance.commands.terminal import STANDARD_STREAM, warn
from appliance.errors import FingerspellError
from appliance.station.backup_file import pack
from appliance.station.home import Home
from appliance.teacher import backups, results
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar=_("FILE"), help=_("a name such as room3.zip, or - for standard output")
    )
    parser.add_argument(
        "--class-only", action="store_true", help=_("only this year's pupils, plan and results")
    )


def run(args: argparse.Namespace) -> int:
    home = Home.find()
    if args.file != STANDARD_STREAM:
        backups.save_backup(home, Path(args.file), args.class_only)
        print(_("Saved {name}.", name=args.file), backups.class_size(home))
    elif sys.stdout.isatty():
        raise FingerspellError(_("a backup is not text; give a file's name"))
    else:
        pack(home, sys.stdout.buffer, args.class_only)
    warn(results.unsaved_warning(home))
    return 0
