"""Made-up stretches of spelling, as a tracker would report them, with the answers that are allowed.

Real handshapes go through the alphabet's variants at random sizes and speeds. Most of the time is spent
on what is no moving letter: changing letter, doubling, rising, dropping, being carried, gesturing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from appliance.alphabets import REST, Alphabet, Variant
from appliance.alphabets.movement import SPREAD, between, ease, placed
from appliance.alphabets.performance import DOUBLES
from appliance.reading.form import DEPTH_STRETCH, Form
from appliance.reading.motion import SHORTEST_STEP_SECONDS, features, watched_signs
from training.movements.handshapes import MISREAD, OPEN, Pool
from training.spelling.strokes import Stroke

STEPS = 56
STEP_SECONDS = (0.05, 0.067, 0.067, 0.067, 0.083, 0.1, 0.1, 0.133, 0.2)
LINGER_SECONDS = 0.3  # a finished movement must be named for this long, and may be for twice as long again
_MIRROR = np.array([-1, 1, 1, -1, 1, -1])

Choice = TypeVar("Choice")


class Rehearsal:
    """One stretch. `inputs` and `allowed` are a run of a training batch. `strokes` are by sign and signer."""

    def __init__(
        self,
        alphabet: Alphabet,
        pools: Mapping[str, Pool],
        strokes: Mapping[str, Mapping[str, Sequence[Stroke]]],
        random: np.random.Generator,
    ) -> None:
        self._alphabet, self._pools, self._strokes, self._random = alphabet, pools, strokes, random
        self._signs = watched_signs(alphabet)
        self._times = self._frame_times()
        self._from, self._to = np.zeros((2, STEPS, 21, 3))
        self._shares, self._places = np.zeros(STEPS), np.zeros((STEPS, 6))
        self.allowed = np.zeros((STEPS, 2, len(self._signs)), bool)
        self.allowed[..., 0] = True
        self._clock = -random.uniform(0, 0.7) * self._chance(0.5)  # clips often start in the middle
        self._pace = self._around(1.0, 0.3)
        self._pose, self._place, self._label = pools[REST].draw(random), np.zeros(6), ""
        self._raised, self._fresh, self._formed = self._chance(0.6), True, 0.0
        while self._clock < self._times[-1]:
            acts = (self._still_letter, self._moving_letter, self._gesture, self._drop)
            acts[random.choice(len(acts), p=(0.42, 0.36, 0.12, 0.1))]()
        self._name_shape(self._clock)
        form = Form.of(self._tracked())
        before = np.maximum(np.arange(STEPS) - 1, 0)
        self.inputs = features(form[before], form, (self._times - self._times[before])[:, None])

    def _still_letter(self) -> None:
        random, movements = self._random, self._alphabet.movements.values()
        # The letters that look like moving ones are the ones to learn from.
        near = [
            m.base if m.base and self._chance(0.7) else self._pick(m.resembles or m.sign) for m in movements
        ]
        near = [letter for letter in near if letter in self._alphabet.still_letters] or [REST]
        self._form(self._pick(near if self._chance(0.5) else self._alphabet.still_letters))
        self._hold(self._around(0.4, 0.6) * self._chance(0.9))
        kind = random.random()
        if kind < 0.15:
            self._move(self._varied(self._pick(list(DOUBLES.values()))))
        elif kind < 0.4:
            self._carry()
        elif kind < 0.5:
            self._glide(self._around(0.5, 0.5), self._place + random.normal(0, 0.3, 6) * SPREAD)
        else:
            return
        self._hold(self._around(0.3, 0.6))

    def _carry(self) -> None:
        angle = self._pick((0, 0, 0.5, 1, 1, 1.5)) * np.pi + self._random.normal(0, 0.2)
        travel = np.array([np.cos(angle), np.sin(angle), 0, 0, 0, 0]) * self._random.uniform(0.7, 4)
        travel[3] = travel[0] * self._random.uniform(0, 8)  # the forearm swings from the elbow
        start = self._place
        self._glide(self._around(0.8, 0.5), start + travel + self._random.normal(0, 0.1, 6) * SPREAD)
        if self._chance(0.3) and self._label not in ("N", "M", *self._signs):
            self._hold(self._around(0.2, 0.8))
            self._glide(self._around(0.8, 0.5), start)

    def _moving_letter(self) -> None:
        sign = self._pick(self._signs[1:])
        signers = list(self._strokes.get(sign, {}).values())
        if signers and self._chance(0.1 * len(signers)):
            self._replay(sign, self._pick(self._pick(signers)))
            return
        movement = self._alphabet.movements[sign]
        variant = self._varied(self._pick(movement.variants))
        hooks = sign + OPEN in self._pools and self._chance(0.25)
        self._form(sign, variant.places[0], self._pools[sign + OPEN].draw(self._random) if hooks else None)
        if not hooks and self._chance(
            0.1
        ):  # the handshape alone, which may only move from one place to another
            self._hold(self._around(0.6, 0.5))
            if sign != "X" and self._chance(0.6):
                self._carry()
            return
        self._hold(self._around(0.3, 0.7) * self._chance(0.75))
        start, legs = self._clock, len(variant.places) - 1
        # A wrist that rocks may go on rocking.
        rounds = self._pick((1, 1, 2, 3)) if legs > 3 and not movement.repeats else 1
        pose, place = self._pose, self._place
        steps = self._move(variant)
        if hooks:
            self._bend(steps, pose, place, self._pools[sign], self._random.uniform(0.4, 1))
        elif self._chance(0.6):
            self._bend(
                steps, pose, place, self._pools[sign + MISREAD], min(self._random.uniform(0.2, 1.3), 1)
            )
        seconds = self._clock - start
        for _ in range(rounds - 1):
            self._move(replace(variant, places=np.vstack([variant.places[-1:], variant.places[1:]])))
        self._name(sign, start, start + seconds * (0.9 if variant.curved or legs < 4 else 0.75))
        self._hold(self._around(0.3, 0.7) * self._chance(0.85))

    def _replay(self, sign: str, stroke: Stroke) -> None:
        """A real person's movement, which brings the tracker's real errors."""
        seen = np.isfinite(stroke.points).all(axis=(1, 2))
        points = stroke.points[seen] / np.median(Form.of(stroke.points[seen]).palm) * (1, 1, DEPTH_STRETCH)
        poses, wrists = points - points[:, :1], (points[0, 0] - points[:, 0]) * (1, 1, 0)
        self._form(sign, pose=poses[0])
        start = self._clock
        steps, shares = self._span(float(np.ptp(stroke.seconds)) * self._around(1.15, 0.3))
        times = stroke.seconds[seen]
        frames = np.rint(np.interp(times[0] + shares * np.ptp(times), times, np.arange(len(times)))).astype(
            int
        )
        travel = np.hstack([wrists * self._around(1.1, 0.3), np.zeros((len(poses), 3))])
        self._from[steps] = self._to[steps] = poses[frames]
        self._places[steps] = self._place + travel[frames]
        self._pose, self._place = poses[-1], self._place + travel[-1]
        self._name(sign, start, start + (self._clock - start) * 0.92)
        self._hold(self._around(0.3, 0.7))

    def _gesture(self) -> None:
        """Any movement but the handshape's own."""
        label = self._pick([REST, REST, REST, *self._alphabet.still_letters])
        self._form(label, self._random.normal(0, 0.6, 6) * SPREAD * self._chance(0.5))
        movement = self._pick(list(self._alphabet.movements.values()))
        near = {other.base for other in self._alphabet.movements.values()} | set("GLMQXY")
        if label in near or (label == "D" and movement.sign[0] == "Z"):
            return
        places = self._random.normal(0, self._around(0.6, 0.5), (self._random.integers(3, 6), 6)) * SPREAD
        wander = Variant("wander", self._around(1.0, 0.4), places, self._chance(0.5))
        self._move(self._varied(self._pick(movement.variants)) if self._chance(0.6) else wander)

    def _drop(self) -> None:
        if self._raised and not self._fresh:
            start = self._clock
            self._name_shape(start)
            pose = self._pools[REST].draw(self._random) if self._chance(0.5) else self._pose
            # It leaves the picture at full speed, or comes to rest on the desk.
            self._glide(self._around(0.55, 0.35), self._place + self._below(), pose, self._chance(0.3))
            self.allowed[(self._times >= start) & (self._times < self._clock), 1] |= self._shapes(self._label)
            self._formed = np.inf
        self._raised = False

    def _below(self) -> np.ndarray:
        random = self._random
        turn = np.array([random.normal(-20, 25), random.uniform(0, 80), random.normal(10, 25)])
        travel = random.normal(-0.2, 0.7), -random.uniform(1.8, 4.5), random.normal(0, 0.5)
        return np.array([*travel, *turn * random.random()])

    def _form(self, label: str, offset: np.ndarray | float = 0.0, pose: np.ndarray | None = None) -> None:
        """Bring the hand to a new handshape, from the last one or from below."""
        random, rest = self._random, self._pools[REST].draw(self._random)
        start = self._clock
        self._name_shape(start)
        pose = self._pools[label].draw(random) if pose is None else pose
        place = random.normal(0, (0.25, 0.2, 0.2, 9, 12, 14)) + offset
        if label in self._signs and not self._alphabet.movements[label].base:
            place[3:] += random.normal(0, 15, 3)  # no still letter says how it should face
        place[:2] += self._place[:2] * 0.5 * self._raised
        alike = self._base(label) == self._base(self._label)
        if not self._raised:
            self._pose, self._place = (rest if self._chance(0.5) else pose), place + self._below()
            self._glide(self._around(0.45, 0.35), place, pose)
        elif self._fresh:
            self._pose, self._place = pose, place
        else:
            if alike or self._chance(0.15):
                self._glide(self._around(0.25, 0.3), (self._place + place) / 2, rest)
            self._glide(self._around(0.3, 0.45) * self._pace * self._chance(0.94), place, pose)
        # On the way, the handshape may be called either, or neither.
        changing = slice(*self._times.searchsorted((start, self._clock + 0.1)).tolist())
        self.allowed[changing, 1] |= self._shapes(self._label) | self._shapes(label)
        self._label, self._formed, self._raised, self._fresh = label, self._clock + 0.1, True, False

    def _name_shape(self, until: float) -> None:
        """Label the steps for which the hand has had its handshape."""
        held = (self._times >= self._formed) & (self._times < until)
        self.allowed[held, 1] = self._shapes(self._label)

    def _shapes(self, label: str) -> np.ndarray:
        """Which handshapes this may be called. A base letter's may be its moving letter's."""
        movements = self._alphabet.movements
        if label in self._signs[1:]:
            return np.array([sign == label for sign in self._signs])
        return np.array([not sign or label == movements[sign].base for sign in self._signs])

    def _base(self, label: str) -> str:
        movement = self._alphabet.movements.get(label)
        return (movement and movement.base) or label

    def _varied(self, variant: Variant) -> Variant:
        random = self._random
        gains = np.repeat([self._around(1.0, 0.35), self._around(0.95, 0.2)], 3) * random.lognormal(0, 0.2, 6)
        reach = np.abs(np.diff(variant.places, axis=0) / SPREAD).max()
        places = variant.places * gains + random.normal(0, 0.07 * reach, variant.places.shape) * SPREAD
        places[:, 2] = np.minimum(places[:, 2], 2.5)
        places *= _MIRROR if self._chance(0.12) else 1
        return replace(
            variant, places=places, seconds=variant.seconds * self._around(0.9, 0.3) * self._pace**0.5
        )

    def _move(self, variant: Variant) -> slice:
        """With each leg at its own speed, and sometimes a pause at a corner."""
        legs = len(variant.places) - 1
        pauses = self._random.exponential(0.6, legs) * (self._chance(0.25) and not variant.curved)
        knots = np.column_stack([pauses, self._random.lognormal(0, 0.25, legs)]).ravel()[1:].cumsum()
        steps, shares = self._span(variant.seconds * knots[-1] / legs)
        along = np.interp(shares * knots[-1], [0, *knots], np.repeat(np.linspace(0, 1, legs + 1), 2)[1:-1])
        start = self._place - variant.places[0]
        self._from[steps] = self._to[steps] = self._pose
        self._places[steps] = start + variant.place_at(along)
        self._place = start + variant.places[-1]
        if self._chance(0.4):
            self._blur(steps)
        return steps

    def _bend(self, steps: slice, pose: np.ndarray, start: np.ndarray, pool: Pool, share: float) -> None:
        """Make the hand at the far end of a movement look like a real one that faces that way.

        The tracker reads a turned hand quite unlike the same landmarks turned. Without this, the network
        learns that any hand which looks real is a still letter.
        """
        places = np.vstack([self._places[steps], self._place])
        away = np.linalg.norm((places - start) / SPREAD, axis=1)
        turn = placed(np.eye(3), places[away.argmax()] * (0, 0, 0, 1, 1, 1))
        change = (pool.near(pose @ turn, self._random, among=40) @ turn.T - pose) * share
        changes = change * (away / (away.max() + 1e-6))[:, None, None]
        self._from[steps] += changes[:-1]
        self._to[steps] += changes[:-1]
        self._pose = pose + changes[-1]

    def _blur(self, steps: slice) -> None:
        """The fingers of a moving hand look now and then like another letter's."""
        random = self._random
        other = self._pools.get(self._label + MISREAD, self._pools[self._label]).near(
            self._pose, random, among=4
        )
        fingers = np.repeat([False, *(random.random(5) < 0.6)], (1, 4, 4, 4, 4, 4))[:, None]
        errors = (other - self._pose) * fingers * random.random((steps.stop - steps.start, 1, 1)) ** 2
        self._from[steps] += errors
        self._to[steps] += errors

    def _glide(
        self, seconds: float, place: np.ndarray, pose: np.ndarray | None = None, stops: bool = True
    ) -> None:
        steps, shares = self._span(seconds)
        pose = self._pose if pose is None else pose
        eased = ease(shares) if stops else shares**1.6
        # The fingers may be ahead of the arm, or behind it.
        self._from[steps], self._to[steps], self._shares[steps] = (
            self._pose,
            pose,
            eased ** self._around(1, 0.4),
        )
        self._places[steps] = self._place + (place - self._place) * eased[:, None]
        self._pose, self._place = pose, place

    def _hold(self, seconds: float) -> None:
        """The tracker may waver between two readings of a hand that keeps still."""
        steps, _ = self._span(seconds * self._pace)
        self._from[steps] = self._to[steps] = self._pose
        self._places[steps] = self._place
        if self._label in self._alphabet.still_letters and self._chance(0.25):
            self._to[steps] = self._pools[self._label].near(self._pose, self._random)
            self._shares[steps] = self._random.random(steps.stop - steps.start) ** 3
            self._places[steps] += self._shares[steps, None] * self._random.normal(
                0, (0.1, 0.1, 0.9, 3, 8, 8)
            )

    def _name(self, sign: str, start: float, clear: float) -> None:
        """Allow the sign from part way through, and require it once it is clear."""
        times, column = self._times, self._signs.index(sign)
        early = start + (clear - start) * 0.45
        self.allowed[(times > early) & (times < self._clock + 3 * LINGER_SECONDS), 0, column] = True
        if early > 0:  # else too much of it was over before the first frame
            self.allowed[(times >= clear) & (times < self._clock + LINGER_SECONDS), 0, 0] = False

    def _span(self, seconds: float) -> tuple[slice, np.ndarray]:
        """The steps that fall in the next seconds, and the share of those that has passed at each."""
        start, self._clock = self._clock, self._clock + seconds
        steps = slice(*self._times.searchsorted((start, self._clock)).tolist())
        return steps, (self._times[steps] - start) / max(seconds, 1e-6)

    def _frame_times(self) -> np.ndarray:
        random = self._random
        gaps = self._pick(STEP_SECONDS) * random.lognormal(0, 0.1 * self._chance(0.3), STEPS)
        gaps *= 1 + (random.random(STEPS) < self._pick((0, 0, 0.05, 0.2)))
        gaps += (random.random(STEPS) < 0.008) * random.uniform(0.1, 0.5, STEPS)  # the hand is lost
        return np.maximum(gaps, SHORTEST_STEP_SECONDS).cumsum() - gaps[0]

    def _tracked(self) -> np.ndarray:
        """The landmarks through a crooked camera and a tracker that errs most while the hand moves."""
        random = self._random
        sway = random.normal(0, 1, (STEPS + 4, 6)).cumsum(axis=0)
        places = self._places + (sway[4:] - sway[:-4]) * SPREAD * self._around(0.01, 0.7)
        points = placed(between(self._from, self._to, self._shares), places)
        if self._chance(0.5):
            self._foreshorten(points)
        speed = np.abs(np.diff(points, axis=0, prepend=points[:1])).mean(axis=(1, 2)) / np.gradient(
            self._times
        )
        error = self._around(0.012, 0.6) * (1 + np.minimum(speed, 3) * random.uniform(0, 1.5))
        error *= 1 + 4 * (random.random(STEPS) < 0.03)
        # A finger errs as a whole, and most at its tip.
        fingers = random.normal(0, 0.7, (STEPS, 5, 1, 3)) * np.arange(1, 5)[:, None]
        noise = random.normal(0, 0.7, points.shape)
        noise[:, 1:] += fingers.reshape(STEPS, 20, 3) * 0.7
        points += noise * error[:, None, None]
        points += random.normal(0, 0.025, (21, 3))  # no two people's joints sit alike
        middles = points.mean(axis=1, keepdims=True)
        points = middles + (points - middles) * np.exp(random.normal(0, 1.2 * error))[:, None, None]
        points = placed(points, np.array([0, 0, 0, random.normal(0, 8), 0, 0]))
        return points * (
            self._around(1, 0.08) * self._pick((-1, 1)),
            1,
            self._around(1.1 / DEPTH_STRETCH, 0.25),
        )

    def _foreshorten(self, points: np.ndarray) -> None:
        """The tracker takes a finger that points at the camera for a short one, or a closed one."""
        fingers = points[:, 5:].reshape(STEPS, 4, 4, 3)
        reach = fingers - fingers[:, :, :1]
        tips = reach[:, :, 3:]
        pointing = np.maximum(-tips[..., 2:], 0) / (np.linalg.norm(tips, axis=-1, keepdims=True) + 1e-6)
        lost = pointing**3 * self._random.uniform(0.2, 1, (4, 1, 1)) * np.array([0, 0.3, 0.8, 1])[:, None]
        points[:, 5:] -= (reach * lost).reshape(STEPS, 16, 3)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _around(self, typical: float, spread: float) -> float:
        return typical * self._random.lognormal(0, spread)

    def _pick(self, choices: Sequence[Choice]) -> Choice:
        return choices[int(self._random.random() * len(choices))]
