"""Free spelling: the letter being signed, and the word so far."""

from collections.abc import Callable
from dataclasses import replace

from appliance.activities.view import Action, Mark, Say, View
from appliance.reading.pipeline import Reading
from appliance.spelling.events import Deleted, Transcript, Typed, WordEnded

LONGEST_WORD = 60  # more than a screen shows; a hand that never pauses must not fill the memory
PROMPT_SECONDS = 1.0  # without a hand, before the screen asks for one


class FreeSpelling:
    """A finished word stays until the next one starts."""

    def __init__(self, when_word: Callable[[str], None]) -> None:
        self._when_word = when_word
        self._transcript = Transcript()
        self._letter = ""
        self._say: Say | None = Say.RAISE_HAND
        self._hand_seconds = -PROMPT_SECONDS

    def step(self, reading: Reading) -> None:
        sighting = reading.sighting
        for event in reading.spelling.events:
            writing = bool(self._transcript.words[-1])
            if isinstance(event, Typed):
                self._transcript.words = [self._transcript.words[-1][1 - LONGEST_WORD :]]
            elif isinstance(event, WordEnded) and writing:
                self._when_word(self._transcript.text)
            self._transcript.apply([event])
        self._letter = reading.spelling.letter
        if sighting.hand:
            self._hand_seconds = sighting.seconds
        if sighting.advice and not self._letter:
            self._say = Say.__members__.get(sighting.advice.name, Say.UNSEEN)
        else:
            self._say = Say.RAISE_HAND if sighting.seconds - self._hand_seconds >= PROMPT_SECONDS else None

    def act(self, action: Action) -> None:
        if action is Action.CLEAR:
            self._transcript = Transcript()
        elif action is Action.DELETE:
            ended = not self._transcript.words[-1]
            self._transcript.apply([Deleted(self._hand_seconds)] * (1 + ended))

    def show(self, view: View) -> View:
        mark = None if self._say in (None, Say.RAISE_HAND) else Mark.UNSEEN
        return replace(view, letter=self._letter, word=self._transcript.text, say=self._say, mark=mark)
