"""Marking a pupil's tries at one letter after another.

A sign that the decoder settles is an answer. Where the decoder stays silent, a shape that is held is
judged by the marking rule, which is more lenient since it knows what was asked.
"""

import collections
import math
from dataclasses import dataclass

import numpy as np

from appliance.activities.hints import Hint, find_hint
from appliance.activities.marking import RULE
from appliance.activities.phrases import Say
from appliance.activities.twins import twins
from appliance.reading.classifier import Classifier
from appliance.reading.pipeline import Reading
from appliance.sighting import NOT_LETTERS, Advice, Sighting
from appliance.spelling.events import Typed
from appliance.vision.hand import Hand

HOLD_SECONDS = 1.2  # held this long, a shape is the pupil's answer
POISE_SECONDS = 2.5  # the same for a shape from which a moving letter may yet start
DECODER_SECONDS = 3.5  # the longest that a held shape waits for the decoder to settle what it has
THINK_SECONDS = 1.5  # to read the letter, before a held shape counts as a miss
MOVE_SECONDS = 4.0  # to watch the drawn hand's movement, and start one's own
GAP_SECONDS = 0.3  # the tracker may lose a hand for this long unnoticed
REMEMBERED_FRAMES = 120
STEADY_PALMS = 0.2  # the landmarks' mean drift while a shape counts as held
LIKE_PALMS = 0.3  # their mean distance from a moving letter's first pose, when the hand is ready to move


@dataclass(frozen=True, slots=True)
class Right:
    since_seconds: float
    """When the sign began."""


@dataclass(frozen=True, slots=True)
class Miss:
    hint: Hint | None
    seen_as: str
    """The letter that was clearly made, or ""."""
    counts: bool = True
    """False for a hand that may be resting or about to move, and for a mistake already counted."""


