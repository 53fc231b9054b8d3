"""How long the console's pages, the reports and a merge take, on a year of practice and on ten times that.

python -m studies.report_speed
"""

import io
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from appliance.classroom.progress import Progress
from appliance.console.app import create_app
from appliance.station.backup_file import pack
from appliance.station.home import Home
from appliance.teacher import backups
from studies.made_up_class import made_up_names, practise

PUPILS, STATIONS, WEEKS = 40, 3, 38
DAILY_TRIES = 33  # by each pupil on each station: about a hundred a day in all
PAGES = (
    "/results",
    "/results?pupil=Diego Cruz Peña",
    "/results?week=Semana 20",
    "/results?activity=quiz&last=10",
    "/results/print",
    "/results/csv",
    "/class",
    "/plan",
    "/plan/week",
    "/models",
    "/station",
    "/backups",
)
# Earlier years of the same tries, on days of their own, so that the sums grow as well.
_REPEAT = """
INSERT INTO tries SELECT pupil, alphabet, letter, turn - ?1 * 86400000, nonce, activity, outcome, seen_as,
    first, week, day - ?1 FROM temp.one_year
"""


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least of some runs."""
    runs = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        runs.append(time.process_time() - start)
    return min(runs)


def time_pages(home: Home) -> dict[str, float]:
    client = create_app(home, key="key").test_client()
    client.get("/?key=key")

    def fetch(page: str) -> None:
        assert client.get(page).status_code == 200, page

    return {page: cpu_seconds(lambda: fetch(page), 3) for page in PAGES}  # noqa: B023


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        homes = [Home.at(Path(folder, str(number))) for number in range(STATIONS)]
        sources = []
        for number, home in enumerate(homes):
            Progress(home.progress).add(made_up_names(PUPILS))
            practise(Progress(home.progress), WEEKS, DAILY_TRIES, random.Random(number))
            sources.append((file := io.BytesIO(), str(number)))
            seconds = cpu_seconds(lambda: pack(home, file))  # noqa: B023
        print(f"backup of one station: {seconds:.1f} s, {file.tell() / 1e6:.0f} MB")
        for turn in ("first", "second"):
            seconds = cpu_seconds(lambda: backups.merge(homes[0], sources[1:]))
            print(f"{turn} merge of the others: {seconds:.1f} s")
        progress = Progress(homes[0].progress)
        tries = PUPILS * STATIONS * WEEKS * 5 * DAILY_TRIES
        print(f"{tries} tries, {progress.path.stat().st_size / 1e6:.0f} MB")
        year = time_pages(homes[0])
        with progress.opened(write=True) as connection:
            connection.execute("CREATE TEMP TABLE one_year AS SELECT * FROM tries")
            connection.executemany(_REPEAT, [(364 * years,) for years in range(1, 10)])
        for page, seconds in time_pages(homes[0]).items():
            print(f"{page:<34} {year[page]:.3f} s, and {seconds:.3f} s with ten times the tries")


if __name__ == "__main__":
    main()
