"""Adding another station's progress file to ours. The result is the same in any order, and if repeated."""

import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

from appliance.classroom import database
from appliance.classroom.progress import Progress
from appliance.classroom.roster import ERASED, Roster, name_rank
from appliance.classroom.years import Year, archive

_LIVING = f"pupil IN (SELECT key FROM main.names WHERE version < {ERASED})"


@dataclass
class Merged:
    """What a merge changed here."""

    is_of_earlier_year: bool = False
    """If so, nothing."""
    archived_year: int | None = None
    added: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    erased: list[str] = field(default_factory=list)
    kept_erased: list[str] = field(default_factory=list)
    """Those whom the other station still lists."""
    tries: int = 0
    has_new_plan: bool = False


def merge_file(progress: Progress, path: Path) -> Merged:
    """All of a file that passed `Progress.check`, in one transaction."""
    theirs = Progress(path.parent, name=path.name).roster()
    database.create(progress.path)
    with progress.opened() as connection:
        connection.execute("ATTACH ? AS other", (str(path),))
        connection.execute("BEGIN IMMEDIATE")
        ours, other = Year.of(connection), Year.of(connection, "other")
        if other.ended_before(ours):
            return Merged(is_of_earlier_year=True)
        merged = Merged(archived_year=archive(progress, connection) if ours.ended_before(other) else None)
        if (other.number, -other.since) > (ours.number, -ours.since):
            connection.execute("UPDATE main.class SET year = ?, since = ?", (other.number, other.since))
        before = Roster(connection).pupils
        now = {key: pupil for pupil in _merge_pupils(connection).pupils for key in pupil.keys}
        known = {now[pupil.id] for pupil in before if pupil.id in now}
        merged.added = [pupil.name for pupil in dict.fromkeys(now.values()) if pupil not in known]
        merged.renamed = {p.name: now[p.id].name for p in before if p.id in now and now[p.id].name != p.name}
        merged.erased = [pupil.name for pupil in before if pupil.id not in now]
        merged.kept_erased = [pupil.name for pupil in theirs if pupil.id not in now]
        merged.tries = _merge_results(connection)
        merged.has_new_plan = _merge_plan(connection)
    return merged


def _merge_pupils(connection: sqlite3.Connection) -> Roster:
    ours = {key: name_rank(*row) for key, *row in connection.execute("SELECT * FROM main.names")}
    for key, *row in connection.execute("SELECT * FROM other.names").fetchall():
        if key not in ours or name_rank(*row) > ours[key]:
            connection.execute("REPLACE INTO main.names VALUES (?, ?, ?, ?)", (key, *row))
    connection.execute("INSERT OR IGNORE INTO main.links SELECT * FROM other.links")
    roster = Roster(connection)
    roster.settle()
    return roster


def _merge_results(connection: sqlite3.Connection) -> int:
    """Returns the number of new tries."""
    for table, conflict in (("words", database.BETTER_WORD), ("notes", database.HIGHER_NOTE)):
        connection.execute(f"INSERT INTO main.{table} SELECT * FROM other.{table} WHERE {_LIVING} {conflict}")
    return connection.execute(
        f"INSERT INTO main.tries SELECT * FROM other.tries WHERE {_LIVING} ON CONFLICT DO NOTHING"
    ).rowcount


def _merge_plan(connection: sqlite3.Connection) -> bool:
    """The plan that was changed last wins. Returns whether ours is now different."""
    ours, theirs = (
        connection.execute(f"SELECT plan_turn, plan FROM {schema}.class").fetchone()
        for schema in ("main", "other")
    )
    if theirs > ours:
        connection.execute("UPDATE main.class SET plan_turn = ?, plan = ?", theirs)
    return bool(theirs > ours and theirs[1] != ours[1])
