"""Small pictures for those who read slowly: a pupil's own, and one for each activity and action."""

import math

import cv2
import numpy as np

from appliance.activities.view import Action, Doing, Entry, Mark, Person
from appliance.screens import paint
from appliance.screens.paint import Colour

Outline = list[tuple[float, float]]
"""A polygon in a square whose side is 100."""
Shape = tuple[list[Outline], list[Outline]]
"""What is filled in, and what is then cut out."""


def _polygon(*numbers: float) -> Outline:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _star(x: float, y: float, points: int, outer: float, inner: float) -> Outline:
    corners = ((math.pi * n / points, inner if n % 2 else outer) for n in range(2 * points))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle, radius in corners]


def _oval(x: float, y: float, wide: float, high: float = 0) -> Outline:
    return [(x + wide * dx, y + (high or wide) * dy) for dx, dy in _star(0, 0, 14, 1, 1)]


def _box(left: float, top: float, right: float, bottom: float) -> Outline:
    return _polygon(left, top, right, top, right, bottom, left, bottom)


_PUPILS: dict[str, Shape] = {
    "star": ([_star(50, 54, 5, 48, 21)], []),
    "heart": ([_oval(30, 36, 23), _oval(70, 36, 23), _polygon(11, 49, 50, 36, 89, 49, 50, 92)], []),
    "moon": ([_oval(50, 50, 43)], [_oval(70, 38, 34)]),
    "fish": ([_oval(40, 50, 36, 25), _polygon(64, 50, 96, 24, 96, 76)], [_oval(23, 45, 5)]),
    "house": ([_polygon(50, 6, 96, 50, 4, 50), _box(18, 48, 82, 92)], [_box(41, 62, 59, 94)]),
    "tree": ([_polygon(50, 2, 78, 44, 22, 44), _polygon(50, 24, 90, 78, 10, 78), _box(42, 76, 58, 97)], []),
    "flower": ([_oval(*at, 20) for at in _star(50, 52, 5, 27, 0)[::2]], [_oval(50, 52, 12)]),
    "lightning": ([_polygon(62, 2, 16, 57, 45, 57, 36, 98, 84, 40, 54, 40)], []),
    "cat": (
        [_oval(50, 60, 42, 33), _polygon(10, 54, 12, 8, 46, 32), _polygon(90, 54, 88, 8, 54, 32)],
        [_oval(34, 56, 6), _oval(66, 56, 6), _polygon(43, 68, 57, 68, 50, 77)],
    ),
    "boat": (
        [
            _polygon(4, 68, 96, 68, 78, 92, 22, 92),
            _polygon(46, 4, 88, 60, 46, 60),
            _polygon(39, 22, 39, 60, 14, 60),
        ],
        [],
    ),
    "sun": ([_star(50, 50, 10, 49, 30)], []),
    "car": (
        [
            _polygon(3, 72, 3, 48, 20, 44, 32, 22, 66, 22, 80, 44, 97, 50, 97, 72),
            _oval(26, 74, 13),
            _oval(74, 74, 13),
        ],
        [_polygon(30, 44, 37, 30, 62, 30, 70, 44)],
    ),
}
_PUPIL_COLOURS = tuple(
    map(paint.bgr, (0xD62839, 0x1E6FD9, 0x12874A, 0xE87000, 0x8338C8, 0x00838F, 0xE0308C, 0x7A4A21))
)
_PERSON: Shape = ([_oval(50, 28, 21), _oval(50, 92, 38, 38)], [_box(0, 92, 100, 140)])
_HAND: Shape = (
    [
        _oval(55, 68, 29, 28),
        _polygon(4, 52, 14, 44, 40, 68, 36, 88),
        *(_oval(33 + 15 * n, top + 32, 7, 32) for n, top in enumerate((8, 2, 7, 20))),
    ],
    [],
)
_TICK: Shape = ([_polygon(6, 56, 20, 42, 39, 61, 80, 14, 95, 27, 40, 90)], [])
_AGAIN: Shape = (
    [_oval(50, 54, 40), _polygon(56, 42, 96, 42, 96, 2)],
    [_oval(48, 55, 24), _box(50, 43, 100, 60)],
)
_EYE: Shape = (
    [
        [
            (x, 50 + lid * math.sin(math.pi * x / 100))
            for lid in (-32, 32)
            for x in range(0, 101, 10)[:: lid // 32]
        ]
    ],
    [_oval(50, 50, 21)],
)
_SHAPES: dict[object, Shape] = {
    Doing("free"): (
        [_oval(50, 42, 46, 34), _polygon(24, 62, 14, 94, 52, 70)],
        [_oval(x, 42, 6) for x in (30, 50, 70)],
    ),
    Doing("learn"): _HAND,
    Doing("quiz"): (
        [_oval(50, 32, 29), _box(41, 46, 58, 72), _oval(50, 87, 10)],
        [_oval(50, 32, 13), _box(16, 33, 40, 66)],
    ),
    Doing("words"): ([_box(x, 32, x + 28, 68) for x in (2, 36, 70)], []),
    Doing("read"): _EYE,
    Doing("letters"): ([_box(x, y, x + 24, y + 24) for x in (6, 38, 70) for y in (6, 38, 70)], []),
    Action.PUPIL: _PERSON,
    Action.GUEST: _PERSON,
    Action.SKIN: ([_oval(50, 64, 31), _polygon(50, 2, 76, 47, 24, 47)], []),
    Action.ALPHABET: (
        [
            _polygon(*(abs(flip - n) for n in (6, 20, 64, 20, 64, 4, 96, 28, 64, 52, 64, 36, 6, 36)))
            for flip in (0, 100)
        ],
        [],
    ),
    Action.ACTIVITY: ([_box(10, y, 90, y + 14) for y in (16, 43, 70)], []),
    Action.BACK: ([_polygon(4, 50, 48, 10, 48, 37, 94, 37, 94, 63, 48, 63, 48, 90)], []),
    Action.STAY: _TICK,
    Action.SOMEONE_ELSE: (
        [_polygon(10, 22, 22, 10, 90, 78, 78, 90), _polygon(78, 10, 90, 22, 22, 90, 10, 78)],
        [],
    ),
    Action.REPEAT: _AGAIN,
    Action.SIGN_BACK: _HAND,
    # A mark never rests on colour alone.
    Mark.RIGHT: _TICK,
    Mark.NOT_YET: _AGAIN,
    Mark.UNSEEN: _EYE,
}


def has_icon(thing: Entry | Mark) -> bool:
    return isinstance(thing, Person) or thing in _SHAPES


def coverage(thing: Entry | Mark, side_px: int) -> np.ndarray:
    """The icon as a square of levels, from 0 outside it to 255."""
    shape = list(_PUPILS.values())[thing.icon % len(_PUPILS)] if isinstance(thing, Person) else _SHAPES[thing]
    mask = np.zeros((side_px, side_px), np.uint8)
    for outlines, level in zip(shape, (255, 0), strict=True):
        for outline in outlines:
            sixteenths = np.rint(np.array(outline) * (side_px - 1) * 0.16).astype(np.int32)
            cv2.fillPoly(mask, [sixteenths], level, cv2.LINE_AA, 4)
    if shape is _EYE:
        cv2.circle(mask, (side_px // 2,) * 2, side_px // 9, 255, cv2.FILLED, cv2.LINE_AA)
    return mask


def draw_icon(
    canvas: np.ndarray, rect: paint.Rect, thing: Entry | Mark, colour: Colour = paint.NIGHT
) -> None:
    """A pupil's has a colour of its own: no two of the first 96 have both the same shape and colour."""
    if isinstance(thing, Person):
        colour = _PUPIL_COLOURS[(thing.icon + thing.icon // len(_PUPILS)) % len(_PUPIL_COLOURS)]
    square = rect.holding(1, 1)
    paint.stencil(canvas, square.x, square.y, coverage(thing, square.width), colour)
