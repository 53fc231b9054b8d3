"""Training the movement network of an alphabet whose moving letters have changed."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from appliance.alphabets import Alphabet, shipped_alphabet, shipped_names
from appliance.spelling.motion import moving_signs, watched_signs
from appliance.vision.tracker import open_tracker
from training.alphabets.other_ways import kin_of, with_other_ways
from training.movements.drawn import drawn_poses
from training.request import Request
from training.strokes import Stroke

UPDATES = 200
UPDATES_A_SIGN = 100
NEW_SIGNS = 2  # a sign that the network has never learned counts as this many more
MEMBERS = 3  # networks, where all of the movements are new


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

    others = [shipped_alphabet(name) for name in shipped_names() if name != request.taken_for]
    own = request.alphabet
    start = own if own.movement_weights else max(others, key=lambda shipped: len(shipped.moving_letters))
    known = {sign: sign for sign in signs if sign in watched_signs(own)}
    kin = kin_of({sign: strokes[sign] for sign in signs if sign in strokes and sign not in known}, others)
    lent = [
        (other, {sign: its for sign, (lender, its) in kin.items() if lender is other}) for other in others
    ]
    drawable = tuple(letter for letter in alphabet.letters if letter in alphabet.poses)
    weights = train_movements(
        with_other_ways(alphabet, kin, request.seed),
        hands,
        [stroke for sign in signs for stroke in strokes.get(sign, ())],
        UPDATES + UPDATES_A_SIGN * (len(signs) + NEW_SIGNS * (len(signs) - len(known))),
        request.seed,
        members=1 if known else min(len(signs), MEMBERS),
        start=start,
        drawn=drawn_poses(dataclasses.replace(alphabet, letters=drawable, near=()), open_tracker()),
        # A lent network would outvote the alphabet's own on the signs that it does not know.
        kept=[(own, known)] if known else [(other, names) for other, names in lent if names],
    )
    return dataclasses.replace(alphabet, movement_weights=weights)
