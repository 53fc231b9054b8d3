"""Placing the 21 landmarks on the hand in a region."""

from dataclasses import dataclass

import numpy as np

from appliance.vision import light
from appliance.vision.hand import Hand
from appliance.vision.network import NETWORKS_FOLDER, Network
from appliance.vision.region import Region

SIZE = 224
FOLLOWER_SIZE = 160
FEATURES = (14, 14, 112)
INT8_NETWORK = "hand_landmark_int8.tflite"
FLOAT_NETWORK = "hand_landmark_full.tflite"
FOLLOWER_NETWORK = "hand_follower_int8.tflite"
PRESENT = 0.5  # MediaPipe's default tracking confidence
ABSENT = 0.1  # presence under which another look is not worth its cost
_OFF_CENTRE = 0.16  # in sides; further out, the landmarks of a fast hand are worth a second look
_DEPTH_SCALE = 0.4  # MediaPipe's `normalize_z`


@dataclass(frozen=True, slots=True)
class Fix:
    """One answer of the landmark network. It always answers: `hand.presence` says whether to believe it."""

    hand: Hand
    leftness: float
    """From 0, surely a right hand, to 1."""
    region: Region
    """Where the hand now is, which is where to look next."""


def network_input(pixels: np.ndarray, region: Region, relight: bool = False, size: int = SIZE) -> np.ndarray:
    cut = region.cut(pixels, size)
    cut = light.amplified(cut, light.gain_for(light.middle(cut)))
    return light.as_skin(cut) if relight else cut


class Landmarker:
    def __init__(self, threads: int = 1, name: str = INT8_NETWORK) -> None:
        """Only INT8_NETWORK gives features. All place their landmarks as in a cut of SIZE."""
        self._network = Network((NETWORKS_FOLDER / name).read_bytes(), threads)
        self._name, self._size = name, int(self._network.inputs[0]["shape"][1])

    def locate(self, pixels: np.ndarray, region: Region, relight: bool = False) -> Fix:
        cut = network_input(pixels, region, relight, self._size)
        points, presence, right, *more = self._network.run(
            cut[..., ::-1] if self._name == FLOAT_NETWORK else cut
        )
        points = points.reshape(21, 3)
        to_picture = region.to_picture(SIZE)
        points[:, :2] = points[:, :2] @ to_picture[:, :2].T + to_picture[:, 2]
        points[:, 2] *= region.side / SIZE / _DEPTH_SCALE
        leftness = 1 - float(right[0])
        hand = Hand(
            points,
            leftness > 0.5,
            float(presence[0]),
            features=more[0] if self._name == INT8_NETWORK else None,
        )
        return Fix(hand, leftness, Region.of_landmarks(points))

    def follow(self, pixels: np.ndarray, region: Region) -> Fix:
        """The hand that was in this region a frame ago."""
        return self.settle(pixels, region, 2, _OFF_CENTRE)

    def settle(
        self, pixels: np.ndarray, region: Region, looks: int, tolerance: float, least: float = ABSENT
    ) -> Fix:
        """Look up to `looks` times, while the hand is further than `tolerance` from where it was sought."""
        fix = self.locate(pixels, region, relight=True)
        for _ in range(looks - 1):
            if fix.hand.presence < least or fix.region.distance(region) < tolerance:
                break
            region = fix.region
            fix = self.locate(pixels, region, relight=True)
        return fix
