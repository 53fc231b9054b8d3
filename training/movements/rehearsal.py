"""Made-up stretches of spelling, as a tracker would report them, with the answers that are allowed.

Real handshapes go through the alphabet's variants at random sizes, paces and angles. Most of the time is
spent on what is no moving letter and no double: changing letter, drifting, rising, dropping, gesturing.
The numbers are a wide guess at how people vary, checked on the tuning half of the clips and strokes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from appliance.alphabets import REST, Alphabet, Movement, Variant
from appliance.alphabets.movement import SPREAD
from appliance.drawn.performance import DOUBLES
from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.motion import DOUBLED, FIRST_SIGN, STILL, features, moving_signs
from training.movements.handshapes import Handshapes
from training.movements.mistracking import frame_times, mistracked
from training.movements.random_choices import RandomChoices
from training.movements.simulated_hand import SimulatedHand, recorded
from training.strokes import Stroke

STEPS = 56
LINGER_SECONDS = 0.3  # a finished movement is named for this long, unless the hand goes on to another shape
STOP_SECONDS = 0.25
FLUENT_PACE = 0.35  # of a learner's time for each letter
_MIRROR = np.array([-1, 1, 1, -1, 1, -1])

Replays = Mapping[str, Sequence[Sequence[Stroke]]]
"""For each moving sign, each signer's strokes of it."""


