"""The signer as in a mirror, with the hand's skeleton."""

import cv2
import numpy as np

from appliance.activities.pointing import fingertip
from appliance.activities.view import BOARD_AREA
from appliance.screens import paint
from appliance.vision.hand import FINGERS, Hand

_PALM = [1, 0, 5, 9, 13, 17, 0]
_CARDS_OPACITY = 0.8
_FARTHEST_PX = 10_000  # OpenCV draws in 32-bit fixed point


def draw_mirror(area: np.ndarray, pixels: np.ndarray, hand: Hand | None, fingers: tuple[str, ...]) -> None:
    """Fill `area` with the picture; `fingers` are marked."""
    height, width = area.shape[:2]
    cv2.resize(cv2.flip(pixels, 1), (width, height), dst=area)
    if hand is None:
        return
    scale = width / pixels.shape[1]
    points = np.column_stack([width - 1 - hand.points[:, 0] * scale, hand.points[:, 1] * scale])
    points = points.clip(-_FARTHEST_PX, _FARTHEST_PX).astype(np.int32)
    lines = [points[_PALM], *(points[list(joints)] for joints in FINGERS.values())]
    pen = max(round(height / 170), 1)
    # A light line on a dark one shows against any skin and any wall.
    cv2.polylines(area, lines, False, paint.NIGHT, pen + 2, cv2.LINE_AA)
    cv2.polylines(area, lines, False, paint.PAPER, pen, cv2.LINE_AA)
    for joints in FINGERS.values():
        cv2.circle(area, points[joints[-1]].tolist(), 2 * pen, paint.GREEN, cv2.FILLED, cv2.LINE_AA)
    mark_fingers(area, points, fingers, 2 * pen)


def draw_behind_cards(area: np.ndarray, cards: np.ndarray, pixels: np.ndarray) -> None:
    """Fill `area` with the cards, and with the part of the mirror that they cover showing through."""
    part = paint.Rect(0, 0, *pixels.shape[1::-1]).part(BOARD_AREA)
    cv2.resize(cv2.flip(pixels[part.slices], 1), area.shape[1::-1], dst=area)
    cv2.addWeighted(cards, _CARDS_OPACITY, area, 1 - _CARDS_OPACITY, 0, dst=area)


def draw_fingertip(area: np.ndarray, hand: Hand, size: tuple[int, int], radius_px: int) -> None:
    """On the cards. A finger that is outside them shows at their edge, so that it can be brought back."""
    shares = (np.subtract(fingertip(hand, size), BOARD_AREA[:2]) / BOARD_AREA[2:]).clip(0, 1)
    centre = np.rint(np.nan_to_num(shares) * area.shape[1::-1]).astype(int).tolist()
    for colour, radius in ((paint.PAPER, radius_px), (paint.PINK, radius_px * 3 // 4)):
        cv2.circle(area, centre, radius, colour, cv2.FILLED, cv2.LINE_AA)


def mark_fingers(area: np.ndarray, points_px: np.ndarray, fingers: tuple[str, ...], pen_px: int) -> None:
    """Trace the fingers that a hint is about, alike on the signer's hand and on the drawn one."""
    for finger in fingers:
        line = points_px[list(FINGERS[finger]), :2].astype(np.int32)
        for colour, extra in ((paint.PAPER, max(pen_px // 2, 2)), (paint.PINK, 0)):
            cv2.polylines(area, [line], False, colour, pen_px + extra, cv2.LINE_AA)
            cv2.circle(area, line[-1].tolist(), (3 * pen_px + extra) // 2, colour, cv2.FILLED, cv2.LINE_AA)
