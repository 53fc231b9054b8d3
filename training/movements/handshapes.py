"""The real hands with which movements are rehearsed."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from appliance.alphabets import REST, Alphabet
from appliance.spelling.hand_geometry import DEPTH_STRETCH, HandGeometry

Tracked = Mapping[str, Mapping[str, np.ndarray]]
"""For each alphabet, and for DRAWN, the poses found in pictures of each label."""
Groups = list[tuple[np.ndarray, float]]
"""Sets of poses, each with its weight."""
DRAWN = "drawn"
OPEN = " open"
MISREAD = " misread"

# Whose photos lend each moving sign its handshape: alphabet, label, and the share of rehearsals in which
# they do so as photographed, then turned to face like the first lender's or the drawn hand.
_LITTLE = [("lsm", "I", 3, 0), ("asl", "I", 3, 0), ("lsm", "J", 0, 1), ("asl", "J", 0, 1), ("asl", "Y", 3, 1)]
_INDEX = [("lsm", "Z", 2, 1), ("asl", "Z", 3, 1), ("lsm", "D", 1, 0), ("asl", "D", 1, 0)]
LENDERS = {
    "J": _LITTLE,
    "K": [("lsm", "K", 2, 2), ("lsm", "P", 2, 2), ("asl", "K", 0, 1), ("asl", "P", 0, 1)],
    "Ñ": [("lsm", "N", 5, 2)],
    "Q": [("lsm", "Q", 6, 2), ("lsm", "X", 2, 1), ("asl", "Q", 2, 1), ("lsm", "A", 0, 1)],
    "X": [("lsm", "X", 7, 2), ("lsm", "Q", 1, 2), ("lsm", "L", 0, 1)],
    "Z": _INDEX,
    # Some signers begin X with the index straight, and hook it as they pull.
    "X" + OPEN: [
        ("lsm", "K", 2, 0),
        ("lsm", "L", 0, 2),
        ("lsm", "Z", 0, 1),
        ("lsm", "G", 0, 1),
        ("asl", "X", 1, 0),
    ],
}
_PALM = [0, 1, 5, 9, 13, 17]


@dataclass(frozen=True)
class Pool:
    poses: np.ndarray
    """Right hands with their true depth, each about a palm long."""
    shares: np.ndarray
    """How often to draw each, added up from the first."""

    @classmethod
    def of(cls, groups: Groups) -> "Pool":
        shares = np.concatenate([np.full(len(poses), share / len(poses)) for poses, share in groups])
        return cls(np.concatenate([poses for poses, _ in groups]), shares.cumsum() / shares.sum())

    def draw(self, random: np.random.Generator) -> np.ndarray:
        """A hand that no one has: part way from a real one to another like it."""
        pose = self.poses[self.shares[:-1].searchsorted(random.random())]
        return pose + (self.near(pose, random) - pose) * random.uniform(-0.3, 0.6)

    def near(self, pose: np.ndarray, random: np.random.Generator, among: int = 12) -> np.ndarray:
        """One of those most like it: what the tracker might make of the same hand a moment later."""
        some = self.poses[random.integers(len(self.poses), size=among)]
        return some[np.square(some - pose).sum(axis=(1, 2)).argmin()]


def gather(alphabet: Alphabet, signs: Sequence[str], tracked: Tracked) -> dict[str, Pool]:
    """A pool for REST, each still letter and each of `signs`, and for the MISREAD and OPEN forms of those."""
    relaxed = [_solid(tracked[name][label]) for name, label in (("asl", "SPACE"), ("lsm", "C"), ("asl", "B"))]
    pools = {REST: Pool.of([(alphabet.poses[REST][None], 3), *((poses, 1) for poses in relaxed)])}
    own = tracked[alphabet.name]

    def drawn(letter: str) -> Groups:
        return [(alphabet.poses[letter][None], 0.4), (_solid(tracked[DRAWN][letter]), 1.2)]

    for letter in alphabet.still_letters:
        pools[letter] = Pool.of([*drawn(letter), (_solid(own[letter]), 12)])
    for sign in signs:
        movement = alphabet.movements[sign]
        letter = sign if sign in alphabet.poses else alphabet.handshape(sign)
        # A movement with no lenders of its own borrows its base letter's hands.
        lenders = LENDERS.get(sign) or [(alphabet.name, alphabet.handshape(sign), 6, 2)]
        pools[sign] = Pool.of([*drawn(letter), *_lent(lenders, alphabet.poses[letter], tracked)])
        labels = [
            *((name, label) for name, label, *_ in lenders),
            *((alphabet.name, x) for x in movement.resembles),
        ]
        pools[sign + MISREAD] = Pool.of([(_solid(tracked[name][label]), 1) for name, label in labels])
        if sign + OPEN in LENDERS:
            pools[sign + OPEN] = Pool.of(_lent(LENDERS[sign + OPEN], alphabet.poses[letter], tracked))
    return pools


def _lent(lenders: Sequence[tuple[str, str, int, int]], drawn: np.ndarray, tracked: Tracked) -> Groups:
    lent = [_typical(_solid(tracked[name][label])) for name, label, *_ in lenders]
    groups: Groups = []
    models = [model for pose in lent[0] for model in (drawn, pose, pose)][::2]
    for poses, (*_, as_seen, turned) in zip(lent, lenders, strict=True):
        groups += [(poses, as_seen)] if as_seen else []
        groups += [(np.array(list(map(_facing, itertools.cycle(poses), models))), turned)] if turned else []
    return groups


def _solid(poses: np.ndarray) -> np.ndarray:
    return poses / HandGeometry.of(poses).palm[..., None] * (1, 1, DEPTH_STRETCH)


def _typical(poses: np.ndarray) -> np.ndarray:
    """Without the tenth least like the rest in handshape, where the wrong labels are."""
    spans = HandGeometry.of(poses / (1, 1, DEPTH_STRETCH)).spans
    apart = np.abs(spans - np.median(spans, axis=0)).sum(axis=1)
    return poses[apart <= np.quantile(apart, 0.9)]


def _facing(pose: np.ndarray, model: np.ndarray) -> np.ndarray:
    return Rotation.align_vectors(model[_PALM], pose[_PALM])[0].apply(pose)
