"""The class and its results, in one SQLite file.

It holds no pictures, landmarks or dates. A Pi's clock cannot be trusted, so tries are only numbered.
"""

import contextlib
import enum
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from appliance.errors import FingerspellError
from appliance.files import locked, write_atomically

FORMAT = 1
FILE_NAME = "progress.sqlite"
MOST_PUPILS = 242  # with the guest, five presses of three buttons
LONGEST_NAME = 60

# Tries lie in the order in which they are read, so a report or a quiz never sorts them.
_SCHEMA = f"""
CREATE TABLE pupils (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE tries (
    pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE,
    alphabet TEXT NOT NULL,
    letter TEXT NOT NULL,
    turn INTEGER NOT NULL,
    activity TEXT NOT NULL,
    outcome INTEGER NOT NULL,
    seen_as TEXT NOT NULL,
    PRIMARY KEY (pupil, alphabet, letter, turn)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
"""
_RECORD = """
INSERT INTO tries SELECT id, :alphabet, :letter, (
    SELECT coalesce(max(turn), 0) + 1 FROM tries
    WHERE pupil = id AND alphabet = :alphabet AND letter = :letter
), :activity, :outcome, :seen_as FROM pupils WHERE name = :pupil
"""
_NEXT_LETTER = """
SELECT alphabet, letter FROM tries WHERE pupil = ? AND (alphabet, letter) > (?, ?) ORDER BY 1, 2 LIMIT 1
"""
_COUNT = """
SELECT outcome, seen_as, count(*) FROM (
    SELECT outcome, seen_as FROM tries
    WHERE pupil = ? AND alphabet = ? AND letter = ? AND activity = coalesce(?, activity)
    ORDER BY turn DESC LIMIT ?
) GROUP BY outcome, seen_as
"""


class ProgressError(FingerspellError):
    """The progress file cannot be read or changed."""


class ProgressBusyError(ProgressError):
    """Another process has the file for a moment."""


class Outcome(enum.IntEnum):
    """The numbers are stored."""

    MISSED = 0
    RIGHT = 1
    SKIPPED = 2


@dataclass(frozen=True, slots=True)
class Try:
    pupil: str
    alphabet: str
    letter: str
    activity: str
    outcome: Outcome
    seen_as: str = ""
    """The letter that a miss was read as, if it was clearly one."""


@dataclass(frozen=True, slots=True)
class Tally:
    """Some tries at a letter."""

    right: int = 0
    missed: int = 0
    skipped: int = 0
    seen_as: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))

    @property
    def marked(self) -> int:
        """A skip is neither right nor wrong."""
        return self.right + self.missed

    @property
    def percent_right(self) -> int | None:
        """Rounded down, so that 100 means no miss at all."""
        return 100 * self.right // self.marked if self.marked else None


def name_order(name: str) -> tuple[str, str]:
    """A sort key, as in a Spanish dictionary: Ángel among the As, and Ñ after N."""
    decomposed = unicodedata.normalize("NFD", name.casefold().replace("ñ", "n\x7f"))
    return "".join(character for character in decomposed if not unicodedata.combining(character)), name


