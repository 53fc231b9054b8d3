"""Lengths and directions of vectors that lie along an array's last axis."""

import numpy as np


def length(vectors: np.ndarray) -> np.ndarray:
    """The last axis is kept, with size 1, so that the result broadcasts against `vectors`."""
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]


def unit(vectors: np.ndarray) -> np.ndarray:
    """A zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-6)
