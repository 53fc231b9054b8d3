"""One change that would turn a pupil's hand into the letter.

Each candidate is carried out on the pupil's own landmarks, and scored by the model.
Only a change that then passes is ever suggested.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from appliance.activities.marking import RULE
from appliance.activities.view import Say
from appliance.errors import ModelError
from appliance.reading.classifier import Classifier
from appliance.vision.hand import FINGERS, MIDDLE_KNUCKLE

# The least differences from the reference hand that a child could see and act on.
CURL_DEGREES = 35
GAP_PALMS = 0.12
THUMB_PALMS = 0.2
TURN_DEGREES = 40
# How far a reference finger's tip turns from the palm's line when we call it straight, or only curved.
STRAIGHT_DEGREES = 60
CURVED_DEGREES = 115
WRONG_DEGREES = 95  # a finger this far from the reference is open where it should be closed, or the reverse

_LONG_FINGERS = tuple(FINGERS)[1:]
# Where the thumb goes in the letters that differ by little else, and how many fingers move with it,
# counted from the thumb. These hold in both LSM and ASL.
_THUMB_PLACES = {
    "S": (Say.THUMB_OVER, 1),
    "T": (Say.THUMB_BETWEEN, 2),
    "N": (Say.THUMB_UNDER_TWO, 3),
    "M": (Say.THUMB_UNDER_THREE, 4),
    "O": (Say.CLOSE_RING, 5),
    "C": (Say.OPEN_RING, 5),
}
_PALM = [0, 5, 9, 13, 17]


@dataclass(frozen=True, slots=True)
class Hint:
    say: Say
    fingers: tuple[str, ...] = ()
    then: Say | None = None
    """A small second step, where the first alone would not pass."""


def find_hint(classifier: Classifier, pose: np.ndarray, letter: str, reference: np.ndarray) -> Hint | None:
    """The plainest change that passes; None if no one change does, or the model reads only pictures."""
    try:
        # The picture may have failed a hand whose landmarks pass already: a change must also help.
        before = classifier.score_pose(pose.astype(np.float32)).get(letter, 0.0)
        for _, hint, followed in sorted(
            _candidates(pose, letter, reference), key=lambda candidate: -candidate[0]
        ):
            scores = classifier.score_pose(followed.astype(np.float32))
            if RULE.accepts(scores, letter) and scores[letter] > before:
                return hint
    except ModelError:
        pass
    return None


def _candidates(
    pose: np.ndarray, letter: str, reference: np.ndarray
) -> Iterator[tuple[float, Hint, np.ndarray]]:
    """Each change, with how far it moves the fingertips that it names, and the hand that follows it."""
    ideal = _aligned(reference, pose)
    changes = [(hint, hint.fingers) for hint in (*_curl_hints(pose, ideal), *_gap_hints(pose, ideal))]
    if letter in _THUMB_PLACES:
        say, count = _THUMB_PLACES[letter]
        changes.append((Hint(say, ("thumb",)), tuple(FINGERS)[:count]))
    else:
        changes += [(hint, hint.fingers) for hint in _thumb_hints(pose, ideal)]
    for hint, moved in changes:
        # A lenient model may pass half a mend, which would teach a wrong shape.
        if _others_are_close(pose, ideal, hint.fingers):
            ways = [_grafted(pose, ideal, {finger: finger for finger in moved})]
            if hint.say in (Say.STRAIGHTEN, Say.BEND) and (twin := _twin(ideal, hint.fingers)):
                ways.append(_grafted(pose, pose, dict.fromkeys(moved, twin)))
            tips = [FINGERS[finger][-1] for finger in hint.fingers]
            palms = float(np.linalg.norm(ways[0][tips] - pose[tips], axis=1).sum())
            yield from ((palms, hint, followed) for followed in ways)
            if len(moved) == 1 and hint.say is not Say.THUMB_OVER:
                yield from _with_a_second_step(hint, ways[-1], ideal, reference)
    if (turn := _turn(pose, reference)) and _others_are_close(pose, ideal, ()):
        yield 0.0, Hint(turn[0]), turn[1]


def _with_a_second_step(
    hint: Hint, followed: np.ndarray, ideal: np.ndarray, reference: np.ndarray
) -> Iterator[tuple[float, Hint, np.ndarray]]:
    """Tried last. LSM's I and Y also point different ways, and ASL's G and H may differ in the thumb too."""
    for second in _thumb_hints(followed, ideal):
        yield -1.0, replace(hint, then=second.say), _grafted(followed, ideal, {"thumb": "thumb"})
    if turn := _turn(followed, reference):
        yield -1.0, replace(hint, then=turn[0]), turn[1]


def _grafted(pose: np.ndarray, donor: np.ndarray, fingers: dict[str, str]) -> np.ndarray:
    """The pose, with each of those fingers held as one of the donor's is."""
    grafted = pose.copy()
    for finger, model in fingers.items():
        (base, *joints), (model_base, *model_joints) = FINGERS[finger], FINGERS[model]
        grafted[joints] = donor[model_joints] - donor[model_base] + pose[base]
    return grafted


