"""How long and how surely a hand has held one shape."""

import collections
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.motion import Motion

# Chosen on the tuning half of the clips and strokes; docs/words.md has the method.
SMOOTHING_SECONDS = 0.05  # of the scores
BASELINE_SECONDS = 0.06  # speed is measured over at least this, as one frame's jitter is no movement
CALM_PALMS_A_SECOND = 1.0  # a hand slower than this is holding
BUSY_PALMS_A_SECOND = 2.2  # and one faster than this is on its way
FINGERS_WEIGHT = 0.6  # fingertips jitter more than the palm does
DOUBT = 0.55  # a score below this share of the model's threshold counts for nothing
LONGEST_STEP_SECONDS = 0.2  # a gap between frames proves no more than this


@dataclass(frozen=True, slots=True)
class Glimpse:
    """One frame of a hand, seen in the light of those before it."""

    seconds: float
    form: HandGeometry
    motion: Motion
    label: str
    """The likeliest, by smoothed score."""
    score: float
    since: float
    """When the label became the likeliest."""
    calm: float
    """From 0 for a hand on its way to 1 for a hand that keeps still."""
    gain: float
    """What this frame adds to `held`."""
    held: float
    """The seconds for which the label has been held, counting less for doubt and for movement."""


class Holding:
    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._recent: collections.deque[Glimpse] = collections.deque(maxlen=16)
        self._scores: Mapping[str, float] = {}

    def reset(self) -> None:
        self._recent.clear()

    def step(
        self, seconds: float, form: HandGeometry, motion: Motion, scores: Mapping[str, float]
    ) -> Glimpse:
        last = self._recent[-1] if self._recent else None
        step = min(seconds - last.seconds, LONGEST_STEP_SECONDS) if last else 0.0
        if last:
            keep, old = math.exp(-step / SMOOTHING_SECONDS), self._scores
            scores = {label: score + (old[label] - score) * keep for label, score in scores.items()}
        self._scores = scores
        label = max(scores, key=scores.__getitem__)
        calm = self._calm(seconds, form) if last else 1.0
        since, gain, held = seconds, 0.0, 0.0
        if last and last.label == label:
            since = last.since
            gain = step * calm * _ramp(scores[label], self._threshold * DOUBT, self._threshold)
            held = max(last.held + gain - step * (calm == 0), 0.0)
        self._recent.append(Glimpse(seconds, form, motion, label, scores[label], since, calm, gain, held))
        return self._recent[-1]

    def _calm(self, seconds: float, form: HandGeometry) -> float:
        earlier = (old for old in reversed(self._recent) if seconds - old.seconds >= BASELINE_SECONDS)
        before = next(earlier, self._recent[0])
        travel = math.dist(form.centre.tolist(), before.form.centre.tolist()) / form.palm.item()
        tips = form.tips - before.form.tips
        moved = max(travel, FINGERS_WEIGHT * math.sqrt(np.dot(tips, tips) / 5))
        speed = moved / min(max(seconds - before.seconds, 1e-3), LONGEST_STEP_SECONDS)
        return _ramp(speed, BUSY_PALMS_A_SECOND, CALM_PALMS_A_SECOND)


def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)
