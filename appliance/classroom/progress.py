"""The class, its plan and its results. It holds no pictures or landmarks."""

import contextlib
import datetime
import secrets
import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path

from appliance.classroom import database
from appliance.classroom.database import ProgressBusyError, ProgressError
from appliance.classroom.names import clean_name, plain
from appliance.classroom.plan import Plan
from appliance.classroom.roster import Pupil, Roster
from appliance.classroom.sums import Selection, letter_tallies
from appliance.classroom.tries import Outcome, Standing, Tally, Try, WordTry
from appliance.translation import _

__all__ = [
    "Outcome",
    "Progress",
    "ProgressBusyError",
    "ProgressError",
    "Pupil",
    "Standing",
    "Tally",
    "Try",
    "WordTry",
]

FILE_NAME = "progress.sqlite"
MOST_PUPILS = 242  # with the guest, five presses of three buttons
RECENT_TRIES = 6
COPYING, SPELLING, READING = "learn", "words", "read"
MERITS = {Outcome.SKIPPED: 0, Outcome.MISSED: 1, Outcome.RIGHT: 2}

# A turn is the time in milliseconds, but always after the one before, so a wrong clock cannot disturb
# one station's order. The nonce tells apart two stations' tries with the same turn.
_RECORD = """
INSERT INTO tries VALUES (?1, ?2, ?3, (
    SELECT max(?4, coalesce(max(turn), 0) + 1) FROM tries WHERE pupil = ?1 AND alphabet = ?2 AND letter = ?3
), ?5, ?6, ?7, ?8, ?9, ?10, ?11)
"""
_RECENT = """
SELECT outcome FROM tries WHERE {} AND alphabet = ? AND letter = ? AND first AND activity != ?
ORDER BY turn DESC, nonce DESC LIMIT ?
"""


class Progress:
    """Each change is on the card when its method returns. The first pupil or plan makes the file."""

    def __init__(
        self, folder: Path, wait_seconds: float = database.WAIT_SECONDS, name: str = FILE_NAME
    ) -> None:
        self.path = folder / name
        self._wait_seconds = wait_seconds

    @property
    def exists(self) -> bool:
        return database.exists(self.path)

    def opened(self, write: bool = False) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        if write and not self.exists:
            database.create(self.path)
        return database.opened(self.path, self._wait_seconds, write)

    def check(self) -> None:
        """Read the whole file, and raise if any of it is damaged."""
        database.check(self.path)
        self.plan()
        if not all(name.isprintable() and name.strip() for name in self.pupils()):
            raise database.damaged(self.path)

    def roster(self) -> list[Pupil]:
        """In the order of their names."""
        if not self.exists:
            return []
        with self.opened() as connection:
            return Roster(connection).pupils

    def pupils(self) -> list[str]:
        return [pupil.name for pupil in self.roster()]

    def lists(self, name: str) -> bool:
        return any(plain(pupil.name) == plain(" ".join(name.split())) for pupil in self.roster())

    def find(self, name: str) -> Pupil:
        if not self.exists:
            raise _unknown(name)
        with self.opened() as connection:
            return _listed(Roster(connection), name)

    def add(self, names: Iterable[str]) -> list[str]:
        """List pupils, all or none; returns those who were not listed yet, in any letter case or accents."""
        cleaned = [clean_name(name) for name in names]
        added = []
        with self.opened(write=True) as connection:
            roster = Roster(connection)
            for name in cleaned:
                if not roster.named(name):
                    added.append(roster.add(name).name)
                if added and len(roster.pupils) > MOST_PUPILS:
                    message = _("a station holds at most {most} pupils; erase some first", most=MOST_PUPILS)
                    raise ProgressError(message)
        return added

    def rename(self, name: str, new_name: str) -> str:
        """Returns the new name as it is listed."""
        self.find(name)
        new_name = clean_name(new_name)
        with self.opened(write=True) as connection:
            roster = Roster(connection)
            pupil = _listed(roster, name)
            if roster.named(new_name) not in (None, pupil):
                raise ProgressError(
                    _("{name}: another pupil has that name; add a surname or an initial", name=new_name)
                )
            roster.rename(pupil, new_name)
        return new_name

    def join(self, name: str, twin_name: str) -> str:
        """Give a pupil who was listed twice one name, and the results of both. Returns that name."""
        self.find(name)
        with self.opened(write=True) as connection:
            roster = Roster(connection)
            pupil, twin = _listed(roster, name), _listed(roster, twin_name)
            if pupil == twin:
                raise ProgressError(_("{name}: choose two different pupils", name=pupil.name))
            roster.join(pupil, twin)
        return pupil.name

    def erase(self, names: Iterable[str]) -> list[str]:
        """Remove pupils and their results, all or none. `database.tidy` then leaves no trace of them."""
        found = list(dict.fromkeys(self.find(name) for name in names))
        if found:
            with self.opened(write=True) as connection:
                roster = Roster(connection)
                for pupil in found:
                    roster.erase(pupil)
        return [pupil.name for pupil in found]

    def plan(self) -> Plan:
        if not self.exists:
            return Plan()
        with self.opened() as connection:
            try:
                return Plan.from_json(connection.execute("SELECT plan FROM class").fetchone()[0])
            except (ValueError, TypeError) as error:
                raise database.damaged(self.path) from error

    def set_plan(self, plan: Plan) -> None:
        if plan != self.plan():
            with self.opened(write=True) as connection:
                connection.execute(
                    "UPDATE class SET plan = ?, plan_turn = max(plan_turn + 1, ?)",
                    (plan.to_json(), _milliseconds(None)),
                )

    def record(self, tries: Iterable[Try | WordTry]) -> None:
        """All or none. Tries by anyone who is not listed are dropped."""
        if not self.exists:
            return
        with self.opened(write=True) as connection:
            pupils = Roster(connection).pupils
            by_key = {key: pupil for pupil in pupils for key in pupil.keys}
            for one in tries:
                if pupil := by_key.get(one.pupil):
                    if isinstance(one, Try):
                        _record_letter(connection, pupil, one)
                    else:
                        _record_word(connection, pupil, one)

    def set_skin(self, pupil_id: int, skin: int) -> None:
        if self.exists:
            with self.opened(write=True) as connection:
                if pupil := _with_key(connection, pupil_id):
                    _note_latest(connection, pupil, "", "skin", skin, None)

    def standing(self, pupil_id: int, alphabet: str) -> Standing:
        if not self.exists:
            return Standing()
        with self.opened() as connection:
            if not (pupil := _with_key(connection, pupil_id)):
                return Standing()
            letters = connection.execute(
                f"SELECT letter, max(outcome = 1), max(activity != ? AND firsts) FROM letter_sums "
                f"WHERE {pupil.rows} AND alphabet = ? GROUP BY letter",
                (COPYING, alphabet),
            ).fetchall()
            recent = {}
            for letter, _was_right, was_asked in letters:
                if was_asked:
                    rows = connection.execute(
                        _RECENT.format(pupil.rows), (alphabet, letter, COPYING, RECENT_TRIES)
                    ).fetchall()
                    recent[letter] = [Outcome(outcome) for (outcome,) in reversed(rows)]
            notes = dict(
                connection.execute(
                    f"SELECT subject, value FROM notes WHERE {pupil.rows} AND alphabet IN (?, '') "
                    "ORDER BY rank, value",
                    (alphabet,),
                )
            )
        return Standing(
            recent,
            {letter for letter, was_right, _was_asked in letters if was_right},
            notes.get("best pace"),
            notes.get("reading pace"),
            notes.get("last word", ""),
            notes.get("skin"),
        )

    def tallies(
        self,
        pupil: Pupil | str,
        last: int | None = None,
        activity: str | None = None,
        week: str | None = None,
    ) -> dict[str, dict[str, Tally]]:
        """By alphabet and letter, wherever the pupil has tried: all of the tries, or the `last` few."""
        listed = self.find(pupil) if isinstance(pupil, str) else pupil
        with self.opened() as connection:
            return letter_tallies(connection, listed, Selection(last, activity, week))


