"""The drawn hand, seen through the tracker: each form of each letter, and gestures that are no letter."""

import functools
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from appliance.alphabets import REST, Alphabet
from appliance.drawn.rendering import Look, draw_hand, place
from appliance.sighting import NOTHING
from appliance.vectors import length
from appliance.vision.hand import Hand
from training import skeleton
from training.examples import vary
from training.examples.curriculum import Curriculum, not_letters
from training.examples.example import DRAWN, Example
from training.examples.tracking import CachedTracker
from training.forms import forms_of

SIZE = 208
_STRAIGHT, _CLOSED = (0, 3, 0, 0), (0, 78, 104, 40)
_THUMB_OUT, _THUMB_BESIDE, _THUMB_IN = (56, 5, -10, -18), (12, 8, 5, 0), (0, 45, 35, 35)
_SPREAD = [(lean, 3, 0, 0) for lean in (12, 0, -10, -24)]
_ANY_WAY = (0, 0, 0, 45, -45, 90, -90, 180)
# Angles in the layout of `skeleton.RELAXED`, thumb first; and the ways that the hand is rolled, in degrees.
GESTURES: dict[str, tuple[Any, tuple[int, ...]]] = {
    "open palm": ([_THUMB_OUT, *_SPREAD], _ANY_WAY),
    "flat hand": ([_THUMB_BESIDE, *[_STRAIGHT] * 4], (0, 90, -90)),
    "flat hand, thumb loose": ([(28, 12, 0, 0), *[(0, 6, 5, 3)] * 4], (0,)),
    "relaxed": (skeleton.RELAXED[:5], _ANY_WAY),
    "limp": ([(20, 20, 15, 15), *[(0, 12, 22, 10)] * 4], _ANY_WAY),
    "thumb up": ([_THUMB_OUT, *[_CLOSED] * 4], (-80,)),
    "thumb down": ([_THUMB_OUT, *[_CLOSED] * 4], (100,)),
    "horns": ([_THUMB_IN, _SPREAD[0], _CLOSED, _CLOSED, _SPREAD[3]], (0,)),
    "middle finger": ([_THUMB_IN, _CLOSED, _STRAIGHT, _CLOSED, _CLOSED], (0,)),
}
PICTURES = 100  # of each form and each gesture
MISTRACKED_PALMS = 0.22  # on average over the landmarks; past this, the tracker has seen some other shape

Drawing = tuple[np.ndarray, Hand]
"""A picture, and where the hand's landmarks truly are in it."""


def drawn_examples(curriculum: Curriculum, tracker: CachedTracker, share: float) -> list[Example]:
    """The drawn hand's version of each label that it knows, and its other gestures."""
    count = max(4, round(share * PICTURES))
    batches = [("", NOTHING, name, gesture_drawings(name, count)) for name in GESTURES]
    for name, known in curriculum.labels.items():
        alphabet = curriculum.alphabets[name]
        for letter in (*known, *not_letters(alphabet), REST):
            label = NOTHING if letter == REST else letter
            batches += [(name, label, "", each) for each in _letter_drawings(alphabet, letter, count)]
    return [
        Example(its, label, DRAWN, hands, picture, gesture)
        for its, label, gesture, drawings in tqdm(batches, "drawing", unit="form", mininterval=1)
        for picture, truth in drawings
        if (hands := [hand for hand in tracker.looks(picture, truth, 1, quick=1) if _is_like(hand, truth)])
    ]


def gesture_pictures(gesture: str, count: int) -> Iterator[np.ndarray]:
    return (picture for picture, _ in gesture_drawings(gesture, count))


def _is_like(hand: Hand, truth: Hand) -> bool:
    return bool(length((hand.points - truth.points)[:, :2]).mean() < MISTRACKED_PALMS * truth.palm_px)


def _letter_drawings(alphabet: Alphabet, letter: str, count: int) -> Iterator[Iterator[Drawing]]:
    """A batch for each form. A letter with none listed is drawn from its pose, if it has one."""
    forms = forms_of(alphabet, letter)
    for form in forms:
        rng = form.random()
        yield map(functools.partial(drawing, rng, turn=0.03), form.poses(rng, count))
    if not forms and letter in alphabet.poses:
        rng = np.random.default_rng(list(letter.encode()))
        poses = [_turned_forward(rng, alphabet.poses[letter]) for _ in range(count)]
        yield map(functools.partial(drawing, rng, turn=0.4 if letter == REST else 0.18), poses)


def _turned_forward(rng: np.random.Generator, pose: np.ndarray) -> np.ndarray:
    """Learners show the camera their palm, also in upright letters that a textbook shows from the side."""
    across, up, _ = vary.palm_axes(pose[None])[0]
    if up[1] > -0.7:
        return pose
    return Rotation.from_euler("y", rng.choice((0, rng.random())) * np.arctan2(across[2], across[0])).apply(
        pose.copy()
    )


def gesture_drawings(gesture: str, count: int, rng: np.random.Generator | None = None) -> Iterator[Drawing]:
    rng = rng or np.random.default_rng(list(gesture.encode()))
    fingers, rolls = GESTURES[gesture]
    for _ in range(count):
        angles = np.vstack([fingers, skeleton.RELAXED[5]]) + rng.normal(0, (2, 5, 5, 4), (6, 4))
        facing = rng.choice((0, 0, 180)) + rng.normal(0, 35)
        turn = Rotation.from_euler("yz", (facing, rng.choice(rolls)), degrees=True)
        yield drawing(rng, turn.apply(skeleton.landmarks(angles)), turn=0.2)


def drawing(rng: np.random.Generator, pose: np.ndarray, turn: float) -> Drawing:
    pose = Rotation.from_rotvec(rng.normal(0, turn, 3)).apply(pose)
    centred = pose - pose.mean(axis=0)
    pose = centred / (1 + centred[:, 2:] * rng.uniform(0, 0.25))  # from as near as four palms
    pose = pose - pose[0]
    low, high = pose[:, :2].min(axis=0), pose[:, :2].max(axis=0)
    palm_px = SIZE * 0.6 / max((high - low).max(), 1.4)
    x, y = SIZE / 2 - (low + high) / 2 * palm_px
    wall = rng.uniform(20, 200, 3) + rng.normal(0, 18, (4, 4, 3))
    picture = cv2.resize(wall.clip(0, 255).astype(np.uint8), (SIZE, SIZE))
    blue, green, red = (np.array((0.64, 0.78, 1)) ** rng.uniform(0.6, 1.6) * rng.uniform(110, 240)).astype(
        int
    )
    lamp = (rng.normal(0, 0.35), rng.normal(-0.4, 0.25), -0.85)
    look = Look((blue, green, red), lamp, rng.uniform(0.88, 1.12), rng.uniform(0, 0.5), forearm=1.8)
    points = place(pose, (x, y), palm_px)
    draw_hand(picture, points, look=look)
    return picture, Hand(points, left=False)
