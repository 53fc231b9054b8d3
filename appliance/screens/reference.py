"""The drawn hand that pupils copy, as their own would look in the mirror."""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from appliance.activities.demonstration import demonstration, time_within
from appliance.activities.view import Reference
from appliance.alphabets import Alphabet
from appliance.drawn.performance import Performance
from appliance.drawn.rendering import Look, draw_hand, place
from appliance.screens import paint
from appliance.screens.mirror import mark_fingers
from appliance.vision.hand import FINGERS

PICTURES_PER_SECOND = 12  # as in a cartoon
SKIN_COLOURS = dict(
    enumerate(map(paint.bgr, (0xF6D9C4, 0xEBC09F, 0xD8A88A, 0xB9835A, 0x92603E, 0x6B452D)), 1)
)
_FOREARM_PALMS = 0.5
_LARGEST_PX = 560  # larger ones are scaled up: drawing takes memory and time by the pixel
_LARGEST_WORD_PX = 420  # a word is drawn afresh many times a second
_ROOM_PALMS = 0.22  # round the landmarks, for the flesh
_LEAST_PALMS = 2.1  # in height, so that a fist is not drawn much larger than an open hand
_SIDE_DEGREES = 55  # the second view's turn, toward the thumb's side


class Pose(NamedTuple):
    """One picture of the drawn hand."""

    performance: Performance
    left: bool
    skin: int
    moment: float | None
    """None while the hand is down."""
    turned: bool = False


def pose_of(reference: Reference, skin: int, seconds: float) -> Pose:
    """What to draw now. It stays the same for as long as the hand is still."""
    performance = demonstration(reference.alphabet, reference.text, reference.pace)
    moments, tick = _moments(performance), math.floor(time_within(reference, seconds) * PICTURES_PER_SECOND)
    return Pose(performance, reference.left, skin, moments[tick] if 0 <= tick < len(moments) else None)


def draw_reference(
    area: np.ndarray, pose: Pose, fingers: tuple[str, ...] = (), background: paint.Colour = paint.PAPER
) -> None:
    if pose.moment is None:
        area[:] = background
        return
    size = area.shape[1::-1]
    shrink = min((_LARGEST_WORD_PX if pose.performance.formed[1:] else _LARGEST_PX) / max(size), 1)
    picture = _picture(pose, (math.ceil(size[0] * shrink), math.ceil(size[1] * shrink)), background)
    cv2.resize(np.asarray(cv2.imdecode(picture, cv2.IMREAD_COLOR)), size, dst=area)
    if fingers:
        mark_fingers(area, _points(pose, size), fingers, max(size[1] // 70, 2))


def draw_portrait(
    area: np.ndarray, alphabet: Alphabet, letter: str, left: bool, skin: int, background: paint.Colour
) -> None:
    """A letter's first shape, with the path of any movement."""
    if area.size:
        draw_reference(area, Pose(demonstration(alphabet, letter), left, skin, 0.0), (), background)


@lru_cache(maxsize=64)
def _moments(performance: Performance) -> list[float]:
    """The time to draw at each tick: while a sign is held still, the hold's start."""
    holds = [(sign.complete_seconds, sign.until_seconds) for sign in performance.formed]
    ticks = np.arange(int(performance.duration * PICTURES_PER_SECOND) + 1) / PICTURES_PER_SECOND
    return [next((start for start, end in holds if start <= now <= end), now) for now in ticks.tolist()]


@lru_cache(maxsize=96)
def _picture(pose: Pose, size: tuple[int, int], background: paint.Colour) -> np.ndarray:
    """Kept as a JPEG, which opens several times faster than the hand is drawn and takes 20 kB, not 900."""
    picture = np.empty((size[1], size[0], 3), np.uint8)
    paint.fill(picture, paint.Rect(0, 0, *size), background)
    draw_hand(
        picture, _points(pose, size), not pose.left, Look(SKIN_COLOURS[pose.skin], forearm=_FOREARM_PALMS)
    )
    _draw_path(picture, pose)
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 93))[1]