def _twin(ideal: np.ndarray, fingers: tuple[str, ...]) -> str | None:
    """A neighbour that the letter holds as it does those fingers. A pupil will line them up with it."""
    for pair in pairwise(_LONG_FINGERS):
        first, second = (_curl_degrees(ideal, finger) for finger in pair)
        if len(outside := set(pair) - set(fingers)) == 1 and abs(first - second) < CURL_DEGREES:
            return outside.pop()
    return None


def _others_are_close(pose: np.ndarray, ideal: np.ndarray, fingers: tuple[str, ...]) -> bool:
    others = (finger for finger in _LONG_FINGERS if finger not in fingers)
    return all(
        abs(_curl_degrees(pose, other) - _curl_degrees(ideal, other)) < WRONG_DEGREES for other in others
    )


def _aligned(reference: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """The reference hand, turned so that its palm lies on the pupil's."""
    # The tracker can take a left hand for a right one; curled fingers show which side the palm is on.
    sides = [side @ _rotation(side[_PALM], pose[_PALM]) for side in (reference, reference * (-1, 1, 1))]
    return min(sides, key=lambda side: float(np.square(side - pose).sum()))


def _rotation(points: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """Kabsch's best rotation about the wrist."""
    u, _, vt = np.linalg.svd(points.T @ onto)
    return u * (1, 1, np.sign(np.linalg.det(u @ vt))) @ vt


def _curl_degrees(pose: np.ndarray, finger: str) -> float:
    """From 0, for a finger in line with the palm, to about 180 for one folded onto it."""
    base, middle, _, tip = pose[list(FINGERS[finger])]
    outer, palm = tip - middle, base - pose[0]
    cosine = outer @ palm / max(float(np.linalg.norm(outer) * np.linalg.norm(palm)), 1e-6)
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def _curl_hints(pose: np.ndarray, ideal: np.ndarray) -> Iterator[Hint]:
    needs: dict[Say, dict[str, float]] = {}
    for finger in _LONG_FINGERS:
        now, wanted = _curl_degrees(pose, finger), _curl_degrees(ideal, finger)
        if abs(now - wanted) < CURL_DEGREES:
            continue
        if now < wanted:
            say = Say.CURVE if wanted < CURVED_DEGREES else Say.BEND
        else:
            say = Say.STRAIGHTEN if wanted < STRAIGHT_DEGREES else Say.CURVE
        needs.setdefault(say, {})[finger] = abs(now - wanted)
    for say, degrees in needs.items():
        # A finger that is only a little off is left out of the sentence when another is far off.
        yield Hint(say, tuple(finger for finger in degrees if degrees[finger] >= 0.6 * max(degrees.values())))


def _gap_hints(pose: np.ndarray, ideal: np.ndarray) -> Iterator[Hint]:
    raised = tuple(
        finger
        for finger in _LONG_FINGERS
        if max(_curl_degrees(pose, finger), _curl_degrees(ideal, finger)) < STRAIGHT_DEGREES
    )
    if raised[:2] != ("index", "middle"):
        return
    now, wanted = (_gap_palms(hand, raised) for hand in (pose, ideal))
    if abs(now - wanted) >= GAP_PALMS:
        if wanted < now:
            yield Hint(Say.CROSS if wanted < -GAP_PALMS else Say.JOIN, raised)
        else:
            yield Hint(Say.SPREAD if wanted > GAP_PALMS else Say.UNCROSS, raised)


def _gap_palms(pose: np.ndarray, fingers: tuple[str, ...]) -> float:
    """How much further apart neighbouring fingertips are than their knuckles; negative when crossed."""
    first, last = FINGERS[fingers[0]], FINGERS[fingers[-1]]
    knuckles = pose[first[0]] - pose[last[0]]
    across = knuckles / max(float(np.linalg.norm(knuckles)), 1e-6)
    return float((pose[first[-1]] - pose[last[-1]] - knuckles) @ across) / (len(fingers) - 1)


def _thumb_hints(pose: np.ndarray, ideal: np.ndarray) -> Iterator[Hint]:
    """The thumb is out or in by its tip's distance from the ring finger's knuckle."""
    now, wanted = (float(np.linalg.norm(hand[4] - hand[13])) for hand in (pose, ideal))
    if abs(now - wanted) >= THUMB_PALMS:
        yield Hint(Say.THUMB_OUT if wanted > now else Say.THUMB_IN, ("thumb",))


def _turn(pose: np.ndarray, reference: np.ndarray) -> tuple[Say, np.ndarray] | None:
    """Turning the whole hand in the picture's plane, if it points another way than the reference."""
    now, wanted = (
        np.arctan2(hand[MIDDLE_KNUCKLE, 0], -hand[MIDDLE_KNUCKLE, 1]) for hand in (pose, reference)
    )
    if abs(np.degrees(abs(now) - abs(wanted))) >= TURN_DEGREES:
        say = (Say.POINT_UP, Say.POINT_SIDEWAYS, Say.POINT_DOWN)[round(abs(wanted) / (np.pi / 2))]
        angle = wanted - now
        turned = pose @ [[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
        return say, turned
    return None
