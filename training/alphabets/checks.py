"""Trying a new model on its own letters, so that a teacher hears of a clash before a pupil meets it."""

from collections.abc import Iterator, Mapping

import numpy as np

from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.sighting import NOT_LETTERS
from training.alphabets.likeness import read_as


def misread_letters(model: Model, hands: Mapping[str, np.ndarray], base: Model | None) -> Iterator[str]:
    """The recorded letters that it does not read, and the base's whose drawn hand it no longer does."""
    classifier, poses = Classifier(model), model.manual_alphabet.poses
    tried = dict(hands)
    if base:
        earlier = Classifier(base)
        kept = (letter for letter in model.labels if letter in poses and letter not in hands)
        tried |= {
            letter: poses[letter][None] for letter in kept if read_as(earlier, poses[letter][None]) == letter
        }
    for letter in model.labels:
        if (
            letter in tried
            and letter not in NOT_LETTERS
            and (reading := read_as(classifier, tried[letter])) != letter
        ):
            clash = f"is read as {reading}" if reading not in (None, *NOT_LETTERS) else "is not read surely"
            yield f"{letter} {clash}; check its pictures, and that no other still letter is made alike"
