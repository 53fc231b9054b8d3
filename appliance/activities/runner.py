"""The activities behind one object. Readings and inputs go in; views and outputs come out."""

import contextlib
import math
import random
from concurrent.futures import Future
from dataclasses import dataclass, replace

from appliance.activities.activity import Activity, RoundEnd
from appliance.activities.events import Answer, Input, NextAlphabet, Output, Press, Tap
from appliance.activities.greeting import invite
from appliance.activities.kinds import KINDS
from appliance.activities.menu import Menu
from appliance.activities.pacing import MessagePacer
from appliance.activities.phrases import FOR_NUMBERS, Action, Say
from appliance.activities.pointing import Pointer, Targets, targets_of
from appliance.activities.seat import Seat
from appliance.activities.sitting import Sitting
from appliance.activities.view import (
    CORNER_AREA,
    DEFAULT_SKIN,
    SKINS,
    Card,
    Doing,
    Entry,
    Legend,
    Person,
    Skin,
    View,
)
from appliance.classroom.class_files import ClassFiles
from appliance.classroom.graded_words import is_numbers
from appliance.classroom.progress import Standing
from appliance.reading.classifier import Classifier
from appliance.reading.pipeline import Reading
from appliance.sighting import Sighting
from appliance.spelling.events import Spelling

MENU_SECONDS = 20.0  # with no press and no pointing, a menu closes
DOUBLE_CLICK_SECONDS = 0.6
LOWERING_SECONDS = 1.0  # after pointing, before the hand's shape is a try
STANDING_WAIT_SECONDS = 0.02  # a read that takes longer is picked up at a later frame
_CORNER: Targets = [((Action.ACTIVITY,), CORNER_AREA)]


@dataclass(frozen=True, slots=True)
class Options:
    language: str = ""
    """Of the screens: "es", "en", or "" for the alphabet's own."""
    activity: str = "free"
    """The teacher's choice, to which an idle station returns."""
    buttons: bool = False
    """Whether there are buttons or keys to press."""
    screen: bool = True
    """Whether any display can show what a finger points at."""
    large_screen: bool = True
    """Whether any display can show the drawn hand."""
    idle_seconds: float = 60.0
    skin: int = DEFAULT_SKIN


