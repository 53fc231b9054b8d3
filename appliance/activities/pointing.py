"""Choosing by hand alone: point at a card in the mirror, and hold."""

import math

from appliance.activities.handshape import curl_degrees
from appliance.activities.view import BOARD_AREA, HELD_STEPS, Area, Board, Card
from appliance.vision.hand import FINGERS, Hand

HOLD_SECONDS = 1.5  # to read a card's name while pointing at it, and move on if it is the wrong one
GAP_SECONDS = 0.3  # the finger may be lost, or stray off its card, for this long
LOST_SECONDS = 1.0
MOVED_PALMS = 0.5
STRAIGHT_DEGREES = 70
FOLDED_DEGREES = 80

Targets = list[tuple[Card, Area]]


def is_pointing(hand: Hand) -> bool:
    """An open hand, a fist and nearly every letter choose nothing."""
    index, middle, ring = (curl_degrees(hand.pose, finger) for finger in ("index", "middle", "ring"))
    return index < STRAIGHT_DEGREES and min(middle, ring) > FOLDED_DEGREES


def fingertip(hand: Hand, size: tuple[int, int]) -> tuple[float, float]:
    """Where the mirror shows it, as shares of the picture's width and height."""
    x, y, _ = hand.points[FINGERS["index"][-1]].tolist()
    return 1 - x / size[0], y / size[1]


def targets_of(board: Board) -> Targets:
    left, top, width, height = BOARD_AREA
    return [
        (card, (left + x * width, top + y * height, w * width, h * height))
        for card, (x, y, w, h) in board.areas()
    ]


class Pointer:
    """A finger must move to its card. One that is there when either appears may be making a letter."""

    def __init__(self) -> None:
        self.card: Card | None = None
        self._since_seconds = self._on_seconds = 0.0
        self._targets: object = None
        self._parked: list[float] | None = None
        self._seen_seconds = -math.inf

    @property
    def held(self) -> int:
        return int((self._on_seconds - self._since_seconds) / HOLD_SECONDS * HELD_STEPS) if self.card else 0

    def step(self, seconds: float, hand: Hand | None, size: tuple[int, int], targets: Targets) -> Card | None:
        """The card that this frame chooses, if any."""
        tip_px = hand.points[FINGERS["index"][-1], :2].tolist() if hand else None
        if targets != self._targets:
            self._targets, self._parked, self.card = targets, tip_px, None
        card = None
        if hand and tip_px:
            if seconds - self._seen_seconds > LOST_SECONDS:
                self._parked = tip_px
            self._seen_seconds = seconds
            if self._parked and math.dist(self._parked, tip_px) > MOVED_PALMS * hand.palm_px:
                self._parked = None
            if not self._parked and (under := _card_at(fingertip(hand, size), targets)) and is_pointing(hand):
                card = under
        if card != self.card and (not self.card or seconds - self._on_seconds > GAP_SECONDS):
            self.card, self._since_seconds = card, seconds
        if card == self.card:
            self._on_seconds = seconds
        if self.held < HELD_STEPS:
            return None
        self._parked, self.card = tip_px, None
        return card


def _card_at(point: tuple[float, float], targets: Targets) -> Card | None:
    x, y = point
    inside = (card for card, (left, top, w, h) in targets if 0 <= x - left < w and 0 <= y - top < h)
    return next(inside, None)