class Rehearsal:
    """One stretch. `inputs` and `allowed` are a run of a training batch."""

    def __init__(
        self, alphabet: Alphabet, shapes: Handshapes, replays: Replays, random: RandomChoices
    ) -> None:
        self._alphabet, self._shapes, self._replays, self._random = alphabet, shapes, replays, random
        self._signs = moving_signs(alphabet)
        self._times = times = frame_times(STEPS, random)
        self.allowed = np.zeros((STEPS, 2, FIRST_SIGN + len(self._signs)), bool)
        self.allowed[..., STILL] = True
        clock = -random.uniform(0, 0.7) * random.chance(0.5)  # clips often start in the middle
        fluent = random.chance(0.25)
        self._pace = random.around(FLUENT_PACE, 0.2) if fluent else random.around(1.15, 0.5)
        self._hand = SimulatedHand(times, clock, shapes.pools[REST].draw(random), random)
        self._label, self._formed, self._raised = "", 0.0, random.chance(0.6)
        self._label_before = ""
        self._lingering: tuple[int, float, float] | None = None
        acts = (self._still_letter, self._moving_letter, self._gesture, self._drop)
        odds = np.array((6, 1.3, 0.1, 0.3) if fluent else (4.2, 3.4, 1.2, 1)) * (1, bool(self._signs), 1, 1)
        while self._hand.clock < times[-1]:
            acts[random.choice(len(acts), p=odds / odds.sum())]()
        self._leave_shape()
        hand = HandGeometry.of(mistracked(self._hand.points(), times, random))
        before = np.maximum(np.arange(STEPS) - 1, 0)
        self.inputs = features(hand[before], hand, (times - times[before])[:, None])

    def _still_letter(self) -> None:
        random, hand, still = self._random, self._hand, self._shapes.still_letters
        # The letters that look like moving ones are the ones to learn from.
        bases = [movement.base for movement in self._alphabet.movements.values() if movement.base in still]
        near = [letter for letter in still if self._shapes.alike[letter]]
        letter = random.pick(random.pick([still, still, bases or still, near or still]))
        # Going to another shape and straight back is how some moving letters look, and few words do.
        self._form(random.pick(still) if letter == self._label_before else letter)
        self._hold(random.around(0.4, 0.6) * random.chance(0.9))
        kind = random.random() / min(self._pace, 1) ** 0.7
        slide = self._alphabet.movements.get(self._label * 2)
        if slide and slide.slides and random.chance(0.4):
            self._double(self._varied(random.pick(slide.variants)))
        elif kind < 0.15:
            self._double(self._nudge())
        elif kind < 0.33:
            self._carry()
        elif kind < 0.55:  # an arm that tires or settles
            shift = random.normal(0, (0.35, 0.3, 0.3, 10, 10, 12))
            far = float(np.hypot(*shift[:2]))
            hand.glide(
                random.around(0.4, 0.4) * (far < 0.25) or far * 2 + random.around(0.4, 0.4),
                hand.place + shift,
            )
        else:
            return
        self._hold(random.around(0.3, 0.6))

    def _nudge(self) -> Variant:
        """The short, brisk slide or bounce that doubles any letter."""
        random = self._random
        way = random.pick(list(DOUBLES.values()))
        places = way.places * random.uniform(0.6, 1.5) * (_MIRROR if random.chance(0.2) else 1)
        places[1:] += random.normal(0, 0.06, places[1:].shape) * SPREAD
        return replace(
            way, places=places, seconds=way.seconds * random.around(1, 0.2) * min(self._pace, 1.3) ** 0.4
        )

    def _double(self, variant: Variant) -> None:
        start = self._hand.clock
        self._hand.move(variant)
        self._name_movement(DOUBLED, start, self._hand.clock)

    def _carry(self) -> None:
        random, start, since = self._random, self._hand.place, self._hand.clock
        angle = random.pick((0, 0, 0.5, 1, 1, 1.5)) * np.pi + random.normal(0, 0.2)
        travel = np.array([np.cos(angle), np.sin(angle), 0, 0, 0, 0]) * random.uniform(0.7, 4)
        travel[3] = travel[0] * random.uniform(0, 8)  # the forearm swings from the elbow
        seconds = random.around(0.9, 0.5)
        self._hand.glide(seconds, start + travel + random.normal(0, 0.1, 6) * SPREAD)
        movements, level = self._alphabet.movements, abs(travel[0]) > abs(travel[1])
        # There and back is all that some moving letters are; those that draw a path are more.
        if random.chance(0.3) and all(movements[sign].repeats for sign in self._shapes.alike[self._label]):
            self._hold(random.around(0.2, 0.8))
            self._hand.glide(random.around(0.8, 0.5), start)
        if level and seconds < 1.5 and self._label * 2 in movements:
            self._name_movement(DOUBLED, since, since + seconds)
        elif level and seconds < 0.6 and abs(travel[0]) < 1.5:
            self.allowed[self._during(since, self._hand.clock + 2 * LINGER_SECONDS), 0, DOUBLED] = True

    def _moving_letter(self) -> None:
        random, hand = self._random, self._hand
        sign = random.pick(self._signs)
        signers = self._replays.get(sign, ())
        if signers and random.chance(min(0.12 * len(signers), sum(map(len, signers)) * 0.04, 0.35)):
            self._replay(sign, random.pick(random.pick(signers)))
            return
        movement = self._alphabet.movements[sign]
        variant = self._varied(random.pick(movement.variants))
        self._form(sign, variant.places[0])
        if random.chance(0.1):  # the handshape alone
            self._hold(random.around(0.6, 0.5))
            if movement.repeats and random.chance(0.6):
                self._carry()
            return
        self._hold(random.around(0.3, 0.8) * random.chance(0.75))
        start, place, legs = hand.clock, hand.place, len(variant.places) - 1
        steps = self._move(variant)
        if random.chance(0.7):
            hand.bend(steps, place, self._shapes.any, min(random.uniform(0.2, 1.7), 1))
        clear = start + (hand.clock - start) * (0.9 if variant.curved or legs < 4 else 0.75)
        if legs > 1 and not movement.repeats:  # rocking may go on
            for _ in range(random.pick((0, 0, 0, 1, 2))):
                self._move(replace(variant, places=np.vstack([variant.places[-1:], variant.places[1:]])))
        self._name_movement(FIRST_SIGN + self._signs.index(sign), start, clear)
        ended = hand.clock
        self._hold(random.around(0.3, 0.8) * random.chance(0.75))
        if movement.repeats and random.chance(0.45):
            self._go_back(movement, variant, place, stopped=hand.clock - ended > STOP_SECONDS)

    def _go_back(self, movement: Movement, variant: Variant, place: np.ndarray, stopped: bool) -> None:
        """A hand that swings back is still its moving letter. One that stops first forms the base letter."""
        random, hand, start = self._random, self._hand, self._hand.clock
        turns = np.abs(hand.place - place)[3:].max() > 60
        self._leave_shape()
        hand.glide(random.around(0.35, 0.3) * min(self._pace, 1), place)
        if random.chance(0.25):
            start = hand.clock
            self._move(variant)
            clear = start + (hand.clock - start) * 0.9
            self._name_movement(FIRST_SIGN + self._signs.index(movement.sign), start, clear)
        elif movement.base and stopped and turns:
            self.allowed[self._during(start, hand.clock), 1] |= self._called(self._label)
            self._label, self._formed = movement.base, hand.clock
        self._hold(random.around(0.5, 0.6))

    def _replay(self, sign: str, stroke: Stroke) -> None:
        """A movement that went through the tracker, and so has its real errors."""
        seconds, points = recorded(stroke)
        self._form(sign, pose=points[0] - points[0, 0])
        start = self._hand.clock
        self._hand.replay(seconds * min(self._pace, 1) ** 0.5, points)
        # It may have a hold before or after, so it is placed by how far the fingertips have gone.
        travel = np.linalg.norm(np.diff(points[:, 4::4, :2], axis=0), axis=-1).mean(axis=1)
        gone = np.append(0, np.maximum(travel - np.quantile(travel, 0.25), 1e-6).cumsum())
        moments = np.interp(np.array([0.1, 0.92]) * gone[-1], gone, (seconds - seconds[0]) / np.ptp(seconds))
        began, clear = (start + moments * (self._hand.clock - start)).tolist()
        self._name_movement(FIRST_SIGN + self._signs.index(sign), began, clear, clear)
        self._hold(self._random.around(0.3, 0.7))

    def _gesture(self) -> None:
        """Any movement but the handshape's own."""
        random = self._random
        label = random.pick([REST, REST, REST, *self._shapes.still_letters])
        self._form(label, random.normal(0, 0.6, 6) * SPREAD * random.chance(0.5))
        if self._shapes.alike[label]:
            return
        start = self._hand.clock
        places = random.normal(0, random.around(0.6, 0.5), (random.integers(3, 6), 6)) * SPREAD
        variant = Variant("wander", random.around(1.0, 0.4), places, random.chance(0.5))
        if self._signs and random.chance(0.6):
            variant = self._varied(random.pick(self._alphabet.movements[random.pick(self._signs)].variants))
        self._move(variant)
        if np.ptp(variant.places[:, 3:], axis=0).max() < 30:  # with no turn, it may well be a slide
            self.allowed[self._during(start, self._hand.clock + LINGER_SECONDS), 0, DOUBLED] = True

    def _drop(self) -> None:
        random, hand, start = self._random, self._hand, self._hand.clock
        if self._raised and self._label:
            self._leave_shape()
            pose = self._shapes.pools[REST].draw(random) if random.chance(0.5) else hand.pose
            # It comes to rest on the desk, or leaves the picture at full speed.
            hand.glide(random.around(0.55, 0.35), hand.place + self._away(), pose, stops=random.chance(0.3))
            self.allowed[self._during(start, hand.clock), 1] |= self._called(self._label)
            self._formed = np.inf
        self._raised = False

    def _away(self) -> np.ndarray:
        random = self._random
        turn = np.array([random.normal(-30, 35), random.uniform(0, 85), random.normal(10, 25)])
        travel = random.normal(-0.2, 0.7), -random.uniform(1.8, 4.5), random.normal(0, 0.5)
        if random.chance(0.15):  # by the side of the picture
            travel, turn = (
                (random.pick((-1, 1)) * random.uniform(2.5, 4.5), random.normal(0, 0.5), 0),
                turn / 3,
            )
        return np.array([*travel, *turn * random.random() ** 0.6])

    def _form(self, label: str, offset: np.ndarray | float = 0.0, pose: np.ndarray | None = None) -> None:
        """Bring the hand to a new handshape, from the last one or from below."""
        random, hand, start = self._random, self._hand, self._hand.clock
        self._leave_shape()
        rest = self._shapes.pools[REST].draw(random)
        pose = self._shapes.pools[label].draw(random) if pose is None else pose
        place = random.normal(0, (0.25, 0.2, 0.2, 9, 12, 14)) + offset
        if label in self._signs:
            place[3:] += random.normal(0, 15, 3)
        place[:2] += hand.place[:2] * 0.7 * self._raised
        if not self._raised:
            hand.pose, hand.place = (rest if random.chance(0.5) else pose), place + self._away()
            off = random.normal(0, (0.4, 0.3, 0.3, 8, 10, 12)) * random.chance(0.35)
            hand.glide(random.around(0.45, 0.35) * max(self._pace, 1) ** 0.5, place + off, pose)
            hand.glide(random.around(0.35, 0.4) * off.any(), place)  # it arrives, and then finds its place
        elif not self._label:
            hand.pose, hand.place = pose, place
        else:
            same = self._alphabet.handshape(label) == self._alphabet.handshape(self._label)
            if same or random.chance(0.15 * min(self._pace, 1)):
                hand.glide(random.around(0.25, 0.3) * min(self._pace, 1), (hand.place + place) / 2, rest)
            hand.glide(random.around(0.3, 0.45) * self._pace * random.chance(0.94), place, pose)  # or a cut
        # On the way, the handshape may be called either, or neither.
        self.allowed[self._during(start, hand.clock + 0.07), 1] |= self._called(self._label) | self._called(
            label
        )
        self._label_before = self._label
        self._label, self._formed, self._raised = label, hand.clock + 0.07, True

    def _varied(self, variant: Variant) -> Variant:
        random = self._random
        gains = np.repeat([random.around(min(self._pace, 1) ** 0.4, 0.35), random.around(0.95, 0.22)], 3)
        gains *= random.lognormal(0, (0.2, 0.2, 0.5, 0.2, 0.2, 0.2))
        reach = np.abs(np.diff(variant.places, axis=0) / SPREAD).max()
        places = variant.places * gains + random.normal(0, 0.07 * reach, variant.places.shape) * SPREAD
        places[:, 2] = np.minimum(places[:, 2], 2.5)
        places *= _MIRROR if random.chance(0.12) else 1
        return replace(
            variant, places=places, seconds=variant.seconds * random.around(0.85, 0.33) * self._pace**0.6
        )

    def _move(self, variant: Variant) -> slice:
        steps = self._hand.move(variant)
        if self._random.chance(0.4):
            self._hand.blur(steps, self._shapes.any)
        return steps

    def _hold(self, seconds: float) -> None:
        steps = self._hand.hold(seconds * self._pace)
        if self._label in self._shapes.still_letters and self._random.chance(0.25):
            self._hand.waver(steps, self._shapes.pools[self._label])

    def _name_movement(self, output: int, start: float, clear: float, end: float | None = None) -> None:
        """Allow the output from part way through, and require it once it is clear."""
        self._end_lingering(start)
        early = start + (clear - start) * 0.45
        self.allowed[self._during(early, self._hand.clock), 0, output] = True
        if early > 0:  # else too much of it was over before the first frame
            self._lingering = output, clear, end or self._hand.clock
        else:
            self.allowed[self._during(early, self._hand.clock + 2 * LINGER_SECONDS), 0, output] = True

    def _end_lingering(self, seconds: float) -> None:
        """Label the last movement's end, now that it is known when the hand went on to something else."""
        if self._lingering:
            output, clear, end = self._lingering
            self.allowed[self._during(clear, min(end + 2 * LINGER_SECONDS, seconds + 0.2)), 0, output] = True
            self.allowed[self._during(clear, min(end + LINGER_SECONDS, seconds + 0.07)), 0, STILL] = False
        self._lingering = None

    def _leave_shape(self) -> None:
        self._end_lingering(self._hand.clock)
        self.allowed[self._during(self._formed, self._hand.clock), 1] = self._called(self._label)

    def _called(self, label: str) -> np.ndarray:
        """The handshape's name. A held I may be the start of a J, so the network learns the odds of each."""
        return np.array([label not in self._signs, False, *(sign == label for sign in self._signs)])

    def _during(self, start: float, end: float) -> slice:
        return slice(*self._times.searchsorted((start, end)).tolist())
