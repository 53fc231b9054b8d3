"""The real hands with which movements are rehearsed."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from appliance.alphabets import REST, Alphabet
from appliance.spelling.hand_geometry import DEPTH_STRETCH, HandGeometry
from appliance.spelling.motion import moving_signs

Hands = Mapping[str, np.ndarray]
"""For each label, the poses that the tracker found in pictures of it."""
Groups = list[tuple[np.ndarray, float]]
"""Sets of poses, each with its weight."""

ALIKE_PALMS = 0.13  # the mean difference in spans within which two handshapes may be one and the same
_PALM = [0, 1, 5, 9, 13, 17]
_TURNED = 150  # poses made by turning each lender's hands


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


class Handshapes:
    """`real` and `drawn` may lack any label; the alphabet's own pose then stands in."""

    def __init__(self, alphabet: Alphabet, real: Hands, drawn: Hands) -> None:
        self._alphabet, self._real, self._drawn = alphabet, real, drawn
        self.pools = {
            label: Pool.of(groups)
            for label in (REST, *alphabet.still_letters)
            if (groups := self._own(label))
        }
        """For REST, each still letter and each moving sign."""
        self.still_letters = [letter for letter in alphabet.still_letters if letter in self.pools]
        self.pools |= {sign: self._moving(sign) for sign in moving_signs(alphabet)}
        self.any = Pool.of([(pool.poses, 1) for pool in self.pools.values()])
        spans = {label: np.median(_spans(pool.poses), axis=0) for label, pool in self.pools.items()}
        self.alike = {
            label: [
                sign
                for sign in moving_signs(alphabet)
                if label in (sign, alphabet.movements[sign].base, *alphabet.movements[sign].also_made_with)
                or np.abs(spans[label] - spans[sign]).mean() < ALIKE_PALMS
            ]
            for label in self.pools
        }
        """For each pool, the moving signs that its handshape could make."""

    def _own(self, label: str) -> Groups:
        groups = [(self._alphabet.poses[label][None], 0.4)] if label in self._alphabet.poses else []
        tracked = ((self._drawn, 1.2), (self._real, 12))
        return groups + [
            (_typical(_solid(hands[label])), share) for hands, share in tracked if label in hands
        ]

    def _moving(self, sign: str) -> Pool:
        movement = self._alphabet.movements[sign]
        groups = self._own(movement.base or sign)
        facings = Pool.of(groups).poses
        # A photo under a moving letter may show any instant of it, so it is turned to face as at the start.
        whole = sum(share for _, share in groups)
        lent = {lent_label(sign, label): share for label, share in movement.also_made_with.items()}
        for label, share in {sign: 0.25, **movement.also_made_with, **lent}.items():
            if own := self._own(label):
                poses = Pool.of(own).poses
                pairs = zip(itertools.cycle(_spread(poses)), _spread(facings))
                groups.append((np.array([_facing(*pair) for pair in pairs]), share * whole))
        return Pool.of(groups)


def lent_label(sign: str, letter: str) -> str:
    """The label of another alphabet's hands of `letter`, with which `sign` is also made."""
    return f"{sign} {letter}"


def _spread(poses: np.ndarray) -> np.ndarray:
    return poses[np.linspace(0, len(poses) - 1, _TURNED).astype(int)]


def _solid(poses: np.ndarray) -> np.ndarray:
    return poses / HandGeometry.of(poses).palm[..., None] * (1, 1, DEPTH_STRETCH)


def _spans(solid: np.ndarray) -> np.ndarray:
    return HandGeometry.of(solid / (1, 1, DEPTH_STRETCH)).spans


def _typical(poses: np.ndarray) -> np.ndarray:
    """Without the tenth least like the rest in handshape, where the wrong labels are."""
    spans = _spans(poses)
    apart = np.abs(spans - np.median(spans, axis=0)).sum(axis=1)
    return poses[apart <= np.quantile(apart, 0.9)]


def _facing(pose: np.ndarray, model: np.ndarray) -> np.ndarray:
    return Rotation.align_vectors(model[_PALM], pose[_PALM])[0].apply(pose)
