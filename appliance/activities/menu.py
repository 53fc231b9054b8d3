"""Choosing among any number of things, with a finger or with three buttons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from appliance.activities.phrases import Say
from appliance.activities.view import Board, Button, Card, Entry


@dataclass(frozen=True, slots=True)
class Menu:
    """A card keeps a ninth of the entries and a button a third, so one pupil in 81 takes two cards."""

    question: Say
    entries: tuple[Entry, ...]
    before: "Menu | None" = None
    """Where going back leads; None for the activity."""
    optional: bool = True
    """False for a question that nothing lies behind."""

    @property
    def board(self) -> Board:
        columns = tuple(_thirds(column) for column in _thirds(self.entries))
        return Board(columns, back=self.optional or self.before is not None)

    def under(self, button: Button) -> Card:
        """Two entries leave the last button unused."""
        columns = _thirds(self.entries)
        return columns[button - 1] if button <= len(columns) else ()

    def narrowed(self, entries: Card) -> "Menu":
        return replace(self, entries=entries, before=self)


def _thirds(entries: Sequence[Entry]) -> tuple[Card, ...]:
    edges = [-(-len(entries) * part // len(Button)) for part in range(len(Button) + 1)]
    return tuple(tuple(entries[start:end]) for start, end in pairwise(edges) if end > start)
