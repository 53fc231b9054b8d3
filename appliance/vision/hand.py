"""A hand as 21 landmarks, in MediaPipe's order."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

WRIST = 0
MIDDLE_KNUCKLE = 9
FINGERS = {
    "thumb": (1, 2, 3, 4),
    "index": (5, 6, 7, 8),
    "middle": (9, 10, 11, 12),
    "ring": (13, 14, 15, 16),
    "little": (17, 18, 19, 20),
}
"""Each finger's landmarks, from its base to its tip."""
FINGER_BONES = {name: tuple(pairwise(joints)) for name, joints in FINGERS.items()}
PALM_BONES = ((0, 1), (0, 5), (5, 9), (9, 13), (13, 17), (0, 17))
BONES = PALM_BONES + tuple(bone for bones in FINGER_BONES.values() for bone in bones)


@dataclass(frozen=True, slots=True)
class Hand:
    points: np.ndarray
    """21 × 3 float32 in the picture's pixels: x right, y down, z away from the camera."""
    left: bool
    """Whether it looks like a left hand to an unmirrored camera."""
    presence: float = 1.0
    """How sure the landmark network is that this is a hand, from 0 to 1."""
    track: int = 0
    """Changes when the tracker moves to another hand, so that paths are not joined across hands."""
    features: np.ndarray | None = None
    """The landmark network's inner view of the hand, where the tracker can supply it."""
    repeated: bool = False
    """The picture of the hand has not changed, so these are the last landmarks, moved along with it."""

    @property
    def palm_px(self) -> float:
        return math.dist(self.points[MIDDLE_KNUCKLE].tolist(), self.points[WRIST].tolist())

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of the landmarks."""
        xs, ys, _ = self.points.T.tolist()
        return min(xs), min(ys), max(xs), max(ys)

    def distance_px(self, other: "Hand") -> float:
        """How far apart their joints lie in the picture, on average."""
        return sum(map(math.dist, self.points[:, :2].tolist(), other.points[:, :2].tolist())) / len(
            self.points
        )

    @property
    def pose(self) -> np.ndarray:
        """The landmarks as a right hand's, with the wrist at the origin, in palms."""
        pose = pose_of(self.points)
        if self.left:
            pose[:, 0] *= -1
        return pose


def palm_length(points: np.ndarray) -> np.ndarray:
    """The distance from wrist to middle knuckle, for one hand or an array of hands."""
    return np.hypot.reduce(points[..., MIDDLE_KNUCKLE, :] - points[..., WRIST, :], axis=-1)


def pose_of(points: np.ndarray) -> np.ndarray:
    """Move the wrist to the origin and measure in palms, for one hand or an array of hands."""
    palm = np.maximum(palm_length(points), 1e-6)[..., None, None]
    return ((points - points[..., :1, :]) / palm).astype(np.float32, copy=False)
