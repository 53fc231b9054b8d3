"""Following a hand with the small landmark network, which the full one sets right on each held shape."""

import dataclasses
import math

import numpy as np

from appliance.frame import Frame
from appliance.vision.landmarks import ABSENT, FOLLOWER_NETWORK, Fix, Landmarker
from appliance.vision.region import Region

TRUSTED = 0.8  # presence; a hand that the small network doubts goes to the full one
DISMISSED = 0.3  # in a search, what it rates lower is a face or an arm
HELD_SIDES_A_SECOND = 0.9  # for the joint that moves most against the rest of the hand
SAME_SIDES = 0.04  # a shape that has changed less is the one confirmed; at twice this it is another
LEAST_GAP_SECONDS = 0.15
LONGEST_GAP_SECONDS = 1.0


class Follower:
    """What the full network saw differently is added to the small one's landmarks while the shape lasts.

    So a held letter is read as the full network sees it, and no landmark jumps between the two networks.
    """

    def __init__(self, full: Landmarker, threads: int = 1) -> None:
        self._full, self._small = full, Landmarker(threads, FOLLOWER_NETWORK)
        self.reset(-math.inf)

    def reset(self, now: float) -> None:
        """The next hand is another, which has just been found."""
        self._shape = self._confirmed_shape = self._correction = np.full((21, 3), np.inf, np.float32)
        self._seen = self._confirmed = now
        self._presence = 1.0

    def settle(self, pixels: np.ndarray, region: Region, looks: int, tolerance: float) -> Fix:
        """As the full network's, which is asked only if the small one is unsure."""
        fix = self._small.settle(pixels, region, looks, tolerance, DISMISSED)
        if DISMISSED <= fix.hand.presence < TRUSTED:
            return self._full.settle(pixels, region, looks, tolerance)
        return fix

    def follow(self, frame: Frame, last: Fix, lost: bool) -> Fix:
        """`lost`: neither network saw it in the last frame."""
        fix, now = self._small.follow(frame.pixels, last.region), frame.seconds
        if fix.hand.presence < TRUSTED:
            gone = lost and fix.hand.presence < ABSENT
            return fix if gone else self._full.follow(frame.pixels, last.region)
        points, side = fix.hand.points, np.float32(fix.region.side)
        shape = (points - points[9]) / side
        held = _apart(shape, self._shape) < HELD_SIDES_A_SECOND * min(now - self._seen, 0.1)
        change, waited = _apart(shape, self._confirmed_shape) / SAME_SIDES, now - self._confirmed
        self._shape, self._seen = shape, now
        if waited >= LONGEST_GAP_SECONDS or (held and change > 1.5 and waited >= LEAST_GAP_SECONDS):
            sure = self._full.locate(frame.pixels, fix.region, relight=True)
            self._confirmed, self._confirmed_shape, self._presence = now, shape, sure.hand.presence
            self._correction = (sure.hand.points - points) / side
            return sure
        if change >= 2:
            return fix
        points = points + self._correction * (side * min(2 - change, 1))
        return Fix(
            dataclasses.replace(fix.hand, points=points, presence=self._presence), fix.leftness, fix.region
        )


def _apart(shape: np.ndarray, other: np.ndarray) -> float:
    return float(np.abs(shape - other)[:, :2].max())
