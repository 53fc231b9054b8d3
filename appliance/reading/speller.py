"""Debouncing sightings into letters and words, by time."""

from appliance.reading.model import Model
from appliance.reading.sighting import Sighting
from appliance.reading.spelling import Event, Spelling, Typed, WordEnded

HOLD_SECONDS = 0.25
PAUSE_SECONDS = 1.0


class Speller:
    def __init__(self, model: Model, gestures: bool = False) -> None:
        self._threshold = model.threshold
        self._candidate, self._since, self._held = "", 0.0, ""
        self._last_hand: float | None = None

    def step(self, sighting: Sighting) -> Spelling:
        now = sighting.seconds
        if sighting.hand is None:
            paused = self._last_hand is not None and now - self._last_hand >= PAUSE_SECONDS
            return self.finish(now) if paused else Spelling(self._held)
        self._last_hand = now
        letter = sighting.shown(self._threshold)
        if letter != self._candidate:
            self._candidate, self._since = letter, now
        events: tuple[Event, ...] = ()
        if now - self._since >= HOLD_SECONDS and letter != self._held:
            self._held = letter
            events = (Typed(letter, sighting.scores[letter], now),) if letter else ()
        return Spelling(self._held, events)

    def finish(self, seconds: float) -> Spelling:
        """The stream has ended, which counts as the hand leaving."""
        self._candidate, self._held, self._last_hand = "", "", None
        return Spelling("", (WordEnded(seconds),))
