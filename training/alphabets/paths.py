"""Finding the movement in a stroke, between the holds and the coming and going of the hand."""

import dataclasses

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from appliance.alphabets.movement import CAMERA_PALMS
from appliance.spelling.hand_geometry import HandGeometry
from appliance.vision.hand import FINGERS
from training.strokes import Stroke

FPS = 20
LEAST_FRAMES = 4
# The mean difference in spans at which a hand is still forming its shape, or has let go of it. A turning
# hand's tracked shape wanders, so once a letter is known to move, more is allowed.
OTHER_SHAPE_PALMS, WANDERING_PALMS = 0.2, 0.35
STILL_PALMS_A_SECOND = 0.8
PAUSE_SECONDS = 0.8  # a signer may rest this long within a movement
RAISED_PALMS = 1.0
SLOWED = 0.4  # of its top speed
# How far a fingertip must get from where it began: to show that a letter moves, and once that is known.
TELLING_PALMS, LEAST_PALMS = 0.9, 0.4
MARGIN_SECONDS = 0.1
_TIPS = [joints[-1] for joints in FINGERS.values()]


def evenly(stroke: Stroke) -> tuple[np.ndarray, np.ndarray]:
    """Times at FPS, and smoothed landmarks for each, in palms. Frames without a hand are bridged."""
    seen = np.isfinite(stroke.points).all(axis=(1, 2))
    seconds, points = stroke.seconds[seen], stroke.points[seen]
    times = np.arange(seconds[0], seconds[-1] + 0.5 / FPS, 1 / FPS)
    even = np.array([np.interp(times, seconds, column) for column in points.reshape(len(points), -1).T]).T
    smooth = gaussian_filter1d(median_filter(even, (3, 1), mode="nearest"), 0.8, axis=0, mode="nearest")
    return times, smooth.reshape(-1, 21, 3) / np.median(HandGeometry.of(points).palm)


def moves(stroke: Stroke) -> bool:
    """Whether it looks like a moving letter, and not like a still one that is formed, held and let go."""
    return movement_in(stroke, OTHER_SHAPE_PALMS, TELLING_PALMS) is not None


def has_hand(stroke: Stroke) -> bool:
    seen = stroke.seconds[np.isfinite(stroke.points).all(axis=(1, 2))]
    return len(seen) >= LEAST_FRAMES and seen[-1] - seen[0] >= LEAST_FRAMES / FPS


def movement_in(
    stroke: Stroke, shape_palms: float = WANDERING_PALMS, least_palms: float = LEAST_PALMS
) -> Stroke | None:
    """The part of it in which the hand moves with its usual shape; None if there is none."""
    if not has_hand(stroke):
        return None
    times, points = evenly(stroke)
    geometry, heights = HandGeometry.of(points), -points[:, 0, 1]
    tips = points[:, _TIPS]
    # A hand grows as it comes forward. Its size is unsteady, so that counts for half.
    tips[..., 2] = CAMERA_PALMS / 2 * np.log(geometry.palm)
    speed = np.linalg.norm(np.gradient(tips, axis=0), axis=2).mean(axis=1) * FPS
    spans = geometry.spans
    usual = np.median(spans[len(spans) // 3 : -len(spans) // 3], axis=0)
    shaped = np.abs(spans - usual).mean(axis=1) < shape_palms
    moving = (speed > STILL_PALMS_A_SECOND) & (shaped.cumsum() > 0) & (shaped[::-1].cumsum()[::-1] > 0)
    moving[: _raising_frames(speed, heights)] = False
    moving[len(moving) - _raising_frames(speed[::-1], heights[::-1]) :] = False
    edges = np.flatnonzero(np.diff(np.r_[0, moving, 0])).reshape(-1, 2)
    runs = [(start, end - 1) for start, end in edges.tolist()]
    joined: list[tuple[int, int]] = []
    for start, end in runs:
        paused = joined and start - joined[-1][1] <= PAUSE_SECONDS * FPS
        joined.append((joined.pop()[0] if paused else start, end))
    reach, start, end = max(
        ((np.linalg.norm(tips[a : b + 1] - tips[a], axis=2).max(), a, b) for a, b in joined),
        default=(0, 0, 0),
    )
    within = (
        np.abs(stroke.seconds - (times[start] + times[end]) / 2)
        <= (times[end] - times[start]) / 2 + MARGIN_SECONDS
    )
    trimmed = dataclasses.replace(stroke, seconds=stroke.seconds[within], points=stroke.points[within])
    return trimmed if reach >= least_palms and has_hand(trimmed) else None


def _raising_frames(speed: np.ndarray, heights: np.ndarray) -> int:
    """How many frames at the start show the hand coming up into view, until it first slows down."""
    fastest = np.maximum.accumulate(speed)
    slowed = (speed < SLOWED * fastest) & (fastest > STILL_PALMS_A_SECOND) & (np.diff(speed, append=0) > -0.2)
    end = int(slowed.argmax())
    is_raising = speed[: FPS // 4].max() > STILL_PALMS_A_SECOND and heights[end] - heights[0] > RAISED_PALMS
    return end + 1 if is_raising else 0
