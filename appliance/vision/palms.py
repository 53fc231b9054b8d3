"""Searching a picture for palms."""

import functools

import cv2
import numpy as np

from appliance.vision import light
from appliance.vision.network import NETWORKS_FOLDER, Network
from appliance.vision.region import Region

SIZE = 192
GLANCE_SIZE = 96  # the same network on a quarter of the pixels, for a view in which a hand is large
PALM_INPUT_PX = 18  # at either size, most palms that are this long in the input are found
MOST_PALMS = 30  # an alphabet poster has nearly as many


class PalmDetector:
    def __init__(self, threads: int = 1) -> None:
        self._network = functools.cache(lambda size: Network(_network_for(size), threads))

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
    """The network is all convolutions. Only its input and its two enlargements name a size."""
    content = (NETWORKS_FOLDER / "palm_detection_full.tflite").read_bytes()
    if size == SIZE:
        return content
    from ai_edge_litert import schema_py_generated as schema  # photos need not wait for it

    edited = bytearray(content)
    model = schema.Model.GetRootAs(edited)
    graph = model.Subgraphs(0)
    graph.Tensors(graph.Inputs(0)).ShapeAsNumpy()[1:3] = size
    for operator in map(graph.Operators, range(graph.OperatorsLength())):
        kind = model.OperatorCodes(operator.OpcodeIndex()).DeprecatedBuiltinCode()
        if kind == schema.BuiltinOperator.RESIZE_BILINEAR:
            cells = model.Buffers(graph.Tensors(operator.Inputs(1)).Buffer()).DataAsNumpy().view(np.int32)
            cells[:] = cells * size // SIZE
    return bytes(edited)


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
