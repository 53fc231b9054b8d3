"""`fingerspell doctor`: check each device and permission, and say how to mend it."""

import argparse
import dataclasses
import json

from appliance.errors import FingerspellError
from appliance.station.checkup import check_station
from appliance.station.home import Home


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object for each check")


def run(args: argparse.Namespace) -> int:
    faulty = []
    for finding in check_station(Home.find()):
        verdict = finding.verdict.replace("fault", "FAULT")
        line = f"{verdict:<6}{finding.part:<12}{finding.message}"
        print(json.dumps(dataclasses.asdict(finding), ensure_ascii=False) if args.json else line, flush=True)
        faulty += [finding.part] * (finding.verdict == "fault")
    if faulty:
        raise FingerspellError(f"mend these, as their lines say: {', '.join(dict.fromkeys(faulty))}")
    return 0
