"""The scout's job: to say, for each cell of a scene, whether a hand is there, and what its region is."""

from typing import Any

import numpy as np

from appliance.vision import scout
from appliance.vision.region import Region
from tools.tracker.graph import OPS, Layer, ops, read_layers
from tools.tracker.material import Material
from tools.tracker.scenes import scene
from tools.tracker.teaching import Job, Lesson

KEPT = 0.5  # of each block's live channels
FROZEN = 12
LEAST_CHANCE = 3e-4  # a surer "no" would only widen the range that int8 has to cover


def job(material: Material, start: bytes) -> Job:
    """The landmark network as far as its last stride, under a new last layer."""
    layers, _ = read_layers(start)
    layers = layers[: max(place for place, layer in enumerate(layers) if layer.stride == 2) + 1]
    spatial, rng = layers[-1], np.random.default_rng(0)
    spatial.stride = 1
    kernel = rng.normal(0, 0.03, (scout.ANSWERS, 1, 1, len(spatial.bias))).astype(np.float32)
    bias = np.array([-4, *[0] * (scout.ANSWERS - 1)], np.float32)
    layers.append(Layer(OPS.CONV_2D, [spatial.output], spatial.output + 1000, kernel=kernel, bias=bias))

    def lesson(rng: np.random.Generator) -> Lesson:
        picture, regions = scene(material, rng, scout.SIZE)
        return picture, wanted(regions)

    return Job(layers, [layers[-1].output], lesson, mirrored, loss, FROZEN)


def wanted(regions: list[Region]) -> np.ndarray:
    """The scout's answers, with a chance in place of each logit. It falls away from a region's middle."""
    answers = np.zeros((*scout.CELLS.shape[:2], scout.ANSWERS), np.float32)
    for region in regions:
        offsets = (region.x, region.y) - scout.CELLS
        apart = np.square(offsets).sum(axis=-1)
        chances = np.exp((apart.min() - apart) / (2 * max(0.14 * region.side, 7) ** 2))
        rest = np.log(region.side / scout.USUAL_SIDE), np.sin(region.angle) / 2, np.cos(region.angle) / 2
        own = np.dstack([offsets / region.side, np.broadcast_to(rest, (*apart.shape, 3))]) * scout.GAIN
        nearer = chances > answers[..., 0]
        answers[nearer] = np.dstack([chances, own])[nearer]
    return answers


def mirrored(answers: np.ndarray) -> np.ndarray:
    return answers[:, ::-1] * np.array([1, -1, 1, 1, -1, 1], np.float32)


def loss(answers: list[Any], taught: Any) -> Any:
    (said,), chance = answers, taught[..., 0]
    there = ops.binary_crossentropy(ops.clip(chance, LEAST_CHANCE, 0.995), said[..., 0], from_logits=True)
    weight = chance**2 / ops.sqrt(ops.sum(chance**2, (1, 2), True) + 1)
    off = (
        ops.sum(ops.abs(said - taught)[..., 1:] * np.array([2, 2, 1, 1, 1], np.float32), axis=-1) / scout.GAIN
    )
    return ops.mean(ops.sum(there + 2 * weight * off, axis=(1, 2)))
