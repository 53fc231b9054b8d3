"""Who is at the station, and whether that needs asking."""

from appliance.activities.menu import Menu
from appliance.activities.phrases import Action, Say
from appliance.activities.view import Person
from appliance.classroom.class_files import ClassFiles
from appliance.classroom.names import name_order
from appliance.classroom.progress import Pupil
from appliance.classroom.short_names import short_names


class Seat:
    """A pupil keeps the seat through a change of name, and leaves it only by being erased or replaced."""

    def __init__(self, class_files: ClassFiles) -> None:
        self.pupil: Pupil | None = None
        self.is_settled = False
        """Whether the person who is there has said who they are, if only a guest."""
        self.people: dict[int, Person] = {}
        self._class_files = class_files
        self._roster: list[Pupil] = []
        self.follow_roster()

    @property
    def person(self) -> Person | None:
        return self.people[self.pupil.id] if self.pupil else None

    def take(self, person: Person | None) -> None:
        self.pupil = self._listed(person.key) if person else None
        self.is_settled = True

    def confirm(self) -> None:
        self.is_settled = True

    def doubt(self) -> None:
        self.is_settled = False

    def vacate(self) -> None:
        self.pupil, self.is_settled = None, False

    def question(self) -> Menu:
        people = sorted(self.people.values(), key=lambda person: name_order(person.name))
        return Menu(Say.WHO, (*people, Action.GUEST), optional=False)

    def doubting_question(self) -> Menu:
        """The last pupil may well be the one who is there."""
        if self.pupil:
            return Menu(Say.STILL_YOU, (Action.STAY, Action.SOMEONE_ELSE), optional=False)
        return self.question()

    def follow_roster(self) -> None:
        roster = self._class_files.pupils
        if roster is self._roster:
            return
        self._roster = roster
        names = short_names([pupil.name for pupil in roster])
        self.people = {
            one.id: Person(name, one.icon, one.id) for one, name in zip(roster, names, strict=True)
        }
        if self.pupil:
            self.pupil = self._listed(self.pupil.id)
            self.is_settled &= self.pupil is not None

    def _listed(self, key: int) -> Pupil | None:
        return next((pupil for pupil in self._roster if key in pupil.keys), None)
