"""Which example teaches which class. Alphabets that are trained together share their handshapes."""

import collections
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from appliance.alphabets import Alphabet
from appliance.sighting import DELETE, NOTHING, SPACE
from training.examples.example import DRAWN, REPOSED, Example

MADE_SHARES = {DRAWN: 0.75, REPOSED: 0.6}
"""How often each kind of made hand is drawn, for each time that a real one of its letter is."""


@dataclass(frozen=True)
class Curriculum:
    """The classes of each alphabet, laid side by side in one row of network outputs."""

    labels: dict[str, tuple[str, ...]]
    alphabets: Mapping[str, Alphabet] = field(repr=False)
    """By the same names as `labels`."""

    @property
    def sizes(self) -> list[int]:
        return [len(labels) for labels in self.labels.values()]

    def columns(self, alphabet: str) -> slice:
        start = sum(self.sizes[: list(self.labels).index(alphabet)])
        return slice(start, start + len(self.labels[alphabet]))

    @property
    def gestures(self) -> np.ndarray:
        """For each output, whether it is SPACE or DELETE."""
        return np.array([label in (SPACE, DELETE) for labels in self.labels.values() for label in labels])

    @property
    def has_near(self) -> np.ndarray:
        """For each output, whether another letter is easily taken for it."""
        return np.array(
            [
                not self.alphabets[name].near_letters(label).isdisjoint(labels)
                for name, labels in self.labels.items()
                for label in labels
            ]
        )

    def letter(self, example: Example, alphabet: str) -> str | None:
        """The class that the example is a good one of, in `alphabet`."""
        label: str | None = example.label
        if example.alphabet != alphabet:
            label = borrowings(self.alphabets[alphabet]).get(example.alphabet, {}).get(example.label)
        return label if label in self.labels[alphabet] else None

    def is_no_letter(self, example: Example, alphabet: str) -> bool:
        return example.label == NOTHING or (
            example.alphabet == alphabet and example.label in not_letters(self.alphabets[alphabet])
        )

    def targets(self, examples: Sequence[Example]) -> np.ndarray:
        """A row for each example: in each alphabet that it teaches, its weight at its class."""
        rows = np.zeros((len(examples), sum(self.sizes)), np.float32)
        for alphabet, labels in self.labels.items():
            for row, example in zip(rows[:, self.columns(alphabet)], examples, strict=True):
                if letter := self.letter(example, alphabet):
                    row[labels.index(letter)] = 1
        return rows


def borrowings(alphabet: Alphabet) -> Mapping[str, Mapping[str, str]]:
    """For each other alphabet: its letters that are made as one of ours, and which of ours that is."""
    return alphabet.forms.get("borrows", {})


def not_letters(alphabet: Alphabet) -> Sequence[str]:
    """The moving letters whose handshape is no still letter's, so that it is "not a letter" when held."""
    return alphabet.forms.get("not_letters", ())


def in_order(alphabet: Alphabet, labels: Sequence[str]) -> tuple[str, ...]:
    """As the alphabet has them, with Ñ after N, and the gestures last."""
    last = (SPACE, DELETE, NOTHING)
    known = alphabet.letters
    return tuple(
        sorted(
            set(labels),
            key=lambda label: (
                last.index(label) if label in last else -1,
                known.index(label) if label in known else len(known),
                label.replace("Ñ", "N~"),
            ),
        )
    )


def chances(examples: Sequence[Example]) -> np.ndarray:
    """How often to draw each example, so that neither a letter nor a signer with many photos dominates."""
    takes = collections.Counter((e.alphabet, e.label, e.gesture, e.signer) for e in examples)
    weights = np.array([takes[e.alphabet, e.label, e.gesture, e.signer] ** -0.7 for e in examples])
    _, classes = np.unique([f"{e.alphabet} {e.label} {e.gesture}" for e in examples], return_inverse=True)
    signers = np.array([example.signer for example in examples])
    real = np.bincount(classes, weights * ~np.isin(signers, list(MADE_SHARES)))[classes]
    for signer, share in MADE_SHARES.items():
        made = signers == signer
        weights[made] = share * np.maximum(real[made], 5) / np.bincount(classes[made])[classes[made]]
    weights /= np.bincount(classes, weights)[classes] ** 0.8
    return weights / weights.sum()
