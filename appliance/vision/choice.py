"""Which of several hands is the one that signs."""

import dataclasses
import math
from collections.abc import Sequence

import numpy as np

from appliance.frame import Frame
from appliance.vision.hand import MIDDLE_KNUCKLE, Hand

IDLE_SECONDS = 0.6  # longer than the way from one letter to the next
PARKED_SECONDS = 1.5  # longer than a learner holds a letter; a hand on the desk can look like one
SIDE_SECONDS = 0.5  # handedness is averaged over about this long, since single frames get it wrong
_MOVED_PALMS = 0.35  # more than tremor
_RAISED_PALMS = 1.0
_DESK = 2 / 3  # of the way down the picture: knuckles below this may be lying on something
_FASTEST_PALMS_A_SECOND = 15  # a drawn Z reaches about 14


def likeliest_signer(hands: Sequence[Hand]) -> Hand | None:
    """Knowing nothing else, the raised hand among those nearest the camera."""
    nearest = max((hand.palm_px for hand in hands), default=0)
    return min((hand for hand in hands if hand.palm_px >= 0.6 * nearest), key=_height, default=None)


class Choice:
    """What is known about the hand being followed, and when to leave it for another."""

    def __init__(self) -> None:
        self._track = 0
        self._leftness = self._weight = 0.0
        self._seen = self._signed = self._moved = -math.inf
        self._parked_at = np.zeros((21, 3))

    def follow(self, hand: Hand, leftness: float, seconds: float, same: bool) -> Hand:
        """The hand with its track and a steady handedness. `same`: it is the one followed until now."""
        if not same:
            self._track += 1
            self._weight = 0.0
            self._seen = self._signed = self._moved = seconds
        self._weight = self._weight * math.exp((self._seen - seconds) / SIDE_SECONDS) + 1
        self._leftness += (leftness - self._leftness) / self._weight
        self._seen = seconds
        if not same or np.abs(hand.points - self._parked_at)[:, :2].max() > _MOVED_PALMS * hand.palm_px:
            self._parked_at, self._moved = hand.points, seconds
        return dataclasses.replace(hand, left=self._leftness > 0.5, track=self._track)

    def in_doubt(self, hand: Hand, frame: Frame, signing: bool) -> bool:
        """Whether it is worth looking for another hand."""
        seconds, low = frame.seconds, _height(hand) > _DESK * len(frame.pixels)
        if signing:
            self._signed = seconds
        return self._idle(seconds) or (low and seconds - self._moved > PARKED_SECONDS)

    def better(self, rivals: Sequence[Hand], hand: Hand, seconds: float) -> Hand | None:
        """A raised hand beats one that lies lower; one at the same height beats only a hand that is idle."""
        rival = likeliest_signer(rivals)
        if rival is None or rival.palm_px < 0.6 * hand.palm_px:
            return None
        above = (_height(hand) - _height(rival)) / hand.palm_px
        return rival if above > (-_RAISED_PALMS if self._idle(seconds) else _RAISED_PALMS) else None

    @staticmethod
    def could_be(hand: Hand, last: Hand, elapsed_seconds: float) -> bool:
        """Whether `last` could have got there in the time."""
        palms = np.linalg.norm((hand.points - last.points)[MIDDLE_KNUCKLE, :2]) / last.palm_px
        return bool(palms < 1 + _FASTEST_PALMS_A_SECOND * min(elapsed_seconds, 0.2))

    def _idle(self, seconds: float) -> bool:
        return seconds - self._signed > IDLE_SECONDS and seconds - self._moved > IDLE_SECONDS / 2


def _height(hand: Hand) -> float:
    """Down from the top of the picture."""
    return float(hand.points[MIDDLE_KNUCKLE, 1])
