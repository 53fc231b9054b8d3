"""What a recorded letter is like: which letters are near it, and whose hint about the thumb suits it."""

import functools
from collections.abc import Collection, Mapping

import numpy as np

from appliance.alphabets import shipped_alphabet, shipped_names
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, shipped_model
from training.alphabets.poses import in_own_frame

NEAR_PALMS = 0.15  # U, V and R, M and N, S and T, C and O, and G and H lie nearer; few other pairs do
NEAR_DEGREES = 60  # the same handshape, pointing further apart than this, is plainly another letter
SAME_HANDSHAPE_PALMS = 0.2  # at most, between two drawn hands that a model takes for one letter
MOVED_HANDSHAPE_PALMS = 0.25  # the same, where one was tracked as it began to move
READ_AS = 0.6  # the mean score at which a model takes hands for a letter
_MOST_POSES = 60


def handshapes_apart(first: np.ndarray, second: np.ndarray) -> float:
    """The mean distance between their landmarks in palms, whichever way each is turned."""
    return float(np.linalg.norm(in_own_frame(first) - in_own_frame(second), axis=1).mean())


def near_pairs(poses: Mapping[str, np.ndarray], among: Collection[str]) -> list[tuple[str, str]]:
    """The pairs of letters that are easily made for each other, of which one at least is `among` those."""
    letters = list(poses)
    return [
        (first, second)
        for at, first in enumerate(letters)
        for second in letters[at + 1 :]
        if first in among or second in among
        if poses[first][9] @ poses[second][9] > np.cos(np.radians(NEAR_DEGREES))
        if handshapes_apart(poses[first], poses[second]) < NEAR_PALMS
    ]


def read_as(classifier: Classifier, poses: np.ndarray, least: float = READ_AS) -> str | None:
    """The label, if any, that a model takes these tracked hands for."""
    label, mean = max(mean_scores(classifier, poses).items(), key=lambda pair: pair[1])
    return label if mean >= least else None


def mean_scores(classifier: Classifier, poses: np.ndarray) -> dict[str, float]:
    scores = [
        classifier.score_pose(pose) for pose in poses[:: 1 + len(poses) // _MOST_POSES].astype(np.float32)
    ]
    return {label: float(np.mean([each[label] for each in scores])) for label in scores[0]}


def known_thumb(poses: np.ndarray, drawn: np.ndarray) -> tuple[str, np.ndarray] | None:
    """The thumb's place and the pose of a shipped letter that its thumb decides, if these hands make it.

    The tracker cannot see where a hidden thumb lies, so the hand `drawn` from its landmarks does not tell.
    """
    known = []
    for alphabet in map(shipped_alphabet, shipped_names()):
        letter = read_as(_shipped(alphabet.name), poses) if alphabet.thumb_places else None
        if letter and letter in alphabet.thumb_places:
            known.append((handshapes_apart(alphabet.poses[letter], drawn), alphabet.name, letter))
    apart, name, letter = min(known, default=(np.inf, "", ""))
    if apart > SAME_HANDSHAPE_PALMS:
        return None
    return shipped_alphabet(name).thumb_places[letter], shipped_alphabet(name).poses[letter]


@functools.cache
def _shipped(name: str) -> Classifier:
    return Classifier(load_model(shipped_model(name)))
