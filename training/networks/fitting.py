"""The training loop: seeded, with progress, early stopping and a checkpoint after every epoch."""

import hashlib
import io
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from appliance.files import write_atomically
from training.backend import keras, tf
from training.examples.example import Example

Batch = tuple[np.ndarray, np.ndarray]
"""Inputs, and a row of targets for each: a weight at the right class of each head that it teaches."""
History = dict[str, list[float]]


@dataclass(frozen=True)
class Course:
    """How one network is trained."""

    name: str
    epochs: int
    steps: int
    batches: Callable[[np.random.Generator], Iterable[Batch]]
    """One epoch: `steps` batches."""
    validation: Callable[[], Iterable[Batch]]
    heads: Sequence[int]
    """The sizes of the softmaxes that lie side by side in the network's output."""
    smoothing: float = 0.0
    patience: int | None = None
    """Stop after this many epochs without a better validation loss, and go back to the best."""


def checkpoint_folder(cache: Path, options: object, examples: Iterable[Example]) -> Path:
    """One folder for these examples, these options and this code. Alphabets trained together share it."""
    digest = hashlib.sha256(repr(options).encode())
    for example in examples:
        digest.update(repr(example).encode(errors="replace"))
        digest.update(b"".join(hand.points.tobytes() for hand in example.hands))
    training = Path(__file__).parents[1]
    code = [*training.glob("examples/*.py"), *training.glob("networks/*.py")]
    for path in sorted(code):
        digest.update(path.read_bytes() if path.stem not in ("export", "head") else b"")
    return cache / "checkpoints" / digest.hexdigest()[:16]


def annealed(peak: float, steps: int, decay: float = 0.05) -> Any:
    """AdamW that warms up and then cools along a cosine."""
    warm = steps // 20
    rate = keras.optimizers.schedules.CosineDecay(
        peak / 20, steps - warm, warmup_target=peak, warmup_steps=warm
    )
    return keras.optimizers.AdamW(rate, weight_decay=decay)


def fit(network: Any, optimizer: Any, course: Course, seed: int, folder: Path) -> History:
    """Train, going on from the checkpoint in `folder` if there is one; the result is the same either way."""
    optimizer.build(network.trainable_variables)
    checkpoint = _Checkpoint(folder / f"{course.name}.npz", network, optimizer)
    history = checkpoint.load()

    @tf.function(reduce_retracing=True, autograph=False)
    def step(inputs: Any, targets: Any, training: bool) -> Any:
        with tf.GradientTape() as tape:
            loss, tally = _loss(network(inputs, training=training), targets, course)
        if training:
            optimizer.apply(tape.gradient(loss, network.trainable_variables), network.trainable_variables)
        return tally

    def run(batches: Iterable[Batch], prefix: str) -> None:
        tallies = [step(inputs, targets, not prefix).numpy() for inputs, targets in batches]
        if tallies:
            loss, right, weight = np.sum(tallies, axis=0).tolist()
            history.setdefault(f"{prefix}loss", []).append(round(loss / weight, 5))
            history.setdefault(f"{prefix}accuracy", []).append(round(right / weight, 5))

    for epoch in range(len(history.get("loss", ())), course.epochs):
        if course.patience and _epochs_since_best(history) >= course.patience:
            break
        title = f"{course.name} {epoch + 1}/{course.epochs}"
        batches = course.batches(np.random.default_rng([seed, epoch]))
        run(tqdm(batches, title, course.steps, leave=False, disable=None), "")
        run(course.validation(), "val_")
        print(title, *(f"{name} {values[-1]:.3f}" for name, values in history.items()), file=sys.stderr)
        if course.patience and _epochs_since_best(history) == 0:
            checkpoint.best = network.get_weights()
        checkpoint.save(history)
    if checkpoint.best:
        network.set_weights(checkpoint.best)
    return history


def _loss(logits: Any, targets: Any, course: Course) -> tuple[Any, Any]:
    """The smoothed cross-entropy to descend; and the sums of plain cross-entropy, hits and weights."""
    plain = spread = right = 0.0
    for head, wanted in zip(*(tf.split(x, course.heads, axis=1) for x in (logits, targets)), strict=True):
        log_scores = tf.nn.log_softmax(head)
        plain -= tf.reduce_sum(wanted * log_scores)
        spread -= tf.reduce_sum(tf.reduce_sum(wanted, axis=1) * tf.reduce_mean(log_scores, axis=1))
        right += tf.reduce_sum(tf.gather(wanted, tf.argmax(head, axis=1), batch_dims=1))
    weight = tf.maximum(tf.reduce_sum(targets), 1e-6)
    loss = ((1 - course.smoothing) * plain + course.smoothing * spread) / weight
    return loss, tf.stack([plain, right, weight])


def _epochs_since_best(history: History) -> int:
    losses = history.get("val_loss") or [0.0]
    return len(losses) - 1 - int(np.argmin(losses))


class _Checkpoint:
    def __init__(self, path: Path, network: Any, optimizer: Any) -> None:
        self._path = path
        self._variables = [*network.variables, *optimizer.variables]  # dropout's random state is among them
        self.best: list[np.ndarray] = []

    def load(self) -> History:
        if not self._path.exists():
            return {}
        with np.load(self._path) as file:
            arrays = [file[f"arr_{index}"] for index in range(len(file) - 1)]
            history: History = json.loads(str(file["history"]))
        for variable, array in zip(self._variables, arrays, strict=False):
            variable.assign(array)
        self.best = arrays[len(self._variables) :]
        print(f"{self._path.stem}: resuming after epoch {len(history['loss'])}", file=sys.stderr)
        return history

    def save(self, history: History) -> None:
        content = io.BytesIO()
        np.savez(content, *(v.numpy() for v in self._variables), *self.best, history=json.dumps(history))
        write_atomically(self._path, content.getvalue())
