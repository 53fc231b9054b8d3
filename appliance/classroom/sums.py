"""Counting a pupil's tries, in short queries that never keep the station from saving."""

import datetime
import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from appliance.classroom.roster import Pupil
from appliance.classroom.tries import Tally

_SELECTED = "activity = coalesce(:activity, activity) AND week = coalesce(:week, week)"


@dataclass(frozen=True)
class Selection:
    """Which tries count; by default, all."""

    last: int | None = None
    """Only so many of a pupil's latest at each letter."""
    activity: str | None = None
    week: str | None = None


def letter_tallies(
    database: sqlite3.Connection, pupil: Pupil, selection: Selection
) -> dict[str, dict[str, Tally]]:
    """By alphabet and letter, wherever the pupil has tried."""
    if selection.last:
        return _latest_tallies(database, pupil, selection)
    if selection.week is None:
        query = f"""
        SELECT alphabet, letter, outcome, seen_as, sum(tries), sum(firsts) FROM letter_sums
        WHERE {pupil.rows} AND activity = coalesce(:activity, activity) GROUP BY 1, 2, 3, 4
        """
    else:
        query = f"""
        SELECT alphabet, letter, outcome, seen_as, count(*), sum(first) FROM tries
        WHERE {pupil.rows} AND week = :week AND {_SELECTED} GROUP BY 1, 2, 3, 4
        """
    tallies: dict[str, dict[str, Tally]] = {}
    for alphabet, letter, *counts in database.execute(query, vars(selection)).fetchall():
        tallies.setdefault(alphabet, defaultdict(Tally))[letter].count(*counts)
    return {alphabet: dict(letters) for alphabet, letters in tallies.items()}


def weekly_tallies(
    database: sqlite3.Connection, pupil: Pupil, alphabet: str, selection: Selection
) -> dict[datetime.date | None, Tally]:
    """By the Monday of each week of the calendar. Tries without a date are under None."""
    query = f"""
    SELECT day - (day - 1) % 7 * (day > 0), outcome, '', sum(tries), sum(firsts) FROM day_sums
    WHERE {pupil.rows} AND alphabet = :alphabet AND {_SELECTED} GROUP BY 1, 2
    """
    tallies: dict[datetime.date | None, Tally] = defaultdict(Tally)
    for monday, *counts in database.execute(query, vars(selection) | {"alphabet": alphabet}).fetchall():
        is_date = 0 < monday <= datetime.date.max.toordinal()
        tallies[datetime.date.fromordinal(monday) if is_date else None].count(*counts)
    return dict(tallies)


def finished_words(
    database: sqlite3.Connection, pupil: Pupil, alphabet: str, week: str, activity: str, least_merit: int
) -> set[str]:
    query = (
        f"SELECT word FROM words WHERE {pupil.rows} AND (week, alphabet, activity) = (?, ?, ?) AND merit >= ?"
    )
    return {word for (word,) in database.execute(query, (week, alphabet, activity, least_merit))}


def _latest_tallies(
    database: sqlite3.Connection, pupil: Pupil, selection: Selection
) -> dict[str, dict[str, Tally]]:
    latest = f"""
    SELECT outcome, seen_as, first, turn, nonce FROM tries
    WHERE {pupil.rows} AND alphabet = :alphabet AND letter = :letter AND {_SELECTED}
    ORDER BY turn DESC, nonce DESC LIMIT :last
    """
    counts = f"SELECT outcome, seen_as, count(*), sum(first) FROM ({latest}) GROUP BY 1, 2"
    tallies: dict[str, dict[str, Tally]] = {}
    letters = database.execute(f"SELECT DISTINCT alphabet, letter FROM letter_sums WHERE {pupil.rows}")
    for alphabet, letter in letters.fetchall():
        values = vars(selection) | {"alphabet": alphabet, "letter": letter}
        tally = Tally()
        for row in database.execute(counts, values).fetchall():
            tally.count(*row)
        if total := tally.right + tally.missed + tally.skipped:
            # The oldest of them may answer a question whose first try came before.
            oldest = database.execute(f"{latest} OFFSET {total - 1}", values).fetchall()
            tally.asked += not oldest[0][2]
            tallies.setdefault(alphabet, {})[letter] = tally
    return tallies
