"""Recognising moving letters and doubles: small recurrent networks that watch the landmarks."""

import functools
from collections.abc import Mapping

import numpy as np

from appliance.alphabets import DEFAULT_ALPHABET, Alphabet, shipped_alphabet
from appliance.errors import ModelError
from appliance.spelling.hand_geometry import HandGeometry

LAYOUT = 1
"""Stored with the weights. It stands for `features`, the layers and the order of the outputs."""
SHORTEST_STEP_SECONDS = 0.045  # faster cameras add cost, but nothing to a path
LONGEST_STEP_SECONDS = 0.6  # all longer gaps look alike
STILL, DOUBLED, FIRST_SIGN = 0, 1, 2
"""The outputs: no movement, the slide or bounce that doubles a letter, and then each of `moving_signs`."""

Weights = Mapping[str, np.ndarray]
"""Each layer's array has a first axis for the networks that run as one, as their mean errs least."""


def moving_signs(alphabet: Alphabet) -> tuple[str, ...]:
    return tuple(sign for sign, movement in alphabet.movements.items() if not movement.slides)


def watched_signs(alphabet: Alphabet) -> tuple[str, ...]:
    """Those that can be read: none until the alphabet's network is trained."""
    return moving_signs(alphabet) if alphabet.movement_weights else ()


def features(before: HandGeometry, hand: HandGeometry, seconds: np.ndarray) -> np.ndarray:
    """The network's input for a step of `seconds` (one number in an array), or for a run of steps.

    Which hand it is plays no part, since the tracker can be wrong and a video mirrored.
    """
    lead = hand.palm.shape[:-1]
    changes = [
        (hand.centre - before.centre) * 2 / (hand.palm + before.palm),
        np.log(hand.palm / before.palm) * 2,
        (hand.joints[..., :6, :2] - before.joints[..., :6, :2]).reshape(*lead, -1),
        hand.spans[..., :5] - before.spans[..., :5],
    ]
    # Squashed, so that a jump of the tracker's cannot swamp the state.
    moved = np.arcsinh(np.concatenate(changes, axis=-1) * 4)
    pace = np.minimum(seconds, LONGEST_STEP_SECONDS) * 8
    parts = [moved, pace, hand.joints.reshape(*lead, -1), hand.spans * 2 - 2]
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def forward(weights: Weights, inputs: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A dense layer and one step of Keras's GRU: the two rows of `MotionWatcher.step`, and the state."""
    size = state.shape[-1]
    drive = np.maximum(inputs @ weights["sense"] + weights["sense_bias"], 0) @ weights["drive"]
    drive += weights["drive_bias"]
    echo = state @ weights["echo"] + weights["echo_bias"]
    gates = np.tanh((drive[..., : 2 * size] + echo[..., : 2 * size]) / 2) / 2 + 0.5
    fresh = np.tanh(drive[..., 2 * size :] + gates[..., size:] * echo[..., 2 * size :])
    state = fresh + gates[..., :size] * (state - fresh)
    # The state is bounded, so this cannot overflow.
    odds = np.exp(state @ weights["verdict"] + weights["verdict_bias"]).reshape(len(state), 2, -1)
    return (odds / odds.sum(axis=-1, keepdims=True)).mean(axis=0), state


@functools.lru_cache(maxsize=4)
def _weights_for(alphabet: Alphabet) -> Weights:
    """A double looks the same in any alphabet, so one with no network of its own borrows that output."""
    weights = alphabet.movement_weights or shipped_alphabet(DEFAULT_ALPHABET).movement_weights
    if weights.get("layout") != LAYOUT:
        raise ModelError(
            f"{alphabet.name}: its moving letters are stored in an unknown way; upgrade Fingerspell"
        )
    return {name: layer.astype(np.float32) for name, layer in weights.items()}


class MotionWatcher:
    """Follows one hand. Raises ModelError if the alphabet's weights are of another layout."""

    def __init__(self, alphabet: Alphabet) -> None:
        self.signs = watched_signs(alphabet)
        self._weights = _weights_for(alphabet)
        members, size, _ = self._weights["echo"].shape
        self._state = np.zeros((members, 1, size), np.float32)
        self._last: tuple[HandGeometry, float] | None = None
        self._chances: list[list[float]] = []

    def step(self, hand: HandGeometry, seconds: float) -> list[list[float]]:
        """The chances of each output: that it has just been made, and that the hand has its handshape."""
        before, then = self._last or (hand, seconds)
        if self._last is None or seconds - then >= SHORTEST_STEP_SECONDS:
            self._last = hand, seconds
            inputs = features(before, hand, np.array([seconds - then]))
            chances, self._state = forward(self._weights, inputs[None], self._state)
            self._chances = chances.tolist()
        return self._chances
