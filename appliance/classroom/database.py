"""The progress file: its tables, how it is opened, and how an older one is brought up to date.

Every table can be merged with another station's in any order and any number of times: a row is either
never changed, or replaced only by one that ranks higher. docs/class-files.md describes the format.
"""

import contextlib
import sqlite3
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from appliance import files
from appliance.classroom.roster import Roster
from appliance.errors import FingerspellError
from appliance.translation import _

FORMAT = 2
WAIT_SECONDS = 30.0

# Tries lie in the order in which they are read, so a report or a quiz never sorts them.
# The triggers keep the sums that reports show, so that a year's report reads no try.
# `check` compares these statements with the stored ones, so even a change of layout is a new format.
_SCHEMA = (
    """CREATE TABLE class (
        year INTEGER NOT NULL, since INTEGER NOT NULL, plan_turn INTEGER NOT NULL, plan TEXT NOT NULL,
        untidy INTEGER NOT NULL
    ) STRICT""",
    """CREATE TABLE names (
        key INTEGER PRIMARY KEY, version INTEGER NOT NULL, name TEXT NOT NULL, icon INTEGER NOT NULL
    ) STRICT""",
    "CREATE TABLE links (key INTEGER, same_as INTEGER, PRIMARY KEY (key, same_as)) STRICT, WITHOUT ROWID",
    """CREATE TABLE tries (
        pupil INTEGER, alphabet TEXT, letter TEXT, turn INTEGER, nonce INTEGER,
        activity TEXT NOT NULL, outcome INTEGER NOT NULL CHECK (outcome BETWEEN 0 AND 2),
        seen_as TEXT NOT NULL, first INTEGER NOT NULL, week TEXT NOT NULL, day INTEGER NOT NULL,
        PRIMARY KEY (pupil, alphabet, letter, turn, nonce)
    ) STRICT, WITHOUT ROWID""",
    """CREATE TABLE words (
        pupil INTEGER, week TEXT, alphabet TEXT, activity TEXT, word TEXT, merit INTEGER NOT NULL,
        PRIMARY KEY (pupil, week, alphabet, activity, word)
    ) STRICT, WITHOUT ROWID""",
    """CREATE TABLE notes (
        pupil INTEGER, alphabet TEXT, subject TEXT, rank REAL NOT NULL, value ANY NOT NULL,
        PRIMARY KEY (pupil, alphabet, subject)
    ) STRICT, WITHOUT ROWID""",
    """CREATE TABLE letter_sums (
        pupil INTEGER, alphabet TEXT, letter TEXT, activity TEXT, outcome INTEGER, seen_as TEXT,
        tries INTEGER NOT NULL, firsts INTEGER NOT NULL,
        PRIMARY KEY (pupil, alphabet, letter, activity, outcome, seen_as)
    ) STRICT, WITHOUT ROWID""",
    """CREATE TABLE day_sums (
        pupil INTEGER, day INTEGER, alphabet TEXT, activity TEXT, week TEXT, outcome INTEGER,
        tries INTEGER NOT NULL, firsts INTEGER NOT NULL,
        PRIMARY KEY (pupil, day, alphabet, activity, week, outcome)
    ) STRICT, WITHOUT ROWID""",
    """CREATE TRIGGER keep_sums AFTER INSERT ON tries BEGIN
        INSERT INTO letter_sums
        VALUES (new.pupil, new.alphabet, new.letter, new.activity, new.outcome, new.seen_as, 1, new.first)
        ON CONFLICT DO UPDATE SET tries = tries + 1, firsts = firsts + new.first;
        INSERT INTO day_sums
        VALUES (new.pupil, new.day, new.alphabet, new.activity, new.week, new.outcome, 1, new.first)
        ON CONFLICT DO UPDATE SET tries = tries + 1, firsts = firsts + new.first;
    END""",
    f"PRAGMA user_version = {FORMAT}",
)
BETTER_WORD = "ON CONFLICT DO UPDATE SET merit = excluded.merit WHERE excluded.merit > merit"
HIGHER_NOTE = """
ON CONFLICT DO UPDATE SET rank = excluded.rank, value = excluded.value
WHERE (excluded.rank, excluded.value) > (rank, value)
"""
# Format 1 did not say which try was the first at a question. One that follows a miss was not.
_FROM_FORMAT_1 = """
INSERT INTO tries SELECT :key, alphabet, letter, turn, :nonce, activity, outcome, seen_as,
    lag(outcome, 1, 1) OVER (PARTITION BY alphabet, letter, activity ORDER BY turn) != 0, '', 0
FROM old_tries WHERE pupil = :id
"""


class ProgressError(FingerspellError):
    """The progress file cannot be read or changed."""


class ProgressBusyError(ProgressError):
    """Another process has the file for a moment."""


class ProgressDamagedError(ProgressError):
    """It is not a progress file, or no longer a whole one."""


