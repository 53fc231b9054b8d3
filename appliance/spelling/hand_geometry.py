"""A hand's size, place and shape, in terms that hold for any hand at any distance."""

import itertools
from dataclasses import dataclass

import numpy as np

from appliance.vision.hand import BONES, FINGERS, WRIST

DEPTH_STRETCH = 1.5  # the landmark network flattens depth: bones keep their length best once stretched so
_MEAN_BONE_PALMS = 0.38  # the median over the photos

_TIPS = [joints[-1] for joints in FINGERS.values()]
_SPANS = [
    *((WRIST, tip) for tip in _TIPS),
    *((joints[0], joints[-1]) for joints in FINGERS.values()),
    *itertools.pairwise(_TIPS),
    (4, 12),
]
JOINTS = [*_TIPS, WRIST, 2, 5, 6, 9, 10, 13, 14, 17, 18]
"""The landmarks that a form keeps: the five fingertips, the wrist, then the knuckles and middle joints."""

# One product gives every vector, since on a single hand numpy's cost is all in the number of calls.
_EYE = np.eye(21, dtype=np.float32)
_CENTRE = _EYE[[WRIST, 5, 9, 13, 17]].mean(axis=0)
_VECTORS = np.array(
    [*(_EYE[end] - _EYE[start] for start, end in (*BONES, *_SPANS)), *(_EYE[JOINTS] - _CENTRE), _CENTRE]
)
_LENGTHS = len(BONES) + len(_SPANS)
_AXIS_WEIGHTS = np.array([1, 1, DEPTH_STRETCH**2], np.float32)
_BONE_WEIGHTS = np.full((len(BONES), 1), 1 / (len(BONES) * _MEAN_BONE_PALMS), np.float32)


@dataclass(frozen=True, slots=True)
class HandGeometry:
    """One hand, or with a leading axis on each field, a run of them."""

    palm: np.ndarray
    """The hand's size in the picture's units, as one number in an array. A turn hardly changes it."""
    centre: np.ndarray
    """The x and y of the palm's middle, in the picture's units."""
    joints: np.ndarray
    """JOINTS × 3 from the palm's middle, in palms."""
    spans: np.ndarray
    """How far the fingertips are from the wrist, their knuckles and each other, in palms: the handshape."""

    @property
    def tips(self) -> np.ndarray:
        """The x and y of one hand's five fingertips, in a row."""
        return self.joints[:5, :2].ravel()

    @classmethod
    def of(cls, points: np.ndarray) -> "HandGeometry":
        vectors = _VECTORS @ points
        lengths = np.sqrt(np.square(vectors[..., :_LENGTHS, :]) @ _AXIS_WEIGHTS)
        palm = lengths[..., : len(BONES)] @ _BONE_WEIGHTS + 1e-9
        joints = vectors[..., _LENGTHS:-1, :] / palm[..., None]
        return cls(palm, vectors[..., -1, :2], joints, lengths[..., len(BONES) :] / palm)

    def __getitem__(self, index: slice | np.ndarray) -> "HandGeometry":
        return HandGeometry(self.palm[index], self.centre[index], self.joints[index], self.spans[index])
