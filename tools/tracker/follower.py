"""Teach a small landmark network to answer as the full one does, from half the pixels.

It starts from MediaPipe's lite network. The teacher sees the same region, so no label is needed.
"""

import argparse
import collections
import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import trange

from appliance.vision import landmarks
from appliance.vision.network import NETWORKS_FOLDER, Network
from tools.tracker.cuts import Scenes
from tools.tracker.graph import OPS, Layer, read_layers, run
from training.backend import taking_bytes, tf, to_tflite
from training.networks.fitting import annealed

STEPS = 16_000
BATCH = 16
RATE = 0.004  # of each filter's own size, since the normalizations are folded into the filters
FROZEN = 12  # layers at 80 and 40 pixels: they hold few weights, and would take half of the time
ROUNDED_SHARE = 0.1  # of the steps, the last, in which weights and activations are rounded as in int8
MIRROR_DELAY = 500  # cuts; the teacher costs as much as the step, so each answer serves again in a mirror
CALIBRATION_CUTS = 300
REPORTS = 40


def lessons(scenes: Scenes, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Cuts, each with the teacher's landmarks, presence and handedness in one row."""
    teacher = Network((NETWORKS_FOLDER / landmarks.FLOAT_NETWORK).read_bytes())
    mirrored: collections.deque[tuple[np.ndarray, np.ndarray]] = collections.deque()
    while True:
        picture, region = scenes.draw(rng)
        large, small = (
            landmarks.network_input(picture, region, relight=True, size=size)
            for size in (landmarks.SIZE, landmarks.FOLLOWER_SIZE)
        )
        cut, answer = small / np.float32(255), np.concatenate(teacher.run(large[..., ::-1])[:3])
        yield cut, answer.copy()
        answer[:63:3], answer[-1] = landmarks.SIZE - answer[:63:3], 1 - answer[-1]
        mirrored.append((cut[:, ::-1], answer))
        if len(mirrored) > MIRROR_DELAY:
            yield mirrored.popleft()


def losses(answers: list[Any], taught: Any) -> Any:
    """Of the shape, the place, the presence and the handedness. Lengths are in the teacher's pixels."""
    points, presence, right = tf.split(taught, (63, 1, 1), axis=1)
    seen = tf.cast(presence > landmarks.PRESENT, tf.float32)[:, 0] * presence[:, 0] ** 2
    error = tf.reshape(answers[0] - points, (-1, 21, 3))
    shift = tf.reduce_mean(error, axis=1, keepdims=True)

    def surprise(wanted: Any, chance: Any) -> Any:
        return tf.keras.losses.binary_crossentropy(wanted, chance)

    parts = [seen * tf.reduce_mean(tf.abs(each), axis=(1, 2)) for each in (error - shift, shift)]
    parts += [surprise(presence, answers[1]), seen * surprise(right, answers[2])]
    return tf.reduce_mean(parts, axis=1)


class Student:
    def __init__(self, content: bytes) -> None:
        self._layers, self._outputs = read_layers(content)
        self._learned: dict[int, tuple[Any, ...]] = {}
        for place, layer in enumerate(self._layers):
            if place >= FROZEN and layer.kernel is not None:
                sizes = np.sqrt(np.mean(layer.kernel**2, axis=_filter_axes(layer), keepdims=True))
                sizes = np.maximum(sizes, 0.1 * np.median(sizes))
                self._learned[place] = sizes, tf.Variable(layer.kernel / sizes), tf.Variable(layer.bias)
        self.variables = [variable for _, *own in self._learned.values() for variable in own]

    def finish(self) -> None:
        """Make the weights constants, to convert them."""
        self._learned = {
            at: (sizes, *(v.numpy() for v in own)) for at, (sizes, *own) in self._learned.items()
        }

    def answer(self, pixels: Any, rounded: bool = False) -> list[Any]:
        layers = list(self._layers)
        for place, (sizes, kernel, bias) in self._learned.items():
            layers[place] = dataclasses.replace(layers[place], kernel=kernel * sizes, bias=bias)
        values = run([*map(_rounded, layers)] if rounded else layers, pixels, rounded)
        return [values[tensor] for tensor in self._outputs]


def _filter_axes(layer: Layer) -> tuple[int, ...]:
    return (0, 1, 2) if layer.kind == OPS.DEPTHWISE_CONV_2D else tuple(range(1, len(layer.kernel.shape)))


def _rounded(layer: Layer) -> Layer:
    if layer.kind not in (OPS.CONV_2D, OPS.DEPTHWISE_CONV_2D):
        return layer
    step = tf.reduce_max(tf.abs(layer.kernel), _filter_axes(layer), keepdims=True) / 127 + 1e-12
    error = tf.round(layer.kernel / step) * step - layer.kernel
    return dataclasses.replace(layer, kernel=layer.kernel + tf.stop_gradient(error))


def teach(student: Student, taught: Iterator[tuple[np.ndarray, np.ndarray]], steps: int) -> None:
    optimizer = annealed(RATE, steps, decay=0)
    optimizer.build(student.variables)

    @tf.function(autograph=False)
    def update(pixels: Any, answers: Any, rounded: bool) -> Any:
        with tf.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(student.variables)
            parts = losses(student.answer(pixels, rounded), answers)
            loss = tf.reduce_sum(parts * (1, 0.3, 3, 1))
        optimizer.apply(tape.gradient(loss, student.variables), student.variables)
        return parts

    recent = []
    for step in trange(steps, desc="teaching", disable=None):
        pixels, answers = map(np.array, zip(*(next(taught) for _ in range(BATCH)), strict=True))
        recent.append(update(pixels, answers, step >= (1 - ROUNDED_SHARE) * steps).numpy())
        if len(recent) >= steps // REPORTS:
            print(step + 1, "shape, place, presence, hand:", np.mean(recent, axis=0).round(3), flush=True)
            recent.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("start", type=Path, help="hand_landmark_lite.tflite, from mediapipe 0.10.18")
    parser.add_argument("out", type=Path, help="the network to write")
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()
    student, taught = Student(args.start.read_bytes()), lessons(Scenes(args.data), np.random.default_rng(0))
    teach(student, taught, args.steps)
    calibration = [[next(taught)[0][None]] for _ in range(CALIBRATION_CUTS)]
    student.finish()
    shape = calibration[0][0].shape[1:]
    # The last layers stay float: in int8, a landmark would move in steps of a pixel.
    content = to_tflite(student.answer, [shape], calibration, ("FULLY_CONNECTED", "LOGISTIC"))
    args.out.write_bytes(taking_bytes(content, shape))


if __name__ == "__main__":
    main()
