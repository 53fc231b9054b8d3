"""The tracker of the mediapipe package, at its defaults, behind our interface."""

from typing import Any

import cv2
import numpy as np

from appliance.errors import FingerspellError
from appliance.frame import Frame
from appliance.vision.choice import Choice, Signing, likeliest_signer
from appliance.vision.hand import Hand


def open_hands(**options: Any) -> Any:
    """MediaPipe's `Hands`, which only the older releases have."""
    try:
        from mediapipe.python.solutions.hands import Hands
    except ImportError as error:
        raise FingerspellError(
            "mediapipe 0.10.18 is not installed; in the project's folder, run: pip install '.[mediapipe]'"
        ) from error
    return Hands(**options)


def detect_hands(hands: Any, pixels: np.ndarray) -> list[Hand]:
    result = hands.process(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
    height, width = pixels.shape[:2]
    return [
        Hand(
            np.array([(p.x * width, p.y * height, p.z * width) for p in marks.landmark], np.float32),
            left=side.classification[0].label == "Right",  # its labels assume a mirrored picture
        )
        for marks, side in zip(result.multi_hand_landmarks or (), result.multi_handedness or (), strict=True)
    ]


class MediaPipeTracker:
    def __init__(self) -> None:
        self._stream = open_hands()
        self._photos = open_hands(static_image_mode=True)
        self._choice = Choice()
        self._last: tuple[Hand, float] | None = None

    def reset(self) -> None:
        self._stream.reset()
        self._last = None

    def find(self, pixels: np.ndarray) -> Hand | None:
        for border in (0, max(pixels.shape) // 2):  # a tight crop needs room round it
            padded = cv2.copyMakeBorder(pixels, border, border, border, border, cv2.BORDER_CONSTANT)
            if hand := likeliest_signer(detect_hands(self._photos, padded)):
                return Hand(hand.points - np.array((border, border, 0), np.float32), hand.left)
        return None

    def sees_motionless_hand(self, frame: Frame) -> bool:
        """Never: the package follows pictures as it does live hands."""
        return False

    def follow(self, frame: Frame, signing: Signing | None = None, quick: bool = False) -> Hand | None:
        hands = detect_hands(self._stream, frame.pixels)
        hand, same = likeliest_signer(hands), False
        if hand is None:
            return None
        if self._last:
            last, seen = self._last
            nearest = min(hands, key=lambda other: float(np.abs(other.points - last.points).sum()))
            if same := self._choice.could_be(nearest, last, frame.seconds - seen):
                hand = nearest
        if same:
            self._choice.in_doubt(hand, frame, signing)
            rivals = [other for other in hands if other is not hand]
            if rival := self._choice.better(rivals, hand, frame, signing):
                hand, same = rival, False
        self._last = hand, frame.seconds
        return self._choice.follow(hand, float(hand.left), frame.seconds, same)
