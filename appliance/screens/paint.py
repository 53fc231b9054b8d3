"""Flat shapes and text on a B, G, R canvas."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from appliance.screens import lettering

Colour = tuple[int, int, int]


def bgr(rgb: int) -> Colour:
    return rgb & 0xFF, rgb >> 8 & 0xFF, rgb >> 16


NIGHT = bgr(0x14213A)
SLATE = bgr(0x24365A)
MIST = bgr(0xA9B8D4)
DUSK = bgr(0x6F82A8)
PAPER = bgr(0xFFF8EC)
SKY = bgr(0xCDE7F0)
GREEN = bgr(0x5FD68B)
DEEP_GREEN = bgr(0x12874A)
BLUE = bgr(0x1E6FD9)
AMBER = bgr(0xFFC247)
CORAL = bgr(0xFF9A85)
PINK = bgr(0xF0288C)
BUTTON_COLOURS = (bgr(0x7CC8FF), bgr(0xFFD98A), bgr(0xD2B3FF))
LINE_PITCH = 1.25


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

    def part(self, area: tuple[float, float, float, float]) -> "Rect":
        """From its left, top, width and height as shares of this one's."""
        x, y, width, height = area
        left, top = round(x * self.width), round(y * self.height)
        right, bottom = round((x + width) * self.width), round((y + height) * self.height)
        return Rect(self.x + left, self.y + top, max(right - left, 1), max(bottom - top, 1))

    def grid(self, count: int, shape: float = 1.0) -> list["Rect"]:
        """Cells in reading order, in as many columns as suit a thing `shape` times as wide as it is high."""
        across = max(
            range(1, count + 1),
            key=lambda n: min(self.width / n / shape, self.height / -(-count // n)),
            default=1,
        )
        rows = self.rows(*[1] * -(-count // across))
        return [cell for row in rows for cell in row.columns(*[1] * across)][:count]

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
    stencil(canvas, rect.x + max(x, 0), rect.y + max(y, 0), mask, colour)
    return Rect(rect.x + start, rect.y, width, rect.height)


def stencil(canvas: np.ndarray, x: int, y: int, mask: np.ndarray, colour: Colour) -> None:
    """Paint through a mask of levels, on a plain background."""
    area = canvas[Rect(x, y, *mask.shape[::-1]).slices]
    if area.size:
        mask = mask[: area.shape[0], : area.shape[1]]
        shades = _shades(tuple(area[area.shape[0] // 2, 0].tolist()), colour)
        cv2.copyTo(cv2.applyColorMap(mask, shades), mask, area)


def paragraph(canvas: np.ndarray, rect: Rect, words: str, size_px: int, colour: Colour) -> Rect:
    """As `text`, on as many lines as keep the type largest."""
    lines = lettering.wrapped(words, size_px, rect.width)
    while size_px > 1 and (
        len(lines) * size_px * LINE_PITCH > rect.height
        or any(lettering.width_px(line, size_px) > rect.width for line in lines)
    ):
        size_px = size_px * 19 // 20
        lines = lettering.wrapped(words, size_px, rect.width)
    pitch = min(round(size_px * LINE_PITCH), rect.height)
    width = min(max((lettering.width_px(line, size_px) for line in lines), default=0), rect.width)
    top = rect.y + (rect.height - pitch * len(lines)) // 2
    for number, line in enumerate(lines):
        text(canvas, Rect(rect.x, top + number * pitch, rect.width, pitch), line, size_px, colour)
    return Rect(rect.x + (rect.width - width) // 2, rect.y, width, rect.height)


@lru_cache(maxsize=10)  # a large letter takes 0.2 MB to keep, and 0.3 ms to make again
def _mask(words: str, size_px: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The text's coverage, and its offset from the start of the baseline."""
    font = lettering.font(size_px, words)
    left, top, right, bottom = (int(edge) for edge in font.getbbox(words, anchor="ls"))
    image = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), words, 255, font, anchor="ls")
    return np.asarray(image), (left, top)


@lru_cache(maxsize=64)
def _shades(background: Colour, colour: Colour) -> np.ndarray:
    return np.rint(np.linspace(background, colour, 256)).astype(np.uint8).reshape(256, 1, 3)
