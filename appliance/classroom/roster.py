"""Who is in the class, in a form that stations agree on without having met.

A name's key is a hash of it, so two stations that each add Ana have added one pupil. A rename adds the new
name's key and links it to the old. A pupil is a group of linked keys, called by its highest version.
Erasing gives the keys the highest version of all and no name, so no merge can bring the pupil back.
"""

import hashlib
import itertools
import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from appliance.classroom.names import name_order, plain

ERASED = 2**31
PUPILS_TABLES = ("tries", "words", "notes", "letter_sums", "day_sums")


@dataclass(frozen=True, slots=True)
class Pupil:
    id: int
    """It survives a rename."""
    name: str
    icon: int
    """A small number that no other pupil had when this one was added."""
    keys: tuple[int, ...] = field(default=(), compare=False)
    """The results are stored under any of these."""

    @property
    def rows(self) -> str:
        """The SQL condition for this pupil's rows."""
        return f"pupil IN ({', '.join(map(str, self.keys))})"


class Roster:
    """The pupils of an open progress file. Change it only inside a transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._read()

    def named(self, name: str) -> Pupil | None:
        """Whatever the letter case and accents; an exact match comes first."""
        alike = [pupil for pupil in self.pupils if plain(pupil.name) == plain(name)]
        return max(alike, key=lambda pupil: pupil.name.casefold() == name.casefold(), default=None)

    def add(self, name: str) -> Pupil:
        key = next(key for key in _keys(name) if key not in self._versions)
        icons = {pupil.icon for pupil in self.pupils}
        pupil = Pupil(key, name, next(n for n in itertools.count() if n not in icons), (key,))
        self._database.execute("INSERT INTO names VALUES (?, 0, ?, ?)", (key, name, pupil.icon))
        self._versions[key] = 0
        self.pupils.append(pupil)
        return pupil

    def rename(self, pupil: Pupil, name: str) -> None:
        version = 1 + max(self._versions[key] for key in pupil.keys)
        key = next(key for key in _keys(name) if key in pupil.keys or key not in self._versions)
        self._database.execute("REPLACE INTO names VALUES (?, ?, ?, ?)", (key, version, name, pupil.icon))
        self._link(key, pupil.id)

    def join(self, pupil: Pupil, twin: Pupil) -> None:
        """Make one pupil of two, under the name of the first."""
        self._link(twin.id, pupil.id)
        self.rename(replace(pupil, keys=pupil.keys + twin.keys), pupil.name)

    def erase(self, pupil: Pupil) -> None:
        self._database.execute("UPDATE names SET version = ? WHERE key = ?", (ERASED, pupil.id))
        self.settle()

    def settle(self) -> None:
        """Delete all that is left of pupils who were erased under any of their keys."""
        self._read()
        for key in self._erased_keys:
            blanked = self._database.execute(
                "UPDATE names SET version = ?, name = '', icon = 0 WHERE key = ? AND name != ''",
                (ERASED, key),
            ).rowcount
            deleted = sum(
                self._database.execute(f"DELETE FROM {table} WHERE pupil = ?", (key,)).rowcount
                for table in PUPILS_TABLES
            )
            if blanked or deleted:
                self._database.execute("UPDATE class SET untidy = 1")

    def _link(self, key: int, same_as: int) -> None:
        if key != same_as:
            self._database.execute("INSERT OR IGNORE INTO links VALUES (?, ?)", (key, same_as))
        self._read()

    def _read(self) -> None:
        rows = {key: rest for key, *rest in self._database.execute("SELECT * FROM names")}
        self._versions = {key: version for key, (version, _, _) in rows.items()}
        groups = {key: frozenset([key]) for key in rows}
        links = self._database.execute("SELECT * FROM links").fetchall()
        later = {key for key, _ in links}
        for key, same_as in links:
            if key in groups and same_as in groups:
                joined = groups[key] | groups[same_as]
                groups.update(dict.fromkeys(joined, joined))
        self._erased_keys: list[int] = []
        pupils = []
        for keys in set(groups.values()):
            version, name, icon = max((rows[key] for key in keys), key=lambda row: name_rank(*row))
            if version >= ERASED:
                self._erased_keys += keys
            else:
                oldest = min(keys - later or keys)
                pupils.append(Pupil(oldest, name, icon, tuple(sorted(keys))))
        self.pupils = _told_apart(sorted(pupils, key=lambda pupil: (name_order(pupil.name), pupil.id)))


def name_rank(version: int, name: str, icon: int) -> tuple[int, bool, str, int]:
    """Of two rows for one pupil, the higher counts. José beats Jose, JOSÉ and josé."""
    return version, not (name.islower() or name.isupper()), name, icon


def _keys(name: str) -> Iterator[int]:
    """A name has further keys for when its first belongs to someone since renamed or erased."""
    for number in itertools.count():
        yield int.from_bytes(hashlib.sha256(f"{number} {plain(name)}".encode()).digest()[:6]) >> 1


def _told_apart(pupils: list[Pupil]) -> list[Pupil]:
    """Renames on two stations can leave two pupils with one name."""
    seen: Counter[str] = Counter()
    distinct = []
    for pupil in pupils:
        seen[pupil.name.casefold()] += 1
        number = seen[pupil.name.casefold()]
        distinct.append(pupil if number == 1 else replace(pupil, name=f"{pupil.name} ({number})"))
    return distinct
