"""Reading practice: the drawn hand spells a word, and the pupil chooses it, types it or signs it back."""

import difflib
import math
from dataclasses import replace

from appliance.activities.activity import Activity, summarised
from appliance.activities.demonstration import WAIT_SECONDS, can_draw, demonstration, time_within
from appliance.activities.events import Marked, Spoken
from appliance.activities.phrases import Action, Say
from appliance.activities.sitting import Sitting
from appliance.activities.view import Board, Button, Entry, Legend, Mark, Reference, View
from appliance.alphabets import CannotSpellError
from appliance.classroom.names import plain
from appliance.classroom.progress import Outcome
from appliance.reading.pipeline import Reading
from appliance.spelling.events import Typed, WordEnded

PACES = (35, 50, 70, 95, 125, 160, 200)
"""In letters a minute, from a first reader's to a fluent signer's."""
ROUND = 5
FASTER_AFTER = 2  # words in a row, each read at its first showing
WORDS_A_GRADE = 16
MOST_COMPARED = 100  # of a long list, in the search for words that look alike
PRAISE_SECONDS = 2.5
ANSWER_SECONDS = 0.6  # an answer that comes sooner was meant for the last word
REPEAT_SECONDS = 7.0  # with no hand up, before the word is spelled again unasked


def words_to_read(sitting: Sitting) -> list[str]:
    """Some of the teacher's, or else of the graded lists, which open as the pace rises."""
    opened = sitting.graded_words[: WORDS_A_GRADE * (1 + _level_of(sitting))]
    for words in (sitting.teachers_words, opened):
        drawn = sitting.spellable(sitting.chance.sample(words, min(len(words), MOST_COMPARED)), 2 * ROUND)
        if chosen := [word for word in drawn if can_draw(sitting.alphabet, word)]:
            return chosen[:ROUND]
    return []


def _level_of(sitting: Sitting) -> int:
    return max(sum(pace <= (sitting.standing.reading_pace or 0) for pace in PACES) - 1, 0)


