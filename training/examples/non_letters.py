"""Poses that are no letter. Real ones are scarce, so most are made from the letters themselves."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from training.examples import vary
from training.examples.curriculum import Curriculum
from training.examples.example import DRAWN, Example
from training.examples.inputs import MIRRORED, Sampler

APART_PALMS = 0.8  # over all 21 points; one finger opening or closing moves a pose by about 1.3
_LANDMARKS_KEPT = 12_000


class LetterOrNot:
    """Batches of poses with a target pair for each alphabet: a letter, or none.

    A made pose counts as no letter only where it lies far from every real one of that alphabet.
    """

    def __init__(self, examples: Sequence[Example], curriculum: Curriculum) -> None:
        rng = np.random.default_rng(0)
        self._curriculum = curriculum
        self._letters = Sampler([e for e in examples if self.targets([e])[0, ::2].any()])
        self._others = Sampler([e for e in examples if self.targets([e])[0, 1::2].any()])
        self._letter_targets = self.targets(self._letters.examples)
        self._other_targets = self.targets(self._others.examples)
        self._drawn = np.array([example.signer == DRAWN for example in self._others.examples])
        drawn = self._letters.draw(rng, _LANDMARKS_KEPT)
        poses = vary.reposed(rng, self._letters.tracked_poses(rng, drawn), 0.1, MIRRORED)
        self._known = [poses[column > 0] for column in self._letter_targets[drawn, ::2].T]

    def targets(self, examples: Sequence[Example]) -> np.ndarray:
        pairs = [
            [
                (bool(self._curriculum.letter(e, name)), self._curriculum.is_no_letter(e, name))
                for name in names
            ]
            for e in examples
            for names in [self._curriculum.labels]
        ]
        return np.array(pairs, np.float32).reshape(len(examples), 2 * len(self._curriculum.labels))

    def epoch(self, rng: np.random.Generator, count: int) -> tuple[np.ndarray, np.ndarray]:
        letters, others = self._letters.draw(rng, count // 2), self._others.draw(rng, count // 5)
        made = self._made(rng, count - len(letters) - len(others))
        real = self._others.tracked_poses(rng, others)
        made_targets, other_targets = (
            np.zeros((len(made), 2 * len(self._known)), np.float32),
            self._other_targets[others],
        )
        for column, known in enumerate(self._known):
            made_targets[:, 2 * column + 1] = _distances(made, known) > APART_PALMS
            # A drawn gesture can come out as a letter, or be tracked as one.
            other_targets[
                self._drawn[others] & (_distances(real, known) < APART_PALMS / 2), 2 * column + 1
            ] = 0
        poses = [
            self._letters.poses(rng, letters),
            vary.reposed(rng, real, 0.2, 0.5),
            vary.reposed(rng, made, 0.08, 0),
        ]
        targets = [self._letter_targets[letters], other_targets, made_targets]
        order = rng.permutation(count)
        return np.concatenate(poses)[order], np.concatenate(targets)[order]

    def _made(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Letters with other fingers, letters on the way to other shapes, and both turned over."""
        poses, letters = (self._letters.tracked_poses(rng, self._letters.draw(rng, count)) for _ in range(2))
        others = self._others.tracked_poses(rng, self._others.draw(rng, count))
        from_other = rng.random((count, 1, 1)) < 0.4
        poses, donors = np.where(from_other, others, poses), letters
        kind = rng.choice(3, (count, 1), p=(0.55, 0.2, 0.25))
        shares = np.select(
            [kind == 0, kind == 1], [rng.random((count, 5)) < 0.4, rng.uniform(0.3, 0.7, (count, 1))]
        )
        turned = (kind[:, 0] == 2) | (rng.random(count) < 0.25)
        turns = np.where(
            turned[:, None], rng.normal(0, (0.6, 0.9, 2.0), (count, 3)), rng.normal(0, 0.15, (count, 3))
        )
        made = vary.grafted(poses, donors, shares) @ Rotation.from_euler("xyz", turns).as_matrix()
        made[rng.random(count) < MIRRORED, :, 0] *= -1
        return made


def _distances(poses: np.ndarray, known: np.ndarray) -> np.ndarray:
    """From each pose to the nearest known one. Depth counts half: the tracker only guesses it."""
    if not len(known):
        return np.full(len(poses), np.inf)
    ours, theirs = (
        ((x - x.mean(axis=1, keepdims=True)) * (1, 1, 0.5)).reshape(-1, 63).astype(np.float32)
        for x in (poses, known)
    )
    squares = (theirs**2).sum(axis=1)
    nearest = [
        (squares - 2 * part @ theirs.T).min(axis=1) for part in np.array_split(ours, 1 + len(ours) // 500)
    ]
    return np.sqrt(np.maximum(np.concatenate(nearest) + (ours**2).sum(axis=1), 0))
