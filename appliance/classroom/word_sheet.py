"""Finding the words in a teacher's sheet, and the week that each belongs to."""

import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from appliance.classroom import sheets
from appliance.classroom.sheets import ListError, Row, Sheet, heading, items
from appliance.translation import _

_WORDS = r"(lista de |spelling |sight |new )?(palabras?|words?|vocabulario|vocabulary|vocablos?|terminos?)"
_WEEK_NAME = re.compile(
    r"(?i)(?:semana|week|sem\.?|wk\.?)\s*(?:#|n[o°º]\.?)?\s*\d+|\d+\s*(?:ra|da|ta|[aª])\.? semana"
)
_TITLE = re.compile(r"\b(palabras?|words?|vocabulario|vocabulary|lista|list|grado|grade|grupo|escuela)\b")
_NUMBER_HEADING = r"|n[or]?|num|nro|numero|number|id|n [lp]|(n[or]?|num|numero) (de )?lista"
_NUMBERS = ("numero", "numeros", "number", "numbers")
_OTHER_HEADINGS = (
    "(tema|topic|theme|categor|campo|materia|subject|asignatura|significado|meaning|defini|descrip|traduc|"
    "translat|ingles|english|espanol|spanish|not[ae]|observ|coment|comment|nivel|level|dificultad|difficulty|"
    "grad[oe]|grupo|group|fecha|date|ejemplo|example|imagen|image|picture|dibujo|tipo|type|unidad|unit|"
    "leccion|lesson|bloque|silabas|syllables|frecuencia|frequency|pista|hint|puntos|points|actividad|activit)"
    r"(s|es|i[aeo]s?|y|c?ion(es)?|tion|acion(es)?|ario|arios|ies)?( .*)?"
)


class _Kind(enum.Enum):
    WORDS = enum.auto()
    ABOUT_WORDS = enum.auto()
    """As in "Palabras nuevas". It holds the words only if no column is plainly theirs."""
    WEEK = enum.auto()
    ONE_WEEK = enum.auto()
    LETTERS = enum.auto()
    NUMBER = enum.auto()
    OTHER = enum.auto()
    UNKNOWN = enum.auto()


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
    sheet = sheets.read_sheet(content, name, lambda rows, at: _is_header(rows, at, spells_numbers))
    if sheet.header:
        return _from_table(sheet, sheet.header, name, spells_numbers)
    _refuse_doubtful_header(sheet.rows, name)
    return _from_list(sheet.rows, spells_numbers)


def _kind(cell: str) -> _Kind:
    text = heading(cell)
    patterns = {
        _Kind.WORDS: rf"{_WORDS}( ?\d+| list)?",
        _Kind.WEEK: r"((no|num|numero)( de)? )?(semanas?|weeks?|sem)( no| number)?",
        _Kind.LETTERS: r"(new )?(letras?|letters?)( nuevas)?",
        _Kind.NUMBER: _NUMBER_HEADING,
        _Kind.OTHER: _OTHER_HEADINGS,
        _Kind.ABOUT_WORDS: rf"{_WORDS} .*|.* {_WORDS}",
    }
    if _WEEK_NAME.match(cell):
        return _Kind.ONE_WEEK
    return next((kind for kind, pattern in patterns.items() if re.fullmatch(pattern, text)), _Kind.UNKNOWN)


