"""What the screens show, free of language and of any one screen's size."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from appliance.activities.phrases import Action, Say

if TYPE_CHECKING:  # `settings` and `status` import this module, and must not wait for numpy
    from appliance.alphabets import Alphabet

ACTIVITIES = ("free", "learn", "quiz", "words", "read")
"""Those that a teacher can set."""
SKINS = (1, 2, 3, 4, 5, 6)
DEFAULT_SKIN = 3
HELD_STEPS = 8  # in which a screen shows a pointing finger's wait fill up
_BACK_WIDTH = 0.14

Area = tuple[float, float, float, float]
"""Left, top, width and height, as shares of something."""
BOARD_AREA: Area = (0.06, 0.04, 0.88, 0.58)
"""The part of the mirror that cards cover. With a fingertip any lower, the wrist would leave the picture."""
CORNER_AREA: Area = (0.0, 0.0, 0.24, 0.24)
"""The part of the mirror that opens the menu."""


class Button(enum.IntEnum):
    ONE = 1
    TWO = 2
    THREE = 3


Legend = tuple[tuple[Button, Action | str], ...]


class Fault(enum.Enum):
    CAMERA = enum.auto()
    CAMERA_STALLED = enum.auto()
    CAMERA_STUCK = enum.auto()
    """Its driver hangs, and only cutting the power frees it."""
    DRAWN_WORD = enum.auto()
    """The drawn camera was given a word that the alphabet cannot spell."""
    NO_MODEL = enum.auto()
    MODEL = enum.auto()
    """The chosen model is damaged, and another is in use."""
    OLED = enum.auto()
    HDMI = enum.auto()
    PAGE = enum.auto()
    PNG = enum.auto()
    BUTTONS = enum.auto()
    SPEECH = enum.auto()
    SETTINGS = enum.auto()
    CARD_FULL = enum.auto()
    CARD_READ_ONLY = enum.auto()
    STORAGE = enum.auto()
    """Progress cannot be read or saved."""


_STOPPING = (Fault.CAMERA_STUCK, Fault.CAMERA_STALLED, Fault.CAMERA, Fault.DRAWN_WORD, Fault.NO_MODEL)


class Mark(enum.Enum):
    RIGHT = enum.auto()
    NOT_YET = enum.auto()
    UNSEEN = enum.auto()


class Mastery(enum.Enum):
    NEW = enum.auto()
    LEARNING = enum.auto()
    MASTERED = enum.auto()


@dataclass(frozen=True, slots=True)
class Reference:
    """The drawn hand, signing a letter or a word."""

    alphabet: "Alphabet"
    text: str
    left: bool = False
    """Whether it is the pupil's left hand in the mirror, which is also how others' right hands look."""
    since_seconds: float = 0.0
    pace: float | None = None
    """It spells once, at this many letters a minute. Without a pace it goes slowly, over and over."""


@dataclass(frozen=True, slots=True)
class Person:
    """A pupil, as the screens tell one from another."""

    name: str
    icon: int
    key: int = 0


@dataclass(frozen=True, slots=True)
class Doing:
    """An activity, by its name."""

    name: str


@dataclass(frozen=True, slots=True)
class Skin:
    tone: int


Entry = Person | Doing | Skin | Action | str
"""One thing to choose. A string is a word."""
Card = tuple[Entry, ...]
"""A card with several entries leads to a menu of them."""


@dataclass(frozen=True, slots=True)
class Board:
    """Cards that lie over the mirror, in a column for each button."""

    columns: tuple[tuple[Card, ...], ...]
    back: bool = False

    def areas(self) -> Iterator[tuple[Card, Area]]:
        left = _BACK_WIDTH if self.back else 0.0
        if self.back:
            yield (Action.BACK,), (0.0, 0.0, left, 1.0)
        width, height = (1 - left) / len(self.columns), 1 / max(map(len, self.columns))
        for across, column in enumerate(self.columns):
            for down, card in enumerate(column):
                yield card, (left + across * width, down * height, width, height)


@dataclass(frozen=True, slots=True)
class Summary:
    """How a round went."""

    right: int
    """At the first try."""
    asked: int
    skipped: int = 0
    practise: tuple[str, ...] = ()
    pace: int | None = None
    """In letters a minute."""
    best_pace: int | None = None


@dataclass(frozen=True, slots=True)
class Chart:
    """The alphabet, and how well the pupil knows each letter."""

    alphabet: "Alphabet"
    letters: tuple[tuple[str, Mastery], ...]
    left: bool = False
    best_pace: int | None = None


@dataclass(frozen=True, slots=True)
class View:
    """Equal views look the same, but for the mirror and the drawn hand's movement.

    A string in place of a `Say`, an `Action` or an activity's name is shown as it is.
    """

    language: str = "es"
    alphabet: str = "lsm"
    activity: str = "free"
    pupil: str = ""
    letter: str = ""
    """The letter being read or, in a lesson, asked for."""
    word: str = ""
    """What the signer has spelled."""
    unsettled: str = ""
    """What follows it, and may still change."""
    tiles: tuple[str, ...] = ()
    """The word to spell, sign by sign."""
    position: int = 0
    """Which of the tiles is due."""
    skipped: tuple[int, ...] = ()
    """Those before it that were skipped."""
    say: Say | str | None = None
    then: Say | None = None
    """The second step of a hint."""
    about: str = ""
    mark: Mark | None = None
    fingers: tuple[str, ...] = ()
    """The fingers that a hint is about, as named in `vision.hand.FINGERS`."""
    reference: Reference | None = None
    steps: tuple[int, int] | None = None
    """How many of a round's tasks are done, and how many it has."""
    title: str = ""
    """The alphabet's full name."""
    icon: int | None = None
    """The pupil's."""
    unkept: bool = False
    """Whether there are results, and nobody to keep them for."""
    skin: int = DEFAULT_SKIN
    board: Board | None = None
    corner: bool = False
    """Whether pointing at the mirror's corner opens the menu."""
    pointed: Card | None = None
    held: int = 0
    """For how many of `HELD_STEPS` the finger has stayed on that card."""
    summary: Summary | None = None
    chart: Chart | None = None
    typing: bool = False
    """Whether an answer can be typed."""
    address: str = ""
    """To show as a QR code, in place of everything else."""
    presses: Legend = ()
    holds: Legend = ()
    """What a long press does, where that differs."""
    has_buttons: bool = False
    faults: tuple[Fault, ...] = ()
    idle: bool = False
    minute: int = 0
    """Counts up, so that an OLED can shift its picture against burn-in."""

    @property
    def stopped_by(self) -> Fault | None:
        """The fault, if any, that keeps the station from reading at all."""
        return next((fault for fault in _STOPPING if fault in self.faults), None)
