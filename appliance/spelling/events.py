"""What the speller makes of a stream of sightings."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Typed:
    """One letter was typed. LL and RR arrive as two of these."""

    letter: str
    confidence: float
    seconds: float
    """When it was settled. It is never taken back."""
    since_seconds: float = 0.0
    """When its handshape was formed."""


@dataclass(frozen=True, slots=True)
class Deleted:
    """The DELETE gesture: erase the last character."""

    seconds: float


@dataclass(frozen=True, slots=True)
class WordEnded:
    """A pause or the SPACE gesture."""

    seconds: float


Event = Typed | Deleted | WordEnded


@dataclass(frozen=True, slots=True)
class Spelling:
    letter: str = ""
    """The letter to show now, without flicker; "" for none. It shows a little before it is typed."""
    events: tuple[Event, ...] = ()
    unsettled: str = ""
    """The end of the word as it is read now. It follows the typed letters, and may still change."""


class Transcript:
    """The text that a run of events leaves behind."""

    def __init__(self) -> None:
        self.words: list[list[Typed]] = [[]]

    def apply(self, events: Iterable[Event]) -> None:
        for event in events:
            word = self.words[-1]
            if isinstance(event, WordEnded):
                self.words += [[]] if word else []
            elif isinstance(event, Typed):
                word.append(event)
            elif word:
                word.pop()
            elif len(self.words) > 1:
                self.words.pop()

    @property
    def letters(self) -> list[Typed]:
        return [typed for word in self.words for typed in word]

    @property
    def text(self) -> str:
        return " ".join("".join(typed.letter for typed in word) for word in self.words if word)
