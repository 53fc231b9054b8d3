"""What the screens show, free of language and layout."""

import enum
from dataclasses import dataclass

ACTIVITIES = ("free", "learn", "quiz", "words")


class Button(enum.IntEnum):
    ONE = 1
    TWO = 2
    THREE = 3


class Action(enum.Enum):
    """What a button can do."""

    DELETE = enum.auto()
    CLEAR = enum.auto()
    ALPHABET = enum.auto()
    SKIP = enum.auto()
    PUPIL = enum.auto()
    ACTIVITY = enum.auto()
    START = enum.auto()
    REDO = enum.auto()
    STOP = enum.auto()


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


class Say(enum.Enum):
    """A message. Those that name a letter take it from `View.about`, and fingers from `View.fingers`."""

    RAISE_HAND = enum.auto()
    INVITE = enum.auto()
    CLOSER = enum.auto()
    MORE_LIGHT = enum.auto()
    CUT_OFF = enum.auto()
    UNSEEN = enum.auto()
    COPY = enum.auto()
    SIGN = enum.auto()
    SPELL = enum.auto()
    AGAIN = enum.auto()
    RIGHT = enum.auto()
    FINISHED = enum.auto()
    NOT_YET = enum.auto()
    LOOKS_LIKE = enum.auto()
    STRAIGHTEN = enum.auto()
    BEND = enum.auto()
    CURVE = enum.auto()
    SPREAD = enum.auto()
    JOIN = enum.auto()
    CROSS = enum.auto()
    UNCROSS = enum.auto()
    THUMB_OUT = enum.auto()
    THUMB_IN = enum.auto()
    SPREAD_OTHERS = enum.auto()
    TURN = enum.auto()
    THUMB_OVER = enum.auto()
    THUMB_BETWEEN = enum.auto()
    THUMB_UNDER_TWO = enum.auto()
    THUMB_UNDER_THREE = enum.auto()
    CLOSE_RING = enum.auto()
    OPEN_RING = enum.auto()
    POINT_UP = enum.auto()
    POINT_DOWN = enum.auto()
    POINT_SIDEWAYS = enum.auto()
    MOVE = enum.auto()
    OFFER = enum.auto()
    OFFER_BUTTON = enum.auto()
    MOVING_ON = enum.auto()
    NO_WORDS = enum.auto()
    WHO = enum.auto()
    WHICH = enum.auto()
    STORES = enum.auto()
    VARY = enum.auto()
    SLOWER = enum.auto()
    SAME_SHAPE = enum.auto()
    RECORDED = enum.auto()


class Mark(enum.Enum):
    RIGHT = enum.auto()
    NOT_YET = enum.auto()
    UNSEEN = enum.auto()


@dataclass(frozen=True, slots=True)
class Reference:
    """The drawn hand, signing a letter or a word over and over."""

    text: str
    left: bool = False
    """Whether it stands for the pupil's left hand."""
    since_seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class View:
    """Equal views look the same, but for the mirror and the drawn hand's movement."""

    language: str = "es"
    alphabet: str = "lsm"
    activity: str = "free"
    pupil: str = ""
    letter: str = ""
    """The letter being read or, in a lesson, asked for."""
    word: str = ""
    position: int | None = None
    """Which of the word's characters is due; None when the word is the signer's own."""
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
    choices: tuple[tuple[str, ...], ...] = ()
    """In a menu, what lies under each button: activities, or pupils with "" for a guest."""
    presses: tuple[tuple[Button, Action | str], ...] = ()
    holds: tuple[tuple[Button, Action], ...] = ()
    """What a long press does, where that differs."""
    faults: tuple[Fault, ...] = ()
    idle: bool = False
    minute: int = 0
    """Counts up, so that an OLED can shift its picture against burn-in."""

    @property
    def stopped_by(self) -> Fault | None:
        """The fault, if any, that keeps the station from reading at all."""
        return next((fault for fault in _STOPPING if fault in self.faults), None)
