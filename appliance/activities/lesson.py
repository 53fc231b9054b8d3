"""One round of asking for letters or words, marking each letter, and moving on."""

from dataclasses import replace

from appliance.activities.activity import Activity, summarised
from appliance.activities.courses import Course
from appliance.activities.events import Marked, Spoken
from appliance.activities.marker import Marker, Miss, Right
from appliance.activities.phrases import Action, Say, advice_for
from appliance.activities.sitting import Sitting
from appliance.activities.view import Button, Entry, Mark, Reference, View
from appliance.classroom.progress import Outcome
from appliance.reading.pipeline import Reading
from appliance.sighting import Advice

# The pace is set for a child who is learning to read; it has not been tried on one.
CLOSING_SECONDS = 2.0
READ_SECONDS = 4.0  # a hint stays at least this long, unless the pupil does something new
UNSEEN_SECONDS = 1.0
SKIP_SECONDS = 0.6  # a skip that comes sooner is the second half of a double click
HELP_TRIES = 2  # in a quiz or a word, before the drawn hand comes to help
OFFER_TRIES = 3
OFFER_SECONDS = 20.0  # for a pupil whose tries the station never makes out
LOWERED_SECONDS = 3.0  # with the hand down, to take up the offer
GIVE_UP_SECONDS = 45.0
SIDE_SECONDS = 0.7  # of seeing the other hand, before the drawn one changes sides
PACED_SIGNS = 3  # the fewest in a word that give a pace


