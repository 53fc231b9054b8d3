"""The networks of the two papers, layer for layer. They give logits; the softmax is added on export."""

from typing import Any

from appliance.reading.classifier import CROP, POSE
from training.backend import keras

layers, ops = keras.layers, keras.ops
ARCHITECTURE_5_FILTERS = (8, 16, 32, 64, 128)


def architecture(number: int, classes: int) -> Any:
    """The first paper's Architectures 1 to 5, on its 200 × 200 crop in 0..1."""

    def block(filters: int, kernel: int = 3) -> list[Any]:
        return [layers.Conv2D(filters, kernel, activation="relu"), layers.MaxPool2D()]

    def dense(units: int) -> Any:
        return layers.Dense(units, activation="relu")

    def dropout() -> Any:
        return layers.Dropout(0.2)

    match number:
        case 1:
            body = [*block(16), *block(32), *block(64), layers.Flatten(), dense(128)]
        case 2:
            body = [*block(16), dropout(), *block(32), dropout(), *block(64), layers.Flatten(), dense(128)]
        case 3:
            body = [*block(50, 5), *block(32), layers.Flatten(), dropout(), dense(256), dropout(), dense(128)]
        case 4:
            body = [*block(16), *block(32), layers.Flatten(), dense(64)]
        case _:
            body = [layer for filters in ARCHITECTURE_5_FILTERS for layer in block(filters)]
            body += [layers.Flatten(), dropout(), dense(128)]
    return keras.Sequential([keras.Input(CROP), *body, layers.Dense(classes)])


def landmark_cnn(classes: int) -> Any:
    """The second paper's network on `min_max` landmarks. It gives the layers' kinds; the sizes are ours."""
    body = [layers.Reshape((*POSE, 1))]
    for filters in (32, 64, 128):
        body += [layers.Conv2D(filters, 3, padding="same", activation="relu"), layers.MaxPool2D((2, 1))]
    body += [layers.Flatten(), layers.Dense(128, activation="relu"), layers.Dropout(0.5)]
    return keras.Sequential([keras.Input(POSE), *body, layers.Dense(classes)])


def min_max(points: Any) -> Any:
    """Each axis of each hand from 0 to 1."""
    low, high = ops.min(points, axis=1, keepdims=True), ops.max(points, axis=1, keepdims=True)
    return (points - low) / (high - low + 1e-6)
