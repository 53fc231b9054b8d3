"""Asking for letters or words, marking each letter, and moving on."""

from collections.abc import Callable
from dataclasses import replace

from appliance.activities.attempt import Attempt, Miss
from appliance.activities.courses import Course
from appliance.activities.view import Action, Mark, Reference, Say, View
from appliance.alphabets import Alphabet
from appliance.classroom.progress import Outcome
from appliance.reading.classifier import Classifier
from appliance.reading.pipeline import Reading
from appliance.sighting import Advice

# The pace is set for a child who is learning to read; it has not been tried on one.
PRAISE_SECONDS = 1.2
FINISHED_SECONDS = 3.0
READ_SECONDS = 4.0  # a message stays at least this long, unless the pupil does something new
UNSEEN_SECONDS = 1.0
HELP_TRIES = 2  # in a quiz or a word, before the drawn hand comes to help
OFFER_TRIES = 3
OFFER_SECONDS = 20.0  # for a pupil whose tries the station never makes out
LOWERED_SECONDS = 3.0  # with the hand down, to take up the offer
GIVE_UP_SECONDS = 45.0
SIDE_SECONDS = 0.7  # of seeing the other hand, before the drawn one changes sides


class Lesson:
    def __init__(
        self,
        course: Course,
        alphabet: Alphabet,
        classifier: Classifier,
        when_marked: Callable[[str, Outcome, str], None],
        when_word: Callable[[str], None],
        seconds: float,
        copying: bool = False,
        spelling: bool = False,
    ) -> None:
        """`copying` shows the drawn hand from the start; `spelling` says that the tasks are words.

        `when_marked` gets each try's letter, its outcome and what a miss was read as.
        """
        self._course, self._alphabet, self._classifier = course, alphabet, classifier
        self._when_marked, self._when_word = when_marked, when_word
        self._copying, self._spelling = copying, spelling
        self._seconds = seconds
        self._left, self._side_seconds = False, 0.0
        self._advice: Advice | None = None
        self._start_task("")

    def step(self, reading: Reading) -> None:
        sighting = reading.sighting
        now = sighting.seconds
        if sighting.hand:
            self._follow_side(sighting.hand.left, now - self._seconds)
        self._seconds, self._advice = now, sighting.advice
        if self._closing:
            if now >= self._closing_until_seconds:
                self._after_closing()
            return
        if miss := self._attempt.step(reading):
            self._note(miss)
        if self._attempt.passed:
            self._end_letter(Outcome.RIGHT)
        else:
            self._weigh_offer()

    def act(self, action: Action) -> None:
        if action is Action.SKIP and not self._closing:
            self._end_letter(Outcome.SKIPPED)

    def resume(self, seconds: float) -> None:
        """Carry on after a menu, whose time does not count."""
        self._seconds = seconds
        if not self._closing:
            self._start_letter("")

    def show(self, view: View) -> View:
        letter = self._attempt.letter
        view = replace(view, letter=letter, steps=self._course.steps)
        if self._spelling:
            view = replace(view, word=self._course.task, position=self._position, skipped=self._skipped)
        # Only the drawn hand can show which way to turn.
        turning = self._miss and self._miss.hint and self._miss.hint.then is Say.TURN
        helping = self._copying or self._tries >= HELP_TRIES or self._offered or turning
        if helping and letter in self._alphabet.poses:
            view = replace(view, reference=Reference(letter, self._left, self._attempt.started_seconds))
        if self._closing is Say.FINISHED:
            view = replace(view, steps=(self._course.steps[1],) * 2)
        if self._closing:
            return replace(
                view, say=self._closing, mark=None if self._closing is Say.MOVING_ON else Mark.RIGHT
            )
        return self._with_message(view)

    def _with_message(self, view: View) -> View:
        unseen = self._unseen_seconds >= UNSEEN_SECONDS
        since_said = self._seconds - self._said_seconds
        # The offer takes turns with the hint, which may still be all that the pupil needs.
        if self._offered and (unseen or not self._miss or since_said // READ_SECONDS % 2):
            return replace(view, say=Say.OFFER_BUTTON if view.presses and not unseen else Say.OFFER)
        if unseen and (self._advice or since_said >= READ_SECONDS):
            say = Say.__members__.get(self._advice.name if self._advice else "", Say.UNSEEN)
            return replace(view, say=say, mark=Mark.UNSEEN)
        if self._miss and (hint := self._miss.hint):
            return replace(view, say=hint.say, then=hint.then, fingers=hint.fingers, mark=Mark.NOT_YET)
        if self._miss:
            say = Say.LOOKS_LIKE if self._miss.seen_as else Say.NOT_YET
            return replace(view, say=say, about=self._miss.seen_as, mark=Mark.NOT_YET)
        if self._is_double:
            return replace(view, say=Say.AGAIN, about=view.letter)
        say = Say.COPY if view.reference else Say.SPELL if self._spelling else Say.SIGN
        return replace(view, say=say)

    @property
    def _is_double(self) -> bool:
        """Whether the letter that is due has just been signed, in the same word."""
        last = self._position - 1
        return last >= 0 and last not in self._skipped and self._signs[last] == self._signs[self._position]

    @property
    def _unseen_seconds(self) -> float:
        return self._seconds - (self._attempt.seen_seconds or self._attempt.started_seconds)

    def _start_task(self, before: str) -> None:
        task = self._course.task
        self._signs = self._alphabet.signs(task) if self._spelling else [task]
        self._position, self._easy = 0, True
        self._skipped: tuple[int, ...] = ()
        self._closing: Say | None = None
        self._closing_until_seconds = 0.0
        self._start_letter(before)

    def _start_letter(self, before: str) -> None:
        letter = self._signs[self._position]
        if before == letter and not self._is_double:
            before = ""
        self._attempt = Attempt(letter, before, self._alphabet, self._classifier, self._seconds)
        self._miss: Miss | None = None
        self._tries = 0
        self._said_seconds = self._seconds
        self._offered_seconds: float | None = None

    @property
    def _offered(self) -> bool:
        return self._offered_seconds is not None

    def _note(self, miss: Miss) -> None:
        self._miss, self._said_seconds = miss, self._seconds
        if miss.counts:
            self._tries += 1
            self._easy = False
            self._when_marked(self._attempt.letter, Outcome.MISSED, miss.seen_as)

    def _weigh_offer(self) -> None:
        spent = self._seconds - self._attempt.started_seconds
        if self._offered_seconds is None:
            if self._tries >= OFFER_TRIES or (spent >= OFFER_SECONDS and self._unseen_seconds < READ_SECONDS):
                self._offered_seconds = self._seconds
        elif (
            min(self._unseen_seconds, self._seconds - self._offered_seconds) >= LOWERED_SECONDS
            or self._seconds - self._offered_seconds >= GIVE_UP_SECONDS
        ):
            # With no try at all, there may be no one there but a hand on the desk.
            self._end_letter(Outcome.SKIPPED, recorded=self._tries > 0)

    def _end_letter(self, outcome: Outcome, recorded: bool = True) -> None:
        right, letter = outcome is Outcome.RIGHT, self._attempt.letter
        if recorded:
            self._when_marked(letter, outcome, "")
        self._easy = self._easy and right
        self._skipped += () if right else (self._position,)
        self._position += 1
        # The shape that the hand is still in must not count as a try at the next letter.
        self._before = letter if right else self._miss.seen_as if self._miss else ""
        if self._position < len(self._signs):
            self._start_letter(self._before)
            return
        if self._spelling and not self._skipped:
            self._when_word(self._course.task)
        self._close(Say.MOVING_ON if self._skipped else Say.RIGHT, PRAISE_SECONDS * (1 + self._spelling))

    def _close(self, say: Say, seconds: float) -> None:
        self._closing, self._closing_until_seconds = say, self._seconds + seconds

    def _after_closing(self) -> None:
        done, total = self._course.steps
        if done + 1 == total and self._closing is not Say.FINISHED:
            self._close(Say.FINISHED, FINISHED_SECONDS)
        else:
            self._course.advance(self._easy)
            self._start_task(self._before)

    def _follow_side(self, left: bool, elapsed: float) -> None:
        elapsed = min(elapsed, SIDE_SECONDS / 3)
        self._side_seconds = max(self._side_seconds + (elapsed if left != self._left else -elapsed), 0.0)
        if self._side_seconds >= SIDE_SECONDS:
            self._left, self._side_seconds = left, 0.0
