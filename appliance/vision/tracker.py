"""The trackers, which find the signing hand in a photo or a stream."""

import functools
from typing import Protocol

import numpy as np

from appliance.frame import Frame
from appliance.vision.choice import Choice, Signing, likeliest_signer
from appliance.vision.follower import Follower
from appliance.vision.hand import Hand
from appliance.vision.landmarks import FLOAT_NETWORK, INT8_NETWORK, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.photo import search_photo
from appliance.vision.scout import Scout
from appliance.vision.stream import Stream

TRACKERS = ("litert", "float", "mediapipe")


class Tracker(Protocol):
    def follow(self, frame: Frame, signing: Signing | None = None, quick: bool = False) -> Hand | None:
        """The live hand in the next frame of a stream. Without `signing`, every hand counts as signing.

        `quick` allows the small landmark network, whose errors a model must have learned.
        """

    def sees_motionless_hand(self, frame: Frame) -> bool:
        """Whether the frame just followed has a near hand that is passed over as a picture."""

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
        self._landmarker = Landmarker(threads, INT8_NETWORK if quantized else FLOAT_NETWORK)
        self._threads, self._quantized, self._skip_unchanged = threads, quantized, skip_unchanged
        self._choice = Choice()
        self._stream: Stream | None = None

    def reset(self) -> None:
        self._stream = None

    def find(self, pixels: np.ndarray) -> Hand | None:
        return likeliest_signer([fix.hand for fix in search_photo(pixels, self._palms, self._landmarker)])

    def follow(self, frame: Frame, signing: Signing | None = None, quick: bool = False) -> Hand | None:
        follower = self._follower if quick and self._quantized else None
        if self._stream is None or self._stream.follower is not follower:
            networks = self._scout, self._palms, self._landmarker, follower
            self._stream = Stream(*networks, self._choice, self._skip_unchanged)
        return self._stream.follow(frame, signing)

    def sees_motionless_hand(self, frame: Frame) -> bool:
        return self._stream is not None and self._stream.sees_motionless_hand(frame)

    # Only a stream loads the small networks.

    @functools.cached_property
    def _follower(self) -> Follower:
        return Follower(self._landmarker, self._threads)

    @functools.cached_property
    def _scout(self) -> Scout:
        return Scout(self._threads)
