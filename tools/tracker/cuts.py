"""Regions of pictures as a stream would offer them to a landmark network, to teach and calibrate it on."""

import collections
import dataclasses
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from appliance.alphabets import shipped_alphabet, shipped_names
from appliance.media import load_picture, video_frames
from appliance.vision.hand import Hand
from appliance.vision.region import Region
from studies.words.halves import clips_in
from training.cache import default_cache
from training.examples import vary
from training.examples.drawn import GESTURES, drawing, gesture_drawings
from training.examples.tracking import CachedTracker
from training.public import may_teach
from training.sources import find_sources, left_out

CLIP_FPS = 6
DRAWN = 0.1
NO_HAND = 0.12  # without such regions, presence could never fall below a half
FAST = 0.25  # of the hands: they are blurred, and have left the middle of their region
BACKDROP = 0.25


class Scenes:
    """Hands of everyone who may be learned from and is not reported, and the drawn hand."""

    def __init__(self, data: Path) -> None:
        roles = ("test", "conditions")
        barred = {name for group in shipped_names() for role in roles for name in left_out(group, role)}
        barred.add("equipo3/mixed")  # it holds hands of every signer of its source
        sources = [each for each in find_sources([data]) if may_teach(each.signer, each.label)]
        sources = [each for each in sources if each.signer not in barred]
        tracker, signers = CachedTracker(default_cache()), []
        self._hands: list[tuple[np.ndarray, Hand]] = []
        self._rooms: list[np.ndarray] = []
        photos = [each for each in sources if each.kind == "photo"]
        for source in tqdm([*photos, *clips_in("tune", sources)], "tracking", disable=None):
            if source.kind == "photo":
                pictures = [load_picture(source.path)]
            else:
                pictures = [frame.pixels for frame in video_frames(source.path, CLIP_FPS)]
                self._rooms += pictures[::CLIP_FPS]
            for picture, hands in (tracker.track(pixels, 1) for pixels in pictures):
                self._hands += [(picture, hand) for hand in hands]
                signers += [source.signer] * len(hands)
        counts = collections.Counter(signers)
        self._chances = np.cumsum([counts[signer] ** -0.4 for signer in signers])
        self._poses = np.array(
            [pose for name in shipped_names() for pose in shipped_alphabet(name).poses.values()]
        )

    def draw(self, rng: np.random.Generator) -> tuple[np.ndarray, Region]:
        picture, hand = self._drawn(rng) if rng.random() < DRAWN else self._real(rng)
        if rng.random() < BACKDROP:
            picture = vary.before(self._elsewhere(rng), picture, hand)
        size, fast = int(rng.uniform(90, 420)), rng.random() < FAST
        affine = vary.warp(rng, hand, 1.4 * Region.of_landmarks(hand.points).side, size, turn=0.3)
        picture = vary.refilmed(rng, picture, affine, size)
        exact = Region.of_landmarks(vary.moved(hand, affine).points)
        if rng.random() < NO_HAND:
            if rng.random() < 0.5:
                picture = self._elsewhere(rng)
            x, y = rng.uniform(0, picture.shape[1::-1])
            return picture, Region(x, y, len(picture) * rng.uniform(0.15, 1), rng.normal(0, 1))
        stray = 2.5 if fast else 1
        x, y = rng.normal((exact.x, exact.y), 0.04 * stray * exact.side)
        side = exact.side * np.exp(rng.normal(0, 0.08 * stray**0.7))
        region = dataclasses.replace(exact, x=x, y=y, side=side, angle=rng.normal(exact.angle, 0.12 * stray))
        return _smeared(rng, picture) if fast else picture, region

    def _real(self, rng: np.random.Generator) -> tuple[np.ndarray, Hand]:
        return self._hands[int(np.searchsorted(self._chances, rng.uniform(0, self._chances[-1])))]

    def _drawn(self, rng: np.random.Generator) -> tuple[np.ndarray, Hand]:
        """A gesture, a letter, or the way from one letter to another."""
        if rng.random() < 0.25:
            return next(gesture_drawings(rng.choice([*GESTURES]), 1, rng))
        pose, other = rng.choice(self._poses, (2, 1))
        pose = vary.grafted(pose, other, rng.random((1, 5)) * rng.integers(2))[0]
        return drawing(rng, Rotation.from_rotvec(rng.normal(0, 0.2, 3)).apply(pose), turn=0.1)

    def _elsewhere(self, rng: np.random.Generator) -> np.ndarray:
        """Part of a room, or a corner of a photo."""
        picture = self._rooms[rng.integers(len(self._rooms))] if rng.random() < 0.6 else self._real(rng)[0]
        side = int(min(picture.shape[:2]) * rng.uniform(0.25, 0.6))
        y, x = (rng.integers(length - side) for length in picture.shape[:2])
        return picture[y : y + side, x : x + side]


def _smeared(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    reach, angle = 1 + int(rng.uniform(0, 0.025) * len(picture)), rng.uniform(0, np.pi)
    kernel, step = (
        np.zeros((2 * reach + 1,) * 2, np.float32),
        reach * np.array([np.cos(angle), np.sin(angle)]),
    )
    start, end = np.rint([reach - step, reach + step]).astype(int).tolist()
    cv2.line(kernel, start, end, 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())
