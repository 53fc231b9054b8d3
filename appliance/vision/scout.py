"""A small network that says where in a view hands may be, for a small part of the palm network's work."""

import math

import cv2
import numpy as np

from appliance.vision import light
from appliance.vision.network import NETWORKS_FOLDER, Network
from appliance.vision.region import Region

NETWORK = "hand_scout_int8.tflite"
SIZE = 128
CELLS = (np.mgrid[: SIZE // 16, : SIZE // 16].T + 0.5) * 16
"""The x and y, in its input, of each place that it answers for."""
ANSWERS = 6
"""A logit; then the way to the region's middle in sides, the log of its side, and its sine and cosine."""
GAIN = 6  # all but the logit are multiplied by it, as they share one range of int8
USUAL_SIDE = 60
LIKELY = -0.6  # a logit. The landmark network weeds out the faces and arms that this lets through


class Scout:
    def __init__(self, threads: int = 1) -> None:
        self._network = Network((NETWORKS_FOLDER / NETWORK).read_bytes(), threads)

    def detect(self, pixels: np.ndarray, view: Region) -> list[Region]:
        """The hands' regions in an upright `view`, which may reach past the picture. Likeliest first."""
        square = cv2.resize(
            view.cut(pixels, 2 * SIZE, cv2.BORDER_CONSTANT), (SIZE, SIZE)
        )  # to even out noise
        (answers,) = self._network.run(light.amplified(square, light.gain_for(square)))
        likely = answers[..., 0] > LIKELY
        scale, regions = view.side / SIZE, list[Region]()
        rows = np.column_stack([answers[likely] / GAIN, CELLS[likely] - SIZE / 2]).tolist()
        for _, right, down, growth, sine, cosine, x, y in sorted(rows, reverse=True):
            side = USUAL_SIDE * math.exp(growth)
            x, y = view.x + (x + right * side) * scale, view.y + (y + down * side) * scale
            region = Region(x, y, side * scale, math.atan2(sine, cosine))
            if not any(map(region.overlaps, regions)):
                regions.append(region)
        return regions
