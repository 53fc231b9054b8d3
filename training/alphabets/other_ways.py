"""Guesses at how strangers make a movement that only a few people have recorded. Only rehearsals use them."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from appliance.alphabets import Alphabet, Movement
from appliance.alphabets.movement import CHANNELS, SPREAD
from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.motion import FIRST_SIGN, MotionWatcher, watched_signs
from appliance.vectors import length, unit
from training.alphabets.movements import RECORDED
from training.strokes import Stroke

KIN_CHANCE = 0.6  # the mean over its strokes, at which a network takes a movement for one of its own
SWINGS = 48
SWING_SHAPES = ((0, 1, 0), (0, 1, 0), (1, 0, 1), (0, 1, 0, 1, 0), (0, 0.6, -0.6, 0.6, 0), (1, 0))
"""Out and back, once or twice and from either end; or only the way back, from a hand held ready."""
LEG_SECONDS = 0.4
SWING_PALMS = 1.3  # at the fingertips
STRAY = 0.45  # how far another person's swing leans toward each channel, beside the recorded way

Kin = dict[str, tuple[Alphabet, str]]
"""For some recorded signs, a shipped alphabet and its sign that is made alike."""


def kin_of(strokes: Mapping[str, Sequence[Stroke]], others: Iterable[Alphabet]) -> Kin:
    """Names play no part: it is what each shipped network takes the strokes for."""
    rated = [
        (chance, sign, other, its)
        for other in others
        for sign, own in strokes.items()
        for its, chance in zip(
            watched_signs(other), np.mean([_chances(other, each) for each in own], axis=0), strict=False
        )
    ]
    rated.sort(key=lambda row: row[0])
    return {sign: (other, its) for chance, sign, other, its in rated if chance >= KIN_CHANCE}


def with_other_ways(alphabet: Alphabet, kin: Kin, seed: int) -> Alphabet:
    """A recorded movement is also made in the ways of its kin, and a swing in any direction."""
    tables, rng = dict(alphabet.movement_tables), np.random.default_rng(seed)
    for sign, movement in alphabet.movements.items():
        if movement.slides or any(variant.name != RECORDED for variant in movement.variants):
            continue
        guessed = [] if movement.repeats else [*_swings(movement, rng)]
        if sign in kin:
            other, its = kin[sign]
            guessed += other.movement_tables[its]["variants"]
        own = tables[sign]["variants"]
        # The recorded ways keep a third of the rehearsals, however many are guessed.
        tables[sign] = {
            **tables[sign],
            "variants": own * max(round(len(guessed) / len(own) / 2), 1) + guessed,
        }
    return dataclasses.replace(alphabet, movement_tables=tables)


def _chances(alphabet: Alphabet, stroke: Stroke) -> np.ndarray:
    """The highest that each of its moving signs reaches."""
    watcher, seen = MotionWatcher(alphabet), np.isfinite(stroke.points).all(axis=(1, 2))
    steps = zip(map(HandGeometry.of, stroke.points[seen]), stroke.seconds[seen], strict=True)
    return np.max([watcher.step(*step)[0][FIRST_SIGN:] for step in steps], axis=0)


def _swings(movement: Movement, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for shape in itertools.islice(itertools.cycle(SWING_SHAPES), SWINGS):
        recorded = movement.variants[rng.integers(len(movement.variants))].places
        ways = (recorded - recorded[0]) / SPREAD
        way = unit(ways[length(ways).argmax()]) * rng.integers(2) + rng.normal(0, STRAY, len(CHANNELS))
        places = recorded[0] * rng.integers(2) + np.outer(shape, unit(way) * SWING_PALMS * SPREAD)
        yield {
            "name": "guessed",
            "seconds": LEG_SECONDS * (len(shape) - 1),
            "places": [dict(zip(CHANNELS, place, strict=True)) for place in places.tolist()],
        }
