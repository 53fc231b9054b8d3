"""Which of several hands is the one that signs."""

import dataclasses
import math
from collections.abc import Callable, Sequence

import numpy as np

from appliance.frame import Frame
from appliance.vision.hand import MIDDLE_KNUCKLE, Hand

IDLE_SECONDS = 0.6  # longer than the way from one letter to the next
PARKED_SECONDS = 1.5  # longer than a learner holds a letter; a hand on the desk can look like one
SIDE_SECONDS = 0.5  # handedness is averaged over about this long, since single frames get it wrong
SIZE_SECONDS = 15  # a fist or a turn makes a palm look short, so its longest is kept, and fades this slowly
NEARER = 1.18  # times the palm: more than one person's two hands differ
FURTHER = 0.6
_MOVED_PALMS = 0.35  # more than tremor
_RAISED_PALMS = 1.0
_DESK = 2 / 3  # of the way down the picture: knuckles below this may be lying on something
_FASTEST_PALMS_A_SECOND = 15  # a drawn Z reaches about 14

Signing = Callable[[Hand], bool]
"""Says whether a hand in the present frame makes a letter."""


def likeliest_signer(hands: Sequence[Hand]) -> Hand | None:
    """Knowing nothing else, the raised hand among those nearest the camera."""
    nearest = max((hand.palm_px for hand in hands), default=0)
    return min((hand for hand in hands if hand.palm_px >= FURTHER * nearest), key=_height, default=None)


def is_low(hand: Hand, pixels: np.ndarray) -> bool:
    return _height(hand) > _DESK * len(pixels)


class Choice:
    """What is known about the hand being followed, and when to leave it for another."""

    def __init__(self) -> None:
        self._track = 0
        self._leftness = self._weight = self._longest_px = 0.0
        self._seen = self._signed = -math.inf
        self.moved = -math.inf
        """When the hand last changed its place or its shape."""
        self._parked_at = np.zeros((21, 3))

    def follow(self, hand: Hand, leftness: float, seconds: float, same: bool) -> Hand:
        """The hand with its track and a steady handedness. `same`: it is the one followed until now."""
        if not same:
            self._track += 1
            self._weight = self._longest_px = 0.0
            self._seen = self._signed = self.moved = seconds
        self._weight = self._weight * math.exp((self._seen - seconds) / SIDE_SECONDS) + 1
        self._leftness += (leftness - self._leftness) / self._weight
        self._longest_px = max(
            self._longest_px * math.exp((self._seen - seconds) / SIZE_SECONDS), hand.palm_px
        )
        self._seen = seconds
        if not same or np.abs(hand.points - self._parked_at)[:, :2].max() > _MOVED_PALMS * hand.palm_px:
            self._parked_at, self.moved = hand.points, seconds
        return dataclasses.replace(hand, left=self._leftness > 0.5, track=self._track)

    @property
    def nearer_px(self) -> float:
        """The least palm of a pupil who is nearer than the one being followed."""
        return NEARER * self._longest_px

    def in_doubt(self, hand: Hand, frame: Frame, signing: Signing | None) -> bool:
        """Whether another hand, even one no nearer, may be the signer's. It also notes the letters made."""
        if signing is None or signing(hand):
            self._signed = frame.seconds
        return self._idle(frame.seconds) or self._parked(hand, frame)

    def better(
        self,
        rivals: Sequence[Hand],
        hand: Hand,
        frame: Frame,
        signing: Signing | None,
        lifeless: bool = False,
    ) -> Hand | None:
        """The rival to move to, if any. `lifeless`: the hand being followed is as still as a picture."""
        idle, parked = self._idle(frame.seconds), self._parked(hand, frame)
        unread = frame.seconds - self._signed

        def beats(rival: Hand) -> bool:
            size, above = rival.palm_px / hand.palm_px, (_height(hand) - _height(rival)) / hand.palm_px
            if idle and size >= 1 / NEARER and above > -_RAISED_PALMS:
                return True
            if (idle or parked) and is_low(hand, frame.pixels) and size >= FURTHER and above > _RAISED_PALMS:
                return True
            # Otherwise it takes a letter, from a nearer pupil or from anyone if this hand has given up.
            given_up = lifeless or parked or (idle and unread > PARKED_SECONDS)
            nearer = rival.palm_px >= self.nearer_px
            lying = is_low(rival, frame.pixels) and not nearer and not (lifeless or idle)
            return (nearer or given_up) and not lying and (signing is None or signing(rival))

        return likeliest_signer([rival for rival in rivals if beats(rival)])

    @staticmethod
    def could_be(hand: Hand, last: Hand, elapsed_seconds: float) -> bool:
        """Whether `last` could have got there in the time."""
        palms = np.linalg.norm((hand.points - last.points)[MIDDLE_KNUCKLE, :2]) / max(
            last.palm_px, hand.palm_px
        )
        reach = 1 + _FASTEST_PALMS_A_SECOND * min(elapsed_seconds, 0.2)
        return bool(palms < (reach if hand.palm_px >= FURTHER * last.palm_px else 1))

    def _idle(self, seconds: float) -> bool:
        return seconds - self._signed > IDLE_SECONDS and seconds - self.moved > IDLE_SECONDS / 2

    def _parked(self, hand: Hand, frame: Frame) -> bool:
        return frame.seconds - self.moved > PARKED_SECONDS and is_low(hand, frame.pixels)


def _height(hand: Hand) -> float:
    """Down from the top of the picture."""
    return float(hand.points[MIDDLE_KNUCKLE, 1])
