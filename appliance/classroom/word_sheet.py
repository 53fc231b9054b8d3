"""Finding the words in a teacher's sheet, and the week that each belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from appliance.classroom import sheets
from appliance.classroom.sheets import ListError, Row, Sheet, heading, items
from appliance.classroom.word_headers import (
    WEEK_NAME,
    Kind,
    is_header,
    is_plural,
    kind_of,
    refuse_doubtful_header,
)
from appliance.translation import _

_TITLE = re.compile(r"\b(palabras?|words?|vocabulario|vocabulary|lista|list|grado|grade|grupo|escuela)\b")


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    text: str
    week: str = ""
    is_letters: bool = False


@dataclass
class Found:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """A line for each part of the sheet that was left out."""


def find_words(content: bytes, name: str, spells_numbers: bool) -> Found:
    sheet = sheets.read_sheet(content, name, lambda rows, at: is_header(rows, at, spells_numbers))
    if sheet.header:
        return _from_table(sheet, sheet.header, name, spells_numbers)
    refuse_doubtful_header(sheet.rows, name)
    return _from_list(sheet.rows, spells_numbers)


def _from_table(sheet: Sheet, header: Row, name: str, spells_numbers: bool) -> Found:
    found = Found(notes=sheets.headings_left_out([*sheet.titles, header]))
    repeated = [heading(cell) for cell in header.filled]
    rows = [row for row in sheet.rows if [heading(cell) for cell in row.filled] != repeated]
    if len(header.filled) == 1:
        widths = {sum(cell.isalpha() for cell in row.cells) for row in rows}
        if len(rows) > 1 and len(widths) == 1 and max(widths) > 1 and not is_plural(header.filled[0]):
            raise ListError(sheets.too_many_cells(name, rows[0]))
        rest = _from_list(rows, spells_numbers, has_titles=False)
        return Found(rest.entries, found.notes + rest.notes)
    columns: dict[Kind, list[int]] = {kind: [] for kind in Kind}
    for column, cell in enumerate(header.cells):
        if cell:
            columns[kind_of(cell)].append(column)
    if len(columns[Kind.ONE_WEEK]) > 1:
        found.entries += _by_week_columns(header, rows, columns[Kind.ONE_WEEK])
        found.notes += sheets.columns_left_out(header, rows, columns[Kind.ONE_WEEK])
        return found
    words = _word_columns(columns, header, rows, name, spells_numbers)
    weeks = columns[Kind.WEEK][:1]
    letters = columns[Kind.LETTERS] if weeks else []
    week, wordless = "", []
    for row in rows:
        if weeks and (value := row.cell(weeks[0])):  # merged cells leave the week's other rows blank
            number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", value)
            week = f"{header.cells[weeks[0]].strip(':').capitalize()} {number[1]}" if number else value
        elif not weeks and len(row.filled) == 1 and WEEK_NAME.match(row.filled[0]):
            week = row.filled[0].rstrip(":")
            continue
        entries = [Entry(row.line, row.cell(column), week, True) for column in letters if row.cell(column)]
        entries += [Entry(row.line, word, week) for column in words for word in _words(row.cell(column))]
        found.entries += entries
        if not entries and any(re.search(r"[^\W\d]", cell) for cell in row.filled):
            wordless.append(row)
    found.notes += sheets.columns_left_out(header, rows, words + weeks + letters)
    found.notes += sheets.lines_left_out(wordless)
    return found


def _word_columns(
    columns: dict[Kind, list[int]], header: Row, rows: list[Row], name: str, spells_numbers: bool
) -> list[int]:
    guesses = columns[Kind.UNKNOWN] or (columns[Kind.NUMBER][-1:] if spells_numbers else [])
    words = columns[Kind.WORDS] or columns[Kind.ABOUT_WORDS] or guesses * (len(guesses) == 1)
    if not words and columns[Kind.WEEK] and columns[Kind.LETTERS] and not guesses:
        return []
    if not words:
        message = _(
            "{name}: line {line} ({header}): which column holds the words? Head it Word",
            name=name,
            line=header.line,
            header=header,
        )
        raise ListError(message)
    last = max(column for column, cell in enumerate(header.cells) if cell)
    has_others = {*columns[Kind.OTHER], *columns[Kind.UNKNOWN]} - {*words}
    width = max((len(row.cells) for row in rows), default=0)
    if last in words and is_plural(header.cells[last]) and not has_others and width <= sheets.MOST_COLUMNS:
        return [*words, *range(last + 1, width)]
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise ListError(sheets.too_many_cells(name, row))
    return words


def _by_week_columns(header: Row, rows: list[Row], columns: list[int]) -> Iterator[Entry]:
    for column in columns:
        week = header.cells[column].rstrip(":")
        for row in rows:
            if 0 not in columns and kind_of(row.cells[0]) is Kind.LETTERS:
                yield Entry(row.line, row.cell(column), week, True)
            else:
                yield from (Entry(row.line, word, week) for word in _words(row.cell(column)))


def _from_list(rows: list[Row], spells_numbers: bool, has_titles: bool = True) -> Found:
    """With no header every cell counts, but for titles, numbering and the names of weeks."""
    found, week, titles, weeks = Found(), "", [], []
    numbers = {int(digits) for row in rows for digits in re.findall(r"\d{1,9}", " ".join(row.cells))}
    numbering = []
    for row in rows:
        cells = row.filled
        if WEEK_NAME.match(cells[0]):
            label, _colon, rest = cells[0].partition(":")
            week, cells = label.strip(), [rest, *cells[1:]]
            weeks.append(Row(row.line, [week]))
        elif has_titles and not found.entries and row is not rows[-1] and _is_title(row):
            titles.append(row)
            continue
        label, colon, rest = cells[0].partition(":")
        if colon and week and kind_of(label) is Kind.LETTERS:
            found.entries.append(Entry(row.line, " ".join([rest, *cells[1:]]), week, True))
            continue
        if colon and kind_of(label) is Kind.WORDS:
            cells = [rest, *cells[1:]]
        words = [word for cell in cells for word in _words(cell)]
        for at, word in enumerate(words):
            first, _space, rest = word.partition(" ")
            leads = bool(rest) or (len(row.cells) > 1 and at == 0) or at + 1 < len(words)
            if leads and not spells_numbers and _counts_on(_number(first), numbers):
                numbering.append(first)
                word = rest.lstrip("-– ")
            if word:
                found.entries.append(Entry(row.line, word, week))
    if len(weeks) == 1:
        titles += weeks
        found.entries = [Entry(entry.line, entry.text) for entry in found.entries if not entry.is_letters]
    found.notes += sheets.headings_left_out(titles)
    if numbering:
        found.notes.append(_("left out the numbering: {numbers}", numbers=sheets.listed(numbering)))
    return found


def _is_title(row: Row) -> bool:
    """A phrase is a title only if it says so. Else it is refused by name."""
    text = " ".join(row.filled)
    first = re.sub(r"^\d+\s+", "", next(iter(items(row.filled[0])), ""))
    holds_words = ":" in text and (len(row.filled) > 1 or kind_of(text.partition(":")[0]) is Kind.WORDS)
    return text.endswith(":") or (" " in first and not holds_words and bool(_TITLE.search(heading(first))))


def _words(cell: str) -> list[str]:
    """A spreadsheet may save 12 as 12.0."""
    return [word for part in items(cell) if (word := re.sub(r"^(\d+)\.0+$", r"\1", part).strip(" ."))]


def _number(text: str) -> int | None:
    return int(digits[1]) if (digits := re.fullmatch(r"(\d{1,5})(?:\.0+)?", text)) else None


def _counts_on(number: int | None, numbers: set[int]) -> bool:
    """Numbering starts at 1 or has neighbours. A number on its own, such as a year, was meant as a word."""
    return number is not None and (number == 1 or number - 1 in numbers or number + 1 in numbers)
