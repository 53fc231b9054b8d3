"""The class's results: letter by letter, week by week, and what they say to teach next."""

import datetime
import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from appliance.alphabets import Alphabet
from appliance.classroom import sums
from appliance.classroom.names import name_order
from appliance.classroom.progress import MERITS, SPELLING, Progress
from appliance.classroom.roster import Pupil
from appliance.classroom.sums import Selection
from appliance.classroom.tries import Outcome, Tally

MOST_MIX_UPS = 10
KNOWN_PERCENT = 80  # the top band of the printed report
LEAST_ASKED = 3  # one slip says nothing about a letter
MOST_TO_TEACH = 5


@dataclass(frozen=True)
class Results:
    """In one alphabet."""

    alphabet: Alphabet
    letters: list[str]
    pupils: dict[str, list[Tally]]
    """For each pupil in order, a tally for each of `letters`."""

    @functools.cached_property
    def whole_class(self) -> list[Tally]:
        return [total(column) for column in zip(*self.pupils.values(), strict=True)]

    @property
    def mix_ups(self) -> list[tuple[str, str, int]]:
        """The letter asked for, the letter made instead and how often, commonest first."""
        counts = Counter(
            {
                (letter, made): count
                for letter, tally in zip(self.letters, self.whole_class, strict=True)
                for made, count in tally.seen_as.items()
            }
        )
        return [(letter, made, count) for (letter, made), count in counts.most_common(MOST_MIX_UPS)]

    @property
    def weakest(self) -> list[tuple[str, Tally]]:
        """The letters to teach again, worst first."""
        weak = [
            (letter, tally)
            for letter, tally in zip(self.letters, self.whole_class, strict=True)
            if tally.asked >= LEAST_ASKED and (tally.percent_right or 0) < KNOWN_PERCENT
        ]
        return sorted(weak, key=lambda pair: pair[1].percent_right or 0)[:MOST_TO_TEACH]

    @property
    def unpractised(self) -> list[str]:
        return [
            letter for letter, tally in zip(self.letters, self.whole_class, strict=True) if not tally.asked
        ]


def total(tallies: Iterable[Tally]) -> Tally:
    whole = Tally()
    for tally in tallies:
        whole += tally
    return whole


def gather(
    progress: Progress,
    pupils: list[Pupil],
    selection: Selection,
    usual_alphabet: str,
    find_alphabet: Callable[[str], Alphabet],
) -> list[Results]:
    """One for each alphabet that was practised, or else for the usual one, which comes first."""
    tallies = {pupil.name: progress.tallies(pupil, **vars(selection)) for pupil in pupils}
    names = {name for by_alphabet in tallies.values() for name in by_alphabet} or {usual_alphabet}
    gathered = []
    for name in sorted(names, key=lambda name: (name != usual_alphabet, name)):
        alphabet = find_alphabet(name)
        rows = {pupil: by_alphabet.get(name, {}) for pupil, by_alphabet in tallies.items()}
        others = {letter for row in rows.values() for letter in row} - set(alphabet.letters)
        letters = [*alphabet.letters, *sorted(others, key=_sign_order)]
        table = {pupil: [row.get(letter, Tally()) for letter in letters] for pupil, row in rows.items()}
        gathered.append(Results(alphabet, letters, table))
    return gathered


def over_time(
    progress: Progress, pupils: list[Pupil], alphabet: str, selection: Selection
) -> dict[datetime.date | None, Tally]:
    """By the Monday of each week, oldest first. Tries made while the clock was unset come under None."""
    weeks: dict[datetime.date | None, Tally] = defaultdict(Tally)
    with progress.opened() as connection:
        for pupil in pupils:
            for monday, tally in sums.weekly_tallies(connection, pupil, alphabet, selection).items():
                weeks[monday] += tally
    return dict(sorted(weeks.items(), key=lambda pair: pair[0] or datetime.date.min))


def spelled_words(
    progress: Progress, pupils: list[Pupil], alphabet: str, week: str, words: list[str]
) -> dict[str, list[str]]:
    """For each pupil, those of a week's words that they spelled to the end in that week, with no skip."""
    done = {}
    with progress.opened() as connection:
        for pupil in pupils:
            own = sums.finished_words(connection, pupil, alphabet, week, SPELLING, MERITS[Outcome.MISSED])
            done[pupil.name] = [word for word in words if word in own]
    return done


def _sign_order(sign: str) -> tuple[str, str]:
    """10 comes after 9."""
    return name_order(sign.zfill(16) if sign.isdecimal() else sign)
