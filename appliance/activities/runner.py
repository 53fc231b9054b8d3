"""The activities behind one object: readings and presses go in, views come out."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from appliance.activities.courses import Course, InOrder, WeakestFirst
from appliance.activities.free import FreeSpelling
from appliance.activities.invitation import invite
from appliance.activities.lesson import Lesson
from appliance.activities.menu import Menu
from appliance.activities.view import ACTIVITIES, Action, Button, Fault, Say, View
from appliance.alphabets import CannotSpellError, load_alphabet
from appliance.classroom.class_files import ClassFiles
from appliance.classroom.progress import Outcome, Try
from appliance.reading.classifier import Classifier
from appliance.reading.pipeline import Reading
from appliance.sighting import Sighting
from appliance.spelling.events import Spelling

MENU_SECONDS = 15.0  # with no press, a menu closes
GUEST = ""

_CARD_FAULTS = {Fault.STORAGE, Fault.CARD_FULL, Fault.CARD_READ_ONLY}
_FREE_PRESSES = ((Button.ONE, Action.DELETE), (Button.TWO, Action.CLEAR), (Button.THREE, Action.ALPHABET))
_LESSON_PRESSES = ((Button.ONE, Action.SKIP), (Button.TWO, Action.PUPIL), (Button.THREE, Action.ACTIVITY))


@dataclass(frozen=True, slots=True)
class Options:
    language: str = ""
    """Of the screens: "es", "en", or "" for the alphabet's own."""
    activity: str = "free"
    """The teacher's choice, to which an idle station returns."""
    buttons: bool = False
    """Whether there are buttons or keys to press."""
    large_screen: bool = True
    """Whether any display can show the drawn hand."""
    idle_seconds: float = 60.0


