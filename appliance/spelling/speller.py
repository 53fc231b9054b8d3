"""From sightings to letters and words, by time. docs/words.md says what a signer can expect.

This follows the hand's coming and going, which makes the words. `typist` makes the letters.
"""

import math

from appliance.alphabets import Alphabet
from appliance.sighting import NOT_LETTERS, NOTHING, Sighting
from appliance.spelling.doubles import Doubles
from appliance.spelling.events import Spelling
from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.holding import Glimpse, Holding
from appliance.spelling.motion import MotionWatcher
from appliance.spelling.typist import Typist
from appliance.vision.hand import WRIST, Hand

PAUSE_SECONDS = 1.0  # with the hand down; the tracker can lose a hand that is up for nearly as long
IDLE_SECONDS = 3.0  # with the hand up but making no letter
LOWERED_PALMS = 1.5  # this far below its last letter, a hand is down though still in view
STRAYED_PALMS = 4.0  # the diagonal of a large Z
FINDING_SECONDS = 0.3  # a hand that is found within this of a stream's start was there from the start
TOP_EDGE_PALMS = 0.75  # a hand that appears hanging from this near the top,
REACH_PALMS = 0.2  # and comes this much further down, is reaching for something


class Speller:
    """`gestures` turns on the SPACE and DELETE of a model that has them."""

    def __init__(self, alphabet: Alphabet, threshold: float, gestures: bool = False) -> None:
        self._unread = (NOTHING,) if gestures else NOT_LETTERS
        self._holding = Holding(threshold)
        self._motion = MotionWatcher(alphabet)
        self._doubles = Doubles([sign[0] for sign, movement in alphabet.movements.items() if movement.slides])
        self._typist = Typist(alphabet.movements, self._unread, threshold)
        self._opened_seconds: float | None = None
        self._last: Glimpse | None = None
        self._track, self._absent, self._reaching = 0, False, False
        self._hung_from_y: float | None = None
        self._up_seconds = self._signing_seconds = self._letter_y = 0.0

    def step(self, sighting: Sighting) -> Spelling:
        now = sighting.seconds
        if self._opened_seconds is None:
            self._opened_seconds = now
        if now - self._up_seconds >= PAUSE_SECONDS or now - self._signing_seconds >= IDLE_SECONDS:
            self._typist.end_word(now)
        if self._last and now - self._last.seconds >= PAUSE_SECONDS:
            self._forget()
        if sighting.hand and sighting.scores:
            self._watch(sighting.hand, sighting, entering=now - self._opened_seconds > FINDING_SECONDS)
        else:
            self._typist.miss(now)
        self._absent = sighting.hand is None
        return self._typist.spelling(now)

    def finish(self, seconds: float) -> Spelling:
        """The stream has ended, which counts as the hand leaving. The next sighting may start another."""
        if self._last and seconds - self._last.seconds < FINDING_SECONDS / 2 and self._doubles.finish():
            self._typist.double(self._last)
        self._typist.end_word(seconds)
        self._forget()
        self._opened_seconds = None
        return self._typist.spelling(seconds)

    def _watch(self, hand: Hand, sighting: Sighting, entering: bool) -> None:
        now, form = sighting.seconds, HandGeometry.of(hand.points)
        palm, y, wrist_y = form.palm.item(), form.centre[1].item(), hand.points[WRIST, 1].item()
        if self._last is None or (hand.track != self._track and not self._came_back(self._last.form, form)):
            self._holding.reset()
            self._motion.reset()
            self._doubles.reset(entering)
            self._hung_from_y = y if entering and wrist_y < TOP_EDGE_PALMS * palm else None
            self._reaching = False
        self._track = hand.track
        self._last = glimpse = self._holding.step(now, form, self._motion.step(form, now), sighting.scores)
        # An arm that reaches in from above would otherwise spell Q, M and N. A signer's comes from below.
        if wrist_y > y:
            self._hung_from_y, self._reaching = None, False
        elif self._hung_from_y is not None:
            self._reaching |= y - self._hung_from_y > REACH_PALMS * palm
        if self._reaching:
            return
        showing = self._typist.watch(glimpse, self._doubles.step(glimpse))
        if showing and glimpse.calm:
            self._letter_y = y
        if showing or y - self._letter_y < LOWERED_PALMS * palm:
            self._up_seconds = now
        if showing or glimpse.label not in self._unread:
            self._signing_seconds = now

    def _came_back(self, last: HandGeometry, form: HandGeometry) -> bool:
        """Whether what the tracker calls a new hand is the one that it lost, as in the blur of a Z."""
        return self._absent and math.dist(form.centre, last.centre) < STRAYED_PALMS * last.palm.item()

    def _forget(self) -> None:
        self._last = None
        self._typist.forget()
