"""What the class practises: a word list, or a plan of weeks."""

from dataclasses import replace

from appliance.alphabets import Alphabet
from appliance.classroom.names import clean_name
from appliance.classroom.plan import MOST_WEEKS, Plan, Week
from appliance.classroom.progress import Progress, ProgressBusyError, ProgressError
from appliance.classroom.sheets import listed
from appliance.classroom.word_list import (
    WordList,
    parse_letters,
    parse_words,
    store_words,
    stored_words,
)
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.teacher.receipt import Receipt
from appliance.teacher.settings import current_settings
from appliance.translation import _, ngettext


def check_words(home: Home, content: bytes, name: str, alphabet: str | None = None) -> WordList:
    word_list = parse_words(content, name, _alphabet(home, alphabet))
    return replace(word_list, notes=[f"{name}: {note}" for note in word_list.notes])


def set_words(home: Home, content: bytes, name: str, alphabet: str | None = None) -> Receipt:
    """A sheet with weeks becomes the plan. Any other list is practised in place of the plan's week."""
    word_list = check_words(home, content, name, alphabet)
    progress = Progress(home.progress)
    with home.changing():
        old = _plan_if_sound(progress)
        if weeks := tuple(word_list.weeks):
            current = Plan(weeks).named(old.current_name) or weeks[0]
            progress.set_plan(Plan(weeks, current.name))
            count = ngettext("The plan has {count} week.", "The plan has {count} weeks.", len(weeks))
            return Receipt([count, _now(current)], word_list.notes)
        store_words(home.words, word_list.words)
        lines = [
            ngettext(
                "The station has {count} word to practise.",
                "The station has {count} words to practise.",
                len(word_list.words),
            )
        ]
        if old.current:
            progress.set_plan(Plan(old.weeks))
            lines.append(_("The plan is kept, and goes on when you choose a week."))
        return Receipt(lines, word_list.notes)


def station_words(home: Home) -> list[str]:
    """Those of all the plan's weeks while the class follows it, and otherwise the list."""
    plan = _plan_if_sound(Progress(home.progress))
    return plan.words if plan.current and plan.words else stored_words(home.words)


def this_week(home: Home) -> Week:
    """Outside a plan, the station's list stands for a week with no name."""
    week = Progress(home.progress).plan().current or Week("")
    return week if week.words else replace(week, words=tuple(stored_words(home.words)))


def save_week(home: Home, name: str, letters: str, words: str, replacing: str | None = None) -> Receipt:
    """Add a week, or change the one called `replacing`. The first week of a plan becomes the current one."""
    alphabet = _alphabet(home, None)
    name = clean_name(name)
    word_list = parse_words(words.encode(), name, alphabet) if words.strip() else WordList([], [], [])
    week = Week(name, parse_letters(letters, alphabet), tuple(word_list.words))
    if not (week.letters or week.words):
        raise FingerspellError(_("{name}: give the week some letters or words", name=name))
    progress = Progress(home.progress)
    with home.changing():
        plan = progress.plan()
        old = find_week(plan, replacing) if replacing else None
        if plan.named(name) not in (None, old):
            raise FingerspellError(_("{name}: another week has that name", name=name))
        weeks = tuple(week if each == old else each for each in plan.weeks) if old else (*plan.weeks, week)
        if len(weeks) > MOST_WEEKS:
            raise FingerspellError(
                _("{name}: more than {most} weeks; split the plan", name=name, most=MOST_WEEKS)
            )
        is_current = not plan.weeks or (old is not None and old == plan.current)
        progress.set_plan(Plan(weeks, name if is_current else plan.current_name))
    return Receipt([_("Saved {name}.", name=name), *[_now(week)] * is_current], word_list.notes)


def choose_week(home: Home, name: str) -> Receipt:
    progress = Progress(home.progress)
    with home.changing():
        plan = progress.plan()
        week = find_week(plan, name)
        progress.set_plan(Plan(plan.weeks, week.name))
    return Receipt([_now(week)])


def next_week(home: Home) -> Receipt:
    with home.changing():
        if not (week := Progress(home.progress).plan().following):
            raise FingerspellError(_("the plan has no further week; add one first"))
        return choose_week(home, week.name)


def remove_week(home: Home, name: str) -> Receipt:
    """The results of that week stay. If it was the current one, the class goes on to the next."""
    progress = Progress(home.progress)
    with home.changing():
        plan = progress.plan()
        week = find_week(plan, name)
        current = plan.following if week == plan.current else plan.current
        weeks = tuple(each for each in plan.weeks if each != week)
        progress.set_plan(Plan(weeks, current.name if current else ""))
    return Receipt([_("Removed {name}.", name=week.name), *([_now(current)] if current else [])])


def find_week(plan: Plan, name: str) -> Week:
    """By its name, or by the number in it."""
    numbered = [week for week in plan.weeks if name.isdecimal() and name in week.name.split()]
    if week := plan.named(name) or (numbered[0] if len(numbered) == 1 else None):
        return week
    names = listed(week.name for week in plan.weeks) or "–"
    raise FingerspellError(_("{name}: no such week; the plan has: {names}", name=name, names=names))


def _alphabet(home: Home, name: str | None) -> Alphabet:
    store = ModelStore(home.models)
    return store.alphabet(store.active(name or current_settings(home).alphabet).alphabet)


def _plan_if_sound(progress: Progress) -> Plan:
    """A damaged or closed progress file must not keep anyone from the plain list."""
    try:
        return progress.plan()
    except ProgressBusyError:
        raise
    except ProgressError:
        return Plan()


def _now(week: Week) -> str:
    return _("The class is on {name}.", name=week.name)
