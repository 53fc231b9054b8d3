"""Training the papers' networks by the papers' own recipes."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from appliance.reading.classifier import CROP, POSE
from training.backend import keras, start_afresh, tf, to_tflite
from training.examples import inputs
from training.examples.curriculum import Curriculum
from training.examples.example import Example
from training.networks import papers
from training.networks.fitting import Batch, Course, History, fit
from training.networks.joined import plain_batches

LANDMARK_CNN = "landmark-cnn"
EPOCHS = {"1": 40, "2": 40, "3": 40, "4": 15, "5": 15, LANDMARK_CNN: 200}
BATCH = 32  # the second paper's; the first names none, and this is Keras's default
PATIENCE = 10  # the second paper names none


def train_plain(
    name: str,
    curriculum: Curriculum,
    examples: Sequence[Example],
    validation: Sequence[Example],
    epochs: int | None,
    seed: int,
    folder: Path,
) -> tuple[bytes, History]:
    """The float `.tflite` and its learning curves. Without `validation`, a random share is held back."""
    landmarks = name == LANDMARK_CNN
    if not validation:
        order = np.random.default_rng(seed).permutation(len(examples))
        held = round(len(examples) * (1 / 9 if landmarks else 0.2))  # 10 of the 80 + 10; 20 of 100
        validation, examples = [examples[k] for k in order[:held]], [examples[k] for k in order[held:]]
    plain = functools.cache(_scaled_pose) if landmarks else functools.partial(inputs.crop, style="paper")

    def batches(rng: np.random.Generator) -> Iterator[Batch]:
        shuffled = [examples[k] for k in rng.permutation(len(examples))]
        for batch, targets in plain_batches(shuffled, plain, curriculum.targets, BATCH)():
            yield _augmented(rng, batch) if landmarks else batch, targets

    start_afresh(seed)
    (classes,) = curriculum.sizes
    network = papers.landmark_cnn(classes) if landmarks else papers.architecture(int(name), classes)
    course = Course(
        name if landmarks else f"architecture-{name}",
        epochs or EPOCHS[name],
        -(-len(examples) // BATCH),
        batches,
        plain_batches(validation, plain, curriculum.targets, BATCH),
        curriculum.sizes,
        patience=PATIENCE if landmarks else None,
    )
    history = fit(network, keras.optimizers.Adam(1e-3), course, seed, folder)

    def scores(given: Any) -> Any:
        return tf.nn.softmax(network(papers.min_max(given) if landmarks else given, training=False))

    return to_tflite(scores, [POSE if landmarks else CROP]), history


def _scaled_pose(example: Example) -> np.ndarray:
    return papers.min_max(inputs.pose(example)[None]).numpy()[0]


def _augmented(rng: np.random.Generator, poses: np.ndarray) -> np.ndarray:
    """The second paper's turn of up to 10°, and its zoom and shift of up to 10%."""
    turn = np.radians(rng.uniform(-10, 10, (len(poses), 1)))
    flat = (poses[..., 0] + 1j * poses[..., 1] - 0.5 - 0.5j) * np.exp(1j * turn)
    centred = np.stack([flat.real, flat.imag, poses[..., 2] - 0.5], axis=-1)
    shift = rng.uniform(-0.1, 0.1, (len(poses), 1, 3)) * (1, 1, 0)
    return (centred * rng.uniform(0.9, 1.1, (len(poses), 1, 1)) + shift + 0.5).astype(np.float32)
