"""Searching a picture for palms."""

import functools
import struct

import cv2
import numpy as np

from appliance.vision import light
from appliance.vision.network import NETWORKS_FOLDER, Network
from appliance.vision.region import Region

NETWORK = "palm_detection_full.tflite"
SIZE = 192
GLANCE_SIZE = 96  # the same network on a quarter of the pixels, for a view in which a hand is large
PALM_INPUT_PX = 18  # at either size, most palms that are this long in the input are found
MOST_PALMS = 30  # an alphabet poster has nearly as many


class PalmDetector:
    def __init__(self, threads: int = 1) -> None:
        self._network = functools.cache(lambda size: Network(_network_for(size), threads))
        self._network(SIZE)

    def prepare_to_glance(self) -> None:
        """Photos never glance. A stream loads that network now, and not in the middle of a letter."""
        self._network(GLANCE_SIZE)

    def detect(
        self,
        pixels: np.ndarray,
        view: Region,
        least_score: float = 0.5,
        relight: bool = False,
        size: int = SIZE,
    ) -> list[Region]:
        """The hands' regions in an upright `view`, which may reach past the picture. Likeliest first."""
        if size == SIZE:
            square = view.cut(pixels, size, cv2.BORDER_CONSTANT)
        else:  # averaging keeps out noise, which this network bears badly
            square = cv2.resize(view.cut(pixels, 2 * size, cv2.BORDER_CONSTANT), (size, size))
        square = light.relit_scene(square) if relight else light.amplified(square, light.gain_for(square))
        boxes, logits = self._network(size).run(cv2.cvtColor(square, cv2.COLOR_BGR2RGB))

        likely = np.flatnonzero(logits[:, 0] > np.log(least_score / (1 - least_score)))
        scores = 1 / (1 + np.exp(-logits[likely, 0]))
        pairs = boxes[likely].reshape(-1, 9, 2)  # centre, size, then seven key points
        scale = view.side / size
        places = (pairs[:, (0, 2, 4)] + _anchors(size)[likely, None] - size / 2) * scale + (view.x, view.y)
        return _merge(places, pairs[:, 1].max(axis=1) * scale, scores)


def _network_for(size: int) -> bytes:
    """The network is all convolutions. Only its input's shape and its two enlargements name a size."""
    content = (NETWORKS_FOLDER / NETWORK).read_bytes()

    def vectors(side: int) -> list[bytes]:
        """As the file holds them, each after its length. The build pins the file."""
        cells = [struct.pack("<3i", 8, side // stride, side // stride) for stride in (16, 8)]
        return [struct.pack("<5i", 4, 1, side, side, 3), *cells]

    for old, new in zip(vectors(SIZE), vectors(size), strict=True) if size != SIZE else ():
        content = content.replace(old, new)
    return content


@functools.cache
def _anchors(size: int) -> np.ndarray:
    """The centre of each of the network's boxes, in input pixels."""
    layers = []
    for stride, boxes in ((8, 2), (16, 6)):
        cells = size // stride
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
