"""Flat shapes and text on a B, G, R canvas."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from appliance.screens import lettering

Colour = tuple[int, int, int]


def _bgr(rgb: int) -> Colour:
    return rgb & 0xFF, rgb >> 8 & 0xFF, rgb >> 16


NIGHT = _bgr(0x14213A)
SLATE = _bgr(0x24365A)
MIST = _bgr(0xA9B8D4)
PAPER = _bgr(0xFFF8EC)
SKY = _bgr(0xCDE7F0)
GREEN = _bgr(0x5FD68B)
DEEP_GREEN = _bgr(0x12874A)
BLUE = _bgr(0x1E6FD9)
AMBER = _bgr(0xFFC247)
CORAL = _bgr(0xFF9A85)
PINK = _bgr(0xF0288C)
BUTTON_COLOURS = (_bgr(0x7CC8FF), _bgr(0xFFD98A), _bgr(0xD2B3FF))


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """Rows and columns, for indexing a picture."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def inset(self, x: int, y: int) -> "Rect":
        return Rect(self.x + x, self.y + y, max(self.width - 2 * x, 1), max(self.height - 2 * y, 1))

    def columns(self, *shares: float, gap: int = 0) -> list["Rect"]:
        spans = _spans(self.x, self.width, shares, gap)
        return [Rect(x, self.y, width, self.height) for x, width in spans]

    def rows(self, *shares: float, gap: int = 0) -> list["Rect"]:
        spans = _spans(self.y, self.height, shares, gap)
        return [Rect(self.x, y, self.width, height) for y, height in spans]

    def holding(self, width: int, height: int) -> "Rect":
        """The largest centred rectangle of that shape."""
        scale = min(self.width / width, self.height / height)
        width, height = max(round(width * scale), 1), max(round(height * scale), 1)
        return Rect(self.x + (self.width - width) // 2, self.y + (self.height - height) // 2, width, height)


def _spans(start: int, length: int, shares: tuple[float, ...], gap: int) -> list[tuple[int, int]]:
    edges = [start + round((length + gap) * sum(shares[:n]) / sum(shares)) for n in range(len(shares) + 1)]
    return [(left, max(right - left - gap, 1)) for left, right in pairwise(edges)]


def fill(canvas: np.ndarray, rect: Rect, colour: Colour) -> None:
    cv2.rectangle(canvas, rect, colour, cv2.FILLED)


def card(canvas: np.ndarray, rect: Rect, colour: Colour, radius: int) -> None:
    """A rectangle with round corners, which never paints outside `rect`."""
    area = canvas[rect.slices]
    if not area.size:
        return
    radius = min(radius, (min(rect.width, rect.height) - 1) // 2)
    whole = Rect(0, 0, rect.width, rect.height)
    for x in (radius, rect.width - 1 - radius):
        for y in (radius, rect.height - 1 - radius):
            cv2.circle(area, (x, y), radius, colour, cv2.FILLED, cv2.LINE_AA)
    fill(area, whole.inset(radius, 0), colour)
    fill(area, whole.inset(0, radius), colour)


def round_corners(canvas: np.ndarray, rect: Rect, colour: Colour, radius: int) -> None:
    """Cut the corners off a picture that fills `rect`."""
    radius = min(radius, rect.width // 2, rect.height // 2)
    if radius < 2:
        return
    area, outside = canvas[rect.slices], _outside_corner(radius)
    for down in (1, -1):
        for across in (1, -1):
            area[::down, ::across][:radius, :radius][outside] = colour


@lru_cache(maxsize=4)
def _outside_corner(radius: int) -> tuple[np.ndarray, ...]:
    y, x = np.ogrid[radius:0:-1, radius:0:-1]
    return np.nonzero(np.hypot(x - 0.5, y - 0.5) > radius)


def text(
    canvas: np.ndarray, rect: Rect, words: str, size_px: int, colour: Colour, align: float = 0.5
) -> Rect:
    """One line on a plain background, shrunk to fit and clipped to `rect`; returns the part that it took.

    Capitals are centred from top to bottom. `align` runs from 0, left, to 1, right.
    """
    words, size_px = lettering.fitted(words, size_px, rect.width, size_px // 2)
    width = lettering.width_px(words, size_px)
    start = round((rect.width - width) * align)
    baseline = round((rect.height + size_px * lettering.CAPITAL_HEIGHT) / 2)
    mask, (left, top) = _mask(words, size_px)
    x, y = start + left, baseline + top
    mask = mask[max(-y, 0) : max(rect.height - y, 0), max(-x, 0) : max(rect.width - x, 0)]
    if mask.size:
        area = canvas[Rect(rect.x + max(x, 0), rect.y + max(y, 0), *mask.shape[::-1]).slices]
        shades = _shades(tuple(area[area.shape[0] // 2, 0].tolist()), colour)
        cv2.copyTo(cv2.applyColorMap(mask, shades), mask, area)
    return Rect(rect.x + start, rect.y, width, rect.height)


@lru_cache(maxsize=10)  # a large letter takes 0.2 MB to keep, and 0.3 ms to make again
def _mask(words: str, size_px: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The text's coverage, and its offset from the start of the baseline."""
    font = lettering.font(size_px)
    left, top, right, bottom = (int(edge) for edge in font.getbbox(words, anchor="ls"))
    image = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), words, 255, font, anchor="ls")
    return np.asarray(image), (left, top)


@lru_cache(maxsize=64)
def _shades(background: Colour, colour: Colour) -> np.ndarray:
    return np.rint(np.linspace(background, colour, 256)).astype(np.uint8).reshape(256, 1, 3)
