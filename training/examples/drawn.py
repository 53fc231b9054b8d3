"""Pictures of the drawn hand: each textbook letter, and everyday gestures that are no letter."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from appliance.alphabets import REST, Alphabet
from appliance.drawn.rendering import Look, draw_hand, place
from appliance.sighting import NOTHING
from training import skeleton
from training.curriculum import Curriculum, not_letters
from training.examples import vary
from training.examples.example import DRAWN, Example
from training.examples.tracking import CachedTracker

SIZE = 288
_STRAIGHT, _CLOSED = (0, 3, 0, 0), (0, 78, 104, 40)
_THUMB_OUT, _THUMB_BESIDE, _THUMB_IN = (56, 5, -10, -18), (12, 8, 5, 0), (0, 45, 35, 35)
_SPREAD = [(lean, 3, 0, 0) for lean in (12, 0, -10, -24)]
_ANY_WAY = (0, 0, 0, 45, -45, 90, -90, 180)
# Angles in the layout of `skeleton.RELAXED`, thumb first; and the ways that the hand is rolled, in degrees.
GESTURES: dict[str, tuple[Any, tuple[int, ...]]] = {
    "open palm": ([_THUMB_OUT, *_SPREAD], _ANY_WAY),
    "flat hand": ([_THUMB_BESIDE, *[_STRAIGHT] * 4], (0, 90, -90)),
    "relaxed": (skeleton.RELAXED[:5], _ANY_WAY),
    "limp": ([(20, 20, 15, 15), *[(0, 12, 22, 10)] * 4], _ANY_WAY),
    "thumb up": ([_THUMB_OUT, *[_CLOSED] * 4], (-80,)),
    "thumb down": ([_THUMB_OUT, *[_CLOSED] * 4], (100,)),
    "horns": ([_THUMB_IN, _SPREAD[0], _CLOSED, _CLOSED, _SPREAD[3]], (0,)),
    "middle finger": ([_THUMB_IN, _CLOSED, _STRAIGHT, _CLOSED, _CLOSED], (0,)),
}
PICTURES = 40  # of each letter, and twice as many of each gesture


def drawn_examples(curriculum: Curriculum, tracker: CachedTracker, share: float) -> list[Example]:
    """The drawn hand's version of each alphabet's `labels` that it knows, and its other gestures."""
    count = max(2, round(share * PICTURES))
    batches = [("", NOTHING, name, gesture_pictures(name, 2 * count)) for name in GESTURES]
    for name, known in curriculum.labels.items():
        alphabet = curriculum.alphabets[name]
        for letter in (*known, *not_letters(alphabet), REST):
            if letter in alphabet.poses:
                label = NOTHING if letter == REST else letter
                batches.append((name, label, "", letter_pictures(alphabet, letter, count)))
    return [
        Example(its, label, DRAWN, hands, picture, gesture)
        for its, label, gesture, pictures in batches
        for picture, hands in (tracker.track(pixels, 3) for pixels in pictures)
        if hands
    ]


def letter_pictures(alphabet: Alphabet, letter: str, count: int) -> Iterator[np.ndarray]:
    """`letter` may also be REST, or a moving letter, whose first shape is drawn."""
    rng = np.random.default_rng(list(f"{alphabet.name} {letter}".encode()))
    for _ in range(count):
        pose = alphabet.poses[letter]
        yield _picture(rng, _turned_forward(rng, pose), turn=0.4 if letter == REST else 0.18)


def _turned_forward(rng: np.random.Generator, pose: np.ndarray) -> np.ndarray:
    """Learners show the camera their palm, also in upright letters that a textbook shows from the side."""
    across, up, _ = vary.palm_axes(pose[None])[0]
    if up[1] > -0.7:
        return pose
    return Rotation.from_euler("y", rng.choice((0, rng.random())) * np.arctan2(across[2], across[0])).apply(
        pose.copy()
    )


def gesture_pictures(gesture: str, count: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(list(gesture.encode()))
    fingers, rolls = GESTURES[gesture]
    for _ in range(count):
        angles = np.vstack([fingers, skeleton.RELAXED[5]]) + rng.normal(0, (2, 5, 5, 4), (6, 4))
        facing = rng.choice((0, 0, 180)) + rng.normal(0, 35)
        turn = Rotation.from_euler("yz", (facing, rng.choice(rolls)), degrees=True)
        yield _picture(rng, turn.apply(skeleton.landmarks(angles)), turn=0.2)


def _picture(rng: np.random.Generator, pose: np.ndarray, turn: float) -> np.ndarray:
    pose = Rotation.from_rotvec(rng.normal(0, turn, 3)).apply(pose)
    low, high = pose[:, :2].min(axis=0), pose[:, :2].max(axis=0)
    palm_px = SIZE * 0.55 / max((high - low).max(), 1.4)
    x, y = SIZE / 2 - (low + high) / 2 * palm_px
    wall = rng.uniform(20, 200, 3) + rng.normal(0, 18, (4, 4, 3))
    picture = cv2.resize(wall.clip(0, 255).astype(np.uint8), (SIZE, SIZE))
    blue, green, red = (np.array((0.64, 0.78, 1)) ** rng.uniform(0.6, 1.6) * rng.uniform(110, 240)).astype(
        int
    )
    lamp = (rng.normal(0, 0.35), rng.normal(-0.4, 0.25), -0.85)
    look = Look((blue, green, red), lamp, rng.uniform(0.88, 1.12), rng.uniform(0, 0.5), forearm=1.8)
    draw_hand(picture, place(pose, (x, y), palm_px), look=look)
    return picture
