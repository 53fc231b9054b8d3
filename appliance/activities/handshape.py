"""Measuring and reshaping a pose: 21 × 3 landmarks in palms, with the wrist at the origin."""

from itertools import chain

import numpy as np

from appliance.vision.hand import FINGER_BONES, FINGERS

_PALM = [0, 5, 9, 13, 17]


def aligned(reference: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """The reference hand, turned so that its palm lies on the pupil's."""
    # The tracker can take a left hand for a right one; curled fingers show which side the palm is on.
    sides = [side @ _rotation(side[_PALM], pose[_PALM]) for side in (reference, reference * (-1, 1, 1))]
    return min(sides, key=lambda side: float(np.square(side - pose).sum()))


def _rotation(points: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """Kabsch's best rotation about the wrist."""
    u, _, vt = np.linalg.svd(points.T @ onto)
    return u * (1, 1, np.sign(np.linalg.det(u @ vt))) @ vt


def curl_degrees(pose: np.ndarray, finger: str) -> float:
    """From 0, for a finger in line with the palm, to about 180 for one folded onto it."""
    base, middle, _, tip = pose[list(FINGERS[finger])]
    outer, palm = tip - middle, base - pose[0]
    cosine = outer @ palm / max(float(np.linalg.norm(outer) * np.linalg.norm(palm)), 1e-6)
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def gap_palms(pose: np.ndarray, fingers: tuple[str, ...]) -> float:
    """How much further apart neighbouring fingertips are than their knuckles; negative when crossed."""
    first, last = FINGERS[fingers[0]], FINGERS[fingers[-1]]
    knuckles = pose[first[0]] - pose[last[0]]
    across = knuckles / max(float(np.linalg.norm(knuckles)), 1e-6)
    return float((pose[first[-1]] - pose[last[-1]] - knuckles) @ across) / (len(fingers) - 1)


def grafted(pose: np.ndarray, donor: np.ndarray, fingers: dict[str, str]) -> np.ndarray:
    """The pose, with each of those fingers held as one of the donor's is."""
    changed = pose.copy()
    for finger, model in fingers.items():
        (base, *joints), (model_base, *model_joints) = FINGERS[finger], FINGERS[model]
        changed[joints] = donor[model_joints] - donor[model_base] + pose[base]
    return changed


def in_proportion(pose: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """The pose's fingers on the reference's bones. The tracker stretches a hand that it sees from behind."""
    fitted = reference.copy()
    for start, end in chain(*FINGER_BONES.values()):
        bone, length = pose[end] - pose[start], np.linalg.norm(reference[end] - reference[start])
        fitted[end] = fitted[start] + bone * length / max(float(np.linalg.norm(bone)), 1e-6)
    return fitted
