"""Training the movement network of an alphabet whose moving letters have changed."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from appliance.alphabets import Alphabet, shipped_alphabet, shipped_names
from appliance.spelling.motion import moving_signs
from appliance.vision.tracker import open_tracker
from training.movements.drawn import drawn_poses
from training.request import Request
from training.strokes import Stroke

UPDATES = 200
UPDATES_A_SIGN = 100  # twice as many for a sign that the network has never learned


def with_weights(
    alphabet: Alphabet,
    request: Request,
    hands: Mapping[str, np.ndarray],
    strokes: Mapping[str, Sequence[Stroke]],
) -> Alphabet:
    """It goes on from the alphabet's own network, or from a shipped one, which knows how hands move."""
    signs = moving_signs(alphabet)
    if not signs:
        return dataclasses.replace(alphabet, movement_weights={})
    if signs == moving_signs(request.alphabet) and not any(sign in strokes for sign in signs):
        return alphabet
    from training.movements.weights import train_movements  # only this needs TensorFlow

    others = (shipped_alphabet(name) for name in shipped_names() if name != request.taken_for)
    richest = max(others, key=lambda shipped: len(shipped.moving_letters))
    drawable = tuple(letter for letter in alphabet.letters if letter in alphabet.poses)
    weights = train_movements(
        alphabet,
        hands,
        [stroke for sign in signs for stroke in strokes.get(sign, ())],
        UPDATES + UPDATES_A_SIGN * (len(signs) + len({*signs} - {*moving_signs(request.alphabet)})),
        request.seed,
        start=request.alphabet if request.alphabet.movement_weights else richest,
        drawn=drawn_poses(dataclasses.replace(alphabet, letters=drawable, near=()), open_tracker()),
    )
    return dataclasses.replace(alphabet, movement_weights=weights)
