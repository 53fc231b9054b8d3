"""Made-up stretches of spelling, as a tracker would report them, with the answers that are allowed.

Real handshapes go through the alphabet's variants at random sizes and speeds. Most of the time is spent
on what is no moving letter: changing letter, doubling, rising, dropping, being carried, gesturing.
The numbers are a wide guess at how people vary, checked on the tuning half of the clips and strokes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from appliance.alphabets import REST, Alphabet, Variant
from appliance.alphabets.movement import SPREAD
from appliance.drawn.performance import DOUBLES
from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.motion import features, watched_signs
from training.movements.handshapes import MISREAD, OPEN, Pool
from training.movements.mistracking import frame_times, mistracked
from training.movements.random_choices import RandomChoices
from training.movements.simulated_hand import SimulatedHand, recorded
from training.strokes import Stroke

STEPS = 56
LINGER_SECONDS = 0.3  # a finished movement must be named for this long, and may be for twice as long again
ROCKING_LETTERS = ("N", "M")  # carried there and back, these make Ñ
AMBIGUOUS_LETTERS = "GLMQXY"  # too like a moving letter's handshape to be shown moving as something else
_MIRROR = np.array([-1, 1, 1, -1, 1, -1])


class Rehearsal:
    """One stretch. `inputs` and `allowed` are a run of a training batch. `strokes` are by sign and signer."""

    def __init__(
        self,
        alphabet: Alphabet,
        pools: Mapping[str, Pool],
        strokes: Mapping[str, Mapping[str, Sequence[Stroke]]],
        random: RandomChoices,
    ) -> None:
        self._alphabet, self._pools, self._strokes, self._random = alphabet, pools, strokes, random
        self._signs = watched_signs(alphabet)
        self._times = times = frame_times(STEPS, random)
        self.allowed = np.zeros((STEPS, 2, len(self._signs)), bool)
        self.allowed[..., 0] = True
        clock = -random.uniform(0, 0.7) * random.chance(0.5)  # clips often start in the middle
        self._pace = random.around(1.0, 0.35)
        self._hand = SimulatedHand(times, clock, pools[REST].draw(random), random)
        self._label, self._formed, self._raised = "", 0.0, random.chance(0.6)
        acts = (self._still_letter, self._moving_letter, self._gesture, self._drop)
        while self._hand.clock < times[-1]:
            acts[random.choice(len(acts), p=(0.42, 0.36, 0.12, 0.1))]()
        self._name_shape()
        form = HandGeometry.of(mistracked(self._hand.points(), times, random))
        before = np.maximum(np.arange(STEPS) - 1, 0)
        self.inputs = features(form[before], form, (times - times[before])[:, None])

    def _still_letter(self) -> None:
        random, hand, still = self._random, self._hand, self._alphabet.still_letters
        # The letters that look like moving ones are the ones to learn from.
        near = [
            movement.base if movement.base and random.chance(0.7) else random.pick(movement.resembles or sign)
            for sign, movement in self._alphabet.movements.items()
        ]
        near = [letter for letter in near if letter in still] or [REST]
        self._form(random.pick(near if random.chance(0.5) else still))
        self._hold(random.around(0.4, 0.6) * random.chance(0.9))
        kind = random.random()
        if kind < 0.15:
            self._move(self._varied(random.pick(list(DOUBLES.values()))))
        elif kind < 0.4:
            self._carry()
        elif kind < 0.5:
            hand.glide(random.around(0.5, 0.5), hand.place + random.normal(0, 0.3, 6) * SPREAD)
        else:
            return
        self._hold(random.around(0.3, 0.6))

    def _carry(self) -> None:
        random, start = self._random, self._hand.place
        angle = random.pick((0, 0, 0.5, 1, 1, 1.5)) * np.pi + random.normal(0, 0.2)
        travel = np.array([np.cos(angle), np.sin(angle), 0, 0, 0, 0]) * random.uniform(0.7, 4)
        travel[3] = travel[0] * random.uniform(0, 8)  # the forearm swings from the elbow
        self._hand.glide(random.around(0.8, 0.5), start + travel + random.normal(0, 0.1, 6) * SPREAD)
        if random.chance(0.3) and self._label not in (*ROCKING_LETTERS, *self._signs):
            self._hold(random.around(0.2, 0.8))
            self._hand.glide(random.around(0.8, 0.5), start)

    def _moving_letter(self) -> None:
        random, hand = self._random, self._hand
        sign = random.pick(self._signs[1:])
        signers = list(self._strokes.get(sign, {}).values())
        if signers and random.chance(0.1 * len(signers)):
            self._replay(sign, random.pick(random.pick(signers)))
            return
        movement = self._alphabet.movements[sign]
        variant = self._varied(random.pick(movement.variants))
        hooks = sign + OPEN in self._pools and random.chance(0.25)
        self._form(sign, variant.places[0], self._pools[sign + OPEN].draw(random) if hooks else None)
        if not hooks and random.chance(0.1):  # the handshape alone
            self._hold(random.around(0.6, 0.5))
            if sign != "X" and random.chance(0.6):  # one pull is already an X
                self._carry()
            return
        self._hold(random.around(0.3, 0.7) * random.chance(0.75))
        start, place, legs = hand.clock, hand.place, len(variant.places) - 1
        rounds = random.pick((1, 1, 2, 3)) if legs > 3 and not movement.repeats else 1  # rocking may go on
        steps = self._move(variant)
        if hooks:
            hand.bend(steps, place, self._pools[sign], random.uniform(0.4, 1))
        elif random.chance(0.6):
            hand.bend(steps, place, self._pools[sign + MISREAD], min(random.uniform(0.2, 1.3), 1))
        clear = start + (hand.clock - start) * (0.9 if variant.curved or legs < 4 else 0.75)
        for _ in range(rounds - 1):
            self._move(replace(variant, places=np.vstack([variant.places[-1:], variant.places[1:]])))
        self._name_movement(sign, start, clear)
        self._hold(random.around(0.3, 0.7) * random.chance(0.85))

    def _replay(self, sign: str, stroke: Stroke) -> None:
        """A movement that went through the tracker, and so has its real errors."""
        seconds, points = recorded(stroke)
        self._form(sign, pose=points[0] - points[0, 0])
        start = self._hand.clock
        self._hand.replay(seconds, points)
        self._name_movement(sign, start, start + (self._hand.clock - start) * 0.92)
        self._hold(self._random.around(0.3, 0.7))

    def _gesture(self) -> None:
        """Any movement but the handshape's own."""
        random, movements = self._random, list(self._alphabet.movements.values())
        label = random.pick([REST, REST, REST, *self._alphabet.still_letters])
        self._form(label, random.normal(0, 0.6, 6) * SPREAD * random.chance(0.5))
        movement = random.pick(movements)
        if label in {*AMBIGUOUS_LETTERS, *(other.base for other in movements)}:
            return
        if (label, movement.sign[0]) == ("D", "Z"):
            return
        places = random.normal(0, random.around(0.6, 0.5), (random.integers(3, 6), 6)) * SPREAD
        wander = Variant("wander", random.around(1.0, 0.4), places, random.chance(0.5))
        self._move(self._varied(random.pick(movement.variants)) if random.chance(0.6) else wander)

    def _drop(self) -> None:
        random, hand, start = self._random, self._hand, self._hand.clock
        if self._raised and self._label:
            self._name_shape()
            pose = self._pools[REST].draw(random) if random.chance(0.5) else hand.pose
            # It comes to rest on the desk, or leaves the picture at full speed.
            hand.glide(random.around(0.55, 0.35), hand.place + self._below(), pose, stops=random.chance(0.3))
            self.allowed[self._during(start, hand.clock), 1] |= self._shapes(self._label)
            self._formed = np.inf
        self._raised = False

    def _below(self) -> np.ndarray:
        random = self._random
        turn = np.array([random.normal(-30, 35), random.uniform(0, 85), random.normal(10, 25)])
        travel = random.normal(-0.2, 0.7), -random.uniform(1.8, 4.5), random.normal(0, 0.5)
        return np.array([*travel, *turn * random.random() ** 0.6])

    def _form(self, label: str, offset: np.ndarray | float = 0.0, pose: np.ndarray | None = None) -> None:
        """Bring the hand to a new handshape, from the last one or from below."""
        random, hand, start = self._random, self._hand, self._hand.clock
        self._name_shape()
        rest = self._pools[REST].draw(random)
        pose = self._pools[label].draw(random) if pose is None else pose
        place = random.normal(0, (0.25, 0.2, 0.2, 9, 12, 14)) + offset
        if label in self._signs and not self._alphabet.movements[label].base:
            place[3:] += random.normal(0, 15, 3)  # no still letter says how it should face
        place[:2] += hand.place[:2] * 0.5 * self._raised
        if not self._raised:
            hand.pose, hand.place = (rest if random.chance(0.5) else pose), place + self._below()
            hand.glide(random.around(0.45, 0.35), place, pose)
        elif not self._label:
            hand.pose, hand.place = pose, place
        else:
            if self._alphabet.handshape(label) == self._alphabet.handshape(self._label) or random.chance(
                0.15
            ):
                hand.glide(random.around(0.25, 0.3), (hand.place + place) / 2, rest)
            hand.glide(random.around(0.3, 0.45) * self._pace * random.chance(0.94), place, pose)  # or a cut
        # On the way, the handshape may be called either, or neither.
        self.allowed[self._during(start, hand.clock + 0.1), 1] |= self._shapes(self._label) | self._shapes(
            label
        )
        self._label, self._formed, self._raised = label, hand.clock + 0.1, True

    def _varied(self, variant: Variant) -> Variant:
        random = self._random
        gains = np.repeat([random.around(1.0, 0.35), random.around(0.95, 0.2)], 3)
        gains *= random.lognormal(0, (0.2, 0.2, 0.5, 0.2, 0.2, 0.2))
        reach = np.abs(np.diff(variant.places, axis=0) / SPREAD).max()
        places = variant.places * gains + random.normal(0, 0.07 * reach, variant.places.shape) * SPREAD
        places[:, 2] = np.minimum(places[:, 2], 2.5)
        places *= _MIRROR if random.chance(0.12) else 1
        seconds = variant.seconds * random.around(0.9, 0.3) * self._pace**0.5
        return replace(variant, places=places, seconds=seconds)

    def _move(self, variant: Variant) -> slice:
        steps = self._hand.move(variant)
        if self._random.chance(0.4):
            self._hand.blur(steps, self._pools.get(self._label + MISREAD, self._pools[self._label]))
        return steps

    def _hold(self, seconds: float) -> None:
        steps = self._hand.hold(seconds * self._pace)
        if self._label in self._alphabet.still_letters and self._random.chance(0.25):
            self._hand.waver(steps, self._pools[self._label])

    def _name_movement(self, sign: str, start: float, clear: float) -> None:
        """Allow the sign from part way through, and require it once it is clear."""
        early, end = start + (clear - start) * 0.45, self._hand.clock
        self.allowed[self._during(early, end + 3 * LINGER_SECONDS), 0, self._signs.index(sign)] = True
        if early > 0:  # else too much of it was over before the first frame
            self.allowed[self._during(clear, end + LINGER_SECONDS), 0, 0] = False

    def _name_shape(self) -> None:
        """Label the steps for which the hand has had its handshape."""
        self.allowed[self._during(self._formed, self._hand.clock), 1] = self._shapes(self._label)

    def _shapes(self, label: str) -> np.ndarray:
        """Which handshapes this may be called. A base letter's may be its moving letter's."""
        if label in self._signs[1:]:
            return np.array([sign == label for sign in self._signs])
        return np.array([not sign or label == self._alphabet.movements[sign].base for sign in self._signs])

    def _during(self, start: float, end: float) -> slice:
        return slice(*self._times.searchsorted((start, end)).tolist())
