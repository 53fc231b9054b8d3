"""How long `fingerspell report` takes on a school year of practice, and on ten.

python -m studies.report_speed
"""

import contextlib
import os
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from appliance.classroom.progress import Progress
from appliance.station.home import Home
from tools.screenshots import made_up_tries

PUPILS = 40
TRIES_IN_A_YEAR = 190 * 100  # by one pupil: a hundred on every school day
_REPEAT = """
INSERT INTO tries SELECT pupil, alphabet, letter, turn + ?1 * ?2, activity, outcome, seen_as
FROM tries WHERE turn <= ?2
"""


def cpu_seconds(home: Home, *options: str) -> float:
    """Of the whole command, from Python's start; the least of three runs."""
    command = [sys.executable, "-m", "appliance", "report", *options]
    environment = os.environ | {"FINGERSPELL_HOME": str(home.folder)}
    runs = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        runs.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(runs)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Home.at(Path(folder))
        progress = Progress(home.progress)
        pupils = progress.add(f"Pupil {number}" for number in range(PUPILS))

        def measure(years: int) -> None:
            seconds = [cpu_seconds(home, *options) for options in ((), ("--csv",), ("--html",))]
            print(
                f"{years * PUPILS * TRIES_IN_A_YEAR:>9} tries, {progress.path.stat().st_size / 1e6:3.0f} MB:",
                "terminal {:.2f} s, CSV {:.2f} s, HTML {:.2f} s".format(*seconds),
            )

        measure(0)
        progress.record(made_up_tries(pupils, TRIES_IN_A_YEAR, random.Random(0)))
        measure(1)
        with contextlib.closing(sqlite3.connect(progress.path)) as database, database:
            database.executemany(_REPEAT, [(year, TRIES_IN_A_YEAR) for year in range(1, 10)])
        measure(10)


if __name__ == "__main__":
    main()