def create(path: Path) -> None:
    """Make an empty file, unless there is one."""
    files.make_private_folder(path.parent)
    with files.locked(path.parent), contextlib.closing(sqlite3.connect(":memory:")) as empty:
        if not exists(path):
            _make_tables(empty, int(1000 * time.time()))
            empty.commit()
            remove_journal(path)
            files.write_atomically(path, empty.serialize())


def exists(path: Path) -> bool:
    try:
        path.stat()
    except FileNotFoundError:
        return False
    except OSError as error:
        message = _("{path}: {cause}; only the station's group may use it", path=path, cause=error.strerror)
        raise ProgressError(message) from error
    return True


def remove_journal(path: Path) -> None:
    """Before another file takes this name: SQLite would undo a killed writer's change in the wrong file."""
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


@contextlib.contextmanager
def opened(
    path: Path, wait_seconds: float = WAIT_SECONDS, write: bool = False
) -> Iterator[sqlite3.Connection]:
    """A connection that commits on leaving. None is kept, so a restore can replace the file."""
    try:
        with contextlib.closing(connect(path, wait_seconds)) as database:
            for pragma in ("secure_delete = ON", "synchronous = EXTRA", "trusted_schema = OFF"):
                database.execute(f"PRAGMA {pragma}")
            if _format(database) != FORMAT:
                _migrate(database, path)
            with database:
                if write:
                    database.execute("BEGIN IMMEDIATE")
                yield database
    except UnicodeDecodeError as error:  # SQLite's message quotes the damage
        raise damaged(path) from error
    except sqlite3.Error as error:
        raise _explained(error, path) from error


def connect(path: Path, wait_seconds: float = WAIT_SECONDS) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", wait_seconds, uri=True)


def copy(source: Path, target: Path) -> None:
    """Copy a file that may be in use, into one that may be too. The target changes whole or not at all."""
    with opened(source) as original, contextlib.closing(connect(target)) as duplicate:
        original.backup(duplicate)


def check(path: Path) -> None:
    """Read all of the file, and raise unless it is sound and holds our tables and nothing else."""
    listing = "SELECT type, name, sql FROM sqlite_schema ORDER BY name"
    with opened(path) as database, contextlib.closing(sqlite3.connect(":memory:")) as empty:
        _make_tables(empty, 0)
        if (
            database.execute(listing).fetchall() != empty.execute(listing).fetchall()
            or database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
            or database.execute("SELECT count(*) FROM class").fetchone() != (1,)
        ):
            raise damaged(path)


def tidy(path: Path) -> bool:
    """Rewrite the file if anything was erased, since copies of deleted rows can linger in split pages.

    That needs room for a second copy. Where there is none this returns False, and a later call does it.
    """
    try:
        with opened(path) as database:
            if database.execute("SELECT untidy FROM class").fetchall() != [(0,)]:
                database.execute("VACUUM")
                database.execute("UPDATE class SET untidy = 0")
    except ProgressError:
        return False
    return True


def damaged(path: Path) -> ProgressDamagedError:
    return ProgressDamagedError(_("{path}: it is damaged; restore a backup, or move it away", path=path))


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _make_tables(database: sqlite3.Connection, since: int) -> None:
    for statement in _SCHEMA:
        database.execute(statement)
    database.execute("INSERT INTO class VALUES (1, ?, 0, '', 0)", (since,))


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    """In one transaction, so that a kill leaves the file in its old format."""
    if (found := _format(database)) > FORMAT:
        message = _("{path}: format {format} is unknown here; upgrade Fingerspell", path=path, format=found)
        raise ProgressError(message)
    if found < 1:
        raise damaged(path)
    with database:
        database.execute("BEGIN IMMEDIATE")
        if _format(database) == FORMAT:
            return  # another process came first
        # Copies of one file get the same nonce, and so their tries count once when they are merged.
        nonce = zlib.crc32(database.serialize())
        database.execute("ALTER TABLE tries RENAME TO old_tries")
        _make_tables(database, 0)
        roster = Roster(database)
        for number, name in database.execute("SELECT id, name FROM pupils ORDER BY name").fetchall():
            database.execute(_FROM_FORMAT_1, {"key": roster.add(name).id, "nonce": nonce, "id": number})
        database.execute("DROP TABLE old_tries")
        database.execute("DROP TABLE pupils")
    with contextlib.suppress(OSError):  # format 1 was open to every user of a PC
        files.make_private_folder(path.parent)
        path.chmod(path.parent.stat().st_mode & 0o660)


def _explained(error: sqlite3.Error, path: Path) -> ProgressError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return ProgressBusyError(_("{path}: another command is using it; try again", path=path))
    if code == sqlite3.SQLITE_FULL:
        return ProgressError(_("{path}: the card is full; delete some files and try again", path=path))
    if code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_ERROR,
        sqlite3.SQLITE_CONSTRAINT,
    ):
        return damaged(path)
    return ProgressError(_("{path}: {cause}; run fingerspell doctor", path=path, cause=error))
