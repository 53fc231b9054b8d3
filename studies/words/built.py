"""Clips built from photos: one person's letters, moved as a performance moves, with tremor and noise.

They bring many real hands, but no real change between letters, which is a cross-fade, and no turn out
of the picture's plane.
"""

import dataclasses
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from appliance.alphabets import Alphabet
from appliance.alphabets.movement import CAMERA_PALMS
from appliance.drawn.performance import Performance
from appliance.frame import Frame
from appliance.vision.hand import Hand

SIZE = (640, 480)
PALM_PX = 90.0
TREMOR_PALMS = 0.03
NOISE_LEVELS = 3.0  # of 255, a webcam indoors


@dataclass(frozen=True)
class Photo:
    pixels: np.ndarray
    hand: Hand | None
    """Only places the photo. One in which no hand was found is still filmed, and counts."""

    def filmed(self, place: np.ndarray, left: bool) -> np.ndarray:
        """On a wall of the colour of its edge, with its hand at a place of a performance."""
        pixels = self.pixels
        height, width = pixels.shape[:2]
        wrist, middle, reach = np.array([width / 2, height * 0.8]), np.array([width, height]) / 2, height / 3
        if self.hand:
            points = self.hand.points[:, :2]
            wrist, middle = points[0], (points.min(axis=0) + points.max(axis=0)) / 2
            reach = max(self.hand.palm_px, float(np.ptp(points, axis=0).max()) / 2)
        right, up, forward, tilt = place[:4].tolist()
        mirror = -1 if self.hand and self.hand.left else 1
        zoom = PALM_PX * CAMERA_PALMS / (CAMERA_PALMS - forward)
        affine = cv2.getRotationMatrix2D((0, 0), tilt, zoom / reach) @ np.diag([mirror, 1, 1])
        home = (wrist - middle) * (mirror, 1) * PALM_PX / reach + np.array(SIZE) / 2 - (0, PALM_PX / 2)
        affine[:, 2] = home - np.array([right, up]) * zoom - affine[:, :2] @ wrist
        wall = np.median(np.concatenate([pixels[0], pixels[:, 0], pixels[:, -1]])[::8], axis=0)
        picture = cv2.warpAffine(pixels, affine, SIZE, borderValue=wall.tolist())
        return cv2.flip(picture, 1) if left else picture


def flattened(alphabet: Alphabet) -> Alphabet:
    """With only the variant of each movement that a flat photo can follow best."""
    tables = {}
    for sign, table in alphabet.movement_tables.items():
        turns = [np.ptp(variant.places[:, 4:]) for variant in alphabet.movements[sign].variants]
        tables[sign] = {**table, "variants": [table["variants"][np.argmin(turns)]]}
    return dataclasses.replace(alphabet, movement_tables=tables)


def built_frames(
    performance: Performance, photos: Mapping[str, Photo], fps: float, seed: int = 0
) -> Iterator[Frame]:
    """`photos` are by `Alphabet.handshape`, since a photo under J may show how it ends."""
    signs = performance.formed
    shown = [photos[performance.alphabet.handshape(sign.sign)] for sign in signs]
    times = [seconds for sign in signs for seconds in (sign.seconds, sign.until_seconds)]
    for count in range(int(performance.duration * fps) + 1):
        seconds = count / fps
        place = performance.place_at(seconds)
        pixels: np.ndarray = np.full((SIZE[1], SIZE[0], 3), 128, np.uint8)
        if place is not None:
            index, share = divmod(float(np.interp(seconds, times, np.repeat(np.arange(len(signs)), 2))), 1)
            pixels = shown[int(index)].filmed(place, performance.left)
            if share:
                pixels = cv2.addWeighted(
                    pixels, 1 - share, shown[int(index) + 1].filmed(place, performance.left), share, 0
                )
        yield Frame(noisy(pixels, seed * 100_003 + count), seconds)


def noisy(pixels: np.ndarray, seed: int) -> np.ndarray:
    """With a sensor's noise."""
    start = int(np.random.default_rng(seed).integers(len(_noise()) // 2))
    noise = np.resize(_noise()[start : start + pixels.size], pixels.size).reshape(pixels.shape)
    return cv2.add(pixels, noise, dtype=cv2.CV_8U)


@functools.cache
def _noise() -> np.ndarray:
    """Drawn once and read from a random start: drawing noise costs more than reading a frame."""
    return np.rint(np.random.default_rng(0).normal(0, NOISE_LEVELS, 2**21)).astype(np.int8)
