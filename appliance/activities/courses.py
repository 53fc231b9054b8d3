"""What a lesson asks for next: a letter or a word."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Protocol

from appliance.classroom.progress import Tally

QUIZ_ROUND = 10
RETURNS_AFTER = (
    2  # other letters, before a missed one is asked again; doubled each time, so none hogs the quiz
)
UNTRIED_SHARE = 0.6  # a letter never tried comes after the weak ones and before the strong


class Course(Protocol):
    @property
    def task(self) -> str: ...

    @property
    def steps(self) -> tuple[int, int]:
        """How many of this round's tasks are done, and how many it has."""

    def advance(self, easy: bool) -> None:
        """Go on to the next task; `easy` says that this one was right at the first try."""


class InOrder:
    def __init__(self, tasks: Sequence[str], start: int = 0) -> None:
        self._tasks, self._index = tasks, start

    @property
    def task(self) -> str:
        return self._tasks[self._index]

    @property
    def steps(self) -> tuple[int, int]:
        return self._index, len(self._tasks)

    def advance(self, easy: bool) -> None:
        self._index = (self._index + 1) % len(self._tasks)


class WeakestFirst:
    """Ordered by the pupil's latest tries, and counted in questions, never by the clock."""

    def __init__(self, letters: Sequence[str], recent: Mapping[str, Tally], chance: random.Random) -> None:
        def strength(letter: str) -> float:
            tally = recent.get(letter)
            return tally.right / (tally.marked + tally.skipped) if tally else UNTRIED_SHARE

        self._queue = sorted(chance.sample(letters, len(letters)), key=strength)
        self._failures: Counter[str] = Counter()
        self._asked = 0

    @property
    def task(self) -> str:
        return self._queue[0]

    @property
    def steps(self) -> tuple[int, int]:
        return self._asked % QUIZ_ROUND, QUIZ_ROUND

    def advance(self, easy: bool) -> None:
        letter = self._queue.pop(0)
        self._asked += 1
        if easy:
            self._queue.append(letter)
        else:
            self._queue.insert(min(RETURNS_AFTER << self._failures[letter], len(self._queue)), letter)
            self._failures[letter] += 1
