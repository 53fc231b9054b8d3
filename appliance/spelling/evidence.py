"""What a frame says for each sign, in seconds of a sure hold. Zero is a change of shape, or rest."""

import collections
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from appliance.alphabets import Alphabet
from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.motion import DOUBLED, FIRST_SIGN, STILL, MotionWatcher

# Fitted on the tuning half of the clips and strokes; see `studies.words.fit`.
DOUBT = 0.33  # of the model's threshold: a letter with a lower score counts against itself
SPEED_COST = 0.08  # for each palm a second
SHAPED = 0.55, 0.05  # the chances that do for a moving letter's handshape, after it moves and before
DOUBLE_ODDS = 0.5  # for a letter with no sliding sign of its own, such as LL is

BASELINE_SECONDS, LONGEST_STEP_SECONDS = 0.06, 0.2  # less shows only jitter, and a longer gap proves no more
UNKNOWN_SPEED = 1.5  # palms a second, for a hand that has only just been found
ARRIVAL_SECONDS = 0.55  # coming into view is no slide, and the network names one for this long after it stops
FLOOR = 0.02  # no frame rules anything out


class Evidence(NamedTuple):
    start: float
    end: float
    held: dict[str, float]  # that a still letter is held, or that the hand is poised for a moving one
    kept: dict[str, float]  # that it keeps a moving letter's handshape after making it
    made: dict[str, float]  # that a moving letter has just been made; under "", a slide or a bounce
    chances: dict[str, float]
    shape: np.ndarray  # the x and y of the five fingertips, and then the spans, in palms
    speed: float


class Witness:
    """Follows one hand. `still` are the model's labels that type something, and `threshold` is its own."""

    def __init__(self, alphabet: Alphabet, still: Sequence[str], threshold: float, enters: bool) -> None:
        self._still, self._doubt, self._motion = still, DOUBT * threshold, MotionWatcher(alphabet)
        self._movements, self._arrived = alphabet.movements, math.inf if enters else -math.inf
        self._recent: collections.deque[tuple[float, HandGeometry]] = collections.deque(maxlen=16)

    def weigh(self, scores: Mapping[str, float], hand: HandGeometry, since: float, now: float) -> Evidence:
        seconds = min(max(now - since, 1e-3), LONGEST_STEP_SECONDS)
        speed, chances = self._speed(now, hand), {name: scores[name] for name in self._still}
        unit, against = seconds / -math.log(self._doubt), math.log(self._doubt) + min(SPEED_COST * speed, 2)
        held = {name: unit * (math.log(chance + FLOOR) - against) for name, chance in chances.items()}
        best, (moved, shaped), kept = max(0, *held.values()), self._motion.step(hand, now), {}
        slide = self._movements.get(max(held, key=held.__getitem__) * 2)
        self._arrived = min(self._arrived, now if speed < UNKNOWN_SPEED else math.inf)
        may_slide = now - self._arrived >= ARRIVAL_SECONDS
        odds = {"": may_slide * (slide.odds if slide and slide.slides else DOUBLE_ODDS) * moved[DOUBLED]}
        for output, name in enumerate(self._motion.signs, FIRST_SIGN):
            movement, chances[name] = self._movements[name], moved[output]
            odds[name] = movement.odds * moved[output]
            # While the hand has its handshape, a moving letter explains the frame as well as anything does.
            after, before = (best + unit * math.log(min(shaped[output] / p + FLOOR, 1)) for p in SHAPED)
            twins = [held[twin] for twin in movement.twins if twin in self._still]
            held[name], kept[name] = max([before, *twins]), max([after, *twins * (not movement.repeats)])
        still, shape = moved[STILL] + FLOOR, np.append(hand.tips, hand.spans)
        made = {name: seconds * math.log(each / still) for name, each in odds.items() if each > still}
        return Evidence(now - seconds, now, held, kept, made, chances, shape, speed)

    def _speed(self, now: float, hand: HandGeometry) -> float:
        """Of the palm and the fingertips together, in palms a second."""
        self._recent.appendleft((now, hand))
        for then, before in self._recent:
            if now - then >= BASELINE_SECONDS:
                travel = math.dist(hand.centre.tolist(), before.centre.tolist()) / hand.palm.item()
                return (travel + math.dist(hand.tips.tolist(), before.tips.tolist()) / 4) / (now - then)
        return UNKNOWN_SPEED
