"""One person's time at the station: what they know, and where their results go."""

import random
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from appliance.activities.events import Marked, Output
from appliance.activities.view import Chart, Mastery
from appliance.classroom.class_files import ClassFiles
from appliance.classroom.clock import trusted_time
from appliance.classroom.graded_words import can_spell, graded_words
from appliance.classroom.progress import (
    COPYING,
    READING,
    RECENT_TRIES,
    Outcome,
    Pupil,
    Standing,
    Try,
    WordTry,
)
from appliance.classroom.short_names import given_name
from appliance.reading.classifier import Classifier

MOST_CHECKED = 500
MASTERED_TRIES = 3  # in a row, from memory and at the first try


class Sitting:
    """A guest has no `pupil`, and a standing that lasts only as long as the sitting."""

    def __init__(
        self,
        classifier: Classifier,
        class_files: ClassFiles,
        pupil: Pupil | None,
        standing: Standing,
        outputs: list[Output],
        chance: random.Random,
    ) -> None:
        self.classifier, self.pupil, self.standing = classifier, pupil, standing
        self.outputs, self.chance = outputs, chance
        self.alphabet = alphabet = classifier.model.manual_alphabet
        self.left = False
        """Whether they sign with the left hand."""
        self.last_copied = ""
        self._class_files = class_files
        # A teacher's model may know only some of the letters.
        shapes = {letter: alphabet.movements[letter].base for letter in alphabet.moving_letters}
        known = {None, *classifier.model.labels}
        self.letters = tuple(letter for letter in alphabet.letters if shapes.get(letter, letter) in known)
        """Those that the model can read."""

    @property
    def weeks_letters(self) -> list[str]:
        week = self._class_files.plan.current
        return [letter for letter in week.letters if letter in self.letters] if week else []

    @property
    def reached_letters(self) -> list[str]:
        """Those that the plan or the pupil has come to. With no plan, a guest may know any."""
        planned = self._class_files.plan.reached_letters.intersection(self.letters)
        if not (planned or self.pupil):
            return list(self.letters)
        return [letter for letter in self.letters if letter in planned or letter in self.standing.reached]

    @property
    def teachers_words(self) -> list[str]:
        """All of them, whether or not the model can spell them."""
        return self._class_files.words

    @property
    def graded_words(self) -> tuple[str, ...]:
        return graded_words(self.alphabet, self.letters)

    @property
    def own_name(self) -> str:
        """Empty for a guest, and for a name that the alphabet cannot spell."""
        name = given_name(self.pupil.name).upper() if self.pupil else ""
        return name if self.can_spell(name) else ""

    @property
    def chart(self) -> Chart:
        letters = tuple((letter, self._mastery(letter)) for letter in self.letters)
        return Chart(self.alphabet, letters, self.left, round(self.standing.best_pace or 0) or None)

    def can_spell(self, word: str) -> bool:
        return can_spell(self.alphabet, word, self.letters)

    def spellable(self, words: Iterable[str], most: int) -> list[str]:
        """The first that the model can spell. Checking all of a long list would hold up a frame."""
        return list(islice(filter(self.can_spell, islice(words, MOST_CHECKED)), most))

    def note_letter(self, mark: Marked, kept: bool = True) -> None:
        self.outputs.append(mark)
        if not kept:
            return
        if mark.outcome is Outcome.RIGHT:
            self.standing.reached.add(mark.asked)
        if mark.first and mark.activity != COPYING:
            recent = self.standing.recent
            recent[mark.asked] = [*recent.get(mark.asked, ()), mark.outcome][-RECENT_TRIES:]
        if self.pupil:
            who, plan = (self.pupil.id, self.alphabet.name), self._class_files.plan.current_name
            self._class_files.record(
                Try(
                    *who, mark.asked, mark.activity, mark.outcome, mark.seen, mark.first, plan, trusted_time()
                )
            )

    def note_word(self, word: str, activity: str, outcome: Outcome, pace: float | None) -> None:
        if activity == READING:
            self.standing = replace(self.standing, reading_pace=pace)
        else:
            best_pace = max(pace or 0, self.standing.best_pace or 0) or None
            self.standing = replace(self.standing, last_word=word, best_pace=best_pace)
        if self.pupil:
            who, plan = (self.pupil.id, self.alphabet.name), self._class_files.plan.current_name
            self._class_files.record(WordTry(*who, word, activity, outcome, pace, plan, trusted_time()))

    def choose_skin(self, skin: int) -> None:
        self.standing = replace(self.standing, skin=skin)
        if self.pupil:
            self._class_files.set_skin(self.pupil, skin)

    def _mastery(self, letter: str) -> Mastery:
        if self.standing.recent.get(letter, [])[-MASTERED_TRIES:] == [Outcome.RIGHT] * MASTERED_TRIES:
            return Mastery.MASTERED
        return Mastery.LEARNING if letter in self.standing.reached else Mastery.NEW
