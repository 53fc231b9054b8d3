"""The drawn hand that pupils copy, as their own would look in the mirror."""

import math
from functools import lru_cache

import cv2
import numpy as np

from appliance.activities.demonstration import demonstration, time_within
from appliance.activities.view import Reference
from appliance.drawn.rendering import Look, draw_hand, place
from appliance.screens import paint
from appliance.screens.mirror import mark_fingers
from appliance.vision.hand import FINGERS

PICTURES_PER_SECOND = 12  # as in a cartoon
_LOOK = Look(forearm=0.7)
_LARGEST_PX = 460  # larger ones are scaled up: drawing takes memory and time by the pixel
_ROOM_PALMS = 0.25  # round the landmarks, for the flesh
_LEAST_PALMS = 2.8  # the height of an open hand, so that a fist is not drawn larger


def moment_of(alphabet: str, reference: Reference, seconds: float) -> float:
    """The time within the demonstration to draw. It stays the same for as long as the hand is still."""
    elapsed = time_within(demonstration(alphabet, reference.text), seconds - reference.since_seconds)
    return _moments(alphabet, reference.text)[int(elapsed * PICTURES_PER_SECOND)]


def draw_reference(
    area: np.ndarray, alphabet: str, text: str, left: bool, moment: float, fingers: tuple[str, ...]
) -> None:
    size = area.shape[1::-1]
    shrink = min(_LARGEST_PX / max(size), 1)
    picture = _picture(
        alphabet, text, left, moment, (math.ceil(size[0] * shrink), math.ceil(size[1] * shrink))
    )
    cv2.resize(np.asarray(cv2.imdecode(picture, cv2.IMREAD_COLOR)), size, dst=area)
    if fingers:
        mark_fingers(area, _points(alphabet, text, left, moment, size), fingers, max(size[1] // 70, 2))


@lru_cache(maxsize=8)
def _moments(alphabet: str, text: str) -> list[float]:
    performance = demonstration(alphabet, text)
    moments = [0.0]
    for tick in range(1, int(performance.duration * PICTURES_PER_SECOND) + 1):
        now = min(tick / PICTURES_PER_SECOND, performance.duration)
        pose, drawn = (np.asarray(performance.pose_at(seconds)) for seconds in (now, moments[-1]))
        moments.append(moments[-1] if np.allclose(pose, drawn, atol=0.005) else now)
    return moments


@lru_cache(maxsize=96)
def _picture(alphabet: str, text: str, left: bool, moment: float, size: tuple[int, int]) -> np.ndarray:
    """Kept as a JPEG, which opens several times faster than the hand is drawn and takes 20 kB, not 600."""
    picture = np.empty((size[1], size[0], 3), np.uint8)
    paint.fill(picture, paint.Rect(0, 0, *size), paint.PAPER)
    draw_hand(picture, _points(alphabet, text, left, moment, size), not left, _LOOK)
    _draw_path(picture, alphabet, text, left)
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 93))[1]


def _points(alphabet: str, text: str, left: bool, moment: float, size: tuple[int, int]) -> np.ndarray:
    """In a mirror, a right hand looks as a left one does to a camera."""
    x0, y0, x1, y1 = _bounds(alphabet, text)
    palm_px = min(size[0] / (x1 - x0), size[1] / max(y1 - y0, _LEAST_PALMS))
    wrist = size[0] / 2 - (x0 + x1) / 2 * palm_px * (1 if left else -1), size[1] / 2 - (y0 + y1) / 2 * palm_px
    return place(np.asarray(demonstration(alphabet, text).pose_at(moment)), wrist, palm_px, not left)


@lru_cache(maxsize=8)
def _bounds(alphabet: str, text: str) -> list[float]:
    """Left, top, right and bottom, in palms, of all that the hand and its forearm cover."""
    performance = demonstration(alphabet, text)
    hands = np.array([performance.pose_at(moment) for moment in set(_moments(alphabet, text))])[..., :2]
    low, high = (pick(hands, axis=(0, 1)) for pick in (np.min, np.max))
    # The forearm leaves the wrist downward, or outward when the fingers point sideways.
    wrists = hands[:, 0]
    low = np.minimum(low - _ROOM_PALMS, wrists.min(axis=0) - (_LOOK.forearm, 0))
    high = np.maximum(high + _ROOM_PALMS, np.add(wrists.max(axis=0), (0, _LOOK.forearm)))
    return [*low.tolist(), *high.tolist()]


def _draw_path(picture: np.ndarray, alphabet: str, text: str, left: bool) -> None:
    """An arrow along the way that a moving letter's leading fingertip takes."""
    sign, *others = demonstration(alphabet, text).formed
    if others or sign.complete_seconds == sign.seconds:
        return
    size = picture.shape[1::-1]
    times = np.linspace(sign.seconds, sign.complete_seconds, 40)
    hands = np.array([_points(alphabet, text, left, seconds, size) for seconds in times])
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
