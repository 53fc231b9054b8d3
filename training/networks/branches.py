"""The branches of the default network. Each ends in one dense layer, which the export merges."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from appliance.reading.classifier import CROP, POSE
from appliance.vision.hand import BONES, MIDDLE_KNUCKLE, WRIST
from training.backend import keras
from training.networks.papers import ARCHITECTURE_5_FILTERS

layers, ops = keras.layers, keras.ops
_USUAL_SIZE_PALMS = 2.5
_ENDS = (3, 4, 6, 8, 10, 12, 14, 16, 18, 20)  # each finger's tip and middle joint


def crop_branch(outputs: int) -> Any:
    """Architecture 5, with a normalization after each pooling that `fold_normalization` takes out again."""
    body = []
    for filters in ARCHITECTURE_5_FILTERS:
        body += [layers.Conv2D(filters, 3, use_bias=False), layers.MaxPool2D(), *_activation(scale=False)]
    body += [layers.Flatten(), layers.Dropout(0.2), layers.Dense(128, use_bias=False), *_activation()]
    return keras.Sequential([keras.Input(CROP), *body, layers.Dense(outputs)])


def landmark_branch(outputs: int, width: int = 384) -> Any:
    body = [layers.Lambda(describe_pose)]
    for units, dropped in ((width, 0.2), (128, 0.1)):
        body += [layers.Dense(units, use_bias=False), *_activation(), layers.Dropout(dropped)]
    return keras.Sequential([keras.Input(POSE), *body, layers.Dense(outputs)])


def describe_pose(pose: Any) -> Any:
    """The points and each bone's direction, as the camera sees them and as the palm does; the distance
    between each pair of points; and how the fingers' ends lie to each other in the picture.
    """
    # A palm that points at the camera looks short, so the hand is measured by its whole size instead.
    spread = pose - ops.sum(pose, axis=1, keepdims=True) / POSE[0]
    size = ops.reshape(_lengths(ops.reshape(spread, (-1, 3 * POSE[0]))), (-1, 1, 1))
    points = ops.transpose(pose * (_USUAL_SIZE_PALMS / size), (0, 2, 1))
    bones, pairs = _vectors(points, BONES), _vectors(points, [*itertools.combinations(range(POSE[0]), 2)])
    seen = ops.concatenate([points, bones / _lengths(bones)], axis=2)
    ends = _vectors(points[:, :2], [*itertools.combinations(_ENDS, 2)])
    apart = _lengths(ends, 3e-3)
    parts = seen, 1.5 * _in_palm(seen, points), 2 * _lengths(pairs) - 1.5, ends / apart, ops.log(apart) + 1
    return ops.concatenate([ops.reshape(part, (-1, math.prod(part.shape[1:]))) for part in parts], axis=1)


def fold_normalization(branch: Any) -> Any:
    """The trained branch without its last layer, as bare convolutions, poolings and dense layers.

    A normalization with no scale of its own multiplies by a positive number, so it passes through pooling.
    """
    plain, weights = [], []
    norms = iter([layer for layer in branch.layers if isinstance(layer, layers.BatchNormalization)])
    for layer in branch.layers[:-1]:
        if isinstance(layer, layers.Conv2D | layers.Dense):
            norm = next(norms)
            gain = (norm.gamma.numpy() if norm.scale else 1) / np.sqrt(norm.moving_variance + norm.epsilon)
            weights += [layer.kernel.numpy() * gain, norm.beta.numpy() - norm.moving_mean.numpy() * gain]
            plain.append(
                type(layer).from_config(layer.get_config() | {"use_bias": True, "activation": "relu"})
            )
        elif not isinstance(layer, layers.BatchNormalization | layers.ReLU):
            plain.append(layer)
    folded = keras.Sequential([keras.Input(branch.input_shape[1:]), *plain])
    folded.set_weights(weights)
    return folded


def _activation(scale: bool = True) -> list[Any]:
    return [layers.BatchNormalization(momentum=0.95, scale=scale), layers.ReLU()]


def _vectors(points: Any, ends: Sequence[tuple[int, int]]) -> Any:
    """From the first landmark of each pair to the second. Both are hands × axes × columns."""
    starts, stops = np.eye(POSE[0], dtype=np.float32)[np.transpose(ends)]
    vectors = ops.matmul(ops.reshape(points, (-1, POSE[0])), (stops - starts).T)
    return ops.reshape(vectors, (-1, points.shape[1], len(ends)))


def _in_palm(vectors: Any, points: Any) -> Any:
    """Their parts across the palm and up it."""
    axes = _vectors(points, [(17, 5), (WRIST, MIDDLE_KNUCKLE)])
    return ops.matmul(ops.transpose(axes / _lengths(axes), (0, 2, 1)), vectors)


def _lengths(vectors: Any, least: float = 1e-4) -> Any:
    return ops.sqrt(ops.sum(vectors * vectors, axis=1, keepdims=True) + least)