class Marker:
    """Give it every reading through `watch`, then take `verdict` until there is none."""

    def __init__(self, classifier: Classifier) -> None:
        self.letter = ""
        self.seen_seconds = -math.inf
        """When a hand was last seen well."""
        self._classifier, self._alphabet = classifier, classifier.model.manual_alphabet
        self._recent: collections.deque[Sighting] = collections.deque(maxlen=REMEMBERED_FRAMES)
        self._settled: collections.deque[Typed] = collections.deque(maxlen=REMEMBERED_FRAMES)
        self._unsettled = False
        self._hold: _Hold | None = None
        self._seconds = self._good_seconds = 0.0
        self._passed_until = self._blameless_until = self._asked_seconds = -math.inf
        self._lingering = ""
        """The last letter, for as long as the hand stays in its shape."""
        self._lingered_seconds = 0.0
        self._poised: Typed | None = None
        """A still letter that may be the start of the moving one that is due."""
        self._last_miss: Miss | None = None

    def ask(self, letter: str, seconds: float, shown_now: bool) -> None:
        """`shown_now` is False within a word, where a signer may be ahead of the marks."""
        self.letter, self._asked_seconds = letter, seconds
        self._hold = self._poised = self._last_miss = None
        self._good_seconds = 0.0
        if shown_now:
            self._blameless_until = seconds
            self._lingering = "" if self._lingering == letter else self._lingering

    def watch(self, reading: Reading) -> None:
        sighting = reading.sighting
        now, hand = sighting.seconds, sighting.hand
        elapsed, self._seconds = min(now - self._seconds, GAP_SECONDS), now
        self._settled.extend(event for event in reading.spelling.events if isinstance(event, Typed))
        self._unsettled = bool(reading.spelling.unsettled)
        if self._lingering and self._accepts(sighting.scores, self._alphabet.handshape(self._lingering)):
            self._lingered_seconds = now
        elif now - self._lingered_seconds >= GAP_SECONDS / 2:
            self._lingering = ""
        good = self._accepts(sighting.scores, self.letter) and self._lingering != self.letter
        self._good_seconds = max(self._good_seconds + (elapsed if good else -elapsed), 0.0)
        if hand:
            self._recent.append(sighting)
        # A hint says more than the advice to turn a hand that makes no letter.
        if hand and (good or sighting.advice in (None, Advice.TURN_HAND)):
            self.seen_seconds = now
            if self._hold is None or not self._hold.continues(hand):
                self._hold = _Hold(now, hand)
            self._hold.add(hand, sighting.scores)
        elif now - self.seen_seconds > GAP_SECONDS:
            self._hold = self._last_miss = None

    def verdict(self) -> Right | Miss | None:
        verdict = self._of_settled() or self._of_poised() or self._of_held()
        if isinstance(verdict, Right):
            self._lingering, self._lingered_seconds = self.letter, self._seconds
        elif verdict:
            self._last_miss, self._good_seconds = verdict, 0.0
        return verdict

    def _of_settled(self) -> Right | Miss | None:
        while self._settled:
            typed = self._settled[0]
            if self._poised and typed.letter != self.letter:
                return self._never_moved(self._poised)
            self._settled.popleft()
            if typed.since_seconds <= self._passed_until:
                continue
            if typed.letter == self.letter:
                return Right(typed.since_seconds)
            if typed.since_seconds > self._blameless_until:
                return self._wrong_sign(typed)
        return None

    def _wrong_sign(self, typed: Typed) -> Miss:
        moved = self._alphabet.movements.get(typed.letter)
        if self._hold and (moved or self._hold.best == typed.letter):
            self._hold.missed = True
            self._hold.ends_a_movement = bool(moved)
        if moved:
            twin = (typed.letter, self.letter) in twins(self._alphabet)
            return Miss(Hint(Say.KEEP_STILL) if twin else None, typed.letter)
        hint = None
        if shape := self._shape_of(typed):
            hint = self._hint(shape, typed.letter)
        if hint == Hint(Say.MOVE):
            self._poised = typed
        return Miss(hint, typed.letter, counts=not self._poised)

    def _of_poised(self) -> Miss | None:
        poised = self._poised
        if not poised or self._unsettled:
            return None
        gone = self._seconds - self.seen_seconds > HOLD_SECONDS
        return self._never_moved(poised) if gone or self._seconds - poised.seconds > MOVE_SECONDS else None

    def _never_moved(self, poised: Typed) -> Miss:
        self._poised = None
        return Miss(Hint(Say.MOVE), poised.letter)

    def _of_held(self) -> Right | Miss | None:
        hold, now = self._hold, self._seconds
        if hold is None or (self._unsettled and now - hold.since_seconds < DECODER_SECONDS):
            return None
        held_seconds = now - max(hold.since_seconds, self._asked_seconds)
        if self._passes(hold, held_seconds):
            self._passed_until = now
            return Right(hold.since_seconds)
        needed = POISE_SECONDS if self.letter in self._alphabet.movements else HOLD_SECONDS
        if hold.missed or self._lingering or self._good_seconds or held_seconds < needed:
            return None
        if now - self._asked_seconds < THINK_SECONDS + needed:
            return None
        hold.missed = True
        is_letter = hold.best not in NOT_LETTERS
        seen_as = (
            hold.best if is_letter and hold.scores[hold.best] >= self._classifier.model.threshold else ""
        )
        hint = self._hint(hold, seen_as)
        meant = is_letter or (hint is not None and len(hint.fingers) <= 2)
        again = self._last_miss and (self._last_miss.hint, self._last_miss.seen_as) == (hint, seen_as)
        counts = meant and hint != Hint(Say.MOVE) and not again
        if counts:
            self._blameless_until = now
        return Miss(hint, seen_as, counts)

    def _passes(self, hold: "_Hold", held_seconds: float) -> bool:
        if self.letter in self._alphabet.movements or self._good_seconds < HOLD_SECONDS:
            return False
        twin = any(still == self.letter for _, still in twins(self._alphabet))
        return not twin or (held_seconds >= POISE_SECONDS and not hold.ends_a_movement)

    def _shape_of(self, typed: Typed) -> "_Hold | None":
        """The hand in the frames that showed a settled letter."""
        shape = None
        for sighting in self._recent:
            if sighting.hand and sighting.seconds >= typed.since_seconds and sighting.best == typed.letter:
                shape = shape or _Hold(sighting.seconds, sighting.hand)
                shape.add(sighting.hand, sighting.scores)
        return shape

    def _hint(self, shape: "_Hold", seen_as: str) -> Hint | None:
        reference = self._alphabet.poses.get(self.letter)
        movement = self._alphabet.movements.get(self.letter)
        if movement and movement.base:
            ready = seen_as == movement.base or self._accepts(shape.scores, movement.base)
        elif reference is None:
            return None
        elif movement:
            ready = bool(np.linalg.norm(shape.pose - reference, axis=1).mean() < LIKE_PALMS)
        else:
            return find_hint(self._classifier, shape.pose, self.letter, self._alphabet, seen_as)
        return Hint(Say.MOVE) if ready else None

    def _accepts(self, scores: dict[str, float], letter: str) -> bool:
        return RULE.accepts(scores, letter, self._alphabet.near_letters(letter))


class _Hold:
    """A hand that keeps still, averaged over its frames."""

    def __init__(self, seconds: float, hand: Hand) -> None:
        self.since_seconds = seconds
        self.missed = self.ends_a_movement = False
        self.pose = np.zeros((21, 3))
        self.scores: dict[str, float] = {}
        self._first, self._frames = hand, 0

    @property
    def best(self) -> str:
        return max(self.scores, key=self.scores.__getitem__, default=NOT_LETTERS[-1])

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
