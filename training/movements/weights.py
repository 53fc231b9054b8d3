"""From an alphabet's hands and recorded movements to the weights of its movement network."""

import collections
from collections.abc import Mapping, Sequence

import numpy as np
from tqdm import trange

from appliance.alphabets import Alphabet
from appliance.spelling.motion import FIRST_SIGN, LAYOUT, Weights, moving_signs
from training.movements import learning
from training.movements.handshapes import Hands, Handshapes
from training.movements.random_choices import RandomChoices
from training.movements.rehearsal import Rehearsal
from training.strokes import Stroke

REHEARSALS_AN_UPDATE = 4  # so that each is seen about 16 times


def train_movements(
    alphabet: Alphabet,
    hands: Hands,
    strokes: Sequence[Stroke],
    updates: int,
    seed: int = 0,
    members: int = 1,
    start: Alphabet | None = None,
    drawn: Hands | None = None,
    kept: Sequence[tuple[Alphabet, Mapping[str, str]]] = (),
) -> dict[str, np.ndarray]:
    """The alphabet's `movement_weights`. It needs a pose for REST, and a pose or hands for each moving sign.

    `hands` and `drawn` are real and drawn hands as tracked, by label. `start` is any alphabet with weights,
    from which a few hundred updates are enough; from nothing it takes about a thousand for each sign.
    One network of each alphabet in `kept` joins as it is, since it has learned from hands that are not here.
    With it comes its name for each sign that it knows.
    """
    inputs, allowed = rehearse(alphabet, hands, strokes, REHEARSALS_AN_UPDATE * updates, seed, drawn)
    signs = moving_signs(alphabet)
    networks: list[Weights] = [
        learning.fit(
            inputs, allowed, updates, seed + member, _inherited(start, member, signs) if start else None
        )
        for member in range(members)
    ]
    networks += [_inherited(other, members, [*map(names.get, signs)]) for other, names in kept]
    layers = {name: np.array([network[name] for network in networks], np.float16) for name in networks[0]}
    return layers | {"layout": np.array(LAYOUT)}


def rehearse(
    alphabet: Alphabet,
    hands: Hands,
    strokes: Sequence[Stroke],
    count: int,
    seed: int,
    drawn: Hands | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The inputs and the allowed answers of `count` rehearsals."""
    takes: dict[str, dict[str, list[Stroke]]] = collections.defaultdict(lambda: collections.defaultdict(list))
    for stroke in strokes:
        if np.isfinite(stroke.points).all(axis=(1, 2)).sum() > 3:
            takes[stroke.label][stroke.signer].append(stroke)
    replays = {sign: list(signers.values()) for sign, signers in takes.items()}
    shapes, random = Handshapes(alphabet, hands, drawn or {}), RandomChoices(seed)
    runs = (
        Rehearsal(alphabet, shapes, replays, random) for _ in trange(count, desc="rehearsing", disable=None)
    )
    inputs, allowed = zip(*((run.inputs.astype(np.float16), run.allowed) for run in runs), strict=True)
    return np.array(inputs), np.array(allowed)


def _inherited(start: Alphabet, member: int, signs: Sequence[str | None]) -> Weights:
    """One of `start`'s networks with an output for each sign. One that it lacks begins as never made."""
    layers = {
        name: layer[member % len(layer)] for name, layer in start.movement_weights.items() if layer.ndim
    }
    known = [*range(FIRST_SIGN), *moving_signs(start)]
    columns = [known.index(sign) if sign in known else -1 for sign in (*range(FIRST_SIGN), *signs)]
    for name, unlikely in (("verdict", 0.0), ("verdict_bias", -4.0)):
        rows = layers[name].reshape(len(layers[name]), 2, -1)
        rows = np.pad(rows, ((0, 0), (0, 0), (0, 1)), constant_values=unlikely)
        layers[name] = rows[..., columns].reshape(len(rows), -1)
    return layers
