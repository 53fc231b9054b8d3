"""`fingerspell report`: the class's progress, letter by letter."""

import argparse
import shutil
import sys
from pathlib import Path

from appliance.activities.view import ACTIVITIES
from appliance.alphabets import load_alphabet
from appliance.classroom import reports
from appliance.classroom.progress import Progress, ProgressError
from appliance.classroom.results import gather
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.station.settings import salvage_settings

MOST_LAST = 10**9


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pupils", nargs="*", metavar="PUPIL", help="only these pupils")
    for option, kind in (("--csv", "a table for Excel"), ("--html", "a page to print")):
        parser.add_argument(
            option, nargs="?", const="-", metavar="FILE", help=f"write {kind} (default: to standard output)"
        )
    parser.add_argument("--last", type=int, metavar="N", help="count each pupil's last N tries at a letter")
    parser.add_argument("--activity", choices=ACTIVITIES[1:], help="count one activity")
    parser.add_argument("--language", choices=("es", "en"), help="default: that of the station's screens")


def run(args: argparse.Namespace) -> int:
    if args.last is not None and not 0 < args.last <= MOST_LAST:
        raise FingerspellError(f"--last {args.last}: give a number of tries, such as 10")
    if args.csv and args.csv == args.html:
        raise FingerspellError("--csv and --html cannot go to one place; give each a file")
    home = Home.find()
    settings, _ = salvage_settings(home.settings)
    progress = Progress(home.progress)
    pupils = [progress.find(name).name for name in args.pupils] or progress.pupils()
    if not pupils:
        raise ProgressError(
            "progress is kept only for listed pupils; add them with: fingerspell pupils add NAME"
        )
    gathered = gather(progress, pupils, settings.alphabet, args.last, args.activity)
    chosen = args.language or settings.language
    language = (load_alphabet(settings.alphabet).language or "es") if chosen == "auto" else chosen
    for target, form in ((args.csv, reports.as_csv), (args.html, reports.as_page)):
        if target == "-":
            sys.stdout.buffer.write(form(gathered, language))
        elif target:
            Path(target).write_bytes(form(gathered, language))
    if not (args.csv or args.html):
        print(reports.as_text(gathered, language, shutil.get_terminal_size((200, 0)).columns), end="")
    return 0
