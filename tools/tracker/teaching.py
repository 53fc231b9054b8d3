"""Training a thinned copy of MediaPipe's lite landmark network for a job."""

import contextlib
import dataclasses
import itertools
import mmap
import multiprocessing
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from tools.tracker.graph import OPS, Layer, filter_axes, ops, run
from training.backend import keras

STEPS = 9000
BATCH = 24
RATE = 0.01  # of each filter's own size, since the normalizations are folded into the filters
POOL = 3000  # lessons. They are learned faster than they are made, so each is seen a few times
CALIBRATION_CUTS = 300
REPORTS = 60
ROUNDED_REPORTS = 4  # the last, in which weights and activations are rounded as in int8

Lesson = tuple[np.ndarray, np.ndarray]
"""The pixels that the student sees, and what it is judged by."""


@dataclass(frozen=True)
class Job:
    layers: list[Layer]
    outputs: list[int]
    lesson: Callable[[np.random.Generator], Lesson]
    mirrored: Callable[[np.ndarray], np.ndarray]
    """What the same lesson is judged by in a mirror."""
    loss: Callable[[list[Any], Any], Any]
    """Of a batch's answers."""
    frozen: int = 0
    """This many first layers stay as they are: they hold few weights, and take half of the time."""

    def cuts(self, count: int = CALIBRATION_CUTS) -> list[np.ndarray]:
        rng = np.random.default_rng(0)
        return [self.lesson(rng)[0][None] / np.float32(255) for _ in range(count)]


class _Student(keras.Model):
    def __init__(self, job: Job) -> None:
        super().__init__(name="student")
        self._job = lambda: job  # Keras would track the job's own lists
        self._sizes: list[np.ndarray] = []
        self._own: list[Any] = []
        for layer in (layer for layer in job.layers[job.frozen :] if layer.kernel is not None):
            sizes = np.sqrt(np.mean(layer.kernel**2, axis=filter_axes(layer), keepdims=True))
            self._sizes.append(np.maximum(sizes, 0.1 * np.median(sizes)))
            kernel = layer.kernel / self._sizes[-1]
            if layer.kind != OPS.DEPTHWISE_CONV_2D and len(kernel) > 1:  # Muon takes on what has two axes
                kernel = kernel.reshape(len(kernel), -1)
            self._own += [keras.Variable(kernel), keras.Variable(layer.bias)]
        self.built, self.rounded = True, False

    def learned(self) -> list[Layer]:
        own = zip(self._sizes, self._own[::2], self._own[1::2], strict=True)

        def changed(layer: Layer, sizes: np.ndarray, kernel: Any, bias: Any) -> Layer:
            kernel = ops.reshape(kernel, layer.kernel.shape) * sizes
            return dataclasses.replace(layer, kernel=kernel, bias=ops.convert_to_tensor(bias))

        job = self._job()
        taught = (
            each if each.kernel is None else changed(each, *next(own)) for each in job.layers[job.frozen :]
        )
        return [*job.layers[: job.frozen], *taught]

    def call(self, pixels: Any) -> list[Any]:
        values = run(self.learned(), ops.cast(pixels, "float32") / 255, self.rounded)
        return [values[tensor] for tensor in self._job().outputs]

    def compute_loss(self, x: Any, y: Any, y_pred: Any, sample_weight: Any, training: bool = True) -> Any:
        return self._job().loss(y_pred, y)


def teach(job: Job, steps: int) -> list[Layer]:
    with _batches(job) as batches:
        student, warm = _Student(job), steps // 30
        rates = keras.optimizers.schedules.CosineDecay(
            0.0, steps - warm, warmup_target=RATE, warmup_steps=warm
        )
        optimizer = keras.optimizers.Muon(rates, weight_decay=0.01, adam_lr_ratio=0.3, global_clipnorm=20)
        for student.rounded, reports in ((False, REPORTS - ROUNDED_REPORTS), (True, ROUNDED_REPORTS)):
            student.compile(optimizer)
            student.fit(batches, epochs=reports, steps_per_epoch=steps // REPORTS, shuffle=False, verbose=2)
    return [
        layer
        if layer.kernel is None
        else dataclasses.replace(layer, kernel=np.array(layer.kernel), bias=np.array(layer.bias))
        for layer in student.learned()
    ]


@contextlib.contextmanager
def _batches(job: Job) -> Iterator[Iterator[Lesson]]:
    """From a pool in shared memory, whose lessons other processes keep replacing."""
    pool = [
        np.frombuffer(mmap.mmap(-1, POOL * part.nbytes), part.dtype).reshape(POOL, *part.shape)
        for part in job.lesson(np.random.default_rng(0))
    ]
    count, forks = max(len(os.sched_getaffinity(0)) - 2, 1), multiprocessing.get_context("fork")
    full = forks.Barrier(count + 1, timeout=3600)
    cv2.setNumThreads(0)  # its threads would not survive the fork

    def refill(worker: int) -> None:
        os.nice(2)
        rng, places = np.random.default_rng(worker + 1), range(worker, POOL, count)
        for made, place in enumerate(itertools.cycle(places), 1):
            pool[0][place], pool[1][place] = job.lesson(rng)
            if made == len(places):
                full.wait()

    def batch(rng: np.random.Generator) -> Lesson:
        places = rng.integers(POOL, size=BATCH)
        pixels, answers = pool[0][places], pool[1][places]
        for at in range(0, BATCH, 2):
            pixels[at], answers[at] = cv2.flip(pixels[at], 1), job.mirrored(answers[at])
        return pixels, answers

    workers = [forks.Process(target=refill, args=(worker,), daemon=True) for worker in range(count)]
    for worker in workers:
        worker.start()
    try:
        full.wait()
        yield (batch(rng) for rng in itertools.repeat(np.random.default_rng(0)))
    finally:
        for worker in workers:
            worker.kill()
