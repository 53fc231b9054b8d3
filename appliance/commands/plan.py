"""`fingerspell plan`: the weeks, and who has done this one's words."""

import argparse
import dataclasses
import json

from appliance.classroom.progress import Progress
from appliance.commands.terminal import add_action, print_table, show
from appliance.station.home import Home
from appliance.teacher import plan, results
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _("`fingerspell words set` takes a whole plan from a spreadsheet.")
    parser.set_defaults(action=_show, json=False)
    actions = parser.add_subparsers(metavar=_("ACTION"))
    listing = add_action(actions, "show", _("show the weeks (the default)"), _show)
    listing.add_argument("--json", action="store_true", help=_("print JSON"))
    save = add_action(actions, "set", _("add a week, or change one"), _set)
    save.add_argument("--letters", metavar=_("LIST"), help=_("such as A,B,CH or A-E"))
    save.add_argument("--words", metavar=_("LIST"), help=_("with commas between them"))
    use = add_action(actions, "use", _("go to a week"), _use)
    add_action(actions, "next", _("go to the next week"), _next)
    remove = add_action(actions, "remove", _("delete a week, and keep its results"), _remove)
    add_action(actions, "done", _("show who has spelled this week's words"), _done)
    for subparser in (save, use, remove):
        subparser.add_argument("week", metavar=_("WEEK"))


def run(args: argparse.Namespace) -> int:
    args.action(args, Home.find())
    return 0


def _show(args: argparse.Namespace, home: Home) -> None:
    stored = Progress(home.progress).plan()
    if args.json:
        weeks = [dataclasses.asdict(week) | {"current": week == stored.current} for week in stored.weeks]
        print(json.dumps(weeks, ensure_ascii=False))
        return
    print_table(
        [
            ("*" if week == stored.current else " ", week.name, " ".join(week.letters), " ".join(week.words))
            for week in stored.weeks
        ]
    )


def _set(args: argparse.Namespace, home: Home) -> None:
    """An option that is left out keeps what the week had."""
    with home.changing():
        old = Progress(home.progress).plan().named(args.week)
        letters = ",".join(old.letters if old else ()) if args.letters is None else args.letters
        words = "\n".join(old.words if old else ()) if args.words is None else args.words
        show(plan.save_week(home, old.name if old else args.week, letters, words, old.name if old else None))


def _use(args: argparse.Namespace, home: Home) -> None:
    show(plan.choose_week(home, args.week))


def _next(args: argparse.Namespace, home: Home) -> None:
    show(plan.next_week(home))


def _remove(args: argparse.Namespace, home: Home) -> None:
    show(plan.remove_week(home, args.week))


def _done(args: argparse.Namespace, home: Home) -> None:
    week, done = results.words_done(home)
    if not done:
        print(_("There are no pupils or no words yet."))
    print_table([(name, f"{len(words)}/{len(week.words)}", " ".join(words)) for name, words in done.items()])
