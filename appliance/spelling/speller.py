"""From sightings to text. The hand's coming and going makes the words, and the decoder makes the letters."""

import functools
import math
from collections.abc import Sequence

from appliance.alphabets import Alphabet
from appliance.sighting import DELETE, NOT_LETTERS, NOTHING, SPACE, Sighting
from appliance.spelling.decoder import Decoder, Sign
from appliance.spelling.events import Deleted, Event, Spelling, Typed, WordEnded
from appliance.spelling.evidence import Witness
from appliance.spelling.hand_geometry import HandGeometry
from appliance.vision.hand import WRIST, Hand

PAUSE_SECONDS = 1.0  # with the hand down; the tracker can lose a hand that is up for nearly as long
IDLE_SECONDS = 3.0  # with the hand up but making no letter
LOWERED_PALMS = 1.5  # this far below its last letter, a hand is down though still in view
TOP_EDGE_PALMS, REACH_SECONDS = 1.0, 1.5  # a hand that appears hanging there is reaching, unless it stays
FINDING_SECONDS = 0.35  # a hand found this soon in a stream was there from its start
LINGER_SECONDS = 0.35  # a letter stays on screen while the hand changes to the next
REPEAT_SECONDS, STOP_SECONDS = 0.06, 0.2  # frames that only repeat the last scores are weighed as one


class Speller:
    """`labels` and `threshold` are the model's. `gestures` turns on its SPACE and DELETE, if it has them."""

    def __init__(self, alphabet: Alphabet, labels: Sequence[str], threshold: float, gestures: bool) -> None:
        still = [label for label in labels if label not in ((NOTHING,) if gestures else NOT_LETTERS)]
        self._alphabet, self._new_witness = alphabet, functools.partial(Witness, alphabet, still, threshold)
        self._witness, self._decoder = self._new_witness(False), Decoder(alphabet)
        self._last = Sighting(-math.inf)
        self._opened = self._seconds = self._ends_seconds = self._idle_seconds = math.inf
        self._letter_y, self._reach_seconds, self._in_word = 0.0, 0.0, False

    def step(self, sighting: Sighting) -> Spelling:
        now, self._opened = sighting.seconds, min(self._opened, sighting.seconds)
        events = self._settle(now, ended=True) if now >= self._ends_seconds else []
        if sighting.scores != self._last.scores or now - self._last.seconds >= REPEAT_SECONDS:
            if sighting.hand and sighting.scores:
                self._watch(sighting, sighting.hand)
            if self._decoder.signs[self._decoder.settled :]:
                events += self._settle(now, ended=False)
            self._seconds = now
        signs = self._decoder.signs
        shown = self._letters(signs[-1]) if signs and now - signs[-1].end <= LINGER_SECONDS else []
        unsettled = (letter for sign in signs[self._decoder.settled :] for letter in self._letters(sign))
        return Spelling("".join(shown[:1]), tuple(events), "".join(unsettled))

    def finish(self, seconds: float) -> Spelling:
        """The stream has ended, so the hand stops, which may complete a movement. Another may follow."""
        if self._last.hand and self._last.seconds == self._seconds >= self._reach_seconds:
            hand = HandGeometry.of(self._last.hand.points)
            if (seen := self._witness.weigh(self._last.scores, hand, seconds, seconds + STOP_SECONDS)).made:
                self._decoder.step(seen)
        self._last, self._opened, self._seconds = Sighting(-math.inf), math.inf, math.inf
        return Spelling("", tuple(self._settle(seconds, ended=True)))

    def _watch(self, sighting: Sighting, tracked: Hand) -> None:
        now, hand = sighting.seconds, HandGeometry.of(tracked.points)
        y, wrist_y, palm = hand.centre[1].item(), tracked.points[WRIST, 1].item(), hand.palm.item()
        last, away_seconds = self._last.hand, now - self._last.seconds
        if not last or last.track != tracked.track or away_seconds >= PAUSE_SECONDS:
            enters = now - self._opened > FINDING_SECONDS
            self._witness = self._new_witness(enters)
            self._reach_seconds = now + REACH_SECONDS * (enters and wrist_y < TOP_EDGE_PALMS * palm)
        self._last = sighting
        if now < self._reach_seconds and wrist_y < y:
            return
        self._decoder.step(seen := self._witness.weigh(sighting.scores, hand, self._seconds, now))
        if seen.made or max(seen.held.values()) > 0:
            self._letter_y, self._idle_seconds = y, now + IDLE_SECONDS
        if y - self._letter_y < LOWERED_PALMS * palm and self._idle_seconds < math.inf:
            self._ends_seconds = min(now + PAUSE_SECONDS, self._idle_seconds)

    def _settle(self, now: float, ended: bool) -> list[Event]:
        events: list[Event] = []
        for sign in (*self._decoder.settle(now, ended), *[None] * ended):
            if sign is None or sign.name == SPACE:
                events += [WordEnded(now)] * self._in_word
            else:
                typed = (Typed(letter, sign.chance, now, sign.start) for letter in self._letters(sign))
                events += [Deleted(now)] if sign.name == DELETE else typed
            self._in_word = bool(sign and sign.name != SPACE)
        if ended:
            self._decoder = Decoder(self._alphabet)
            self._ends_seconds = self._idle_seconds = math.inf
        return events

    def _letters(self, sign: Sign) -> list[str]:
        """A gesture spells none, and a movement such as ZZ spells two."""
        if sign.name in self._alphabet.movements:
            return self._alphabet.signs(sign.name)
        return [] if sign.name in NOT_LETTERS else [sign.name]
