"""Evening out dim pictures before a network sees them."""

import cv2
import numpy as np

_DIM = 128  # a picture whose brightest part is under half the range
_MOST_GAIN = 6  # beyond this there is only noise to amplify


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