def _is_header(rows: list[Row], at: int, spells_numbers: bool) -> bool:
    """PALABRA, TEMA and NO are words too: they head columns only where something bears that out."""
    row, below = rows[at], rows[at + 1 : at + 200]
    kinds = [_kind(cell) for cell in row.filled[:100]]
    if len(kinds) == 1:
        return _heads_one_column(rows, at, spells_numbers)
    if kinds.count(_Kind.ONE_WEEK) > 1:
        return True
    if _Kind.ONE_WEEK in kinds or any(_is_words(above) and len(above.filled) > 1 for above in rows[:at]):
        return False
    for column, cell in enumerate(row.cells[:100]):
        values = [other.cell(column) for other in below if other.cell(column)]
        if cell and values and _kind(cell) in (_Kind.NUMBER, _Kind.WEEK):
            if _mostly_have_digits(values):
                return True
            if _kind(cell) is _Kind.NUMBER:
                kinds[kinds.index(_Kind.NUMBER)] = _Kind.UNKNOWN
    if not {_Kind.WORDS, _Kind.ABOUT_WORDS} & {*kinds}:
        is_table = len(below) > 1 and all(len(other.cells) == len(row.cells) for other in below)
        is_known = {*kinds} <= {_Kind.OTHER, _Kind.WEEK} and len({*row.filled}) > 1
        return bool(below) and (is_known or (at == 0 and is_table and _stands_out(row, below)))
    known = [kind for kind in kinds if kind not in (_Kind.UNKNOWN, _Kind.LETTERS)]
    if len(known) > 1 and (below or _Kind.NUMBER in known or _stands_out(row, below)):
        return True
    return _Kind.WORDS in kinds and bool(below) and (_stands_out(row, below) or _has_remarks(row, below))


def _heads_one_column(rows: list[Row], at: int, spells_numbers: bool) -> bool:
    above, row, below = rows[:at], rows[at], rows[at + 1 : at + 200]
    names_words = _kind(row.filled[0]) is _Kind.WORDS or (
        spells_numbers and heading(row.filled[0]) in _NUMBERS
    )
    if not (names_words and below):
        return False
    if any(len(other.filled) > 1 and _is_header(rows, at + n, False) for n, other in enumerate(below[:2], 1)):
        return False  # it is the title of a table
    if not any(_is_words(other) or len(other.filled) > 2 for other in above):
        return True
    is_set_off = at == 1 and above[0].line + 1 < row.line == below[0].line - 1
    return is_set_off or (_stands_out(row, below) and all(_stands_out(other, below) for other in above))


def _is_plural(cell: str) -> bool:
    """Under Words, a row may go on past the last heading. Under Word, that is another column."""
    return heading(cell) not in ("palabra", "word")


def _is_words(row: Row) -> bool:
    return all(cell.isalpha() for cell in row.filled)


def _mostly_have_digits(values: list[str]) -> bool:
    return 2 * sum(bool(re.search(r"\d", value)) for value in values) > len(values)


def _stands_out(row: Row, below: list[Row]) -> bool:
    """By its capitals."""
    return all(cell[0].isupper() for cell in row.filled) and all(
        other.filled[-1].islower() for other in below
    )


def _has_remarks(header: Row, below: list[Row]) -> bool:
    """Whether another column than the words' holds what no list of words would."""
    for column, cell in enumerate(header.cells[:100]):
        values = [row.cell(column) for row in below if row.cell(column)]
        if cell and values and _kind(cell) is not _Kind.WORDS:
            if len({*values}) < len(values) or all(len(value) == 1 for value in values):
                return True
            if any(re.search(r"[\d\s]", value) for value in values):
                return True
    return False


def _refuse_doubtful_header(rows: list[Row], name: str) -> None:
    if len(rows) > 1 and len(rows[0].filled) == len(rows[1].filled) > 1:
        for cell in rows[0].filled[:100]:
            if _kind(cell) is _Kind.WORDS:
                message = _(
                    "{name}: line {line}: is {word} a word to practise, or does it head a column? "
                    "Write one word on each line, or keep only the words' column",
                    name=name,
                    line=rows[0].line,
                    word=cell.upper(),
                )
                raise ListError(message)


