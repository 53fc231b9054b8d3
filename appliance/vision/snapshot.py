"""Telling whether a hand has moved at all, to a small fraction of a pixel."""

import functools

import cv2
import numpy as np

from appliance.vision.hand import Hand
from appliance.vision.region import Region

_CELLS = 64
_REACH = 6  # in cells, round each joint
_JOINTS = 14  # those with the most detail round them
_PINNED_JOINTS = 5  # a passer-by may hide the rest, while a live hand has none that keeps its place
# A held hand drifts by several times these within a fifth of a second.
_LEAST_CELLS = 0.03
_LEAST_SHARE = 1 / 6000  # of the picture's longer side
_NOISE_DEVIATIONS = 6  # many, because neighbouring cells share their noise
_LEAST_LIKENESS = 0.6  # a correlation
_SHAKEN_CELLS = 0.2  # what is left of a camera's shake once it has been measured and undone
_SCENE_WIDTH = 320
_LEAST_CORNERS = 10


class Snapshot:
    """How a hand looked at one moment. Changes of light and sensor noise do not count as movement."""

    def __init__(self, pixels: np.ndarray, hand: Hand) -> None:
        self._region = Region.of_box(hand.box, 1.3, 8)
        self._least_cells = max(_LEAST_CELLS, _LEAST_SHARE * max(pixels.shape) * _CELLS / self._region.side)
        self._scene, self._shrink = _small_grey(pixels), _SCENE_WIDTH / pixels.shape[1]
        detail = self._detail(pixels)
        joints = (hand.points[:, :2] - (self._region.x, self._region.y)) / self._region.side + 0.5
        x, y = np.clip(joints * _CELLS, _REACH, _CELLS - 1 - _REACH).astype(int).T
        down, across = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, 1, -1)
        windows = (y[:, None] + down) * _CELLS + x[:, None] + across
        slopes = np.stack(np.gradient(detail), axis=-1).reshape(-1, 2)[windows]
        energy = np.square(slopes).sum(axis=(1, 2)) / 2 + 1e-9
        best = np.argsort(energy)[-_JOINTS:]
        self._windows, self._energy = windows[best], energy[best]
        self._before = detail.ravel()[self._windows]
        self._directions = np.linalg.qr(slopes[best])[0]

    def matches(self, pixels: np.ndarray) -> bool:
        """Whether the hand is exactly where it was."""
        return self._pinned(self._detail(pixels), self._least_cells)

    def matches_shaken(self, pixels: np.ndarray) -> bool:
        """Whether it has only moved as the whole room has, which is the camera's doing."""
        if len(self._corners) < _LEAST_CORNERS or (scene := _small_grey(pixels)).shape != self._scene.shape:
            return False
        found, ok, _ = cv2.calcOpticalFlowPyrLK(self._scene, scene, self._corners, self._corners.copy())
        if ok.sum() < _LEAST_CORNERS:
            return False
        shake, _ = cv2.estimateAffinePartial2D(
            self._corners[ok > 0], found[ok > 0], ransacReprojThreshold=0.3
        )
        if shake is None:
            return False

        shake = shake / (1, 1, self._shrink)
        centre = np.array((self._region.x, self._region.y, 1))
        moved_cells = np.linalg.norm(shake @ centre - centre[:2]) * _CELLS / self._region.side
        allowed = min(_SHAKEN_CELLS, self._least_cells + moved_cells / 2)
        return self._pinned(self._detail(pixels, shake), allowed)

    @functools.cached_property
    def _corners(self) -> np.ndarray:
        """Marks of the room, well away from the hand and its arm."""
        x, y, reach = np.array((self._region.x, self._region.y, self._region.side)) * self._shrink
        room = np.full_like(self._scene, 255)
        room[max(round(y - reach), 0) :, max(round(x - reach), 0) : max(round(x + reach), 0)] = 0
        strength = cv2.cornerMinEigenVal(self._scene, 5)
        corners = cv2.goodFeaturesToTrack(
            self._scene, 60, 0.02, 12, mask=room * (strength > 3e-4), blockSize=5
        )
        return np.empty((0, 1, 2), np.float32) if corners is None else corners

    def _pinned(self, detail: np.ndarray, least_cells: float) -> bool:
        now = detail.ravel()[self._windows]
        before, now = (cells - cells.mean(axis=1, keepdims=True) for cells in (self._before, now))
        shared, then_power, now_power = (
            (a * b).sum(axis=1) + 1e-9 for a, b in ((before, now), (before, before), (now, now))
        )
        change = now * np.sqrt(then_power / now_power)[:, None] - before
        by_moving = np.square(np.einsum("jcd,jc->jd", self._directions, change)).sum(axis=1)
        noise = (np.square(change).sum(axis=1) - by_moving) / change.shape[1]
        still = by_moving < least_cells**2 * self._energy + _NOISE_DEVIATIONS**2 * noise
        alike = shared > _LEAST_LIKENESS * np.sqrt(then_power * now_power)
        return bool(np.count_nonzero(still & alike) >= _PINNED_JOINTS)

    def _detail(self, pixels: np.ndarray, shake: np.ndarray | None = None) -> np.ndarray:
        """The hand's fine contrast, which a change of light leaves alone."""
        size, affine = 2 * _CELLS, self._region.to_picture(2 * _CELLS)
        if shake is not None:
            affine = shake @ np.vstack([affine, (0, 0, 1)])
        cut = cv2.warpAffine(
            pixels,
            affine,
            (size, size),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        levels = np.log(cv2.pyrDown(cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY).astype(np.float32)) + 10)
        return levels - cv2.blur(levels, (7, 7))


def _small_grey(pixels: np.ndarray) -> np.ndarray:
    height = max(1, round(len(pixels) * _SCENE_WIDTH / pixels.shape[1]))
    return cv2.cvtColor(cv2.resize(pixels, (_SCENE_WIDTH, height)), cv2.COLOR_BGR2GRAY)
