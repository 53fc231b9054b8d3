"""`fingerspell pupils`: who has their progress kept."""

import argparse

from appliance.classroom.progress import Progress
from appliance.classroom.sheets import LARGEST_BYTES
from appliance.commands.terminal import STANDARD_STREAM, add_action, read_input, show
from appliance.station.home import Home
from appliance.teacher import pupils
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar=_("ACTION"))
    add_action(actions, "list", _("show the pupils (the default)"), _list)
    add = add_action(actions, "add", _("start keeping progress"), _add)
    add_action(actions, "import", _("add the pupils in a class list"), _import).add_argument(
        "file", metavar=_("FILE"), help=_("plain text or CSV, or - for standard input")
    )
    rename = add_action(actions, "rename", _("change a name, and keep the results"), _rename)
    join = add_action(actions, "join", _("make one pupil of two, under the first name"), _join)
    erase = add_action(actions, "erase", _("remove pupils and all their results"), _erase)
    add_action(actions, "new-year", _("archive the class, and start with an empty one"), _start_year)
    for subparser in (add, erase):
        subparser.add_argument(
            "names", nargs="+", metavar=_("NAME"), help=_('quote one with spaces: "Ana Sofía"')
        )
    for subparser, other in ((rename, _("NEW_NAME")), (join, _("OTHER_NAME"))):
        subparser.add_argument("name", metavar=_("NAME"))
        subparser.add_argument("other_name", metavar=other)


def run(args: argparse.Namespace) -> int:
    args.action(args, Home.find())
    return 0


def _list(args: argparse.Namespace, home: Home) -> None:
    for name in Progress(home.progress).pupils():
        print(name)


def _add(args: argparse.Namespace, home: Home) -> None:
    if args.names == [STANDARD_STREAM]:
        show(pupils.import_list(home, *read_input(STANDARD_STREAM, LARGEST_BYTES)))
    else:
        show(pupils.add(home, args.names))


def _import(args: argparse.Namespace, home: Home) -> None:
    show(pupils.import_list(home, *read_input(args.file, LARGEST_BYTES)))


def _rename(args: argparse.Namespace, home: Home) -> None:
    show(pupils.rename(home, args.name, args.other_name))


def _join(args: argparse.Namespace, home: Home) -> None:
    show(pupils.join(home, args.name, args.other_name))


def _erase(args: argparse.Namespace, home: Home) -> None:
    show(pupils.erase(home, args.names))


def _start_year(args: argparse.Namespace, home: Home) -> None:
    show(pupils.start_year(home))