class ActivityRunner:
    """Call it from one thread, and take its `outputs` after each call."""

    def __init__(
        self,
        classifier: Classifier | None,
        options: Options | None = None,
        class_files: ClassFiles | None = None,
        seed: int | None = None,
    ) -> None:
        self.view = View()
        self._outputs: list[Output] = []
        self._options = options or Options()
        self._class_files = class_files or ClassFiles()
        self._seat = Seat(self._class_files)
        self._chance = random.Random(seed)
        self._pointer, self._pacer = Pointer(), MessagePacer()
        self._seconds = self._active_seconds = self._menu_seconds = 0.0
        self._chosen_seconds = self._lowered_seconds = -math.inf
        self._has_begun = False
        self._idle_since: float | None = None
        self._activity = self._under_way = self._options.activity
        """What was chosen, and what is being done, which differ when the first has nothing to ask."""
        self._menu: Menu | None = None
        self._tasks = self._class_files.words, self._class_files.plan
        self.set_classifier(classifier)

    def outputs(self) -> list[Output]:
        """What has happened since the last call."""
        taken, self._outputs[:] = self._outputs[:], []
        return taken

    def set_classifier(self, classifier: Classifier | None) -> None:
        """Another model, or none. The activity starts over."""
        self._classifier = classifier
        self._sit_down()
        self._refresh_view()

    def configure(self, options: Options) -> None:
        old, self._options = self._options, options
        if options.activity != old.activity:
            self._choose_activity(options.activity)
        elif options.large_screen != old.large_screen and KINDS[self._activity].needs_hand:
            self._start()
        self._refresh_view()

    def step(self, reading: Reading, size: tuple[int, int] = (640, 480)) -> View:
        """`size` is the width and height of the picture that was read."""
        hand = reading.sighting.hand
        now = self._seconds = reading.sighting.seconds
        if not self._has_begun:
            self._has_begun, self._active_seconds = True, now
            self._start()
        self._follow_class_files()
        if hand:
            self._be_active()
        elif self._idle_since is None:
            self._notice_absence(now - self._active_seconds)
        if card := self._pointer.step(now, hand, size, self._targets()):
            self._lowered_seconds = now + LOWERING_SECONDS
            self._choose(card)
        if self._pointer.card:
            self._menu_seconds = now
        if self._menu and self._menu.optional and now - self._menu_seconds >= MENU_SECONDS:
            self._seat.doubt()  # whoever opened it may have been the next child
            self._close_menu()
        if self._doing and self._idle_since is None and not self._menu:
            # A finger on its way to or from a card is no letter.
            pointing = (self.view.corner and self._pointer.held > 1) or now < self._lowered_seconds
            if pointing:
                self._doing.resume(now)
            else:
                self._doing.step(reading)
        return self._refresh_view()

    def wait(self, seconds: float) -> View:
        """Let time pass without a frame."""
        return self.step(Reading(Sighting(seconds), Spelling()))

    def handle(self, given: Input) -> View:
        """An input that wakes the station, or follows a choice as a double click does, does nothing else."""
        if self._idle_since is not None:
            self._chosen_seconds = self._seconds
        self._be_active()
        if self._seconds - self._chosen_seconds < DOUBLE_CLICK_SECONDS:
            pass
        elif isinstance(given, Press):
            self._press(given)
        elif isinstance(given, Tap) and any(given.card == card for card, _ in self._targets()):
            self._choose(given.card)
        elif isinstance(given, Answer) and self._doing and not self._menu:
            self._doing.answer(given.text)
        return self._refresh_view()

    def _press(self, press: Press) -> None:
        if self._menu:
            self._choose((Action.BACK,) if press.long else self._menu.under(press.button))
        else:
            presses, holds = self._legend()
            if entry := dict(presses + holds if press.long else presses).get(press.button):
                self._choose((entry,))

    def _choose(self, card: Card) -> None:
        menu = self._menu
        if menu and len(card) > 1:
            self._open(menu.narrowed(card))
        elif menu and card == (Action.BACK,):
            if menu.before:
                self._open(menu.before)
            elif menu.optional:
                self._close_menu()
        elif card:
            self._act(card[0])
            if menu and self._menu is menu:
                self._close_menu()

    def _act(self, entry: Entry) -> None:
        if isinstance(entry, Person) or entry is Action.GUEST:
            before = self._seat.pupil
            self._seat.take(entry if isinstance(entry, Person) else None)
            if self._seat.pupil != before:
                self._sit_down()
        elif isinstance(entry, Doing):
            self._choose_activity(entry.name)
        elif isinstance(entry, Skin) and self._sitting:
            self._sitting.choose_skin(entry.tone)
        elif entry is Action.SOMEONE_ELSE:
            self._open(replace(self._seat.question(), before=self._menu))
        elif entry is Action.STAY:
            self._seat.confirm()
        elif entry is Action.PUPIL:
            self._open(replace(self._seat.question(), before=self._menu, optional=True))
        elif entry is Action.SKIN:
            self._open(Menu(Say.WHICH_SKIN, tuple(map(Skin, SKINS)), self._menu))
        elif entry is Action.ACTIVITY:
            self._open(Menu(Say.WHICH, self._offered()))
        elif entry is Action.ALPHABET:
            self._outputs.append(NextAlphabet())
        elif self._doing:
            self._doing.act(entry)

    def _offered(self) -> tuple[Entry, ...]:
        large = self._options.large_screen
        names = (name for name, kind in KINDS.items() if kind.offered and (large or not kind.shows_hand))
        others = {Action.PUPIL: self._class_files.pupils, Action.SKIN: large, Action.ALPHABET: True}
        return (*map(Doing, names), *(action for action, wanted in others.items() if wanted))

    def _legend(self) -> tuple[Legend, Legend]:
        if self._menu or not self._doing or self._idle_since is not None:
            return (), ()
        presses = (
            pair for pair in self._doing.presses if pair[1] is not Action.PUPIL or self._class_files.pupils
        )
        return tuple(presses), self._doing.holds

    def _targets(self) -> Targets:
        return targets_of(self.view.board) if self.view.board else _CORNER if self.view.corner else []

    def _open(self, menu: Menu) -> None:
        self._menu, self._menu_seconds = menu, self._seconds

    def _close_menu(self) -> None:
        self._menu, self._chosen_seconds = None, self._seconds
        if self._doing:
            self._doing.resume(self._seconds)

    def _be_active(self) -> None:
        self._active_seconds = self._seconds
        if self._idle_since is not None:
            self._idle_since = None
            welcome = self._options.large_screen and KINDS[self._activity].welcome
            self._choose_activity(welcome or self._activity)

    def _notice_absence(self, away_seconds: float) -> None:
        if away_seconds >= self._options.idle_seconds:
            self._idle_since, self._activity, self._menu = self._seconds, self._options.activity, None
            self._seat.vacate()
            self._sit_down()
        elif away_seconds >= KINDS[self._activity].away_seconds:
            self._seat.doubt()
            if self._seat.pupil and not KINDS[self._activity].keeps_results:  # where nobody will be asked
                self._seat.vacate()
                self._sit_down()

    def _follow_class_files(self) -> None:
        self._class_files.poll(self._seconds)
        pupil, people = self._seat.pupil, self._seat.people
        self._seat.follow_roster()
        if pupil and not self._seat.pupil:
            self._sit_down()
        if self._seat.people != people and self._menu and self._menu.question in (Say.WHO, Say.STILL_YOU):
            self._menu = None
        tasks, self._tasks = self._tasks, (self._class_files.words, self._class_files.plan)
        kind = KINDS[self._activity]
        if (kind.uses_words and tasks[0] != self._tasks[0]) or (
            kind.keeps_results and tasks[1] != self._tasks[1]
        ):
            self._start()
        self._take_standing(wait_seconds=0)

    def _choose_activity(self, activity: str) -> None:
        self._activity = activity
        if self._menu:
            self._close_menu()
        self._start()

    def _sit_down(self) -> None:
        """Begin a sitting for whoever has the seat, as soon as their standing has been read."""
        self._sitting: Sitting | None = None
        self._doing: Activity | None = None
        self._standing: Future[Standing] | None = None
        if self._classifier and self._seat.pupil:
            self._standing = self._class_files.standing(self._seat.pupil, self._classifier.model.alphabet)
            self._take_standing(STANDING_WAIT_SECONDS)
        else:
            self._begin_sitting(Standing())

    def _take_standing(self, wait_seconds: float) -> None:
        if self._standing:
            with contextlib.suppress(TimeoutError):
                standing, self._standing = self._standing.result(wait_seconds), None
                self._begin_sitting(standing)

    def _begin_sitting(self, standing: Standing) -> None:
        if self._classifier:
            self._sitting = Sitting(
                self._classifier, self._class_files, self._seat.pupil, standing, self._outputs, self._chance
            )
            self._start()

    def _start(self) -> None:
        self._doing, name = None, self._activity
        while self._sitting and not self._doing:
            kind, self._under_way = KINDS[name], name
            if self._options.large_screen or not kind.needs_hand:
                self._doing = kind.start(name, self._sitting, self._seconds)
            name = kind.instead

    def _move_on(self) -> None:
        """From a finished activity to its summary, and from there to what follows."""
        doing = self._doing
        if not (doing and doing.finished and self._sitting):
            return
        if doing.summary:
            self._doing = RoundEnd(self._sitting, self._under_way, doing.summary, self._seconds)
        else:
            self._seat.doubt()
            self._chosen_seconds = self._seconds
            self._choose_activity(KINDS[self._activity].then or self._activity)

    def _refresh_view(self) -> View:
        self._move_on()
        options = self._options
        can_ask = (
            (options.buttons or options.screen) and self._idle_since is None and self._class_files.pupils
        )
        must_ask = can_ask and KINDS[self._activity].keeps_results and not self._seat.is_settled
        if must_ask and not self._menu:
            self._open(self._seat.doubting_question())
        elif self._menu and not self._menu.optional and not must_ask:
            self._close_menu()
        view = self._pacer.paced(self._shown(), self._seconds)
        if self._sitting and is_numbers(self._sitting.alphabet):
            view = replace(view, say=FOR_NUMBERS.get(view.say, view.say))
        self.view = view
        return view

    def _shown(self) -> View:
        options, sitting, person = self._options, self._sitting, self._seat.person
        alphabet = self._classifier.model.manual_alphabet if self._classifier else None
        spoken = ((alphabet and alphabet.language) or "es").partition("-")[0]
        language = options.language or (spoken if spoken == "es" else "en")
        presses, holds = self._legend() if options.buttons else ((), ())
        view = View(
            language,
            alphabet.name if alphabet else "",
            self._under_way if sitting else self._activity,
            person.name if person else "",
            title=alphabet.titles[language] if alphabet else "",
            icon=person.icon if person else None,
            skin=(sitting and sitting.standing.skin) or options.skin,
            pointed=self._pointer.card,
            held=self._pointer.held,
            presses=presses,
            holds=holds,
            has_buttons=options.buttons,
            minute=int(self._seconds // 60),
        )
        if self._idle_since is not None:
            return (
                invite(view, alphabet, self._idle_since, self._seconds)
                if alphabet
                else replace(view, idle=True)
            )
        unkept = KINDS[self._activity].keeps_results and not person
        if menu := self._menu:
            view = replace(view, say=menu.question, about=view.pupil, board=menu.board)
            return replace(view, unkept=unkept and self._seat.is_settled)
        if not self._doing:
            return view
        view = self._doing.show(replace(view, unkept=unkept))
        view = replace(view, corner=options.screen and not (view.board or view.summary))
        if view.reference and not options.large_screen:
            return replace(view, reference=None, say=Say.SIGN if view.say is Say.COPY else view.say)
        return view