class Progress:
    """Each change is on the card when its method returns. The file is made when the first pupil is added."""

    def __init__(self, folder: Path, wait_seconds: float = 30.0) -> None:
        self.path = folder / FILE_NAME
        self._wait_seconds = wait_seconds

    def pupils(self) -> list[str]:
        if not self._exists():
            return []
        with self._opened() as database:
            return sorted((name for (name,) in database.execute("SELECT name FROM pupils")), key=name_order)

    def add(self, names: Iterable[str]) -> list[str]:
        """List pupils, all or none; returns those who were not listed yet, in any letter case."""
        cleaned = [_clean(name) for name in names]
        with locked(self.path.parent):
            listed = {name.casefold() for name in self.pupils()}
            new = []
            for name in cleaned:
                if name.casefold() not in listed:
                    listed.add(name.casefold())
                    new.append(name)
            if len(listed) > MOST_PUPILS:
                raise ProgressError(f"a station holds at most {MOST_PUPILS} pupils; erase some first")
            if not self._exists():
                with contextlib.closing(sqlite3.connect(":memory:")) as empty:
                    empty.executescript(_SCHEMA)
                    write_atomically(self.path, empty.serialize())
            with self._opened() as database:
                database.executemany("INSERT INTO pupils (name) VALUES (?)", [(name,) for name in new])
        return new

    def rename(self, name: str, new_name: str) -> None:
        name, new_name = self.find(name), _clean(new_name)
        if any(other != name and other.casefold() == new_name.casefold() for other in self.pupils()):
            raise ProgressError(f"{new_name}: another pupil has that name; add a surname or an initial")
        with self._opened() as database:
            database.execute("UPDATE pupils SET name = ? WHERE name = ?", (new_name, name))

    def erase(self, names: Iterable[str]) -> list[str]:
        """Remove pupils and their tries, all or none, leaving nothing of them in the file."""
        found = list(dict.fromkeys(self.find(name) for name in names))
        if found:
            with self._opened() as database:
                database.executemany("DELETE FROM pupils WHERE name = ?", [(name,) for name in found])
                database.commit()
                # Deleted rows are zeroed, but older copies can linger in pages that were split.
                database.execute("VACUUM")
        return found

    def find(self, name: str) -> str:
        """A pupil's name as it is listed, from any letter case."""
        wanted = _clean(name).casefold()
        for pupil in self.pupils():
            if pupil.casefold() == wanted:
                return pupil
        raise ProgressError(f"{name}: no such pupil; `fingerspell pupils` lists them")

    def record(self, tries: Iterable[Try]) -> None:
        """Tries by anyone who is not listed are dropped."""
        if not self._exists():
            return
        with self._opened() as database:
            database.executemany(_RECORD, map(asdict, tries))

    def tallies(
        self, pupil: str, last: int | None = None, activity: str | None = None
    ) -> dict[str, dict[str, Tally]]:
        """By alphabet and letter, wherever the pupil has tried: all of the tries, or the `last` few."""
        tallies: dict[str, dict[str, Tally]] = {}
        with self._opened() as database:
            (number,) = database.execute("SELECT max(id) FROM pupils WHERE name = ?", (pupil,)).fetchone()
            key = ("", "")
            # A short query for each letter, so that a long report never keeps the station from saving.
            while key := database.execute(_NEXT_LETTER, (number, *key)).fetchone():
                if counts := database.execute(_COUNT, (number, *key, activity, last or -1)).fetchall():
                    missed, right, skipped = (
                        sum(n for kind, _, n in counts if kind == each) for each in Outcome
                    )
                    seen_as = Counter({seen: count for _, seen, count in counts if seen})
                    tallies.setdefault(key[0], {})[key[1]] = Tally(right, missed, skipped, seen_as)
        return tallies

    def _exists(self) -> bool:
        try:
            self.path.stat()
        except FileNotFoundError:
            return False
        except OSError as error:
            raise ProgressError(
                f"{self.path}: {error.strerror}; only the station's group may use it"
            ) from error
        return True

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """A connection that commits on leaving. None is kept, so the file can be replaced by a backup."""
        try:
            address = f"{self.path.absolute().as_uri()}?mode=rw"
            with contextlib.closing(sqlite3.connect(address, self._wait_seconds, uri=True)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version != FORMAT:
                    step = "upgrade Fingerspell" if version > FORMAT else "restore a copy, or move it away"
                    raise ProgressError(f"{self.path}: format {version} is unknown here; {step}")
                for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
                    database.execute(f"PRAGMA {pragma}")
                with database:
                    yield database
        except sqlite3.Error as error:
            code = error.sqlite_errorcode & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise ProgressBusyError(f"{self.path}: another command is using it; try again") from error
            damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
            step = "restore a copy, or move it away" if damaged else "run fingerspell doctor"
            raise ProgressError(f"{self.path}: {error}; {step}") from error


def _clean(name: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFC", name).split())
    if not (cleaned.isprintable() and 0 < len(cleaned) <= LONGEST_NAME):
        raise ProgressError(f"{name[:80]!r}: a name must be 1 to {LONGEST_NAME} printable characters")
    return cleaned
