"""`fingerspell pupils`: who has their progress kept."""

import argparse

from appliance.classroom.database import tidy
from appliance.classroom.progress import Progress
from appliance.station.home import Home


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("list", help="show the pupils (the default)")
    for action, summary in (
        ("add", "start keeping progress"),
        ("erase", "remove pupils and all their results"),
    ):
        subparser = actions.add_parser(action, help=summary)
        subparser.add_argument("names", nargs="+", metavar="NAME", help='quote one with spaces: "Ana Sofía"')
    rename = actions.add_parser("rename", help="change a name, and keep the results")
    rename.add_argument("name", metavar="NAME")
    rename.add_argument("new_name", metavar="NEW_NAME")


def run(args: argparse.Namespace) -> int:
    home = Home.find()
    progress = Progress(home.progress)
    if args.action in (None, "list"):
        print(*(f"{name}\n" for name in progress.pupils()), sep="", end="")
        return 0
    with home.changing():
        if args.action == "add":
            # People separate a list with commas, which a shell leaves on the names.
            added = progress.add(name.rstrip(",;") for name in args.names)
            print(f"Added {', '.join(added)}." if added else "Already listed.")
        elif args.action == "erase":
            print(f"Erased {', '.join(progress.erase(args.names))}.")
            tidy(progress.path)
        else:
            print(f"Renamed to {progress.rename(args.name, args.new_name)}.")
    return 0
