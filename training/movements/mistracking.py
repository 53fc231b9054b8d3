"""What a camera and the tracker do to a hand. The errors are as large as those seen in the tuning clips."""

import numpy as np

from appliance.alphabets.movement import placed
from appliance.spelling.hand_geometry import DEPTH_STRETCH
from appliance.spelling.motion import SHORTEST_STEP_SECONDS
from training.movements.random_choices import RandomChoices

STEP_SECONDS = (0.05, 0.067, 0.067, 0.067, 0.083, 0.1, 0.1, 0.133, 0.2)


def frame_times(steps: int, random: RandomChoices) -> np.ndarray:
    """From 5 to 20 frames a second, some of them late or without the hand."""
    gaps = random.pick(STEP_SECONDS) * random.lognormal(0, 0.1 * random.chance(0.3), steps)
    gaps *= 1 + (random.random(steps) < random.pick((0, 0, 0.05, 0.2)))
    gaps += (random.random(steps) < 0.008) * random.uniform(0.1, 0.5, steps)
    return np.maximum(gaps, SHORTEST_STEP_SECONDS).cumsum() - gaps[0]


def mistracked(points: np.ndarray, times: np.ndarray, random: RandomChoices) -> np.ndarray:
    """Through a camera that may be crooked, aside or mirrored, and a tracker that errs most in motion."""
    steps = len(points)
    aside = random.normal(0, 12) + random.pick((0, 0, 0, 0, 40, -40))  # few signers face the camera squarely
    points = placed(points, np.array([0, 0, 0, 0, random.normal(0, 10), aside]))
    if random.chance(0.65):
        points = _foreshortened(points, random)
    speed = np.abs(np.diff(points, axis=0, prepend=points[:1])).mean(axis=(1, 2)) / np.gradient(times)
    error = random.around(0.012, 0.6) * (1 + np.minimum(speed, 3) * random.uniform(0, 1.5))
    error *= 1 + 4 * (random.random(steps) < 0.03)
    # A finger errs as a whole, and most at its tip.
    fingers = random.normal(0, 0.7, (steps, 5, 1, 3)) * np.arange(1, 5)[:, None]
    noise = random.normal(0, 0.7, points.shape)
    noise[:, 1:] += fingers.reshape(steps, 20, 3) * 0.7
    points = points + noise * error[:, None, None]
    points += random.normal(0, 0.025, (21, 3))  # no two people's joints sit alike
    middles = points.mean(axis=1, keepdims=True)
    points = middles + (points - middles) * np.exp(random.normal(0, 1.2 * error))[:, None, None]
    points = placed(points, np.array([0, 0, 0, random.normal(0, 8), 0, 0]))
    width = random.around(1, 0.08) * random.pick((-1, 1))
    return points * (width, 1, random.around(1.1 / DEPTH_STRETCH, 0.25))


def _foreshortened(points: np.ndarray, random: RandomChoices) -> np.ndarray:
    """The tracker takes a finger that points at the camera for a short one, or a closed one."""
    fingers = points[:, 5:].reshape(-1, 4, 4, 3)
    reach = fingers - fingers[:, :, :1]
    tips = reach[:, :, 3:]
    pointing = np.maximum(-tips[..., 2:], 0) / (np.linalg.norm(tips, axis=-1, keepdims=True) + 1e-6)
    lost = pointing**3 * random.uniform(0.2, 1, (4, 1, 1)) * np.array([0, 0.3, 0.8, 1])[:, None]
    return np.hstack([points[:, :5], (fingers - reach * lost).reshape(-1, 16, 3)])
