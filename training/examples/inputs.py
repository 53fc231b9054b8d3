"""What each branch of the default network is fed: plain for validation, varied for training."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from appliance.vision.annotate import MARGIN, annotate
from appliance.vision.hand import Hand
from training.examples import vary
from training.examples.curriculum import chances
from training.examples.example import Example

STYLE = "coloured"
MIRRORED = 0.25
WRONG_THUMB = (
    0.3  # of the crops: the skeleton misleads, as it does on a hidden thumb, and only the photo tells
)
TURN = 0.16  # radians; more confuses G with Q and K with P, which differ only in where they point


def crop(example: Example, style: str = STYLE) -> np.ndarray:
    assert example.picture is not None
    return annotate(example.picture, example.hands[0], style) / np.float32(255)


def pose(example: Example) -> np.ndarray:
    return example.hands[0].pose


class Sampler:
    """Draws examples, balanced by letter and signer, and varies them."""

    def __init__(self, examples: Sequence[Example], drawing: np.ndarray | None = None) -> None:
        """`drawing` is each example's chance, in place of the balanced one."""
        self.examples = examples
        self._chances = chances(examples) if drawing is None else drawing
        self._looks = np.array([len(example.hands) for example in examples])
        self._first_looks = self._looks.cumsum() - self._looks
        self._poses = np.array([hand.pose for example in examples for hand in example.hands])
        _, self._classes = np.unique(
            [f"{e.alphabet} {e.label} {e.gesture}" for e in examples], return_inverse=True
        )

    def draw(self, rng: np.random.Generator, *shape: int) -> np.ndarray:
        return rng.choice(len(self.examples), shape, p=self._chances)

    def tracked_poses(self, rng: np.random.Generator, drawn: np.ndarray) -> np.ndarray:
        return self._poses[self._first_looks[drawn] + rng.integers(self._looks[drawn])]

    def poses(self, rng: np.random.Generator, drawn: np.ndarray) -> np.ndarray:
        """Half of them lean toward another signer's way of forming the same letter, finger by finger."""
        poses = self.tracked_poses(rng, drawn)
        order = np.lexsort((rng.random(len(drawn)), self._classes[drawn]))
        donors = np.empty_like(order)
        donors[order] = np.roll(order, 1)
        alike = (self._classes[drawn] == self._classes[drawn[donors]]) & (rng.random(len(drawn)) < 0.5)
        # A hand seen with the wrong handedness would lend its fingers inside out.
        alike &= (vary.palm_axes(poses)[:, 2] * vary.palm_axes(poses[donors])[:, 2]).sum(axis=1) > 0.3
        shares = (rng.random((len(drawn), 1)) + rng.normal(0, 0.15, (len(drawn), 5))).clip(0, 1)
        poses = vary.grafted(poses, poses[donors], shares * alike[:, None])
        return vary.reposed(rng, vary.mid_word(rng, poses), TURN, MIRRORED)

    def crops(self, rng: np.random.Generator, drawn: np.ndarray) -> np.ndarray:
        crops = [self._crop(rng, example, hand) for example, hand in self._hands(rng, drawn)]
        return np.multiply(crops, np.float32(1 / 255))

    def _hands(self, rng: np.random.Generator, drawn: np.ndarray) -> Iterator[tuple[Example, Hand]]:
        for index, look in zip(drawn, rng.integers(self._looks[drawn]), strict=True):
            yield self.examples[index], self.examples[index].hands[look]

    def _crop(self, rng: np.random.Generator, example: Example, hand: Hand) -> np.ndarray:
        picture, backdrop = example.picture, self.examples[int(rng.integers(len(self.examples)))].picture
        assert picture is not None and backdrop is not None
        if rng.random() < 0.4:
            y, x = (rng.integers(2) * (side * 2 // 3) for side in backdrop.shape[:2])
            corner = backdrop[y : y + backdrop.shape[0] // 3 + 1, x : x + backdrop.shape[1] // 3 + 1]
            picture = vary.before(corner, picture, example.hands[0])
        if rng.random() < WRONG_THUMB:
            hand = vary.with_thumb_of(self._poses[rng.integers(len(self._poses))], hand, rng.uniform(0.3, 1))
        left, top, right, bottom = hand.box
        size = int(rng.uniform(80, 220))
        affine = vary.warp(rng, hand, 1.15 * MARGIN * max(right - left, bottom - top, 1), size, turn=0.2)
        hand = vary.moved(hand, affine)
        hand = dataclasses.replace(hand, left=hand.left != (rng.random() < MIRRORED))
        return annotate(vary.refilmed(rng, picture, affine, size), hand, STYLE)
