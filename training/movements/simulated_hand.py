"""A hand that is moved on through time, and filmed at given moments."""

import numpy as np

from appliance.alphabets import Variant
from appliance.alphabets.movement import CHANNELS, SPREAD, between, ease, placed
from appliance.spelling.hand_geometry import DEPTH_STRETCH, HandGeometry
from training.movements.handshapes import Pool
from training.movements.random_choices import RandomChoices
from training.strokes import Stroke


class SimulatedHand:
    """Each action starts at `clock`, from `pose` and `place`, and moves those on. A step is a frame."""

    def __init__(self, times: np.ndarray, clock: float, pose: np.ndarray, random: RandomChoices) -> None:
        self.clock, self.pose, self.place = clock, pose, np.zeros(len(CHANNELS))
        self._times, self._random = times, random
        self._from, self._to = np.zeros((2, len(times), 21, 3))
        self._shares, self._places = np.zeros(len(times)), np.zeros((len(times), len(CHANNELS)))

    def points(self) -> np.ndarray:
        """The landmarks at every step, with a person's sway."""
        sway = self._random.normal(0, 1, (len(self._times) + 4, len(CHANNELS))).cumsum(axis=0)
        places = self._places + (sway[4:] - sway[:-4]) * SPREAD * self._random.around(0.01, 0.7)
        return placed(between(self._from, self._to, self._shares), places)

    def hold(self, seconds: float) -> slice:
        steps, _ = self._span(seconds)
        self._from[steps] = self._to[steps] = self.pose
        self._places[steps] = self.place
        return steps

    def glide(
        self, seconds: float, place: np.ndarray, pose: np.ndarray | None = None, stops: bool = True
    ) -> None:
        steps, shares = self._span(seconds)
        pose = self.pose if pose is None else pose
        eased = ease(shares) if stops else shares**1.6
        self._from[steps], self._to[steps] = self.pose, pose
        self._shares[steps] = eased ** self._random.around(1, 0.4)  # the fingers lead the arm, or lag
        self._places[steps] = self.place + (place - self.place) * eased[:, None]
        self.pose, self.place = pose, place

    def move(self, variant: Variant) -> slice:
        """With each leg at its own speed, and sometimes a pause at a corner."""
        random, legs = self._random, len(variant.places) - 1
        pauses = random.exponential(0.6, legs) * (random.chance(0.25) and not variant.curved)
        knots = np.column_stack([pauses, random.lognormal(0, 0.25, legs)]).ravel()[1:].cumsum()
        steps, shares = self._span(variant.seconds * knots[-1] / legs)
        along = np.interp(shares * knots[-1], [0, *knots], np.repeat(np.linspace(0, 1, legs + 1), 2)[1:-1])
        start = self.place - variant.places[0]
        self._from[steps] = self._to[steps] = self.pose
        self._places[steps] = start + variant.place_at(along)
        self.place = start + variant.places[-1]
        return steps

    def replay(self, seconds: np.ndarray, points: np.ndarray) -> None:
        """Recorded landmarks, from `recorded`, at another speed and size."""
        poses, wrists = points - points[:, :1], (points[0, 0] - points[:, 0]) * (1, 1, 0)
        steps, shares = self._span(float(np.ptp(seconds)) * self._random.around(1.15, 0.3))
        moments = seconds[0] + shares * np.ptp(seconds)
        frames = np.rint(np.interp(moments, seconds, np.arange(len(seconds)))).astype(int)
        travel = np.hstack([wrists * self._random.around(1.1, 0.3), np.zeros((len(poses), 3))])
        self._from[steps] = self._to[steps] = poses[frames]
        self._places[steps] = self.place + travel[frames]
        self.pose, self.place = poses[-1], self.place + travel[-1]

    def bend(self, steps: slice, start: np.ndarray, pool: Pool, share: float) -> None:
        """Make the hand at the far end of a movement from `start` look like a real one that faces that way.

        The tracker reads a turned hand quite unlike the same landmarks turned. Without this, the network
        learns that any hand which looks real is a still letter.
        """
        places = np.vstack([self._places[steps], self.place])
        away = np.linalg.norm((places - start) / SPREAD, axis=1)
        turn = placed(np.eye(3), places[away.argmax()] * (0, 0, 0, 1, 1, 1))
        change = (pool.near(self.pose @ turn, self._random, among=300) @ turn.T - self.pose) * share
        changes = change * (away / (away.max() + 1e-6))[:, None, None]
        self._shift(steps, changes[:-1])
        self.pose = self.pose + changes[-1]

    def blur(self, steps: slice, pool: Pool) -> None:
        """The fingers of a moving hand look now and then like another letter's."""
        random = self._random
        other = pool.near(self.pose, random, among=60)
        fingers = np.repeat([False, *(random.random(5) < 0.6)], (1, 4, 4, 4, 4, 4))[:, None]
        self._shift(
            steps, (other - self.pose) * fingers * random.random((steps.stop - steps.start, 1, 1)) ** 2
        )

    def waver(self, steps: slice, pool: Pool) -> None:
        """The tracker goes to and fro between two readings of a hand that keeps still."""
        self._to[steps] = pool.near(self.pose, self._random)
        self._shares[steps] = self._random.random(steps.stop - steps.start) ** 3
        self._places[steps] += self._shares[steps, None] * self._random.normal(0, (0.1, 0.1, 0.9, 3, 8, 8))

    def _shift(self, steps: slice, changes: np.ndarray) -> None:
        self._from[steps] += changes
        self._to[steps] += changes

    def _span(self, seconds: float) -> tuple[slice, np.ndarray]:
        """The steps that fall in the next seconds, and the share of those that has passed at each."""
        start, self.clock = self.clock, self.clock + seconds
        steps = slice(*self._times.searchsorted((start, self.clock)).tolist())
        return steps, (self._times[steps] - start) / max(seconds, 1e-6)


def recorded(stroke: Stroke) -> tuple[np.ndarray, np.ndarray]:
    """The times and landmarks of a stroke's frames with a hand, in palms and with their true depth."""
    seen = np.isfinite(stroke.points).all(axis=(1, 2))
    points = stroke.points[seen]
    return stroke.seconds[seen], points / np.median(HandGeometry.of(points).palm) * (1, 1, DEPTH_STRETCH)
