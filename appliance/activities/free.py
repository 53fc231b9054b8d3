"""Free spelling: the letter being signed, and the word so far."""

from dataclasses import replace

from appliance.activities.activity import Activity
from appliance.activities.events import Spoken
from appliance.activities.phrases import Action, Say, advice_for
from appliance.activities.sitting import Sitting
from appliance.activities.view import Button, Entry, Legend, Mark, View
from appliance.reading.pipeline import Reading
from appliance.sighting import Advice
from appliance.spelling.events import Deleted, Spelling, Transcript, Typed, WordEnded

LONGEST_WORD = 60  # more than a screen shows; a hand that never pauses must not fill the memory
PROMPT_SECONDS = 3.0  # without a hand, before the screen asks for one: more than a pause between words
ADVICE_SECONDS = 0.5  # a hand on its way in or out is cut off for less


class FreeSpelling(Activity):
    """A finished word stays until the next one starts. With `charted`, the alphabet is there to copy from."""

    presses: Legend = (
        (Button.ONE, Action.DELETE),
        (Button.TWO, Action.CLEAR),
        (Button.THREE, Action.ALPHABET),
    )
    holds: Legend = ((Button.THREE, Action.ACTIVITY),)

    def __init__(self, sitting: Sitting, charted: bool = False) -> None:
        self._sitting = sitting
        self._chart = sitting.chart if charted else None
        if charted:
            self.presses, self.holds = (*self.presses[:2], *self.holds), ()
        self._transcript = Transcript()
        self._spelling = Spelling()
        self._advice: Advice | None = None
        self._seconds = self._unadvised_seconds = 0.0
        self._hand_seconds = -PROMPT_SECONDS

    def step(self, reading: Reading) -> None:
        sighting, self._spelling = reading.sighting, reading.spelling
        for event in reading.spelling.events:
            if isinstance(event, Typed):
                self._transcript.words = [self._transcript.words[-1][1 - LONGEST_WORD :]]
            elif isinstance(event, WordEnded) and self._transcript.words[-1]:
                self._sitting.outputs.append(Spoken(self._transcript.text))
            self._transcript.apply([event])
        self._seconds, self._advice = sighting.seconds, sighting.advice
        if sighting.hand:
            self._hand_seconds = sighting.seconds
        if not sighting.advice or reading.spelling.letter:
            self._unadvised_seconds = sighting.seconds

    def act(self, entry: Entry) -> None:
        if entry is Action.CLEAR:
            self._transcript = Transcript()
        elif entry is Action.DELETE:
            ended = not self._transcript.words[-1]
            self._transcript.apply([Deleted(self._seconds)] * (1 + ended))

    def show(self, view: View) -> View:
        unsettled = self._spelling.unsettled
        word = "" if unsettled and not self._transcript.words[-1] else self._transcript.text
        view = replace(view, letter=self._spelling.letter, word=word, unsettled=unsettled, chart=self._chart)
        if self._advice and self._seconds - self._unadvised_seconds >= ADVICE_SECONDS:
            return replace(view, say=advice_for(self._advice), mark=Mark.UNSEEN)
        if self._chart:
            return replace(view, say=Say.YOUR_NAME)
        return replace(
            view, say=Say.RAISE_HAND if self._seconds - self._hand_seconds >= PROMPT_SECONDS else None
        )
