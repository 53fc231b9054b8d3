"""A jointed right hand with bones of fixed length, and bending it to match landmarks.

The hand's own frame has the palm toward the camera and the fingers up: x toward the thumb, y toward
the wrist, z out of the back of the hand. Lengths are in palms and angles in degrees.
"""

import functools
from collections.abc import Callable

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from appliance.drawn.rendering import RADII
from appliance.vision.hand import FINGERS

# Medians of the tracker's landmarks on open hands that face the camera, thumb first.
BASES = np.array(
    [(0.25, -0.24, -0.12), (0.24, -0.99, -0.02), (0, -1, 0), (-0.22, -0.93, -0.02), (-0.42, -0.81, -0.05)]
)
LENGTHS = np.array(
    [(0.43, 0.35, 0.28), (0.4, 0.245, 0.2), (0.44, 0.275, 0.215), (0.41, 0.255, 0.205), (0.32, 0.2, 0.185)]
)

# A row for each finger: its lean toward the thumb's side, then the bend at each of its three joints.
# The thumb's second angle lifts it off the palm. The last row holds only the thumb's twist.
_LOWEST = np.array([(-12, -10, -15, -25)] + [(-30, -15, 0, 0)] * 4 + [(-20, -1, -1, -1)], float)
_HIGHEST = np.array([(75, 75, 75, 90)] + [(30, 100, 115, 85)] * 4 + [(110, 1, 1, 1)], float)
RELAXED = np.array([(25, 25, 15, 15)] + [(0, 20, 25, 15)] * 4 + [(30, 0, 0, 0)], float)

_JOINTS = np.array(list(FINGERS.values()))
_JOINT_WEIGHT = 0.4
_SQUEEZE = 0.9  # flesh gives, so touching fingers come this much nearer than their radii
_SHARES = np.linspace(0, 1, 4)[1:, None, None]
_BONE_ENDS = np.array([joint for joints in FINGERS.values() for joint in joints[1:]])
_OWNERS = np.tile(np.repeat(np.arange(5), 3), len(_SHARES))
_BALL_RADII = (RADII[_BONE_ENDS - 1] * (1 - _SHARES[..., 0]) + RADII[_BONE_ENDS] * _SHARES[..., 0]).ravel()
_FIRST, _SECOND = np.nonzero(_OWNERS[:, None] < _OWNERS)


def landmarks(angles: np.ndarray) -> np.ndarray:
    """The 21 landmarks in the hand's own frame, for angles laid out like `RELAXED` or an array of such."""
    radians = np.radians(angles)
    lean, bends = radians[..., :5, :1], np.cumsum(radians[..., :5, 1:], axis=-1)
    thumb = _thumb(bends[..., :1, :], lean[..., :1, :], twist=radians[..., 5:, :1])
    bones = np.concatenate([thumb, _fingers(bends[..., 1:, :], lean[..., 1:, :])], axis=-3)
    points = np.zeros((*angles.shape[:-2], 21, 3))
    points[..., _JOINTS, :] = BASES[:, None]
    points[..., _JOINTS[:, 1:], :] += (bones * LENGTHS[..., None]).cumsum(axis=-2)
    return points


def _thumb(bends: np.ndarray, lean: np.ndarray, twist: np.ndarray) -> np.ndarray:
    """The thumb leaves the palm first, then curls about an axis of its own: across the palm, untwisted."""
    lift, curl = bends[..., :1], bends - bends[..., :1]
    across, dropped = np.sin(curl) * np.cos(twist), np.sin(curl) * np.sin(twist)
    up = np.cos(curl) * np.cos(lift) + dropped * np.sin(lift)
    forward = np.cos(curl) * np.sin(lift) - dropped * np.cos(lift)
    x, y = up * np.sin(lean) - across * np.cos(lean), -up * np.cos(lean) - across * np.sin(lean)
    return np.stack([x, y, -forward], axis=-1)