def _listed(roster: Roster, name: str) -> Pupil:
    if pupil := roster.named(clean_name(name)):
        return pupil
    raise _unknown(name)


def _unknown(name: str) -> ProgressError:
    return ProgressError(_("{name}: no such pupil; `fingerspell pupils` lists them", name=clean_name(name)))


def _with_key(connection: sqlite3.Connection, key: int) -> Pupil | None:
    return next((pupil for pupil in Roster(connection).pupils if key in pupil.keys), None)


def _milliseconds(when: float | None) -> int:
    return int(1000 * (when or time.time()))


def _record_letter(connection: sqlite3.Connection, pupil: Pupil, one: Try) -> None:
    day = datetime.date.fromtimestamp(one.when).toordinal() if one.when else 0
    place = pupil.id, one.alphabet, one.letter, _milliseconds(one.when), secrets.randbits(31)
    connection.execute(_RECORD, (*place, one.activity, one.outcome, one.seen_as, one.first, one.plan, day))


def _record_word(connection: sqlite3.Connection, pupil: Pupil, one: WordTry) -> None:
    connection.execute(
        f"INSERT INTO words VALUES (?, ?, ?, ?, ?, ?) {database.BETTER_WORD}",
        (pupil.id, one.plan, one.alphabet, one.activity, one.word, MERITS[one.outcome]),
    )
    if one.activity == SPELLING:
        _note_latest(connection, pupil, one.alphabet, "last word", one.word, one.when)
    if one.pace and one.activity == READING:
        _note_latest(connection, pupil, one.alphabet, "reading pace", one.pace, one.when)
    elif one.pace:
        _note(connection, pupil, one.alphabet, "best pace", one.pace, one.pace)


def _note_latest(
    connection: sqlite3.Connection,
    pupil: Pupil,
    alphabet: str,
    subject: str,
    value: object,
    when: float | None,
) -> None:
    (latest,) = connection.execute(
        f"SELECT coalesce(max(rank), 0) FROM notes WHERE {pupil.rows} AND alphabet = ? AND subject = ?",
        (alphabet, subject),
    ).fetchone()
    _note(connection, pupil, alphabet, subject, max(latest + 1, _milliseconds(when)), value)


def _note(
    connection: sqlite3.Connection, pupil: Pupil, alphabet: str, subject: str, rank: float, value: object
) -> None:
    connection.execute(
        f"INSERT INTO notes VALUES (?, ?, ?, ?, ?) {database.HIGHER_NOTE}",
        (pupil.id, alphabet, subject, rank, value),
    )
