"""Hard conditions: as they are found in photos, and built from any photo."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from appliance.vision.hand import Hand

DARKER_SKIN_DEGREES = 10  # the individual typology angle below which dermatologists call skin brown or dark
SMALL_PALM_PX = 45  # under this, the landmark network's 224 px input is enlarged about twofold
DIM_LEVEL = 90  # of 255, for the hand's brightest part: well-lit skin of any colour is brighter

BUILT_PALM_PX = 30  # an adult's hand about 1.8 m from a 640 × 480 camera with a 60° lens
BUILT_GAIN = 0.25
BUILT_NOISE_LEVELS = 4.0  # of 255: after BUILT_GAIN, a tenth of the signal on the skin


@dataclass(frozen=True, slots=True)
class Traits:
    """What can be measured in a photo. The last three need a hand, and the skin needs light."""

    brightness: float
    """Of the brightest tenth of the hand, or of the picture if no hand was found."""
    left: bool | None = None
    palm_px: float | None = None
    skin_degrees: float | None = None


FOUND: dict[str, Callable[[Traits], bool | None]] = {
    "darker_skin_estimated": lambda t: (
        None if t.skin_degrees is None else t.skin_degrees < DARKER_SKIN_DEGREES
    ),
    "small_hands": lambda t: None if t.palm_px is None else t.palm_px < SMALL_PALM_PX,
    "left_hands": lambda t: t.left,
    "dim_light": lambda t: t.brightness < DIM_LEVEL,
}
"""Whether a photo is of each condition; None when it cannot be told."""


def measure(pixels: np.ndarray, hand: Hand | None) -> Traits:
    step = max(max(pixels.shape) // 64, 1)
    colours = _skin_colours(pixels, hand) if hand else pixels[::step, ::step].reshape(-1, 3)
    levels = colours.max(axis=1)
    brightness = float(np.percentile(levels, 90))
    if hand is None:
        return Traits(brightness)
    lit = np.median(colours[levels >= np.median(levels)], axis=0)  # the rest may lie in shadow
    return Traits(brightness, hand.left, hand.palm_px, _typology(lit) if brightness >= DIM_LEVEL else None)


def complete(traits: Sequence[Traits]) -> list[Traits]:
    """One signer's traits, with the signer's usual ones where the hand was missed.

    Without this a missed hand would belong to no condition, and every condition would look too good.
    Skin takes the signer's median everywhere, as one photo's estimate follows the light.
    """

    def usual(name: str) -> Any:
        known = [value for photo in traits if (value := getattr(photo, name)) is not None]
        return statistics.median_low(known) if known else None

    left, palm_px, skin = usual("left"), usual("palm_px"), usual("skin_degrees")
    return [
        Traits(photo.brightness, left, palm_px, skin)
        if photo.left is None
        else replace(photo, skin_degrees=skin)
        for photo in traits
    ]


def _skin_colours(pixels: np.ndarray, hand: Hand) -> np.ndarray:
    """Along each finger's line, from the wrist to its middle joint."""
    starts, ends = hand.points[[0, 0, 0, 0, 5, 9, 13, 17], :2], hand.points[[5, 9, 13, 17, 6, 10, 14, 18], :2]
    spots = (starts + np.linspace(0.2, 1, 5)[:, None, None] * (ends - starts)).reshape(-1, 2)
    x, y = np.rint(spots).astype(int).clip(0, np.array(pixels.shape[1::-1]) - 1).T
    return pixels[y, x]


def _typology(colour: np.ndarray) -> float:
    lab = cv2.cvtColor((colour / 255).astype(np.float32).reshape(1, 1, 3), cv2.COLOR_BGR2Lab)
    lightness, _, yellow = lab.ravel().tolist()
    return math.degrees(math.atan2(lightness - 50, max(yellow, 1)))


def _as_left(pixels: np.ndarray, hand: Hand | None, _: np.random.Generator) -> np.ndarray:
    return pixels if hand and hand.left else cv2.flip(pixels, 1)


def _shrunk(pixels: np.ndarray, hand: Hand | None, _: np.random.Generator) -> np.ndarray:
    """In the middle of a picture of the same size, filled with the colour of its edge."""
    scale = min(BUILT_PALM_PX / max(hand.palm_px, 1), 1) if hand else 1 / 3
    height, width = (max(round(side * scale), 1) for side in pixels.shape[:2])
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    picture = np.full_like(pixels, np.median(edge, axis=0))
    top, left = (len(pixels) - height) // 2, (pixels.shape[1] - width) // 2
    picture[top : top + height, left : left + width] = cv2.resize(
        pixels, (width, height), interpolation=cv2.INTER_AREA
    )
    return picture


def _darkened(pixels: np.ndarray, _: Hand | None, random: np.random.Generator) -> np.ndarray:
    noise = random.standard_normal(pixels.shape, np.float32) * BUILT_NOISE_LEVELS
    return np.rint(pixels * np.float32(BUILT_GAIN) + noise).clip(0, 255).astype(np.uint8)


BUILT = {"left_hands": _as_left, "small_hands": _shrunk, "dim_light": _darkened}
"""Each makes its condition from a photo and the hand that was found in it."""
