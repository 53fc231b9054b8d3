"""`fingerspell report`: the class's progress, letter by letter."""

import argparse
import contextlib
import os
import shutil
import sys
from pathlib import Path

from appliance.classroom import report_page, reports
from appliance.classroom.progress import Progress
from appliance.classroom.sums import Selection
from appliance.commands.terminal import STANDARD_STREAM, warn
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.station.settings import english_value
from appliance.teacher import results
from appliance.translation import LANGUAGES, _, speaking


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pupils", nargs="*", metavar=_("PUPIL"), help=_("only these pupils"))
    for option, summary in (
        ("--csv", _("write a table for Excel (default: to standard output)")),
        ("--html", _("write a page to print (default: to standard output)")),
    ):
        add(option, nargs="?", const=STANDARD_STREAM, metavar=_("FILE"), help=summary)
    add("--last", type=int, metavar="N", help=_("count each pupil's last N tries at a letter"))
    add("--activity", type=english_value, choices=results.MARKED_ACTIVITIES, help=_("count one activity"))
    add("--week", metavar=_("WEEK"), help=_("count one week of the plan"))
    add("--year", type=int, metavar="N", help=_("show an archived year"))
    add("--language", choices=LANGUAGES, help=_("default: that of the station's screens"))


def run(args: argparse.Namespace) -> int:
    if args.csv and args.csv == args.html:
        raise FingerspellError(_("--csv and --html cannot go to one place; give each a file"))
    home = Home.find()
    for option, target in (("csv", args.csv), ("html", args.html)):
        _refuse_a_name(home, option, target)
    question = results.Question(args.pupils, Selection(args.last, args.activity, args.week), args.year)
    report = results.report(home, question, language := args.language or results.report_language(home))
    warn(results.unsaved_warning(home))
    with speaking(language):
        for target, form in ((args.csv, reports.as_csv), (args.html, report_page.as_page)):
            if target == STANDARD_STREAM:
                sys.stdout.buffer.write(form(report))
            elif target:
                _write_privately(Path(target), form(report))
        if not (args.csv or args.html):
            print(reports.as_text(report, shutil.get_terminal_size((200, 0)).columns), end="")
    return 0


def _refuse_a_name(home: Home, option: str, target: str | None) -> None:
    """In `report --html Ana`, Ana stands where the file does."""
    if target in (None, "", STANDARD_STREAM) or Path(target).name != target:
        return
    if not Path(target).suffix.strip(".").isalnum() or Progress(home.progress).lists(target):
        message = _(
            "--{option} {target}: a pupil or a file? For a pupil, put the name before --{option}. "
            "For a file, end its name with .{option}",
            option=option,
            target=target,
        )
        raise FingerspellError(message)


def _write_privately(path: Path, content: bytes) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if path.is_file():
            with contextlib.suppress(PermissionError):  # someone else's, or on a memory stick
                path.chmod(0o600)
        file.write(content)
