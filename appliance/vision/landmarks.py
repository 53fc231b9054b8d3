"""Placing the 21 landmarks on the hand in a region."""

import cv2
import numpy as np

from appliance.vision.hand import Hand
from appliance.vision.network import NETWORKS_FOLDER, Network
from appliance.vision.region import Region

SIZE = 224


class Landmarker:
    def __init__(self, threads: int = 1) -> None:
        self._network = Network((NETWORKS_FOLDER / "hand_landmark_full.tflite").read_bytes(), threads)

    def locate(self, pixels: np.ndarray, region: Region) -> Hand:
        """The network always answers; the hand's `presence` says whether to believe it."""
        cut = cv2.cvtColor(region.cut(pixels, SIZE), cv2.COLOR_BGR2RGB)
        points, presence, right, _ = self._network.run(cut * np.float32(1 / 255))
        points = points.reshape(21, 3)
        to_picture = region.to_picture(SIZE)
        points[:, :2] = points[:, :2] @ to_picture[:, :2].T + to_picture[:, 2]
        points[:, 2] *= region.side / SIZE / 0.4
        return Hand(points, left=bool(right[0] < 0.5), presence=float(presence[0]))
