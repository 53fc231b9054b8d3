"""The class's results, as a teacher asks for them."""

import contextlib
import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field

from appliance.classroom import results, years
from appliance.classroom.clock import trusted_time
from appliance.classroom.plan import Week
from appliance.classroom.progress import Progress, ProgressError, Pupil, Tally
from appliance.classroom.reports import Report
from appliance.classroom.sums import Selection
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.station.status import read_status
from appliance.teacher.plan import find_week, this_week
from appliance.teacher.settings import activity_name, current_settings
from appliance.translation import LANGUAGES, _, ngettext, speaking

MOST_LAST = 10**9
MARKED_ACTIVITIES = ("learn", "quiz", "words")


@dataclass(frozen=True)
class Question:
    """Which results are wanted; by default, all of this year's."""

    names: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    year: int | None = None
    """The number of an archived one."""


def report(home: Home, question: Question, language: str) -> Report:
    progress, pupils, selection = _resolved(home, question)
    store, now = ModelStore(home.models), trusted_time()
    gathered = results.gather(progress, pupils, selection, current_settings(home).alphabet, store.alphabet)
    with speaking(language):
        filters = _filters(
            [pupil.name for pupil in pupils] if question.names else [], selection, question.year
        )
    return Report(gathered, datetime.date.fromtimestamp(now) if now else None, filters)


def over_time(home: Home, question: Question, alphabet: str) -> dict[datetime.date | None, Tally]:
    progress, pupils, selection = _resolved(home, question)
    return results.over_time(progress, pupils, alphabet, selection)


def words_done(home: Home) -> tuple[Week, dict[str, list[str]]]:
    """This week, and which of its words each pupil has spelled."""
    week, progress = this_week(home), Progress(home.progress)
    if not (week.words and (pupils := progress.roster())):
        return week, {}
    return week, results.spelled_words(
        progress, pupils, current_settings(home).alphabet, week.name, list(week.words)
    )


def report_language(home: Home) -> str:
    """That of the station's screens."""
    settings = current_settings(home)
    if settings.language in LANGUAGES:
        return settings.language
    language = ModelStore(home.models).alphabet(settings.alphabet).language
    return language if language in LANGUAGES else LANGUAGES[0]


def unsaved_warning(home: Home) -> str:
    """Says so if the running station holds results that no report or backup can count yet."""
    with contextlib.suppress(FingerspellError, OSError):
        if (status := read_status(home)) and (count := status.unsaved):
            return ngettext(
                "{count} result waits in the station's memory, and is not saved yet",
                "{count} results wait in the station's memory, and are not saved yet",
                count,
            )
    return ""


def _resolved(home: Home, question: Question) -> tuple[Progress, list[Pupil], Selection]:
    selection, progress = question.selection, Progress(home.progress)
    if selection.last is not None and not 0 < selection.last <= MOST_LAST:
        raise FingerspellError(_("--last {count}: give a number of tries, such as 10", count=selection.last))
    if question.year is not None:
        archives = years.archives(home.progress)
        if question.year not in archives:
            numbers = ", ".join(map(str, archives)) or "–"
            raise FingerspellError(
                _(
                    "there is no archived year {number}; these are here: {numbers}",
                    number=question.year,
                    numbers=numbers,
                )
            )
        progress = archives[question.year]
    pupils = list(dict.fromkeys(map(progress.find, question.names))) or progress.roster()
    if not pupils:
        raise ProgressError(
            _("progress is kept only for listed pupils; add them with: fingerspell pupils add NAME")
        )
    if selection.week:
        selection = Selection(
            selection.last, selection.activity, find_week(progress.plan(), selection.week).name
        )
    return progress, pupils, selection


def _filters(names: list[str], selection: Selection, year: int | None) -> list[str]:
    filters = [", ".join(names), _("Archived year {number}", number=year) if year else "", selection.week]
    if selection.activity:
        filters.append(_("Only {activity}", activity=activity_name(selection.activity)))
    if selection.last:
        filters.append(
            ngettext("The last try at each letter", "The last {count} tries at each letter", selection.last)
        )
    return list(filter(None, filters))
