"""Telling cheaply whether a picture has changed, so that a network need not see it again."""

from dataclasses import dataclass

import cv2
import numpy as np

from appliance.vision import light
from appliance.vision.hand import Hand
from appliance.vision.region import Region

_SCENE_CELLS = (40, 30)
_SCENE_CHANGE = 10  # grey levels, in a cell that averages 16 pixels
_SKIN_SHARE = 0.25
_PATCH = 48
_PATCH_CHANGE = 25  # grey levels; at the median, reused landmarks are then as good as fresh ones


@dataclass(frozen=True, slots=True)
class Change:
    region: Region
    """The square round all that changed."""
    area_px: float
    warm: bool
    """Whether a fair share of it is the colour of skin: of any shade, skin is redder than it is blue."""
    lingers: bool
    """Whether something that may be skin has stayed since the last look, as a raised hand does."""


class SceneChange:
    """Where the scene differs from the one last remembered."""

    def __init__(self) -> None:
        self._remembered: np.ndarray | None = None
        self._latest: np.ndarray | None = None
        self._empty: np.ndarray | None = None

    def find(self, pixels: np.ndarray, ignoring: Region | None = None) -> Change | None:
        previous, cells = self._latest, _cells(pixels)
        self._latest, (columns, rows) = cells, _SCENE_CELLS
        if self._remembered is None or previous is None:
            return Change(Region.of_picture(pixels), 0, warm=True, lingers=True)
        changed, least = _changed(cells, self._remembered)
        cell = np.array((pixels.shape[1] / columns, pixels.shape[0] / rows))
        if ignoring:
            changed[_cells_in(ignoring, pixels)] = False
        if self._empty is not None and changed.any():  # what has only been uncovered again is no hand
            changed &= _largest(cv2.absdiff(cells, self._empty)) > least
        count = np.count_nonzero(changed)
        if count < 2:
            return None
        left, top, width, height = cv2.boundingRect(changed.view(np.uint8)) * np.tile(cell, 2)
        region = Region(left + width / 2, top + height / 2, max(width, height), 0)
        now, before = (at[changed, 2].astype(np.int16) - at[changed, 0] for at in (cells, self._remembered))
        warm = np.maximum(now, now - before) > least  # in a blue light, a hand is redder than what it covers
        stayed = cv2.absdiff(cells, previous)[changed].max(axis=1) <= least
        return Change(
            region,
            count * cell.prod(),
            bool(np.mean(now > least) > _SKIN_SHARE),
            bool(np.sum(warm & stayed) >= 2),
        )

    def remember(self) -> None:
        """Compare with the picture last given to `find` from now on."""
        self._remembered = self._latest

    def note_empty(self) -> None:
        """The scene last remembered is at rest, with no hand in it."""
        self._empty = self._remembered


def differ(pixels: np.ndarray, other: np.ndarray, ignoring: Region | None = None) -> bool:
    """Whether anything has moved between two frames."""
    changed, _ = _changed(_cells(pixels), _cells(other))
    if ignoring:
        changed[_cells_in(ignoring, pixels)] = False
    return bool(np.count_nonzero(changed) >= 2)


def _cells_in(region: Region, pixels: np.ndarray) -> tuple[slice, ...]:
    return tuple(
        slice(*(max(0, round((middle + way * region.side / 2) * cells / length)) for way in (-1, 1)))
        for middle, cells, length in zip((region.y, region.x), _SCENE_CELLS[::-1], pixels.shape, strict=False)
    )


def _cells(pixels: np.ndarray) -> np.ndarray:
    sample = cv2.resize(pixels, np.multiply(4, _SCENE_CELLS).tolist(), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(sample, _SCENE_CELLS, interpolation=cv2.INTER_AREA)


def _changed(cells: np.ndarray, before: np.ndarray) -> tuple[np.ndarray, float]:
    """Which cells differ, and the least difference that counted."""
    difference = cv2.absdiff(cells, before)
    least = _SCENE_CHANGE / min(light.gain_for(cells), 2)
    if difference.max() > least:
        # Most of a scene keeps still, so the median is the sensor's noise: stay five deviations above it.
        sample = np.sort(difference[::3, ::3], axis=None)
        least = max(least, min(7 * float(sample[len(sample) // 2]) + 4, 3 * _SCENE_CHANGE))
    return _largest(difference) > least, least


def _largest(colours: np.ndarray) -> np.ndarray:
    return np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])


class HandPatch:
    """A small picture of a hand, to recognise it unchanged in later frames although it trembles."""

    def __init__(self, pixels: np.ndarray, hand: Hand) -> None:
        around = Region.of_box(hand.box, 1.3, _PATCH / 4)
        self._side = min(round(around.side), *pixels.shape[:2])
        self._top, self._left = (
            min(max(round(middle - self._side / 2), 0), length - self._side)
            for middle, length in zip((around.y, around.x), pixels.shape, strict=False)
        )
        self._shape = pixels.shape
        self._patch = self._cut(pixels)
        self._least = _PATCH_CHANGE / light.gain_for(light.middle(self._patch))

    def shift(self, pixels: np.ndarray) -> np.ndarray | None:
        """How far the hand has moved in pixels if it has only moved, and a little; otherwise None."""
        if pixels.shape != self._shape:
            return None
        patch = self._cut(pixels)
        centre = np.full((1, 2), _PATCH / 2, np.float32)
        found, ok, _ = cv2.calcOpticalFlowPyrLK(
            self._patch, patch, centre, centre.copy(), winSize=(33, 33), maxLevel=0
        )
        shift = found[0] - centre[0]
        if not ok[0, 0] or np.abs(shift).max() > 3:
            return None
        inner = (_PATCH - 7, _PATCH - 7)
        before = cv2.getRectSubPix(self._patch, inner, centre[0].tolist())
        after = cv2.getRectSubPix(patch, inner, found[0].tolist())
        changed = cv2.blur(cv2.absdiff(before, after), (2, 2)).max() > self._least
        return None if changed else shift * (self._side / _PATCH)

    def _cut(self, pixels: np.ndarray) -> np.ndarray:
        part = pixels[self._top : self._top + self._side, self._left : self._left + self._side]
        return cv2.pyrDown(cv2.cvtColor(cv2.resize(part, (2 * _PATCH, 2 * _PATCH)), cv2.COLOR_BGR2GRAY))
