"""A kiosk's welcome: the drawn hand spells a greeting, and then leads a visitor through it."""

from dataclasses import replace

from appliance.activities.courses import Course
from appliance.activities.demonstration import can_draw, demonstration, time_within
from appliance.activities.lesson import Lesson
from appliance.activities.marker import Miss
from appliance.activities.phrases import Action, Say
from appliance.activities.sitting import Sitting
from appliance.activities.view import Button, Entry, Reference, View
from appliance.alphabets import Alphabet

OWN_SIGNS = 3
OWN_SECONDS = 4.0  # that many other signs this quickly are a word of the visitor's own


def invite(view: View, alphabet: Alphabet, since_seconds: float, seconds: float) -> View:
    """What an idle station shows."""
    view, word = replace(view, idle=True, say=Say.INVITE), alphabet.greeting
    if not can_draw(alphabet, word):
        return view
    reference = Reference(alphabet, word, since_seconds=since_seconds)
    performance = demonstration(alphabet, word)
    elapsed = time_within(reference, seconds)
    position = sum(sign.seconds <= elapsed for sign in performance.formed[1:])
    letter, tiles = performance.formed[position].sign, tuple(alphabet.written(word))
    return replace(view, letter=letter, tiles=tiles, position=position, reference=reference)


class Greeting(Lesson):
    """It gives way at once to someone who can already spell."""

    presses = ((Button.ONE, Action.SKIP), (Button.TWO, Action.GO_ON), (Button.THREE, Action.ACTIVITY))
    keeps_results = False

    def __init__(self, name: str, sitting: Sitting, seconds: float) -> None:
        self._missed_seconds: list[float] = []
        super().__init__(
            name, sitting, Course([sitting.alphabet.greeting]), seconds, copying=True, spelling=True
        )

    def act(self, entry: Entry) -> None:
        self.finished |= entry is Action.GO_ON
        super().act(entry)

    def _note(self, miss: Miss) -> None:
        super()._note(miss)
        if miss.counts:
            recent = [seconds for seconds in self._missed_seconds if self._seconds - seconds < OWN_SECONDS]
            self._missed_seconds = [*recent, self._seconds]
            self.finished |= len(self._missed_seconds) >= OWN_SIGNS