class ReadingPractice(Activity):
    """Each word has one try. After a miss the hand spells it slowly, beside its letters."""

    def __init__(self, name: str, sitting: Sitting, words: list[str], seconds: float) -> None:
        self._name, self._sitting, self._words, self._seconds = name, sitting, words, seconds
        self._level, self._run = _level_of(sitting), 0
        self._first_tries: list[tuple[str, Outcome]] = []
        self._signed: list[str] = []
        self._listening_seconds = self._quiet_seconds = seconds
        self._signing = False
        """Whether the cards are put away, since a finger that points looks like a letter."""
        self._start_word()

    def step(self, reading: Reading) -> None:
        self._seconds = reading.sighting.seconds
        if self._closing:
            if self._seconds >= self._closing_until_seconds:
                self._after_closing()
            return
        self._unsettled = reading.spelling.unsettled
        if reading.sighting.hand:
            self._quiet_seconds = max(self._quiet_seconds, self._seconds)
        elif self._seconds - self._quiet_seconds >= REPEAT_SECONDS:
            self.act(Action.REPEAT)
        for event in reading.spelling.events:
            if isinstance(event, Typed) and event.since_seconds > self._listening_seconds:
                self._signed = [*self._signed, event.letter][-len(self._signs) :]
            ended = isinstance(event, WordEnded) or len(self._signed) == len(self._signs)
            if self._signed == self._signs or (self._signing and ended and self._signed):
                self._judge(self._signed)

    def act(self, entry: Entry) -> None:
        if self._closing:
            return
        if isinstance(entry, str):
            self.answer(entry)
        elif entry is Action.REPEAT:
            self._repeated = True
            self._spell(PACES[self._level])
        elif entry in (Action.SIGN_BACK, Action.CHOOSE):
            self._signing = entry is Action.SIGN_BACK
            self._listen()

    def answer(self, text: str) -> None:
        text = "".join(text.split()).upper()
        if text and self._seconds - self._asked_seconds >= ANSWER_SECONDS:
            try:
                self._judge(self._sitting.alphabet.signs(text))
            except CannotSpellError:
                self._judge([text])

    def resume(self, seconds: float) -> None:
        self._seconds = seconds
        if not self._closing:
            self._listen()
            self._spell(PACES[self._level])

    def show(self, view: View) -> View:
        view = replace(view, reference=self._reference, steps=(self._index, len(self._words)))
        if self._closing:
            return self._with_answer(view)
        if self._signing:
            word, unsettled = "".join(self._signed), self._unsettled
            return replace(view, say=Say.SIGN_BACK, word=word, unsettled=unsettled, steps=None, typing=True)
        actions = (Action.REPEAT, Action.SIGN_BACK, Action.ACTIVITY)
        columns = tuple(((word,), (action,)) for word, action in zip(self._choices, actions, strict=True))
        return replace(view, say=Say.WHAT_WORD, board=Board(columns), typing=True)

    @property
    def presses(self) -> Legend:  # type: ignore[override]
        if self._closing:
            return ((Button.THREE, Action.ACTIVITY),)
        signing = (Action.REPEAT, Action.CHOOSE, Action.ACTIVITY)
        return tuple(zip(Button, signing if self._signing else self._choices, strict=True))

    @property
    def holds(self) -> Legend:  # type: ignore[override]
        actions = (Action.REPEAT, Action.SIGN_BACK, Action.ACTIVITY)
        return () if self._closing or self._signing else tuple(zip(Button, actions, strict=True))

    def _with_answer(self, view: View) -> View:
        tiles = tuple(self._sitting.alphabet.written(self._word))
        view = replace(view, say=self._closing, tiles=tiles, position=len(tiles))
        if self._closing is not Say.IT_WAS:
            return replace(view, mark=Mark.RIGHT)
        formed = demonstration(self._sitting.alphabet, self._word).formed
        position = sum(sign.seconds <= time_within(self._reference, self._seconds) for sign in formed[1:])
        return replace(view, mark=Mark.NOT_YET, position=position, letter=formed[position].sign)

    def _start_word(self) -> None:
        self._index = len(self._first_tries)
        self._word = self._words[self._index]
        self._signs = self._sitting.alphabet.signs(self._word)
        self._choices = self._sitting.chance.sample([self._word, *self._look_alikes()], len(Button))
        self._closing: Say | None = None
        self._closing_until_seconds = math.inf
        self._repeated, self._asked_seconds = False, self._seconds
        self._listen()
        self._spell(PACES[self._level])

    def _listen(self) -> None:
        self._signed, self._unsettled, self._listening_seconds = [], "", self._seconds

    def _spell(self, pace: float) -> None:
        """As another person's right hand looks."""
        alphabet = self._sitting.alphabet
        self._reference = Reference(alphabet, self._word, True, self._seconds, pace)
        self._quiet_seconds = (
            self._seconds + WAIT_SECONDS + demonstration(alphabet, self._word, pace).duration
        )

    def _look_alikes(self) -> list[str]:
        """Two other answers that a glance at the length or the first letter does not rule out."""
        sitting, word, signs = self._sitting, self._word, self._signs
        listed = sitting.chance.sample(
            sitting.teachers_words, min(len(sitting.teachers_words), MOST_COMPARED)
        )
        others = {plain(other): other for other in (*listed, *sitting.graded_words)}
        others.pop(plain(word), None)  # PAPA and PAPÁ are signed alike

        def likeness(other: str) -> float:
            shared = difflib.SequenceMatcher(None, word, other).ratio()
            return shared + (other[0] == word[0]) / 2 - abs(len(other) - len(word)) / 4

        alike = sitting.spellable(sorted(others.values(), key=likeness, reverse=True), 2)
        return [*alike, word + signs[0], word + signs[0] * 2][:2]  # a tiny alphabet may have no others

    def _judge(self, signs: list[str]) -> None:
        if self._closing:
            return
        right = "".join(signs) == "".join(self._signs)
        outcome = Outcome.RIGHT if right else Outcome.MISSED
        self._first_tries.append((self._word, outcome))
        self._run = self._run + 1 if right and not self._repeated else 0
        seconds = PRAISE_SECONDS
        if not right:
            self._level, self._closing = max(self._level - 1, 0), Say.IT_WAS
            self._reference = Reference(self._sitting.alphabet, self._word, True, self._seconds)
            seconds = WAIT_SECONDS + demonstration(self._sitting.alphabet, self._word).duration
        elif self._run >= FASTER_AFTER and self._level + 1 < len(PACES):
            self._level, self._run, self._closing = self._level + 1, 0, Say.FASTER
        else:
            self._closing = Say.RIGHT
        self._closing_until_seconds = self._seconds + seconds
        seen = "" if right else "".join(signs)
        self._sitting.outputs += [
            Marked(self._seconds, self._name, self._word, outcome, seen, True),
            Spoken(self._word),
        ]
        self._sitting.note_word(self._word, self._name, outcome, PACES[self._level])

    def _after_closing(self) -> None:
        if len(self._first_tries) < len(self._words):
            self._start_word()
        else:
            self.finished = True
            self.summary = replace(summarised(self._first_tries, 0), pace=PACES[self._level])
