"""From many tracked hands to the one that is drawn."""

import numpy as np
from scipy.spatial.transform import Rotation

from training import skeleton

MOST_POSES = 400  # comparing each with each, more would cost much and add nothing
LOOSE, FIRM = 0.0004, 0.002  # how much a degree away from the fitted angle counts, against a palm of overlap
_PALM = [0, 1, 5, 9, 13, 17]
_FRONT_PALMS = 0.2  # a thumb that lies over the fingers is this far in front of their bones
_OVER_PALMS = 0.16
_CROSSED_PALMS = 0.05  # fingers side by side have their tips 0.15 apart
_RAISED_PALMS = -1.5


def average(poses: np.ndarray) -> np.ndarray:
    """The mean of the half that agree best, which drops mirrored variants, wrong hands and wrong labels."""
    poses = poses[:: 1 + len(poses) // MOST_POSES]
    flat = poses[..., :2] - poses[..., :2].mean(axis=1, keepdims=True)
    sizes = np.linalg.norm(flat, axis=(1, 2), keepdims=True)
    apart = np.linalg.norm((flat / sizes)[:, None] - flat / sizes, axis=(2, 3))
    typical = np.median(apart, axis=1).argmin()
    kept = np.argsort(apart[typical])[: (len(poses) + 1) // 2]
    return (poses / sizes)[kept].mean(axis=0) * np.median(sizes[kept])


def drawable(poses: np.ndarray) -> np.ndarray:
    """Their average as a jointed hand makes it: no bone shrunk, and no finger passing through another."""
    fitted, turn = skeleton.fit(average(poses))
    firmness = np.full(fitted.shape, FIRM)
    firmness[[0, 5]] = LOOSE
    wanted = skeleton.landmarks(fitted)
    wanted[3:5] = _thumb_in_front(wanted)
    held = [3, 4]
    if wanted[8, 0] < wanted[12, 0] + _CROSSED_PALMS and wanted[[8, 12], 1].max() < _RAISED_PALMS:
        # The tracker lays crossed fingers on each other, and making them solid would part them again.
        wanted[[8, 12]] = wanted[[8, 12]].mean(axis=0) + np.array([[-0.1, 0.05, -0.12], [0.1, -0.05, 0.12]])
        held += [8, 12]

    def misfit(angles: np.ndarray, solidity: float) -> np.ndarray:
        points = skeleton.landmarks(angles)
        moved = (firmness * (angles - fitted)).ravel()
        return np.concatenate([moved, (points - wanted)[held].ravel(), solidity * skeleton.overlaps(points)])

    angles, _ = skeleton.solve(lambda angles, _: misfit(angles, 0), fitted, np.zeros(0))
    angles, _ = skeleton.solve(lambda angles, _: misfit(angles, 2), angles, np.zeros(0))
    return turn.apply(skeleton.landmarks(angles)).astype(np.float32)


def in_own_frame(pose: np.ndarray) -> np.ndarray:
    """Turned so that its palm faces the camera, with the fingers up."""
    return turned_like(pose, skeleton.landmarks(skeleton.RELAXED))


def turned_like(pose: np.ndarray, model: np.ndarray) -> np.ndarray:
    turn, _ = Rotation.align_vectors(model[_PALM], pose[_PALM])
    return turn.apply(pose.copy()).astype(np.float32)


def _thumb_in_front(points: np.ndarray) -> np.ndarray:
    """The thumb's last two landmarks. The tracker sinks a thumb that lies over folded fingers into them."""
    fingers = points[5:].reshape(4, 4, 3)
    shares = np.linspace(0, 1, 5)[:, None, None, None]
    flesh = (fingers[:, :-1] * (1 - shares) + fingers[:, 1:] * shares).reshape(-1, 3)
    thumb = points[3:5].copy()
    for joint in thumb:
        under = flesh[np.linalg.norm(flesh[:, :2] - joint[:2], axis=1) < _OVER_PALMS]
        if len(under) and joint[2] < under[:, 2].min() + _FRONT_PALMS:
            joint[2] = min(joint[2], under[:, 2].min() - _FRONT_PALMS)
    return thumb
