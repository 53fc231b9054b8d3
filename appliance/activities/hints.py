"""One change that would turn a pupil's hand into the letter.

Each candidate is carried out on the pupil's own landmarks, and scored by the model.
Only a change that then passes is ever suggested.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from appliance.activities.handshape import aligned, curl_degrees, gap_palms, grafted, in_proportion
from appliance.activities.marking import RULE
from appliance.activities.phrases import Say
from appliance.alphabets import Alphabet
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
# For each of an alphabet's places for the thumb: its hint, and how many fingers move, counted from the thumb.
_THUMB_HINTS = {
    "over": (Say.THUMB_OVER, 1),
    "between": (Say.THUMB_BETWEEN, 2),
    "under_two": (Say.THUMB_UNDER_TWO, 3),
    "under_three": (Say.THUMB_UNDER_THREE, 4),
    "close_ring": (Say.CLOSE_RING, 5),
    "open_ring": (Say.OPEN_RING, 5),
}


@dataclass(frozen=True, slots=True)
class Hint:
    say: Say
    fingers: tuple[str, ...] = ()
    then: Say | None = None
    """A small second step, where the first alone would not pass."""


def find_hint(
    classifier: Classifier, pose: np.ndarray, letter: str, alphabet: Alphabet, seen_as: str = ""
) -> Hint | None:
    """The plainest change that passes; None if there is none, or the model reads only pictures.

    `seen_as` is the letter that the model clearly read, if any.
    """
    reference = alphabet.poses[letter]
    if seen_as in alphabet.poses:
        # The tracker can put a folded finger on top of its neighbour, where the picture shows otherwise.
        seen = aligned(alphabet.poses[seen_as], pose)
        pose = grafted(pose, seen, {finger: finger for finger in _wrong_fingers(pose, seen)})
    try:
        # The picture may have failed a hand whose landmarks pass already: a change must also help.
        before = classifier.score_pose(pose.astype(np.float32)).get(letter, 0.0)
        for _, hint, followed in sorted(
            _candidates(pose, reference, alphabet.thumb_places.get(letter)),
            key=lambda candidate: -candidate[0],
        ):
            scores = classifier.score_pose(followed.astype(np.float32))
            if RULE.accepts(scores, letter, alphabet.near_letters(letter)) and scores[letter] > before:
                return hint
    except ModelError:
        pass
    return None


def _candidates(
    pose: np.ndarray, reference: np.ndarray, thumb_place: str | None
) -> Iterator[tuple[float, Hint, np.ndarray]]:
    """Each change, with how far it moves the fingertips that it names, and the hand that follows it."""
    ideal = aligned(reference, pose)
    wrong = _wrong_fingers(pose, ideal)
    changes = [(hint, hint.fingers) for hint in (*_curl_hints(pose, ideal), *_gap_hints(pose, ideal))]
    if thumb_place:
        say, count = _THUMB_HINTS[thumb_place]
        changes.append((Hint(say, ("thumb",)), tuple(FINGERS)[:count]))
    else:
        changes += [(hint, hint.fingers) for hint in _thumb_hints(pose, ideal)]
    for hint, moved in changes:
        # A lenient model may pass half a mend, which would teach a wrong shape.
        if wrong.issubset(hint.fingers):
            ways = [grafted(pose, ideal, {finger: finger for finger in moved})]
            if hint.say in (Say.STRAIGHTEN, Say.BEND) and (twin := _twin(ideal, hint.fingers)):
                ways.append(grafted(pose, pose, dict.fromkeys(moved, twin)))
            tips = [FINGERS[finger][-1] for finger in hint.fingers]
            palms = float(np.linalg.norm(ways[0][tips] - pose[tips], axis=1).sum())
            yield from ((palms, hint, followed) for followed in ways)
            if len(moved) == 1 and hint.say is not Say.THUMB_OVER:
                yield from _with_a_second_step(hint, ways[-1], ideal, reference)
    if not wrong:
        yield from _turn(pose, reference)


def _with_a_second_step(
    hint: Hint, followed: np.ndarray, ideal: np.ndarray, reference: np.ndarray
) -> Iterator[tuple[float, Hint, np.ndarray]]:
    """Tried last: W's fingers may close into U, not V, and LSM's I and Y also face different ways."""
    for second in _thumb_hints(followed, ideal):
        yield -1.0, replace(hint, then=second.say), grafted(followed, ideal, {"thumb": "thumb"})
    for second in _gap_hints(followed, ideal):
        if second.say is Say.SPREAD:
            spread = grafted(followed, ideal, {finger: finger for finger in second.fingers})
            yield -1.0, replace(hint, then=Say.SPREAD_OTHERS), spread
    # The ideal hand is the reference, turned and perhaps mirrored: this undoes both.
    back = np.linalg.lstsq(ideal, reference, rcond=None)[0]
    if np.trace(back * (np.sign(np.linalg.det(back)), 1, 1)) < 1 + 2 * np.cos(np.radians(TURN_DEGREES)):
        yield -2.0, replace(hint, then=Say.TURN), in_proportion(followed @ back, reference)


def _twin(ideal: np.ndarray, fingers: tuple[str, ...]) -> str | None:
    """A neighbour that the letter holds as it does those fingers. A pupil will line them up with it."""
    for pair in pairwise(_LONG_FINGERS):
        first, second = (curl_degrees(ideal, finger) for finger in pair)
        if len(outside := set(pair) - set(fingers)) == 1 and abs(first - second) < CURL_DEGREES:
            return outside.pop()
    return None


def _wrong_fingers(pose: np.ndarray, ideal: np.ndarray) -> set[str]:
    degrees = {finger: curl_degrees(pose, finger) - curl_degrees(ideal, finger) for finger in _LONG_FINGERS}
    return {finger for finger, difference in degrees.items() if abs(difference) >= WRONG_DEGREES}


def _curl_hints(pose: np.ndarray, ideal: np.ndarray) -> Iterator[Hint]:
    needs: dict[Say, dict[str, float]] = {}
    for finger in _LONG_FINGERS:
        now, wanted = curl_degrees(pose, finger), curl_degrees(ideal, finger)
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
        if max(curl_degrees(pose, finger), curl_degrees(ideal, finger)) < STRAIGHT_DEGREES
    )
    if raised[:2] != ("index", "middle"):
        return
    now, wanted = (gap_palms(hand, raised) for hand in (pose, ideal))
    if abs(now - wanted) >= GAP_PALMS:
        if wanted < now:
            yield Hint(Say.CROSS if wanted < -GAP_PALMS else Say.JOIN, raised)
        else:
            yield Hint(Say.SPREAD if wanted > GAP_PALMS else Say.UNCROSS, raised)


def _thumb_hints(pose: np.ndarray, ideal: np.ndarray) -> Iterator[Hint]:
    """The thumb is out or in by its tip's distance from the ring finger's knuckle."""
    now, wanted = (float(np.linalg.norm(hand[4] - hand[13])) for hand in (pose, ideal))
    if abs(now - wanted) >= THUMB_PALMS:
        yield Hint(Say.THUMB_OUT if wanted > now else Say.THUMB_IN, ("thumb",))


def _turn(pose: np.ndarray, reference: np.ndarray) -> Iterator[tuple[float, Hint, np.ndarray]]:
    """Turning the whole hand in the picture's plane, if it points another way than the reference."""
    now, wanted = (
        np.arctan2(hand[MIDDLE_KNUCKLE, 0], -hand[MIDDLE_KNUCKLE, 1]) for hand in (pose, reference)
    )
    if abs(np.degrees(abs(now) - abs(wanted))) >= TURN_DEGREES:
        say = (Say.POINT_UP, Say.POINT_SIDEWAYS, Say.POINT_DOWN)[round(abs(wanted) / (np.pi / 2))]
        angle = wanted - now
        turned = pose @ [[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
        yield 0.0, Hint(say), turned