class Lesson(Activity):
    presses = ((Button.ONE, Action.SKIP), (Button.TWO, Action.PUPIL), (Button.THREE, Action.ACTIVITY))
    keeps_results = True

    def __init__(
        self,
        name: str,
        sitting: Sitting,
        course: Course,
        seconds: float,
        copying: bool = False,
        spelling: bool = False,
    ) -> None:
        """`copying` shows the drawn hand from the start; `spelling` says that the tasks are words."""
        self._name, self._sitting, self._course = name, sitting, course
        self._copying, self._spelling = copying, spelling
        self._marker = Marker(sitting.classifier)
        self._seconds, self._side_seconds = seconds, 0.0
        self._advice: Advice | None = None
        self._first_tries: list[tuple[str, Outcome]] = []
        self._skips, self._pace = 0, 0.0
        self._start_task()

    def step(self, reading: Reading) -> None:
        sighting = reading.sighting
        if sighting.hand:
            self._follow_side(sighting.hand.left, sighting.seconds - self._seconds)
        self._seconds, self._advice = sighting.seconds, sighting.advice
        self._marker.watch(reading)
        if self._closing and self._seconds >= self._closing_until_seconds:
            self._after_closing()
        while not self._closing and (verdict := self._marker.verdict()):
            if isinstance(verdict, Right):
                self._sign_seconds.append(verdict.since_seconds)
                self._end_letter(Outcome.RIGHT)
            else:
                self._note(verdict)
        if not self._closing:
            self._weigh_offer()

    def act(self, entry: Entry) -> None:
        if entry is Action.SKIP and not self._closing and self._seconds - self._asked_seconds >= SKIP_SECONDS:
            self._end_letter(Outcome.SKIPPED)

    def resume(self, seconds: float) -> None:
        self._seconds = seconds
        if not self._closing:
            self._ask(shown_now=True)

    def show(self, view: View) -> View:
        letter, alphabet = self._marker.letter, self._sitting.alphabet
        view = replace(view, letter=letter, steps=(self._course.done, self._course.length))
        if self._spelling:
            view = replace(view, tiles=self._tiles, position=self._position, skipped=self._skipped)
        # Only the drawn hand can show which way to turn or move.
        hint = self._miss and self._miss.hint
        showing = hint and (hint.then is Say.TURN or hint.say is Say.MOVE)
        helping = self._copying or self._tries >= HELP_TRIES or self._offered or showing
        if helping and letter in alphabet.poses:
            view = replace(
                view, reference=Reference(alphabet, letter, self._sitting.left, self._asked_seconds)
            )
        if self._closing:
            return replace(view, say=self._closing, mark=Mark.RIGHT if self._closing is Say.RIGHT else None)
        return self._with_message(view)

    def _with_message(self, view: View) -> View:
        unseen = self._unseen_seconds >= UNSEEN_SECONDS
        since_said = self._seconds - self._said_seconds
        # The offer takes turns with the hint, which may still be all that the pupil needs.
        if self._offered and (unseen or not self._miss or since_said // READ_SECONDS % 2):
            return replace(view, say=Say.OFFER_BUTTON if view.has_buttons and not unseen else Say.OFFER)
        if unseen and (since_said >= READ_SECONDS or (self._advice and not self._miss)):
            return replace(view, say=advice_for(self._advice), mark=Mark.UNSEEN)
        if self._miss:
            view = replace(view, about=self._miss.seen_as, mark=Mark.NOT_YET)
            if hint := self._miss.hint:
                return replace(view, say=hint.say, then=hint.then, fingers=hint.fingers)
            return replace(view, say=Say.LOOKS_LIKE if self._miss.seen_as else Say.NOT_YET)
        if self._is_double and since_said >= UNSEEN_SECONDS:
            return replace(view, say=Say.AGAIN, about=view.letter)
        say = Say.COPY if self._copying and view.reference else Say.SPELL if self._spelling else Say.SIGN
        return replace(view, say=say)

    @property
    def _is_double(self) -> bool:
        """Whether the letter that is due has just been signed, in the same word."""
        last = self._position - 1
        return last >= 0 and last not in self._skipped and self._signs[last] == self._signs[self._position]

    @property
    def _unseen_seconds(self) -> float:
        return self._seconds - max(self._marker.seen_seconds, self._asked_seconds)

    @property
    def _offered(self) -> bool:
        return self._offered_seconds is not None

    def _start_task(self) -> None:
        task, alphabet = self._course.task, self._sitting.alphabet
        self._signs = alphabet.signs(task) if self._spelling else [task]
        self._tiles = tuple(alphabet.written(task)) if self._spelling else ()
        self._position = self._tries = 0
        self._easy, self._attended = True, False
        self._skipped: tuple[int, ...] = ()
        self._sign_seconds: list[float] = []
        self._closing: Say | None = None
        self._closing_until_seconds = 0.0
        self._ask(shown_now=True)

    def _ask(self, shown_now: bool) -> None:
        self._marker.ask(self._signs[self._position], self._seconds, shown_now)
        self._miss: Miss | None = None
        self._asked_seconds = self._said_seconds = self._seconds
        self._offered_seconds: float | None = None

    def _note(self, miss: Miss) -> None:
        self._miss, self._said_seconds = miss, self._seconds
        if miss.counts:
            self._mark(Outcome.MISSED, miss.seen_as)
            self._tries += 1

    def _mark(self, outcome: Outcome, seen: str, attended: bool = True) -> None:
        letter, first = self._marker.letter, not self._tries
        if first:
            self._first_tries.append((letter, outcome))
        self._easy &= outcome is Outcome.RIGHT
        self._attended |= attended
        mark = Marked(self._seconds, self._name, letter, outcome, seen, first)
        self._sitting.note_letter(mark, kept=attended and self.keeps_results)

    def _weigh_offer(self) -> None:
        if self._offered_seconds is None:
            spent = self._seconds - self._asked_seconds
            if self._tries >= OFFER_TRIES or (spent >= OFFER_SECONDS and self._unseen_seconds < READ_SECONDS):
                self._offered_seconds = self._seconds
        elif (
            min(self._unseen_seconds, self._seconds - self._offered_seconds) >= LOWERED_SECONDS
            or self._seconds - self._offered_seconds >= GIVE_UP_SECONDS
        ):
            # With no try at all, there may be no one there but a hand on the desk.
            self._end_letter(Outcome.SKIPPED, attended=self._tries > 0)

    def _end_letter(self, outcome: Outcome, attended: bool = True) -> None:
        self._mark(outcome, "", attended)
        if outcome is Outcome.SKIPPED:
            self._skipped += (self._position,)
            self._skips += 1
        self._position += 1
        if self._position < len(self._signs):
            self._tries = 0
            self._ask(shown_now=outcome is Outcome.SKIPPED)
            return
        if self._spelling:
            self._end_word()
        elif self._copying:
            self._sitting.last_copied = self._course.task
        self._closing = Say.MOVING_ON if self._skipped else Say.RIGHT
        self._closing_until_seconds = self._seconds + CLOSING_SECONDS

    def _end_word(self) -> None:
        word, times, pace = self._course.task, self._sign_seconds, None
        if self._easy and len(times) >= PACED_SIGNS and times[-1] > times[0]:
            pace = round(60 * (len(times) - 1) / (times[-1] - times[0]), 1)
            self._pace = max(self._pace, pace)
        if not self._skipped:
            self._sitting.outputs.append(Spoken(word))
        if self.keeps_results and self._attended:
            outcome = Outcome.SKIPPED if self._skipped else Outcome.RIGHT if self._easy else Outcome.MISSED
            self._sitting.note_word(word, self._name, outcome, pace)

    def _after_closing(self) -> None:
        if self._course.done + 1 < self._course.length:
            self._course.advance(self._easy)
            self._start_task()
            return
        self.finished = True
        if self.keeps_results:
            self.summary = summarised(self._first_tries, self._skips)
        if self.summary and self._pace:
            best_pace = round(self._sitting.standing.best_pace or self._pace)
            self.summary = replace(self.summary, pace=round(self._pace), best_pace=best_pace)

    def _follow_side(self, left: bool, elapsed: float) -> None:
        elapsed = min(max(elapsed, 0.0), SIDE_SECONDS / 3)
        self._side_seconds = max(
            self._side_seconds + (elapsed if left != self._sitting.left else -elapsed), 0.0
        )
        if self._side_seconds >= SIDE_SECONDS:
            self._sitting.left, self._side_seconds = left, 0.0
