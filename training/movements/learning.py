"""Fitting the recurrent network that `appliance.spelling.motion` runs."""

from typing import Any

import numpy as np
from tqdm import tqdm

from appliance.spelling.motion import Weights
from training.backend import keras, start_afresh, tf
from training.networks.fitting import annealed

SENSES = 128
MEMORY = 96
BATCH = 64
LEARNING_RATE = 0.005
HEAD_WEIGHTS = (1.0, 0.25)  # the movement matters more than the handshape


def build(inputs: int, outputs: int, memory: int = MEMORY) -> Any:
    """From runs × steps × inputs to runs × steps × 2 × outputs, as logits."""
    layers = keras.layers
    body = [
        layers.Dense(SENSES, "relu"),
        layers.GRU(memory, return_sequences=True),
        layers.Dense(2 * outputs),
    ]
    return keras.Sequential([keras.Input((None, inputs)), *body, layers.Reshape((-1, 2, outputs))])


def loss(allowed: Any, logits: Any) -> Any:
    """Minus the log chance of an allowed answer. Where a movement starts and ends, several are."""
    chance = keras.ops.sum(keras.ops.softmax(logits) * keras.ops.cast(allowed, "float32"), axis=-1)
    return -keras.ops.mean(keras.ops.log(chance + 1e-7) * np.array(HEAD_WEIGHTS, np.float32))


def weights_of(network: Any) -> dict[str, np.ndarray]:
    """One network's layers, by the names that the station knows."""
    sense, sense_bias, drive, echo, (drive_bias, echo_bias), verdict, verdict_bias = network.get_weights()
    kernels = {"sense": sense, "drive": drive, "echo": echo, "verdict": verdict}
    biases = zip(kernels, (sense_bias, drive_bias, echo_bias, verdict_bias), strict=True)
    return kernels | {f"{name}_bias": bias[None] for name, bias in biases}


def fit(
    inputs: np.ndarray, allowed: np.ndarray, updates: int, seed: int, start: Weights | None = None
) -> dict[str, np.ndarray]:
    """`start` is one network to go on from. It learns slowly, so as to keep what it knows."""
    start_afresh(seed)
    network = build(inputs.shape[-1], allowed.shape[-1], len(start["echo"]) if start else MEMORY)
    if start:
        sense, memory, verdict, _ = network.layers
        sense.set_weights([start["sense"], start["sense_bias"][0]])
        memory.set_weights(
            [start["drive"], start["echo"], np.vstack([start["drive_bias"], start["echo_bias"]])]
        )
        verdict.set_weights([start["verdict"], start["verdict_bias"][0]])
    optimizer = annealed(LEARNING_RATE / (3 if start else 1), updates)
    optimizer.global_clipnorm = 0.5
    optimizer.build(network.trainable_variables)

    @tf.function(autograph=False)
    def update(some_inputs: Any, some_allowed: Any) -> None:
        with tf.GradientTape() as tape:
            cost = loss(some_allowed, network(tf.cast(some_inputs, tf.float32)))
        optimizer.apply(tape.gradient(cost, network.trainable_variables), network.trainable_variables)

    batches = np.random.default_rng(seed).integers(len(inputs), size=(updates, BATCH))
    for batch in tqdm(batches, "movements", unit="update", disable=None):
        update(inputs[batch], allowed[batch])
    return weights_of(network)
