"""What a pupil did, and sums of it."""

import enum
from collections import Counter
from dataclasses import dataclass, field


class Outcome(enum.IntEnum):
    """The numbers are stored."""

    MISSED = 0
    RIGHT = 1
    SKIPPED = 2


@dataclass(frozen=True, slots=True)
class Try:
    pupil: int
    alphabet: str
    letter: str
    activity: str
    outcome: Outcome
    seen_as: str = ""
    """The letter that a miss was read as, if it was clearly one."""
    first: bool = True
    """Whether nothing was marked before it, since the letter was asked for."""
    plan: str = ""
    """The name of the plan's week."""
    when: float | None = None
    """From `clock.trusted_time`."""


@dataclass(frozen=True, slots=True)
class WordTry:
    """A word that was spelled or read to its end."""

    pupil: int
    alphabet: str
    word: str
    activity: str
    outcome: Outcome
    """RIGHT if it had no miss, and SKIPPED if any of it was skipped."""
    pace: float | None = None
    """Letters a minute: the pupil's in spelling, and in reading the speed to go on with."""
    plan: str = ""
    when: float | None = None


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a pupil is in one alphabet."""

    recent: dict[str, list[Outcome]] = field(default_factory=dict)
    """The last few first tries at each letter from memory, oldest first."""
    reached: set[str] = field(default_factory=set)
    """The letters that were ever right."""
    best_pace: float | None = None
    reading_pace: float | None = None
    last_word: str = ""
    skin: int | None = None


@dataclass(slots=True)
class Tally:
    """Some tries."""

    right: int = 0
    missed: int = 0
    skipped: int = 0
    seen_as: Counter[str] = field(default_factory=Counter)
    asked: int = 0
    """How many questions the tries answered."""
    right_at_first: int = 0

    def count(self, outcome: int, seen_as: str, tries: int, firsts: int) -> None:
        self.asked += firsts
        if outcome == Outcome.RIGHT:
            self.right += tries
            self.right_at_first += firsts
        elif outcome == Outcome.SKIPPED:
            self.skipped += tries
        else:
            self.missed += tries
        if seen_as:
            self.seen_as[seen_as] += tries

    def __iadd__(self, other: "Tally") -> "Tally":
        self.right += other.right
        self.missed += other.missed
        self.skipped += other.skipped
        self.asked += other.asked
        self.right_at_first += other.right_at_first
        if other.seen_as:
            self.seen_as.update(other.seen_as)
        return self

    @property
    def percent_right(self) -> int | None:
        """Of the questions, those right at the first try. Rounded down, so that 100 means all of them."""
        return 100 * self.right_at_first // self.asked if self.asked else None
