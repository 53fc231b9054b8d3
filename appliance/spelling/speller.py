"""From sightings to text. The hand's coming and going makes the words, and the decoder makes the letters."""

import functools
import math
from collections.abc import Sequence

from appliance.alphabets import Alphabet
from appliance.sighting import DELETE, NOT_LETTERS, NOTHING, SPACE, Sighting
from appliance.spelling.decoder import Decoder, Sign
from appliance.spelling.events import Deleted, Event, Spelling, Typed, WordEnded
from appliance.spelling.evidence import Evidence, Witness
from appliance.spelling.hand_geometry import HandGeometry
from appliance.vision.hand import WRIST, Hand

PAUSE_SECONDS = 1.0  # with the hand down; the tracker can lose a hand that is up for nearly as long
IDLE_SECONDS = 3.0  # with the hand up but making no letter
LOWERED_PALMS = 1.5  # this far below its last letter, a hand is down though still in view
STRAYED_PALMS = 4.0  # the diagonal of a large Z: a hand found again within this is the one that was lost
TOP_EDGE_PALMS, REACH_SECONDS = 1.0, 1.5  # a hand that appears hanging there is reaching, unless it stays
FINDING_SECONDS = 0.35  # a hand found this soon in a stream was there from its start
LINGER_SECONDS = 0.35  # a letter stays on screen while the hand changes to the next
BATCH_SECONDS = 0.13  # frames that only confirm the letter on screen are searched as one


class Speller:
    """`labels` and `threshold` are the model's. `gestures` turns on its SPACE and DELETE, if it has them."""

    def __init__(self, alphabet: Alphabet, labels: Sequence[str], threshold: float, gestures: bool) -> None:
        still = [label for label in labels if label not in ((NOTHING,) if gestures else NOT_LETTERS)]
        self._alphabet, self._new_witness = alphabet, functools.partial(Witness, alphabet, still, threshold)
        self._witness, self._decoder = self._new_witness(False), Decoder(alphabet)
        self._last: tuple[float, HandGeometry, int] | None = None
        self._batch: Evidence | None = None
        self._opened = self._seconds = self._ends_seconds = self._idle_seconds = math.inf
        self._letter_y, self._reach_seconds, self._in_word = 0.0, 0.0, False

    def step(self, sighting: Sighting) -> Spelling:
        now, self._opened = sighting.seconds, min(self._opened, sighting.seconds)
        events = self._settle(now, ended=True) if now >= self._ends_seconds else []
        if sighting.hand and sighting.scores:
            self._watch(sighting, sighting.hand)
        if self._decoder.signs[self._decoder.settled :] and not (self._batch and sighting.hand):
            events += self._settle(now, ended=False)
        self._seconds, signs = now, self._decoder.signs
        shown = self._letters(signs[-1]) if signs and now - signs[-1].end <= LINGER_SECONDS else []
        unsettled = (letter for sign in signs[self._decoder.settled :] for letter in self._letters(sign))
        return Spelling("".join(shown[:1]), tuple(events), "".join(unsettled))

    def finish(self, seconds: float) -> Spelling:
        """The stream has ended, which counts as the hand leaving. The next sighting may start another."""
        self._last, self._opened, self._seconds = None, math.inf, math.inf
        return Spelling("", tuple(self._settle(seconds, ended=True)))

    def _watch(self, sighting: Sighting, tracked: Hand) -> None:
        now, hand = sighting.seconds, HandGeometry.of(tracked.points)
        y, wrist_y, palm = hand.centre[1].item(), tracked.points[WRIST, 1].item(), hand.palm.item()
        then, last, track = self._last or (-math.inf, hand, tracked.track)
        came_back = then < self._seconds and math.dist(hand.centre, last.centre) < STRAYED_PALMS * palm
        if now - then >= PAUSE_SECONDS or not (tracked.track == track or came_back):
            enters = now - self._opened > FINDING_SECONDS
            self._witness = self._new_witness(enters)
            self._reach_seconds = now + REACH_SECONDS * (enters and wrist_y < TOP_EDGE_PALMS * palm)
        self._last = now, hand, tracked.track
        if now < self._reach_seconds and wrist_y < y:
            return
        seen, signs = self._witness.weigh(sighting, hand, now - self._seconds), self._decoder.signs
        best = max(seen.held.values())
        confirms = (
            signs and not seen.made and seen.kept.get(signs[-1].name, seen.held[signs[-1].name]) == best > 0
        )
        if not confirms:
            self._search()
        self._batch = self._batch.joined(seen) if self._batch else seen
        if not confirms or self._batch.end - self._batch.start > BATCH_SECONDS:
            self._search()
        if seen.made or best > 0:
            self._letter_y, self._idle_seconds = y, now + IDLE_SECONDS
        if y - self._letter_y < LOWERED_PALMS * palm and self._idle_seconds < math.inf:
            self._ends_seconds = min(now + PAUSE_SECONDS, self._idle_seconds)

    def _search(self) -> None:
        if self._batch:
            self._decoder.step(self._batch)
        self._batch = None

    def _settle(self, now: float, ended: bool) -> list[Event]:
        self._search()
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
