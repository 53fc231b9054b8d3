"""Evening out dim pictures, shadows and gloves before a network sees them."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

DARK = 45  # of 255: a picture with nothing brighter cannot be read
_DIM = 128  # a picture whose brightest part is under half the range
_MOST_GAIN = 6  # beyond this there is only noise to amplify
SHADOW = 40  # a palm darker than this is lifted, and the darker the further
_LEAST_RED = 0.85  # skin of any shade is about as red as it is blue or green, or redder
_MOST_BLUE = 1.25  # times the green; more is a pink cast
_BLACK = 80
_LEAST_COLOUR = 0.1
_SKIN = (115, 135, 180)
_GREY_SHARES = (0.114, 0.587, 0.299)
_SCENE_LIFT = (3.2, 5, 8.5)


def brightest(pixels: np.ndarray) -> int:
    """The highest level in a sparse sample, from 0 to 255."""
    return int(pixels[:: 1 + pixels.shape[0] // 16, :: 1 + pixels.shape[1] // 16].max(initial=0))


def middle(pixels: np.ndarray) -> np.ndarray:
    """The central quarter of a cut, which is mostly hand."""
    height, width = pixels.shape[:2]
    return pixels[height // 4 : height - height // 4, width // 4 : width - width // 4]


def gain_for(pixels: np.ndarray) -> float:
    """What to multiply by, to bring a dim picture up to an ordinary level."""
    level = brightest(pixels)
    return 1.0 if level >= _DIM else min(1.25 * _DIM / max(level, 1), _MOST_GAIN)


def amplified(pixels: np.ndarray, gain: float) -> np.ndarray:
    return pixels if gain == 1 else cv2.convertScaleAbs(pixels, alpha=gain)


def as_skin(cut: np.ndarray) -> np.ndarray:
    """A cut of a hand, recoloured if it is not the colour of skin, and lifted out of shadow."""
    tone = palm_tone(cut)
    if not is_skin(tone):
        cut, tone = _grey(cut), np.full(3, tone @ _GREY_SHARES)
        return _lifted(cut, _lift(tone, _SKIN))
    level = tone.mean()
    return cut if level >= SHADOW else _lifted(cut, _lift(level, SHADOW + 3 * (SHADOW - level)))


def relit_scene(pixels: np.ndarray) -> np.ndarray:
    """Everything in the colour of skin, with the shadows lifted: the palm network then sees gloves too."""
    return _lifted(_grey(cv2.GaussianBlur(pixels, (3, 3), 0)), _SCENE_LIFT)


def is_skin(tone: np.ndarray) -> bool:
    blue, green, red = tone.tolist()
    return red >= _LEAST_RED * max(blue, green) and blue <= _MOST_BLUE * green and not is_black(tone)


def is_black(tone: np.ndarray) -> bool:
    """Dark and without colour, as the darkest skin is not."""
    levels = tone.tolist()
    return max(levels) < _BLACK and min(levels) > (1 - _LEAST_COLOUR) * max(levels)


def palm_tone(cut: np.ndarray) -> np.ndarray:
    """The median B, G and R of where the palm lies in a cut that has the fingers up."""
    size, step = len(cut), 1 + len(cut) // 40
    patch = cut[size * 9 // 20 : size * 2 // 3 : step, size * 2 // 5 : size * 3 // 5 : step].reshape(-1, 3)
    return np.sort(patch, axis=0)[len(patch) // 2].astype(np.float32)


def _grey(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def _lift(level: ArrayLike, wanted: ArrayLike) -> np.ndarray:
    """The slope at black of the curve of `_lifted` that takes `level` to `wanted`."""
    level = np.clip(level, 8, 240)
    return np.multiply(wanted, 255 - level) / (level * np.subtract(255, wanted))


def _lifted(pixels: np.ndarray, slopes: ArrayLike) -> np.ndarray:
    """Unlike a gain, this curve leaves white where it is, so a bright wall keeps its edges."""
    slopes, levels = np.broadcast_to(slopes, 3), np.linspace(0, 1, 256)[:, None]
    return cv2.LUT(pixels, (255 * slopes * levels / (1 + (slopes - 1) * levels)).astype(np.uint8)[None])
