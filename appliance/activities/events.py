"""What goes into the activities besides readings, and what comes out besides views."""

from dataclasses import dataclass

from appliance.activities.view import Button, Card, Summary
from appliance.classroom.progress import Outcome


@dataclass(frozen=True, slots=True)
class Press:
    button: Button
    long: bool = False


@dataclass(frozen=True, slots=True)
class Tap:
    """On a card. It does nothing once that card has left the screen."""

    card: Card


@dataclass(frozen=True, slots=True)
class Answer:
    """Typed on the page."""

    text: str


Input = Press | Tap | Answer


@dataclass(frozen=True, slots=True)
class Marked:
    """A try at a letter or, in reading practice, at a word."""

    seconds: float
    activity: str
    asked: str
    outcome: Outcome
    seen: str
    first: bool


@dataclass(frozen=True, slots=True)
class RoundEnded:
    seconds: float
    activity: str
    summary: Summary


@dataclass(frozen=True, slots=True)
class Spoken:
    """A finished word, to say aloud."""

    word: str


@dataclass(frozen=True, slots=True)
class NextAlphabet:
    """The pupil asks for it."""


Output = Marked | RoundEnded | Spoken | NextAlphabet