def _points(pose: Pose, size: tuple[int, int]) -> np.ndarray:
    """In a mirror, a right hand looks as a left one does to a camera."""
    x0, y0, x1, y1 = _bounds(pose.performance, pose.turned)
    palm_px = min(size[0] / (x1 - x0), size[1] / max(y1 - y0, _LEAST_PALMS))
    across = (x0 + x1) / 2 * palm_px * (1 if pose.left else -1)
    wrist = size[0] / 2 - across, size[1] / 2 - (y0 + y1) / 2 * palm_px
    return place(_landmarks(pose.performance, pose.moment or 0.0, pose.turned), wrist, palm_px, not pose.left)


def _landmarks(performance: Performance, moment: float, turned: bool) -> np.ndarray:
    points = np.asarray(performance.pose_at(moment))
    if not turned:
        return points
    turns = (cv2.Rodrigues(np.array([0, math.radians(way * _SIDE_DEGREES), 0]))[0] for way in (1, -1))
    # Whichever way brings the thumb nearer, clear of the fingers.
    return min((points @ turn for turn in turns), key=lambda hand: hand[2:5, 2].mean() - hand[5:, 2].mean())


@lru_cache(maxsize=64)
def _bounds(performance: Performance, turned: bool) -> list[float]:
    """Left, top, right and bottom, in palms, of all that the hand and its forearm cover while it signs."""
    first, last = performance.formed[0].seconds, performance.formed[-1].until_seconds
    moments = {first, *(moment for moment in _moments(performance) if first <= moment <= last)}
    hands = np.array([_landmarks(performance, moment, turned) for moment in moments])[..., :2]
    low, high = (pick(hands, axis=(0, 1)) for pick in (np.min, np.max))
    # The forearm leaves the wrist downward, or outward when the fingers point sideways.
    wrists = hands[:, 0]
    low = np.minimum(low - _ROOM_PALMS, wrists.min(axis=0) - (_FOREARM_PALMS, 0.4))
    high = np.maximum(high + _ROOM_PALMS, np.add(wrists.max(axis=0), (0.4, _FOREARM_PALMS)))
    return [*low.tolist(), *high.tolist()]


def _draw_path(picture: np.ndarray, pose: Pose) -> None:
    """An arrow along the way that a moving letter's leading fingertip takes."""
    sign, *others = pose.performance.formed
    if others or sign.complete_seconds == sign.seconds:
        return
    size = picture.shape[1::-1]
    times = np.linspace(sign.seconds, sign.complete_seconds, 40)
    hands = np.array([_points(pose._replace(moment=seconds), size) for seconds in times])
    tips = [joints[-1] for joints in FINGERS.values()]
    path = hands[:, max(tips, key=lambda tip: np.linalg.norm(hands[0, tip] - hands[0, 0])), :2]
    pen = max(size[1] // 90, 2)
    cv2.polylines(picture, [np.rint(path * 16).astype(np.int32)], False, paint.BLUE, pen, cv2.LINE_AA, 4)
    ends = [len(path) - 1]
    if np.linalg.norm(path[-1] - path[0]) < pen:  # there and back: a head at each extreme
        farthest = int(np.linalg.norm(path - path[0], axis=1).argmax())
        away = np.linalg.norm(path - path[farthest], axis=1)
        ends = [farthest, int(np.flatnonzero(away > away.max() - 1)[-1])]
    for end in ends:
        _draw_head(picture, path[: end + 1], pen)


def _draw_head(picture: np.ndarray, path: np.ndarray, pen: int) -> None:
    behind = next((point for point in path[::-1] if np.linalg.norm(point - path[-1]) > 3 * pen), path[0])
    ahead = (path[-1] - behind) / max(float(np.linalg.norm(path[-1] - behind)), 1) * pen
    aside = ahead[::-1] * (2.4, -2.4)
    head = np.array([path[-1] + 3 * ahead, path[-1] - ahead + aside, path[-1] - ahead - aside])
    cv2.fillConvexPoly(picture, np.rint(head).astype(np.int32), paint.BLUE, cv2.LINE_AA)
