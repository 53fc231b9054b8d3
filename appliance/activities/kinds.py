"""The activities, as a table."""

from collections.abc import Callable
from dataclasses import dataclass

from appliance.activities.activity import Activity
from appliance.activities.courses import Quiz, letters_to_learn, words_to_spell
from appliance.activities.demonstration import can_draw
from appliance.activities.free import FreeSpelling
from appliance.activities.greeting import Greeting
from appliance.activities.lesson import Lesson
from appliance.activities.reading_practice import ReadingPractice, words_to_read
from appliance.activities.sitting import Sitting


@dataclass(frozen=True, slots=True)
class Kind:
    start: Callable[[str, Sitting, float], Activity | None]
    """From its name, the sitting and the time. None when it has nothing to ask."""
    instead: str = "free"
    """The activity that then takes its place."""
    keeps_results: bool = False
    """Whether it matters who is there."""
    shows_hand: bool = False
    """If so, the menu offers it only on a screen with room for the drawn hand."""
    needs_hand: bool = False
    """If so, even the teacher's choice gives way without one. A letter can be copied from a poster."""
    uses_words: bool = False
    away_seconds: float = 15.0
    """After this long with no hand and no press, whoever comes next may be someone else."""
    offered: bool = True
    """In the menu."""
    welcome: str = ""
    """What someone who wakes the station does first."""
    then: str = ""
    """What follows it, if not another round."""


def _learn(name: str, sitting: Sitting, seconds: float) -> Activity | None:
    return (
        Lesson(name, sitting, letters_to_learn(sitting), seconds, copying=True) if sitting.letters else None
    )


def _quiz(name: str, sitting: Sitting, seconds: float) -> Activity | None:
    letters = sitting.reached_letters
    return Lesson(name, sitting, Quiz(sitting, letters), seconds) if letters else None


def _words(name: str, sitting: Sitting, seconds: float) -> Activity | None:
    return Lesson(name, sitting, words_to_spell(sitting), seconds, spelling=True) if sitting.letters else None


def _read(name: str, sitting: Sitting, seconds: float) -> Activity | None:
    words = words_to_read(sitting)
    return ReadingPractice(name, sitting, words, seconds) if words else None


def _greeting(name: str, sitting: Sitting, seconds: float) -> Activity | None:
    word = sitting.alphabet.greeting
    return (
        Greeting(name, sitting, seconds)
        if sitting.can_spell(word) and can_draw(sitting.alphabet, word)
        else None
    )


KINDS = {
    "free": Kind(lambda name, sitting, seconds: FreeSpelling(sitting), welcome="greeting"),
    "learn": Kind(_learn, keeps_results=True, shows_hand=True),
    "quiz": Kind(_quiz, "learn", keeps_results=True),
    "words": Kind(_words, keeps_results=True, uses_words=True),
    "read": Kind(
        _read,
        "words",
        keeps_results=True,
        shows_hand=True,
        needs_hand=True,
        uses_words=True,
        away_seconds=45.0,
    ),
    "letters": Kind(lambda name, sitting, seconds: FreeSpelling(sitting, charted=True)),
    "greeting": Kind(_greeting, needs_hand=True, offered=False, then="letters"),
}