class ActivityRunner:
    """Call it from one thread. It never raises for a fault in the word list or the progress file."""

    def __init__(
        self,
        classifier: Classifier | None,
        options: Options | None = None,
        words_file: Path | None = None,
        progress_folder: Path | None = None,
        when_word: Callable[[str], None] = lambda word: None,
        when_switch: Callable[[], None] = lambda: None,
        seed: int | None = None,
    ) -> None:
        """`when_word` gets each finished word, and `when_switch` a wish for the next alphabet."""
        self.faults: tuple[Fault, ...] = ()
        """The station's faults, for the screens to show."""
        self._options = options or Options()
        self._class_files = ClassFiles(words_file, progress_folder)
        self._when_word, self._when_switch = when_word, when_switch
        self._chance = random.Random(seed)
        self._seconds = self._active_seconds = self._menu_seconds = 0.0
        self._has_begun = False
        self._idle_since: float | None = None
        self._activity, self._pupil = self._options.activity, GUEST
        self._menu: Menu | None = None
        self._alphabet = load_alphabet("lsm")
        self.set_classifier(classifier)

    @property
    def storage_fault(self) -> str:
        """Why progress cannot be saved, or ""."""
        return self._class_files.fault

    def set_classifier(self, classifier: Classifier | None) -> None:
        """Another model, or none. The activity starts over."""
        self._classifier = classifier
        if classifier:
            self._alphabet = load_alphabet(classifier.model.alphabet, classifier.model.labels)
        self._start()

    def configure(self, options: Options) -> None:
        old, self._options = self._options, options
        if options.activity != old.activity:
            self._choose_activity(options.activity)
        elif options.buttons and not old.buttons:
            self._ask_if_unknown()

    def step(self, reading: Reading) -> View:
        now = self._seconds = reading.sighting.seconds
        self._follow_class_files()
        if not self._has_begun:
            self._has_begun = True
            self._wake()
        if reading.sighting.hand:
            self._be_active()
        elif self._idle_since is None and now - self._active_seconds >= self._options.idle_seconds:
            self._rest()
        if self._menu and now - self._menu_seconds >= MENU_SECONDS:
            self._close_menu()
        if self._doing and self._idle_since is None and not self._menu:
            self._doing.step(reading)
        return self.view

    def wait(self, seconds: float) -> View:
        """Let time pass without a frame."""
        return self.step(Reading(Sighting(seconds), Spelling()))

    def press(self, button: Button, long: bool = False) -> View:
        menu = self._menu
        self._be_active()
        if menu:
            self._press_in(menu, button, long)
        elif not self._menu:  # else the press woke the station, which now asks who is there
            presses, holds = self._legend()
            self._act(dict(presses + holds if long else presses).get(button))
        return self.view

    @property
    def view(self) -> View:
        options = self._options
        presses, holds = self._legend() if options.buttons else ((), ())
        unsaved = (Fault.STORAGE,) if self.storage_fault and not _CARD_FAULTS & set(self.faults) else ()
        view = View(
            options.language or self._alphabet.language or "es",
            self._alphabet.name,
            self._activity,
            self._pupil,
            presses=presses,
            holds=holds,
            faults=self.faults + unsaved,
            minute=int(self._seconds // 60),
        )
        if self._idle_since is not None:
            return invite(view, self._alphabet, self._idle_since, self._seconds)
        if self._menu:
            return replace(view, say=self._menu.question, choices=self._menu.groups, presses=(), holds=())
        if self._doing is None:
            return replace(view, say=Say.NO_WORDS if self._classifier else None)
        view = self._doing.show(view)
        if view.reference and not options.large_screen:
            return replace(view, reference=None, say=Say.SIGN if view.say is Say.COPY else view.say)
        return view

    def _legend(self) -> tuple[tuple[tuple[Button, Action], ...], tuple[tuple[Button, Action], ...]]:
        """What a press does, and what a long press does instead."""
        if self._activity == "free":
            return _FREE_PRESSES, ((Button.THREE, Action.ACTIVITY),)
        return tuple(
            pair for pair in _LESSON_PRESSES if pair[1] is not Action.PUPIL or self._class_files.pupils
        ), ()

    def _act(self, action: Action | None) -> None:
        if action is Action.ALPHABET:
            self._when_switch()
        elif action is Action.PUPIL:
            self._ask_who()
        elif action is Action.ACTIVITY:
            left_out = {self._activity} if self._options.large_screen else {self._activity, "learn"}
            self._open(Menu(Say.WHICH, [activity for activity in ACTIVITIES if activity not in left_out]))
        elif action and self._doing:
            self._doing.act(action)

    def _press_in(self, menu: Menu, button: Button, long: bool) -> None:
        choice = None if long else menu.press(button)
        if choice is None:
            self._close_menu()
        elif isinstance(choice, Menu):
            self._open(choice)
        elif menu.question is Say.WHICH:
            self._choose_activity(choice)
        else:
            self._pupil, self._menu = choice, None
            self._start()

    def _open(self, menu: Menu) -> None:
        self._menu, self._menu_seconds = menu, self._seconds

    def _close_menu(self) -> None:
        self._menu = None
        if isinstance(self._doing, Lesson):
            self._doing.resume(self._seconds)

    def _ask_who(self) -> None:
        # Forgotten at once, so that a menu left open never credits the next child to the last.
        self._pupil = GUEST
        self._open(Menu(Say.WHO, [*self._class_files.pupils, GUEST]))

    def _choose_activity(self, activity: str) -> None:
        self._activity, self._menu = activity, None
        self._start()
        self._ask_if_unknown()

    def _ask_if_unknown(self) -> None:
        known = self._pupil or not self._class_files.pupils
        if self._activity != "free" and self._options.buttons and not known and self._idle_since is None:
            self._ask_who()

    def _be_active(self) -> None:
        self._active_seconds = self._seconds
        if self._idle_since is not None:
            self._wake()

    def _wake(self) -> None:
        self._idle_since, self._active_seconds = None, self._seconds
        self._choose_activity(self._activity)

    def _rest(self) -> None:
        self._idle_since, self._pupil = self._seconds, GUEST
        self._choose_activity(self._options.activity)

    def _follow_class_files(self) -> None:
        words, pupils = self._class_files.words, self._class_files.pupils
        self._class_files.poll(self._seconds)
        if self._class_files.pupils != pupils and self._menu and self._menu.question is Say.WHO:
            self._ask_who()
        if self._pupil and self._pupil not in self._class_files.pupils:
            self._pupil = GUEST
        if self._activity == "words" and self._class_files.words != words:
            self._start()

    def _start(self) -> None:
        self._doing: FreeSpelling | Lesson | None = None
        if self._activity == "free":
            self._doing = FreeSpelling(self._when_word)
        elif self._classifier and (course := self._course(self._classifier)):
            self._doing = Lesson(
                course,
                self._alphabet,
                self._classifier,
                self._record,
                self._when_word,
                self._seconds,
                copying=self._activity == "learn",
                spelling=self._activity == "words",
            )

    def _course(self, classifier: Classifier) -> Course | None:
        alphabet = self._alphabet
        # A teacher's model may know only some of the letters.
        shapes = {letter: alphabet.movements[letter].base for letter in alphabet.moving_letters}
        known = {None, *classifier.model.labels}
        letters = [letter for letter in alphabet.letters if shapes.get(letter, letter) in known]
        if self._activity == "words":
            words = [word for word in self._class_files.words if self._can_spell(word, set(letters))]
            return InOrder(words) if words else None
        if not letters:
            return None
        recent = self._class_files.recent(self._pupil, alphabet.name)
        if self._activity == "quiz":
            return WeakestFirst(letters, recent, self._chance)
        return InOrder(letters, next((n for n, letter in enumerate(letters) if letter not in recent), 0))

    def _can_spell(self, word: str, letters: set[str]) -> bool:
        try:
            signs = self._alphabet.signs(word)
        except CannotSpellError:
            return False
        return len(signs) == len(word) and letters.issuperset(signs)

    def _record(self, letter: str, outcome: Outcome, seen_as: str) -> None:
        self._class_files.record(
            Try(self._pupil, self._alphabet.name, letter, self._activity, outcome, seen_as)
        )
