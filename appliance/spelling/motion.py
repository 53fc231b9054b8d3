"""Recognising moving letters: small recurrent networks that watch the landmarks. See docs/words.md."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from appliance.alphabets.alphabet import FOLDER, Alphabet
from appliance.spelling.hand_geometry import HandGeometry

SHORTEST_STEP_SECONDS = 0.045  # faster cameras add cost, but nothing to a path
LONGEST_STEP_SECONDS = 0.6  # all longer gaps look alike

Weights = Mapping[str, np.ndarray]
"""One network's. In a file, each array has a further first axis, for several networks that run as one."""


@dataclass(frozen=True, slots=True)
class Motion:
    sign: str = ""
    """The moving letter likeliest to have just been made."""
    chance: float = 0.0
    """Its probability, which stays high for a moment after the movement ends."""
    shapes: Mapping[str, float] = field(default_factory=dict)
    """For each moving letter, the probability that the hand has its handshape, moving or not."""


def weights_path(alphabet: str, folder: Path = FOLDER) -> Path:
    return folder / f"{alphabet}_movements.npz"


def watched_signs(alphabet: Alphabet) -> tuple[str, ...]:
    """What the network's outputs stand for. The first, "", is no movement."""
    return ("", *(sign for sign, movement in alphabet.movements.items() if not movement.slides))


def features(before: HandGeometry, form: HandGeometry, seconds: np.ndarray) -> np.ndarray:
    """The network's input for a step of `seconds` (one number in an array), or for a run of steps.

    Which hand it is plays no part, since the tracker can be wrong and a video mirrored.
    """
    lead = form.palm.shape[:-1]
    changes = [
        (form.centre - before.centre) * 2 / (form.palm + before.palm),
        np.log(form.palm / before.palm) * 2,
        (form.joints[..., :6, :2] - before.joints[..., :6, :2]).reshape(*lead, -1),
        form.spans[..., :5] - before.spans[..., :5],
    ]
    # Squashed, so that a jump of the tracker's cannot swamp the state.
    moved = np.arcsinh(np.concatenate(changes, axis=-1) * 4)
    pace = np.minimum(seconds, LONGEST_STEP_SECONDS) * 8
    parts = [moved, pace, form.joints.reshape(*lead, -1), form.spans * 2 - 2]
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def sense(weights: Weights, inputs: np.ndarray) -> np.ndarray:
    return np.maximum(inputs @ weights["sense"] + weights["sense_bias"], 0)


def remember(weights: Weights, drive: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, ...]:
    """One step of a gated recurrent unit: the new state, then what training needs to retrace the step."""
    size = state.shape[-1]
    echo = state @ weights["echo"]
    gates = np.tanh(drive[..., size:] + echo[..., size:]) * 0.5 + 0.5
    fresh = np.tanh(drive[..., :size] + gates[..., :size] * echo[..., :size])
    return fresh + gates[..., size:] * (state - fresh), gates, fresh, echo[..., :size]


def chances(weights: Weights, state: np.ndarray) -> np.ndarray:
    """2 × signs: that each has just been made, and that the hand has each one's handshape."""
    odds = np.exp(state @ weights["verdict"] + weights["verdict_bias"])  # the state is bounded: no overflow
    odds = odds.reshape(*state.shape[:-1], 2, -1)
    return odds / odds.sum(axis=-1, keepdims=True)


@functools.cache
def _load(alphabet: str) -> Weights:
    with np.load(weights_path(alphabet)) as file:
        return {name: file[name].astype(np.float32) for name in file}


class MotionWatcher:
    """Says which moving letter a hand has just made. With an alphabet that has none, it never does."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._signs = watched_signs(alphabet)[1:]
        self._weights = _load(alphabet.name) if self._signs else {}
        self.reset()

    def reset(self) -> None:
        self._last: tuple[HandGeometry, float] | None = None
        members, size, _ = self._weights["echo"].shape if self._weights else (0, 0, 0)
        self._state = np.zeros((members, 1, size), np.float32)
        self._motion = Motion()

    def step(self, form: HandGeometry, seconds: float) -> Motion:
        before, then = self._last or (form, seconds)
        if self._weights and (self._last is None or seconds - then >= SHORTEST_STEP_SECONDS):
            self._last = form, seconds
            sensed = sense(self._weights, features(before, form, np.array([seconds - then]))[None])
            drive = sensed @ self._weights["drive"] + self._weights["drive_bias"]
            self._state = remember(self._weights, drive, self._state)[0]
            made, shaped = (
                chances(self._weights, self._state).sum(axis=0)[0, :, 1:] / len(self._state)
            ).tolist()
            chance, sign = max(zip(made, self._signs, strict=True))
            self._motion = Motion(sign, chance, dict(zip(self._signs, shaped, strict=True)))
        return self._motion