def _from_table(sheet: Sheet, header: Row, name: str, spells_numbers: bool) -> Found:
    found = Found(notes=sheets.headings_left_out([*sheet.titles, header]))
    repeated = [heading(cell) for cell in header.filled]
    rows = [row for row in sheet.rows if [heading(cell) for cell in row.filled] != repeated]
    if len(header.filled) == 1:
        widths = {sum(cell.isalpha() for cell in row.cells) for row in rows}
        if len(rows) > 1 and len(widths) == 1 and max(widths) > 1 and not _is_plural(header.filled[0]):
            raise ListError(sheets.too_many_cells(name, rows[0]))
        rest = _from_list(rows, spells_numbers, has_titles=False)
        return Found(rest.entries, found.notes + rest.notes)
    columns: dict[_Kind, list[int]] = {kind: [] for kind in _Kind}
    for column, cell in enumerate(header.cells):
        if cell:
            columns[_kind(cell)].append(column)
    if len(columns[_Kind.ONE_WEEK]) > 1:
        found.entries += _by_week_columns(header, rows, columns[_Kind.ONE_WEEK])
        found.notes += sheets.columns_left_out(header, rows, columns[_Kind.ONE_WEEK])
        return found
    words = _word_columns(columns, header, rows, name, spells_numbers)
    weeks = columns[_Kind.WEEK][:1]
    letters = columns[_Kind.LETTERS] if weeks else []
    week, wordless = "", []
    for row in rows:
        if weeks and (value := row.cell(weeks[0])):  # merged cells leave the week's other rows blank
            number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", value)
            week = f"{header.cells[weeks[0]].strip(':').capitalize()} {number[1]}" if number else value
        elif not weeks and len(row.filled) == 1 and _WEEK_NAME.match(row.filled[0]):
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
    columns: dict[_Kind, list[int]], header: Row, rows: list[Row], name: str, spells_numbers: bool
) -> list[int]:
    guesses = columns[_Kind.UNKNOWN] or (columns[_Kind.NUMBER][-1:] if spells_numbers else [])
    words = columns[_Kind.WORDS] or columns[_Kind.ABOUT_WORDS] or guesses * (len(guesses) == 1)
    if not words and columns[_Kind.WEEK] and columns[_Kind.LETTERS] and not guesses:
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
    has_others = {*columns[_Kind.OTHER], *columns[_Kind.UNKNOWN]} - {*words}
    width = max((len(row.cells) for row in rows), default=0)
    if last in words and _is_plural(header.cells[last]) and not has_others and width <= sheets.MOST_COLUMNS:
        return [*words, *range(last + 1, width)]
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise ListError(sheets.too_many_cells(name, row))
    return words


def _by_week_columns(header: Row, rows: list[Row], columns: list[int]) -> Iterator[Entry]:
    for column in columns:
        week = header.cells[column].rstrip(":")
        for row in rows:
            if 0 not in columns and _kind(row.cells[0]) is _Kind.LETTERS:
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
        if _WEEK_NAME.match(cells[0]):
            label, _colon, rest = cells[0].partition(":")
            week, cells = label.strip(), [rest, *cells[1:]]
            weeks.append(Row(row.line, [week]))
        elif has_titles and not found.entries and row is not rows[-1] and _is_title(row):
            titles.append(row)
            continue
        label, colon, rest = cells[0].partition(":")
        if colon and week and _kind(label) is _Kind.LETTERS:
            found.entries.append(Entry(row.line, " ".join([rest, *cells[1:]]), week, True))
            continue
        if colon and _kind(label) is _Kind.WORDS:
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
    holds_words = ":" in text and (len(row.filled) > 1 or _kind(text.partition(":")[0]) is _Kind.WORDS)
    return text.endswith(":") or (" " in first and not holds_words and bool(_TITLE.search(heading(first))))


def _words(cell: str) -> list[str]:
    """A spreadsheet may save 12 as 12.0."""
    return [word for part in items(cell) if (word := re.sub(r"^(\d+)\.0+$", r"\1", part).strip(" ."))]


def _number(text: str) -> int | None:
    return int(digits[1]) if (digits := re.fullmatch(r"(\d{1,5})(?:\.0+)?", text)) else None


def _counts_on(number: int | None, numbers: set[int]) -> bool:
    """Numbering starts at 1 or has neighbours. A number on its own, such as a year, was meant as a word."""
    return number is not None and (number == 1 or number - 1 in numbers or number + 1 in numbers)
