"""School years. The progress file holds this one, and each earlier one is a file of its own beside it."""

import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path

from appliance import files
from appliance.classroom import database
from appliance.classroom.plan import Plan
from appliance.classroom.progress import Progress
from appliance.classroom.roster import PUPILS_TABLES

ARCHIVES = "year-[0-9]*.sqlite"


@dataclass(frozen=True)
class Year:
    number: int
    since: int
    """Milliseconds since 1970, when the year or else the file began."""

    @classmethod
    def of(cls, connection: sqlite3.Connection, schema: str = "main") -> "Year":
        return cls(*connection.execute(f"SELECT year, since FROM {schema}.class").fetchone())

    def ended_before(self, other: "Year") -> bool:
        """A station that was first used during the other's year has a lower number, but is in that year."""
        return self.number < other.number and self.since < other.since


def year_of(path: Path) -> Year:
    with database.opened(path) as connection:
        return Year.of(connection)


def archives(folder: Path) -> dict[int, Progress]:
    """The earlier years, by their numbers on this station, oldest first."""
    numbers = (path.stem.removeprefix("year-") for path in folder.glob(ARCHIVES))
    return {
        n: Progress(folder, name=f"year-{n}.sqlite") for n in sorted(map(int, filter(str.isdecimal, numbers)))
    }


def start_year(progress: Progress) -> int:
    """Archive the class and its results, and rewind the plan. Returns the archive's number."""
    plan = progress.plan()
    with progress.opened(write=True) as connection:
        year = Year.of(connection)
        number = archive(progress, connection)
        since = max(int(1000 * time.time()), year.since + 1)
        connection.execute("UPDATE class SET year = year + 1, since = ?", (since,))
        if plan.current:
            connection.execute(
                "UPDATE class SET plan = ?, plan_turn = max(plan_turn + 1, since)",
                (Plan(plan.weeks, plan.weeks[0].name).to_json(),),
            )
    return number


def archive(progress: Progress, connection: sqlite3.Connection) -> int:
    """Copy the file, and then empty it in `connection`'s transaction, which must have changed nothing yet."""
    earlier = archives(progress.path.parent)
    number = max(earlier, default=0)
    # A try that was killed after its copy has left one of this same year, to be replaced.
    if not number or year_of(earlier[number].path) != Year.of(connection):
        number += 1
    path = progress.path.with_name(f"year-{number}.sqlite")
    with files.replacing(path) as unfinished:
        database.copy(progress.path, unfinished)
        database.remove_journal(path)
    for table in (*PUPILS_TABLES, "names", "links"):
        connection.execute(f"DELETE FROM {table}")
    connection.execute("UPDATE class SET untidy = 1")
    return number
