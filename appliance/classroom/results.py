"""The class's results in one alphabet, letter by letter."""

from collections import Counter
from dataclasses import dataclass

from appliance.alphabets import Alphabet, load_alphabet
from appliance.classroom.names import name_order
from appliance.classroom.progress import Progress, Tally

MOST_MIX_UPS = 10


@dataclass(frozen=True)
class Results:
    alphabet: Alphabet
    letters: list[str]
    pupils: dict[str, list[Tally]]
    """For each pupil in order, a tally for each of `letters`."""

    @property
    def whole_class(self) -> list[Tally]:
        return [sum(column, Tally()) for column in zip(*self.pupils.values(), strict=True)]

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


def gather(
    progress: Progress, pupils: list[str], usual_alphabet: str, last: int | None, activity: str | None
) -> list[Results]:
    """One for each alphabet that was practised, or else for the usual one, which comes first."""
    tallies = {pupil: progress.tallies(pupil, last, activity) for pupil in pupils}
    names = {name for by_alphabet in tallies.values() for name in by_alphabet} or {usual_alphabet}
    gathered = []
    for name in sorted(names, key=lambda name: (name != usual_alphabet, name)):
        alphabet = load_alphabet(name)
        rows = {pupil: by_alphabet.get(name, {}) for pupil, by_alphabet in tallies.items()}
        others = {letter for row in rows.values() for letter in row} - set(alphabet.letters)
        letters = [*alphabet.letters, *sorted(others, key=name_order)]
        table = {pupil: [row.get(letter, Tally()) for letter in letters] for pupil, row in rows.items()}
        gathered.append(Results(alphabet, letters, table))
    return gathered
