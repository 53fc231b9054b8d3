"""`fingerspell doctor`: check each device and permission, and say how to mend it."""

import argparse
import dataclasses
import json

from appliance.errors import FingerspellError
from appliance.station.checkup import check_station
from appliance.station.findings import part_name
from appliance.station.home import Home
from appliance.translation import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=_("print one JSON object for each check"))


def run(args: argparse.Namespace) -> int:
    faulty = []
    for finding in check_station(Home.find()):
        verdict = {"ok": _("ok"), "note": _("note"), "fault": _("FAULT")}[finding.verdict]
        line = f"{verdict:<5} {part_name(finding.part):<11} {finding.message}"
        print(json.dumps(dataclasses.asdict(finding), ensure_ascii=False) if args.json else line, flush=True)
        faulty += [part_name(finding.part)] * (finding.verdict == "fault")
    if faulty:
        raise FingerspellError(
            _("mend these, as their lines say: {parts}", parts=", ".join(dict.fromkeys(faulty)))
        )
    return 0
