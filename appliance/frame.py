"""What a camera delivers."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Frame:
    """One unmirrored picture. Nobody writes to `pixels` once it is in a frame."""

    pixels: np.ndarray
    """Height × width × 3 bytes, in B, G, R order."""
    seconds: float
    """When it was taken, on a clock that never goes back. It is the pipeline's only clock."""
