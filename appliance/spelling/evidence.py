"""What a frame says for each sign, in seconds of a sure hold. Zero is a change of shape, or rest."""

import collections
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from appliance.alphabets import Alphabet
from appliance.sighting import Sighting
from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.motion import DOUBLED, FIRST_SIGN, STILL, MotionWatcher

# Fitted by `python -m studies.words.fit`.
DOUBT = 0.48  # of the model's threshold: a letter with a lower score counts against itself
SPEED_COST = 0.055  # for each palm a second
SHAPED_CHANCE = 0.17  # from here up, the hand has a moving letter's handshape
MOVEMENT_ODDS = 6.0  # the network has met mostly rehearsals, and doubts real hands
DOUBLE_ODDS = 0.5  # for a letter with no sliding sign of its own, such as LL is
SWEEP_SPEED = 2.0  # a palm that travels faster is gesturing, and each palm a second more counts fourfold

BASELINE_SECONDS = 0.06  # speed is measured over at least this, as one frame's jitter is no movement
UNKNOWN_SPEED = 1.5  # palms a second, for a hand that has only just been found
LONGEST_STEP_SECONDS = 0.2  # a gap between frames proves no more than this
FLOOR = 0.02  # no frame rules anything out


class Evidence(NamedTuple):
    start: float
    end: float
    held: dict[str, float]  # that a still letter is held, or that the hand has a moving letter's handshape
    made: dict[str, float]  # that a moving letter has just been made; under "", a slide or a bounce
    chances: dict[str, float]
    shape: np.ndarray  # the x and y of the five fingertips, and then the spans, in palms
    speed: float

    def joined(self, later: "Evidence") -> "Evidence":
        held = {name: hold + later.held[name] for name, hold in self.held.items()}
        return later._replace(start=self.start, held=held, speed=min(self.speed, later.speed))


class Witness:
    """Follows one hand. `still` are the model's labels that type something, and `threshold` is its own."""

    def __init__(self, alphabet: Alphabet, still: Sequence[str], threshold: float) -> None:
        self._still, self._doubt, self._motion = still, DOUBT * threshold, MotionWatcher(alphabet)
        self._sliders = [movement.base or "" for movement in alphabet.movements.values() if movement.slides]
        self._recent: collections.deque[tuple[float, HandGeometry]] = collections.deque(maxlen=16)

    def weigh(self, sighting: Sighting, hand: HandGeometry, seconds: float) -> Evidence:
        seconds = min(max(seconds, 1e-3), LONGEST_STEP_SECONDS)
        now, unit = sighting.seconds, seconds / -math.log(self._doubt)
        speed, chances = self._speed(now, hand), {name: sighting.scores[name] for name in self._still}
        against = math.log(self._doubt) + min(SPEED_COST * speed, 2)
        held = {name: unit * (math.log(chance + FLOOR) - against) for name, chance in chances.items()}
        best, (moved, shaped) = max(0, *held.values()), self._motion.step(hand, now)
        slides = any(held.get(name, 0) > 0 for name in self._sliders)
        odds, still = {"": (MOVEMENT_ODDS if slides else DOUBLE_ODDS) * moved[DOUBLED]}, moved[STILL] + FLOOR
        for output, name in enumerate(self._motion.signs, FIRST_SIGN):
            odds[name], chances[name] = MOVEMENT_ODDS * moved[output], moved[output]
            # While the hand has its handshape, a moving letter explains the frame as well as anything does.
            held[name] = best + unit * math.log(min(shaped[output] / SHAPED_CHANCE + FLOOR, 1))
        made = {name: seconds * math.log(each / still) for name, each in odds.items() if each > still}
        return Evidence(now - seconds, now, held, made, chances, np.append(hand.tips, hand.spans), speed)

    def _speed(self, now: float, hand: HandGeometry) -> float:
        """Of the palm and the fingertips together, in palms a second."""
        self._recent.appendleft((now, hand))
        for then, before in self._recent:
            if now - then >= BASELINE_SECONDS:
                travel = math.dist(hand.centre.tolist(), before.centre.tolist()) / hand.palm.item()
                fingers = math.dist(hand.tips.tolist(), before.tips.tolist()) / 4
                return (travel + fingers) / (now - then) + 3 * max(travel / (now - then) - SWEEP_SPEED, 0)
        return UNKNOWN_SPEED
