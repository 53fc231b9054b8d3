"""The class's results for a terminal and a spreadsheet, in the language being spoken."""

import csv
import datetime
import io
import re
import textwrap
from dataclasses import dataclass

from appliance.classroom.results import Results, total
from appliance.classroom.tries import Tally
from appliance.translation import _, pgettext, spoken_language

BANDS = (0, 40, 60, 80)
"""The least score of each colour."""
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false|verdadero|falso)$|(jan|ene|feb|ma[ry]|a[bp]r|ju[nl]|a[ug][go]|sep|oct|nov|d[ei]c)\w*\W*\d",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Report:
    results: list[Results]
    date: datetime.date | None
    """None if the clock cannot be trusted."""
    filters: list[str]
    """A phrase for each way in which it is less than everything."""

    @property
    def scope(self) -> str:
        date = written_date(self.date) if self.date else _("No date: the station's clock is not set")
        return " · ".join([date, *(self.filters or [_("All pupils and activities")])])

    def rows(self, results: Results) -> list[tuple[str, list[Tally], Tally]]:
        """The class and then each pupil, with a total. Further alphabets list only those who tried them."""
        rows = [(name, tallies, total(tallies)) for name, tallies in results.pupils.items()]
        if results is not self.results[0]:
            rows = [row for row in rows if row[2].asked]
        whole = pgettext("all the pupils", "Class"), results.whole_class, total(results.whole_class)
        return [whole, *rows] if len(rows) > 1 else rows


def written_date(date: datetime.date, with_year: bool = True) -> str:
    month = _("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[date.month - 1]
    return f"{date.day} {month} {date.year}" if with_year else f"{date.day} {month}"


def band(tally: Tally) -> int:
    return max(least for least in BANDS if least <= (tally.percent_right or 0))


def mix_ups(results: Results) -> list[str]:
    return [
        _("{made} instead of {letter}: {count}", letter=letter, made=made, count=count)
        for letter, made, count in results.mix_ups
    ]


def as_text(report: Report, width: int) -> str:
    """Tables that are split to fit `width` columns."""
    lines = []
    for results in report.results:
        table = [("", [*results.letters, _("All"), _("Skips")])]
        table += [
            (name, [*map(_score, tallies), _score(whole), str(whole.skipped)])
            for name, tallies, whole in report.rows(results)
        ]
        name_width = max(len(name) for name, _cells in table)
        widths = [max(3, *map(len, column)) + 1 for column in zip(*(row[1] for row in table), strict=True)]
        lines += [f"{_('Class progress')}: {results.alphabet.titles[spoken_language()]}"]
        lines += [
            *textwrap.wrap(report.scope, width),
            _("Percent right at the first try. A dot means not practised."),
            "",
        ]
        for part in _fitting(widths, width - name_width):
            lines += [
                name.ljust(name_width) + "".join(map(str.rjust, cells[part], widths[part]))
                for name, cells in table
            ]
            lines.append("")
        if weakest := results.weakest:
            lines += [f"{_('Teach again')}: {' '.join(letter for letter, _tally in weakest)}", ""]
        if common := mix_ups(results):
            lines += [_("Most common mix-ups"), *(f"  {line}" for line in common), ""]
    return "\n".join(lines)


def as_csv(report: Report) -> bytes:
    """A row for each pupil and letter. Excel needs the byte-order mark to read it as UTF-8."""
    content = io.StringIO()
    writer = csv.writer(content, quoting=csv.QUOTE_NONNUMERIC)
    headings = _("Pupil,Alphabet,Letter,Right,Not yet,Skipped,% right,Mixed up with,Asked,Right at first try")
    writer.writerow(headings.split(","))
    for results in report.results:
        for pupil, tallies in results.pupils.items():
            for letter, tally in zip(results.letters, tallies, strict=True):
                made = " ".join(made for made, _count in tally.seen_as.most_common(3))
                names = _kept_as_text(pupil), _kept_as_text(results.alphabet.name.upper()), _sign(letter)
                counts = tally.right, tally.missed, tally.skipped, tally.percent_right
                writer.writerow([*names, *counts, _sign(made), tally.asked, tally.right_at_first])
    return content.getvalue().encode("utf-8-sig")


def _fitting(widths: list[int], room: int) -> list[slice]:
    parts, start = [], 0
    for end in range(1, len(widths) + 1):
        if end == len(widths) or sum(widths[start : end + 1]) > room:
            parts.append(slice(start, end))
            start = end
    return parts


def _score(tally: Tally) -> str:
    return str(tally.percent_right) if tally.asked else "·"


def _sign(text: str) -> str:
    """A sign that is a plain number shows as itself."""
    return text if re.fullmatch(r"0|[1-9][0-9]{0,8}", text) else _kept_as_text(text)


def _kept_as_text(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text
