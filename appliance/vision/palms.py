"""Searching a picture for palms."""

import functools

import cv2
import numpy as np

from appliance.vision import light
from appliance.vision.network import NETWORKS_FOLDER, Network
from appliance.vision.region import Region

NETWORK = "palm_detection_full.tflite"
SIZE = 192
MOST_PALMS = 30  # an alphabet poster has nearly as many


class PalmDetector:
    def __init__(self, threads: int = 1) -> None:
        self._network = Network((NETWORKS_FOLDER / NETWORK).read_bytes(), threads)

    def detect(
        self, pixels: np.ndarray, view: Region, least_score: float = 0.5, relight: bool = False
    ) -> list[Region]:
        """The hands' regions in an upright `view`, which may reach past the picture. Likeliest first."""
        square = view.cut(pixels, SIZE, cv2.BORDER_CONSTANT)
        square = light.relit_scene(square) if relight else light.amplified(square, light.gain_for(square))
        boxes, logits = self._network.run(cv2.cvtColor(square, cv2.COLOR_BGR2RGB))

        likely = np.flatnonzero(logits[:, 0] > np.log(least_score / (1 - least_score)))
        scores = 1 / (1 + np.exp(-logits[likely, 0]))
        pairs = boxes[likely].reshape(-1, 9, 2)  # centre, size, then seven key points
        scale = view.side / SIZE
        places = (pairs[:, (0, 2, 4)] + _anchors()[likely, None] - SIZE / 2) * scale + (view.x, view.y)
        return _merge(places, pairs[:, 1].max(axis=1) * scale, scores)


@functools.cache
def _anchors() -> np.ndarray:
    """The centre of each of the network's boxes, in input pixels."""
    layers = []
    for stride, boxes in ((8, 2), (16, 6)):
        cells = SIZE // stride
        centres = (np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) * stride
        layers.append(np.repeat(centres, boxes, axis=0))
    return np.concatenate(layers)


def _merge(places: np.ndarray, sides: np.ndarray, scores: np.ndarray) -> list[Region]:
    """Average the boxes that fired on one palm, by score."""
    regions: list[Region] = []
    waiting = sides > 0
    while waiting.any() and len(regions) < MOST_PALMS:
        best = np.argmax(scores * waiting)
        same = waiting & (np.linalg.norm(places[:, 0] - places[best, 0], axis=1) < sides[best] / 2)
        centre, wrist, knuckle = np.average(places[same], axis=0, weights=scores[same])
        regions.append(Region.of_palm(centre, np.average(sides[same], weights=scores[same]), wrist, knuckle))
        waiting &= ~same
    return regions
