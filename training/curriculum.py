"""Which example teaches which class. Alphabets that are trained together share their handshapes."""

import collections
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from appliance.alphabets import load_alphabet
from appliance.sighting import DELETE, NOTHING, SPACE
from training.examples.example import DRAWN, Example

NOT_STILL = {"lsm": ("Q", "X")}
"""Moving letters whose handshape is no still letter's, so that it is "not a letter" when held."""

_SAME = {letter: letter for letter in "BCDILORSTUVW"}
_NEAR = {letter: letter for letter in "AEHY"}
# (learner, lender): the lender's letter, and the learner's letter that it may stand for.
BORROWED = {
    ("lsm", "asl"): _SAME | _NEAR | {"K": "P"},
    ("asl", "lsm"): _SAME | _NEAR | {"P": "K"},
}
# Formed differently, so not to be accepted; but of all the letters, the best guess for it.
RESEMBLED = {
    ("lsm", "asl"): {letter: letter for letter in "FGMN"},
    ("asl", "lsm"): {letter: letter for letter in "FGMN"},
}


@dataclass(frozen=True)
class Curriculum:
    """The classes of each alphabet, laid side by side in one row of network outputs."""

    labels: dict[str, tuple[str, ...]]

    @property
    def sizes(self) -> list[int]:
        return [len(labels) for labels in self.labels.values()]

    def columns(self, alphabet: str) -> slice:
        start = sum(self.sizes[: list(self.labels).index(alphabet)])
        return slice(start, start + len(self.labels[alphabet]))

    def letter(self, example: Example, alphabet: str) -> str | None:
        """The class that the example is a good one of, in `alphabet`."""
        label: str | None = example.label
        if example.alphabet != alphabet:
            label = BORROWED.get((alphabet, example.alphabet), {}).get(example.label)
        return label if label in self.labels[alphabet] else None

    def is_no_letter(self, example: Example, alphabet: str) -> bool:
        return example.label == NOTHING or (
            example.alphabet == alphabet and example.label in NOT_STILL.get(alphabet, ())
        )

    def targets(self, examples: Sequence[Example]) -> np.ndarray:
        """A row for each example: in each alphabet that it teaches, its weight at its class."""
        rows = np.zeros((len(examples), sum(self.sizes)), np.float32)
        for alphabet, labels in self.labels.items():
            for row, example in zip(rows[:, self.columns(alphabet)], examples, strict=True):
                if letter := self.letter(example, alphabet):
                    row[labels.index(letter)] = 1
                elif (like := RESEMBLED.get((alphabet, example.alphabet), {}).get(example.label)) in labels:
                    row[labels.index(str(like))] = 0.2
        return rows


def in_order(alphabet: str, labels: Sequence[str]) -> tuple[str, ...]:
    """As the alphabet has them, with Ñ after N, and the gestures last."""
    last = (SPACE, DELETE, NOTHING)
    known = load_alphabet(alphabet).letters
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
    weights *= [0.6 if example.signer == DRAWN else 1 for example in examples]
    _, classes = np.unique([f"{e.alphabet} {e.label} {e.gesture}" for e in examples], return_inverse=True)
    weights /= np.bincount(classes, weights)[classes] ** 0.8
    return weights / weights.sum()
