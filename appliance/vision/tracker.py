"""Following the hand that signs from frame to frame."""

import dataclasses
import math
from typing import Protocol

import numpy as np

from appliance.frame import Frame
from appliance.vision.change import HandPatch
from appliance.vision.choice import Choice, likeliest_signer
from appliance.vision.hand import Hand
from appliance.vision.landmarks import PRESENT, Fix, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.photo import search_photo
from appliance.vision.search import StreamSearch

TRACKERS = ("litert", "float", "mediapipe")

GRACE_SECONDS = 0.35  # a hand that is back within this is the same hand, blurred or hidden for a moment
REUSE_SECONDS = 0.2  # however still the hand, the networks see it again after this
OFF_CENTRE = 0.16  # in sides; further out, the landmarks of a fast hand are worth a second look


class Tracker(Protocol):
    def follow(self, frame: Frame, signing: bool = True) -> Hand | None:
        """The hand in the next frame of a stream. `signing`: whether the last one made a letter."""

    def find(self, pixels: np.ndarray) -> Hand | None:
        """The hand in a lone photo."""

    def reset(self) -> None:
        """Forget the stream."""


def open_tracker(name: str = "litert", threads: int = 1) -> Tracker:
    if name == "mediapipe":
        from appliance.vision.mediapipe_tracker import MediaPipeTracker

        return MediaPipeTracker()
    return LiteTracker(threads, quantized=name != "float", skip_unchanged=name != "float")


class LiteTracker:
    """MediaPipe's networks on LiteRT. `quantized` and `skip_unchanged` are turned off to price them."""

    def __init__(self, threads: int = 1, quantized: bool = True, skip_unchanged: bool = True) -> None:
        self._palms = PalmDetector(threads)
        self._landmarker = Landmarker(threads, quantized)
        self._skip_unchanged = skip_unchanged
        self._choice = Choice()
        self.reset()

    def reset(self) -> None:
        self._search = StreamSearch(self._palms, self._landmarker, self._skip_unchanged)
        self._fix: Fix | None = None
        self._hand: Hand | None = None
        self._patch: HandPatch | None = None
        self._fixed = -math.inf

    def find(self, pixels: np.ndarray) -> Hand | None:
        return likeliest_signer([fix.hand for fix in search_photo(pixels, self._palms, self._landmarker)])

    def follow(self, frame: Frame, signing: bool = True) -> Hand | None:
        hand = self._unchanged(frame) or self._tracked(frame) or self._searched(frame)
        if hand and self._fix and self._choice.in_doubt(hand, frame, signing):
            rivals = self._search.hands(frame, besides=self._fix.region)
            if rival := self._choice.better([fix.hand for fix in rivals], hand, frame.seconds):
                return self._take(next(fix for fix in rivals if fix.hand is rival), frame, same=False)
        return hand

    def _unchanged(self, frame: Frame) -> Hand | None:
        if not (self._hand and self._patch and frame.seconds - self._fixed < REUSE_SECONDS - 1e-6):
            return None
        shift = self._patch.shift(frame.pixels)
        if shift is None:
            return None
        points = self._hand.points.copy()
        points[:, :2] += shift
        return dataclasses.replace(self._hand, points=points, repeated=True)

    def _tracked(self, frame: Frame) -> Hand | None:
        if not self._fix:
            return None
        fix = self._landmarker.settle(frame.pixels, self._fix.region, 2, OFF_CENTRE)
        if fix.hand.presence >= PRESENT:
            return self._take(fix, frame, same=True)
        if self._hand:
            self._hand = None
            self._search.start_over(frame.seconds)
        elif frame.seconds - self._fixed > GRACE_SECONDS:
            self._fix = None
        return None

    def _searched(self, frame: Frame) -> Hand | None:
        fixes = self._search.hands(frame, urgent=self._fix is not None)
        if not fixes:
            return None
        if not self._fix:
            signer = likeliest_signer([fix.hand for fix in fixes])
            return self._take(next(fix for fix in fixes if fix.hand is signer), frame, same=False)
        last = self._fix
        nearest = min(
            fixes, key=lambda fix: math.hypot(fix.region.x - last.region.x, fix.region.y - last.region.y)
        )
        if self._choice.could_be(nearest.hand, last.hand, frame.seconds - self._fixed):
            return self._take(nearest, frame, same=True)
        return None  # another hand must wait until this one has had its time to come back

    def _take(self, fix: Fix, frame: Frame, same: bool) -> Hand:
        self._hand = self._choice.follow(fix.hand, fix.leftness, frame.seconds, same)
        self._fix, self._fixed = fix, frame.seconds
        self._patch = HandPatch(frame.pixels, fix.hand) if self._skip_unchanged else None
        return self._hand
