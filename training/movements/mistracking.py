"""What a camera and the tracker do to a hand. The errors are as large as those seen in the tuning clips."""

import numpy as np

from appliance.alphabets.movement import placed
from appliance.reading.form import DEPTH_STRETCH
from appliance.reading.motion import SHORTEST_STEP_SECONDS
from training.movements.dice import Dice

STEP_SECONDS = (0.05, 0.067, 0.067, 0.067, 0.083, 0.1, 0.1, 0.133, 0.2)


def frame_times(steps: int, dice: Dice) -> np.ndarray:
    """From 5 to 20 frames a second, some of them late or without the hand."""
    gaps = dice.pick(STEP_SECONDS) * dice.lognormal(0, 0.1 * dice.chance(0.3), steps)
    gaps *= 1 + (dice.random(steps) < dice.pick((0, 0, 0.05, 0.2)))
    gaps += (dice.random(steps) < 0.008) * dice.uniform(0.1, 0.5, steps)
    return np.maximum(gaps, SHORTEST_STEP_SECONDS).cumsum() - gaps[0]


def mistracked(points: np.ndarray, times: np.ndarray, dice: Dice) -> np.ndarray:
    """Through a crooked camera that may mirror, and a tracker that errs most while the hand moves."""
    steps = len(points)
    if dice.chance(0.65):
        points = _foreshortened(points, dice)
    speed = np.abs(np.diff(points, axis=0, prepend=points[:1])).mean(axis=(1, 2)) / np.gradient(times)
    error = dice.around(0.012, 0.6) * (1 + np.minimum(speed, 3) * dice.uniform(0, 1.5))
    error *= 1 + 4 * (dice.random(steps) < 0.03)
    # A finger errs as a whole, and most at its tip.
    fingers = dice.normal(0, 0.7, (steps, 5, 1, 3)) * np.arange(1, 5)[:, None]
    noise = dice.normal(0, 0.7, points.shape)
    noise[:, 1:] += fingers.reshape(steps, 20, 3) * 0.7
    points = points + noise * error[:, None, None]
    points += dice.normal(0, 0.025, (21, 3))  # no two people's joints sit alike
    middles = points.mean(axis=1, keepdims=True)
    points = middles + (points - middles) * np.exp(dice.normal(0, 1.2 * error))[:, None, None]
    points = placed(points, np.array([0, 0, 0, dice.normal(0, 8), 0, 0]))
    width = dice.around(1, 0.08) * dice.pick((-1, 1))
    return points * (width, 1, dice.around(1.1 / DEPTH_STRETCH, 0.25))


def _foreshortened(points: np.ndarray, dice: Dice) -> np.ndarray:
    """The tracker takes a finger that points at the camera for a short one, or a closed one."""
    fingers = points[:, 5:].reshape(-1, 4, 4, 3)
    reach = fingers - fingers[:, :, :1]
    tips = reach[:, :, 3:]
    pointing = np.maximum(-tips[..., 2:], 0) / (np.linalg.norm(tips, axis=-1, keepdims=True) + 1e-6)
    lost = pointing**3 * dice.uniform(0.2, 1, (4, 1, 1)) * np.array([0, 0.3, 0.8, 1])[:, None]
    return np.hstack([points[:, :5], (fingers - reach * lost).reshape(-1, 16, 3)])
