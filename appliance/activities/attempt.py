"""Watching a pupil make one letter, until it passes."""

from dataclasses import dataclass

import numpy as np

from appliance.activities.hints import Hint, find_hint
from appliance.activities.marking import RULE
from appliance.activities.view import Say
from appliance.alphabets import Alphabet
from appliance.reading.classifier import Classifier
from appliance.reading.pipeline import Reading
from appliance.sighting import NOT_LETTERS, Sighting
from appliance.spelling.events import Typed
from appliance.vision.hand import Hand

PASS_SECONDS = 0.4  # longer than a hand spends in any shape on its way to another
THINK_SECONDS = 1.5  # to read the letter, before anything counts as a try
MISS_SECONDS = 1.2  # held this long, a shape is the pupil's answer
POISE_SECONDS = 2.5  # the same before a moving letter, since the pupil waits for the drawn hand
GAP_SECONDS = 0.3  # the tracker may lose a hand for this long unnoticed
STEADY_PALMS = 0.2  # the landmarks' mean drift while a shape counts as held
LIKE_PALMS = 0.3  # their mean distance from a moving letter's first pose, when the hand is ready to move


@dataclass(frozen=True, slots=True)
class Miss:
    hint: Hint | None
    seen_as: str
    """The letter that the model clearly read, or ""."""
    counts: bool
    """False for a hand that may be resting or about to move, and for a mistake already counted."""


class Attempt:
    """A hand that cannot be seen well is never a miss, nor is one still showing the letter `before`."""

    def __init__(self, letter: str, before: str, alphabet: Alphabet, classifier: Classifier, seconds: float):
        self.letter = letter
        self.passed = False
        self.started_seconds = seconds
        self.seen_seconds: float | None = None
        """When the hand was last seen well."""
        self._before, self._alphabet, self._classifier = before, alphabet, classifier
        self._movement = alphabet.movements.get(letter)
        self._seconds = self._before_seconds = seconds
        self._good_seconds = 0.0
        self._hold: _Hold | None = None
        self._last_miss: Miss | None = None

    def step(self, reading: Reading) -> Miss | None:
        """Returns each miss once, when its shape has been held."""
        sighting = reading.sighting
        now, hand = sighting.seconds, sighting.hand
        elapsed, self._seconds = min(now - self._seconds, PASS_SECONDS / 2), now
        good = RULE.accepts(sighting.scores, self.letter) and not self._movement
        if self._before and RULE.accepts(sighting.scores, self._alphabet.handshape(self._before)):
            self._before_seconds = now
        elif now - self._before_seconds >= GAP_SECONDS / 2:
            self._before = ""
        # A doubled letter must be formed anew, or typed anew, as after a slide.
        repeated = self._before == self.letter
        self._good_seconds = max(self._good_seconds + (elapsed if good and not repeated else -elapsed), 0.0)
        typed = any(
            isinstance(event, Typed) and event.letter == self.letter for event in reading.spelling.events
        )
        if self._good_seconds >= PASS_SECONDS or typed:
            self.passed = True
        elif hand is None or (sighting.advice and not good):
            if self.seen_seconds is None or now - self.seen_seconds > GAP_SECONDS:
                self._hold = self._last_miss = None
        else:
            self.seen_seconds = now
            if good or self._before or now - self.started_seconds < THINK_SECONDS:
                self._hold = None
            else:
                return self._watch(sighting, hand)
        return None

    def _watch(self, sighting: Sighting, hand: Hand) -> Miss | None:
        if self._hold is None or not self._hold.continues(hand):
            self._hold = _Hold(sighting.seconds, hand)
        hold = self._hold
        if hold.judged:
            return None
        hold.add(hand, sighting.scores)
        if sighting.seconds - hold.since_seconds < (POISE_SECONDS if self._movement else MISS_SECONDS):
            return None
        hold.judged = True
        return self._miss(hold.pose, hold.scores)

    def _miss(self, pose: np.ndarray, scores: dict[str, float]) -> Miss:
        best = max(scores, key=scores.__getitem__)
        is_letter = best not in NOT_LETTERS
        seen_as = best if is_letter and scores[best] >= self._classifier.model.threshold else ""
        hint = self._hint(pose, scores, seen_as)
        meant = is_letter or (hint is not None and len(hint.fingers) <= 2)
        waiting = hint == Hint(Say.MOVE)
        again = self._last_miss and (self._last_miss.hint, self._last_miss.seen_as) == (hint, seen_as)
        self._last_miss = Miss(hint, seen_as, meant and not waiting and not again)
        return self._last_miss

    def _hint(self, pose: np.ndarray, scores: dict[str, float], seen_as: str) -> Hint | None:
        reference = self._alphabet.poses.get(self.letter)
        if reference is None:
            return None
        if not self._movement:
            return find_hint(self._classifier, pose, self.letter, self._alphabet, seen_as)
        if self._movement.base:
            ready = RULE.accepts(scores, self._movement.base)
        else:
            ready = bool(np.linalg.norm(pose - reference, axis=1).mean() < LIKE_PALMS)
        return Hint(Say.MOVE) if ready else None


class _Hold:
    """A hand that keeps still, averaged over its frames."""

    def __init__(self, seconds: float, hand: Hand) -> None:
        self.since_seconds = seconds
        self.judged = False
        self.pose = np.zeros((21, 3))
        self.scores: dict[str, float] = {}
        self._first, self._frames = hand, 0

    def continues(self, hand: Hand) -> bool:
        drift_px = np.linalg.norm(hand.points[:, :2] - self._first.points[:, :2], axis=1)
        # One finger that opens or closes moves the mean little.
        return max(drift_px.mean(), drift_px.max() / 3) <= STEADY_PALMS * self._first.palm_px

    def add(self, hand: Hand, scores: dict[str, float]) -> None:
        self._frames += 1
        # Mirrored as the first frame was, in case the tracker changes its mind about the side.
        self.pose += (Hand(hand.points, self._first.left).pose - self.pose) / self._frames
        for label, score in scores.items():
            mean = self.scores.get(label, 0.0)
            self.scores[label] = mean + (score - mean) / self._frames
