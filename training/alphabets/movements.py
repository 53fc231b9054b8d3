"""From a moving letter's strokes to its entry in an alphabet, which the drawn hand can perform."""

import collections
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from appliance.alphabets.movement import CAMERA_PALMS, CHANNELS, SPREAD, ease, placed
from appliance.spelling.hand_geometry import DEPTH_STRETCH
from appliance.vision.hand import FINGERS, MIDDLE_KNUCKLE, WRIST, pose_of
from training.alphabets.paths import FPS, evenly
from training.strokes import Stroke

RECORDED = "as recorded"
ODDS = 30.0  # a network that has learned a movement from few people doubts everyone else's
MOST_VARIANTS = 6
PLACES_A_SECOND = 8  # enough for the corners of a quick Z
START_FRAMES = 3
RAISED_PALMS = 1.25  # from the wrist to the tip of a finger that is not folded
RETURNS_PALMS = 0.8
_DEPTH_WEIGHT = 0.35  # the tracker sees x and y, but only guesses depth
_STEADINESS = np.array([0.3, 0.3, 0.8, 0.6, 0.6, 0.6])  # against a change in each channel, frame to frame


def starting_poses(strokes: Sequence[Stroke]) -> np.ndarray:
    return np.concatenate([pose_of(evenly(stroke)[1][:START_FRAMES]) for stroke in strokes])


def movement_table(strokes: Sequence[Stroke], pose: np.ndarray, base: str | None) -> dict[str, Any]:
    """Each signer's most typical stroke is a variant, and the most typical of all is the one to teach."""
    tip = _drawing_tip(pose)
    outlines = np.array([_outline(stroke, tip) for stroke in strokes])
    apart = np.linalg.norm(outlines[:, None] - outlines, axis=-1).mean(axis=(2, 3))
    by_signer = collections.defaultdict(list)
    for index, stroke in enumerate(strokes):
        by_signer[stroke.signer].append(index)
    typical = [own[apart[np.ix_(own, own)].sum(axis=1).argmin()] for own in by_signer.values()]
    chosen = sorted(typical, key=lambda index: apart[index].sum())[:MOST_VARIANTS]
    return {
        **({"base": base} if base else {}),
        "tip": tip,
        "odds": ODDS,
        # A movement that ends where it began can go on without a break, and is then still one letter.
        "repeats": bool(np.linalg.norm(outlines[chosen[0], -1, 1]) > RETURNS_PALMS),
        "variants": [_variant(strokes[index], pose) for index in chosen],
    }


def _drawing_tip(pose: np.ndarray) -> int:
    """The tip of the first raised finger; for a fist, its knuckles."""
    tips = [joints[-1] for joints in FINGERS.values()][1:]
    reaches = np.linalg.norm(pose[tips], axis=1)
    raised = np.flatnonzero(reaches >= max(RAISED_PALMS, 0.85 * reaches.max()))
    return tips[raised[0]] if len(raised) else MIDDLE_KNUCKLE


def _outline(stroke: Stroke, tip: int) -> np.ndarray:
    """Where the wrist and the tip have got to at each of a fixed number of instants."""
    path = evenly(stroke)[1][:, [WRIST, tip], :2]
    return (path - path[0])[np.linspace(0, len(path) - 1, 16).round().astype(int)]


def _variant(stroke: Stroke, pose: np.ndarray) -> dict[str, Any]:
    points = evenly(stroke)[1] * (1, 1, DEPTH_STRETCH)
    points -= points[0, WRIST]
    points *= _extent(pose) / np.median([_extent(hand) for hand in points[:START_FRAMES]])
    places = [_place(pose, points[0], np.zeros(len(CHANNELS)))]
    for hand in points[1:]:
        places.append(_place(pose, hand, places[-1]))
    seconds = (len(points) - 1) / FPS
    # A curved variant starts and stops gently, so its places are at even shares of an eased time.
    eased = ease(np.linspace(0, 1, len(points)))
    shares = np.linspace(0, 1, max(3, round(seconds * PLACES_A_SECOND)) + 1)
    keys = np.array([np.interp(shares, eased, channel) for channel in np.array(places).T]).T
    keys[:, :3] -= keys[0, :3]
    return {
        "name": RECORDED,
        "seconds": round(seconds, 2),
        "curved": True,
        "places": [dict(zip(CHANNELS, key.round(2).tolist(), strict=True)) for key in keys],
    }


def _place(pose: np.ndarray, hand: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The travel and turn that lay the pose on a tracked hand, and stray least from the frame before."""

    def misfit(place: np.ndarray) -> np.ndarray:
        error = placed(pose, place) - hand
        error[:, 2] = _DEPTH_WEIGHT * (error[:, 2] - error[:, 2].mean())
        return np.concatenate([error.ravel(), _STEADINESS * (place - before) / SPREAD])

    limit = np.where(np.array(CHANNELS) == "forward", CAMERA_PALMS / 2, np.inf)
    return least_squares(misfit, before, bounds=(-limit, limit), x_scale=SPREAD, ftol=1e-3).x


def _extent(hand: np.ndarray) -> float:
    return float(np.linalg.norm(hand[:, :2] - hand[:, :2].mean(axis=0)))
