"""The teacher's plan: named weeks, each with its letters and words."""

import dataclasses
import json
from dataclasses import dataclass

from appliance.classroom.names import plain

MOST_WEEKS = 200


@dataclass(frozen=True, slots=True)
class Week:
    name: str
    letters: tuple[str, ...] = ()
    """The signs that it introduces."""
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Plan:
    weeks: tuple[Week, ...] = ()
    current_name: str = ""
    """Empty while the class follows no week, and practises the station's word list."""

    @property
    def current(self) -> Week | None:
        return next((week for week in self.weeks if week.name == self.current_name), None)

    @property
    def following(self) -> Week | None:
        """The week after the current one, or the first if none is current."""
        start = self.weeks.index(self.current) + 1 if self.current else 0
        return next(iter(self.weeks[start:]), None)

    @property
    def reached_letters(self) -> set[str]:
        """Those that the weeks up to the current one introduce."""
        if self.current is None:
            return set()
        return {
            letter for week in self.weeks[: self.weeks.index(self.current) + 1] for letter in week.letters
        }

    @property
    def words(self) -> list[str]:
        """Of all the weeks, each once."""
        return list(dict.fromkeys(word for week in self.weeks for word in week.words))

    def named(self, name: str) -> Week | None:
        return next((week for week in self.weeks if plain(week.name) == plain(name)), None)

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), ensure_ascii=False) if self.weeks else ""

    @classmethod
    def from_json(cls, text: str) -> "Plan":
        """Raises `ValueError` if it is not a plan."""
        if not text:
            return cls()
        try:
            table = json.loads(text)
            weeks = (
                Week(str(week["name"]), tuple(map(str, week["letters"])), tuple(map(str, week["words"])))
                for week in table["weeks"]
            )
            return cls(tuple(weeks), str(table["current_name"]))
        except (KeyError, TypeError) as error:
            raise ValueError("not a plan") from error
