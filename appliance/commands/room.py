"""`fingerspell room`: merge a room's stations with each other, over SSH."""

import argparse
from pathlib import Path

from appliance.errors import FingerspellError
from appliance.teacher.room import merge_room
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hosts", nargs="+", metavar=_("STATION"), help=_("as ssh takes it: teacher@station1.local")
    )
    parser.add_argument(
        "--save", type=Path, metavar=_("FILE"), help=_("also keep the merged class here, as a backup")
    )
    parser.add_argument(
        "-F", dest="config", type=Path, metavar=_("FILE"), help=_("OpenSSH's configuration file")
    )


def run(args: argparse.Namespace) -> int:
    failed = []
    for answer in merge_room(args.hosts, args.config, args.save):
        verdict = _("FAILED: {fault}", fault=answer.fault) if answer.fault else _("ok")
        print(f"{answer.host}: {verdict}", *(f"    {line}" for line in answer.lines), sep="\n", flush=True)
        failed += [answer.host] * bool(answer.fault)
    if failed:
        raise FingerspellError(
            _("not merged: {hosts}; mend that and run this again", hosts=", ".join(failed))
        )
    return 0