def _fingers(bends: np.ndarray, lean: np.ndarray) -> np.ndarray:
    """Each bone's direction. A finger leans after its knuckle bends, so closed ones can still spread."""
    knuckle, curl = bends[..., :1], bends - bends[..., :1]
    sideways, along = np.cos(curl) * np.sin(lean), np.cos(curl) * np.cos(lean)
    y = -along * np.cos(knuckle) + np.sin(curl) * np.sin(knuckle)
    z = -along * np.sin(knuckle) - np.sin(curl) * np.cos(knuckle)
    return np.stack([sideways, y, z], axis=-1)


def with_thumb(points: np.ndarray, joint: np.ndarray, tip: np.ndarray) -> np.ndarray:
    """Many hands, each with the thumb that comes nearest to a place for its tip and, less, its last joint."""
    thumbs, places = _thumbs()
    result = points.copy()
    result[:, 1:5] = thumbs[places.query(np.hstack([_JOINT_WEIGHT * joint, tip]), eps=0.3)[1]]
    return result


@functools.cache
def _thumbs() -> tuple[np.ndarray, KDTree]:
    """A sample of all that a thumb can do, indexed by where its last two landmarks lie."""
    thumbs = landmarks(np.random.default_rng(0).uniform(_LOWEST, _HIGHEST, (60_000, *RELAXED.shape)))[:, 1:5]
    return thumbs, KDTree(np.hstack([_JOINT_WEIGHT * thumbs[:, 2], thumbs[:, 3]]))


def overlaps(points: np.ndarray) -> np.ndarray:
    """How deep each pair of places on two different fingers sink into each other."""
    balls = (points[_BONE_ENDS - 1] * (1 - _SHARES) + points[_BONE_ENDS] * _SHARES).reshape(-1, 3)
    distances = np.linalg.norm(balls[_FIRST] - balls[_SECOND], axis=1)
    return np.maximum(_SQUEEZE * (_BALL_RADII[_FIRST] + _BALL_RADII[_SECOND]) - distances, 0)


def fit(tracked: np.ndarray) -> tuple[np.ndarray, Rotation]:
    """The angles and the turn of the hand that best match tracked landmarks, in palms."""
    palm = [0, 1, 5, 9, 13, 17]
    start, _ = Rotation.align_vectors(tracked[palm], landmarks(RELAXED)[palm])

    def misfit(angles: np.ndarray, rest: np.ndarray) -> np.ndarray:
        turned = (Rotation.from_rotvec(rest[:3]) * start).apply(landmarks(angles))
        error = np.exp(rest[3]) * turned - tracked
        # The tracker sees x and y, but only guesses depth.
        error = (error - error.mean(axis=0)) * (1, 1, 0.35)
        last_joints = angles[1:5, 3] - 0.6 * angles[1:5, 2]  # one tendon bends a finger's last two joints
        return np.concatenate([error.ravel(), 0.0002 * (angles - RELAXED).ravel(), 0.001 * last_joints])

    angles, rest = solve(misfit, RELAXED, np.zeros(4))
    return angles, Rotation.from_rotvec(rest[:3]) * start


def solve(
    misfit: Callable[[np.ndarray, np.ndarray], np.ndarray], angles: np.ndarray, rest: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The angles that a hand can make, and any further unknowns, with the least squared misfit."""
    free = np.full(len(rest), np.inf)
    found = least_squares(
        lambda x: misfit(x[: angles.size].reshape(angles.shape), x[angles.size :]),
        np.append(np.clip(angles, _LOWEST + 0.1, _HIGHEST - 0.1), rest),
        bounds=(np.append(_LOWEST, -free), np.append(_HIGHEST, free)),
        x_scale=np.append(np.full(angles.size, 60.0), np.ones(len(rest))),
        ftol=1e-4,
    ).x
    return found[: angles.size].reshape(angles.shape), found[angles.size :]
