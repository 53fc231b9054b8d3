"""Choosing among any number of things with three buttons."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from appliance.activities.view import Button, Say


@dataclass(frozen=True, slots=True)
class Menu:
    """Each press keeps a third of the entries, so one pupil in 81 takes four."""

    question: Say
    entries: Sequence[str]

    @property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """What lies under each button, in order. Two entries leave the last button unused."""
        edges = [-(-len(self.entries) * part // len(Button)) for part in range(len(Button) + 1)]
        groups = (tuple(self.entries[start:end]) for start, end in pairwise(edges))
        return tuple(group for group in groups if group)

    def press(self, button: Button) -> "Menu | str":
        """The entry that was chosen, or the menu that is left."""
        if button > len(self.groups):
            return self
        group = self.groups[button - 1]
        return group[0] if len(group) == 1 else Menu(self.question, group)
