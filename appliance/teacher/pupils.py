"""The class list, and the school year."""

from collections.abc import Iterable

from appliance.classroom import database, years
from appliance.classroom.class_list import parse_class_list, typed_names
from appliance.classroom.names import clean_name
from appliance.classroom.progress import Progress, ProgressError
from appliance.classroom.sheets import listed
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.station.restoring import finish_restore
from appliance.teacher.receipt import Receipt
from appliance.translation import _, ngettext


def add(home: Home, typed: Iterable[str]) -> Receipt:
    return _add(home, [name for text in typed for name in typed_names(text)], [])


def import_list(home: Home, content: bytes, name: str) -> Receipt:
    class_list = parse_class_list(content, name)
    return _add(home, class_list.names, [f"{name}: {note}" for note in class_list.notes])


def rename(home: Home, name: str, new_name: str) -> Receipt:
    if len(names := typed_names(new_name)) != 1:
        raise FingerspellError(_("{name}: give one new name", name=new_name))
    with home.changing():
        return Receipt([_("Renamed to {name}.", name=Progress(home.progress).rename(name, names[0]))])


def join(home: Home, name: str, twin_name: str) -> Receipt:
    with home.changing():
        kept = Progress(home.progress).join(name, twin_name)
    return Receipt([_("{name} now has the results of both.", name=kept)])


def erase(home: Home, names: list[str]) -> Receipt:
    """From this year and from the archived ones."""
    with home.changing():
        finish_restore(home)  # a killed merge may have left a copy of them
        progress = Progress(home.progress)
        current = [name for name in names if progress.lists(name)]
        for name in names:
            if name not in current and not any(
                old.lists(name) for old in years.archives(home.progress).values()
            ):
                progress.find(name)
        erased = progress.erase(current) + [clean_name(name) for name in names if name not in current]
        return Receipt([_("Erased {names}.", names=", ".join(erased))], leave_no_trace(home, erased))


def leave_no_trace(home: Home, erased: list[str]) -> list[str]:
    """Finish erasing pupils. They are off the list by now, so a failure here is a warning."""
    warnings = []
    archives = list(years.archives(home.progress).values()) if erased else []
    for archive in archives:
        try:
            archive.erase(filter(archive.lists, erased))
        except ProgressError as error:
            warnings.append(_("an archived year may still hold them: {cause}", cause=error))
    for progress in (Progress(home.progress), *archives):
        if progress.exists and not database.tidy(progress.path):
            warnings.append(
                _(
                    "{path} could not be rewritten, so scraps of what was erased may remain in it; "
                    "free some room on the card, and the next change to the class will do it",
                    path=progress.path,
                )
            )
    return warnings


def start_year(home: Home) -> Receipt:
    with home.changing():
        progress = Progress(home.progress)
        if not progress.roster():
            raise FingerspellError(_("the class is empty, so there is no year to archive"))
        number = years.start_year(progress)
        line = _("The class is archived as year {number}. Now add this year's pupils.", number=number)
        return Receipt([line], leave_no_trace(home, []))


def _add(home: Home, names: list[str], warnings: list[str]) -> Receipt:
    with home.changing():
        added = Progress(home.progress).add(names)
        warnings += leave_no_trace(home, [])
    if not added:
        return Receipt([_("Already listed.")], warnings)
    lines = [_("Added {names}.", names=", ".join(added))]
    if len(added) > 5:
        lines.append(ngettext("That is {count} new pupil.", "That is {count} new pupils.", len(added)))
    if others := [name for name in map(clean_name, names) if name not in added]:
        lines.append(_("Already listed: {names}.", names=listed(others)))
    return Receipt(lines, warnings)
