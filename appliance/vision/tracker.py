"""Following the hand that signs from frame to frame."""

from typing import Protocol

import numpy as np

from appliance.frame import Frame
from appliance.vision.hand import Hand
from appliance.vision.landmarks import Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.region import Region

TRACKERS = ("litert", "mediapipe")


class Tracker(Protocol):
    def follow(self, frame: Frame, signing: bool = True) -> Hand | None:
        """The hand in the next frame of a stream. `signing`: whether the last one made a letter."""

    def find(self, pixels: np.ndarray) -> Hand | None:
        """The hand in a lone photo."""

    def reset(self) -> None:
        """Forget the stream."""


def open_tracker(name: str = "litert", threads: int = 1) -> Tracker:
    return LiteTracker(threads)


class LiteTracker:
    def __init__(self, threads: int = 1) -> None:
        self._palms = PalmDetector(threads)
        self._landmarker = Landmarker(threads)
        self.reset()

    def reset(self) -> None:
        self._region: Region | None = None

    def follow(self, frame: Frame, signing: bool = True) -> Hand | None:
        hand = self._landmarker.locate(frame.pixels, self._region) if self._region else None
        if hand is None or hand.presence < 0.5:
            hand = self._search(frame.pixels)
        self._region = Region.of_landmarks(hand.points) if hand else None
        return hand

    def find(self, pixels: np.ndarray) -> Hand | None:
        for fill in (1.0, 0.6, 0.4):
            if hand := self._search(pixels, fill):
                return self._landmarker.locate(pixels, Region.of_landmarks(hand.points))
        return None

    def _search(self, pixels: np.ndarray, fill: float = 1.0) -> Hand | None:
        hands = (self._landmarker.locate(pixels, region) for region in self._palms.detect(pixels, fill=fill))
        return next((hand for hand in hands if hand.presence >= 0.5), None)
