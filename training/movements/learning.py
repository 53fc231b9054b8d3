"""Fitting the recurrent network of `appliance.spelling.motion`.

The gradients are written out, so the station's own forward pass is the one that is trained.
"""

from collections.abc import Callable

import numpy as np

from appliance.spelling.motion import Weights, chances, remember, sense

SENSES = 128
MEMORY = 64  # 96 fits the rehearsals better, and real hands worse
LEARNING_RATE = 0.004
WEIGHT_DECAY = 0.05
HEAD_WEIGHTS = np.array([[1.0], [0.25]], np.float32)  # the movement matters more than the handshape

Batch = tuple[np.ndarray, np.ndarray]
"""Steps × runs × features, and steps × runs × 2 × signs: whether that answer is allowed at that step."""


def first_weights(inputs: int, signs: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    shapes = {
        "sense": (inputs, SENSES),
        "drive": (SENSES, 3 * MEMORY),
        "echo": (MEMORY, 3 * MEMORY),
        "verdict": (MEMORY, 2 * signs),
    }
    weights = {name: random.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name}_bias": np.zeros(shapes[name][1]) for name in ("sense", "drive", "verdict")}
    weights["drive_bias"][2 * MEMORY :] = np.linspace(0, 1.5, MEMORY)  # memories of 2 to 20 steps
    return {name: value.astype(np.float32) for name, value in weights.items()}


def gradients(weights: Weights, inputs: np.ndarray, allowed: np.ndarray) -> tuple[float, Weights]:
    """The mean of minus the log chance of an allowed answer, and its gradient for each weight."""
    steps, runs, _ = inputs.shape
    sensed = sense(weights, _rows(inputs))
    drive = (sensed @ weights["drive"] + weights["drive_bias"]).reshape(steps, runs, -1)
    states, traces = np.zeros((steps + 1, runs, MEMORY), drive.dtype), []
    for step in range(steps):
        states[step + 1], *trace = remember(weights, drive[step], states[step])
        traces.append(trace)
    chance = chances(weights, _rows(states[1:]))
    fitting = chance * allowed.reshape(chance.shape)
    right = fitting.sum(axis=-1, keepdims=True) + 1e-12
    d_verdict = ((chance - fitting / right) * HEAD_WEIGHTS).reshape(len(chance), -1) / len(chance)

    d_states = (d_verdict @ weights["verdict"].T).reshape(steps, runs, -1)
    d_drive, d_echo, d_state = np.empty_like(drive), np.empty_like(drive), np.zeros_like(states[0])
    for step in reversed(range(steps)):
        gates, fresh, echo = traces[step]
        d_state = d_state + d_states[step]
        d_fresh = d_state * (1 - gates[:, MEMORY:]) * (1 - fresh * fresh)
        d_gates = np.hstack([d_fresh * echo, d_state * (states[step] - fresh)]) * (2 * gates * (1 - gates))
        d_drive[step, :, :MEMORY], d_echo[step, :, :MEMORY] = d_fresh, d_fresh * gates[:, :MEMORY]
        d_drive[step, :, MEMORY:] = d_echo[step, :, MEMORY:] = d_gates
        d_state = d_state * gates[:, MEMORY:] + d_echo[step] @ weights["echo"].T
    d_sensed = (_rows(d_drive) @ weights["drive"].T) * (sensed > 0)

    found = {"echo": _rows(states[:-1]).T @ _rows(d_echo)}
    for name, given, d_out in (
        ("sense", _rows(inputs), d_sensed),
        ("drive", sensed, _rows(d_drive)),
        ("verdict", _rows(states[1:]), d_verdict),
    ):
        found[name], found[f"{name}_bias"] = given.T @ d_out, d_out.sum(axis=0)
    return float(-(np.log(right) * HEAD_WEIGHTS).sum() / len(chance)), found


def fit(
    next_batch: Callable[[], Batch],
    updates: int,
    random: np.random.Generator,
    report: Callable[[], object],
) -> Weights:
    """AdamW with a cosine schedule. `report` is called after each update."""
    inputs, allowed = next_batch()
    weights = first_weights(inputs.shape[-1], allowed.shape[-1], random)
    means, squares = ({name: np.zeros_like(value) for name, value in weights.items()} for _ in range(2))
    for update in range(1, updates + 1):
        _, found = gradients(weights, *next_batch())
        rate = float(LEARNING_RATE * min(update / 50, 1) * (1 + np.cos(np.pi * update / updates)) / 2)
        clip = min(1.0, 0.5 / float(np.sqrt(sum(np.square(value).sum() for value in found.values()))))
        for name, value in weights.items():
            means[name] += 0.1 * (found[name] * clip - means[name])
            squares[name] += 0.01 * (np.square(found[name] * clip) - squares[name])
            step = means[name] / (np.sqrt(squares[name] / (1 - 0.99**update)) + 1e-8)
            value -= rate * (step + WEIGHT_DECAY * value * (value.ndim > 1))
        report()
    return weights


def _rows(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1, array.shape[-1])
