"""Telling a word sheet's header from its words, and what each of its columns holds."""

import enum
import re

from appliance.classroom.sheets import ListError, Row, heading
from appliance.translation import _

_WORDS = r"(lista de |spelling |sight |new )?(palabras?|words?|vocabulario|vocabulary|vocablos?|terminos?)"
WEEK_NAME = re.compile(
    r"(?i)(?:semana|week|sem\.?|wk\.?)\s*(?:#|n[o°º]\.?)?\s*\d+|\d+\s*(?:ra|da|ta|[aª])\.? semana"
)
_NUMBER_HEADING = r"|n[or]?|num|nro|numero|number|id|n [lp]|(n[or]?|num|numero) (de )?lista"
_NUMBERS = ("numero", "numeros", "number", "numbers")
_OTHER_HEADINGS = (
    "(tema|topic|theme|categor|campo|materia|subject|asignatura|significado|meaning|defini|descrip|traduc|"
    "translat|ingles|english|espanol|spanish|not[ae]|observ|coment|comment|nivel|level|dificultad|difficulty|"
    "grad[oe]|grupo|group|fecha|date|ejemplo|example|imagen|image|picture|dibujo|tipo|type|unidad|unit|"
    "leccion|lesson|bloque|silabas|syllables|frecuencia|frequency|pista|hint|puntos|points|actividad|activit)"
    r"(s|es|i[aeo]s?|y|c?ion(es)?|tion|acion(es)?|ario|arios|ies)?( .*)?"
)


class Kind(enum.Enum):
    WORDS = enum.auto()
    ABOUT_WORDS = enum.auto()
    """As in "Palabras nuevas". It holds the words only if no column is plainly theirs."""
    WEEK = enum.auto()
    ONE_WEEK = enum.auto()
    LETTERS = enum.auto()
    NUMBER = enum.auto()
    OTHER = enum.auto()
    UNKNOWN = enum.auto()


def kind_of(cell: str) -> Kind:
    text = heading(cell)
    patterns = {
        Kind.WORDS: rf"{_WORDS}( ?\d+| list)?",
        Kind.WEEK: r"((no|num|numero)( de)? )?(semanas?|weeks?|sem)( no| number)?",
        Kind.LETTERS: r"(new )?(letras?|letters?)( nuevas)?",
        Kind.NUMBER: _NUMBER_HEADING,
        Kind.OTHER: _OTHER_HEADINGS,
        Kind.ABOUT_WORDS: rf"{_WORDS} .*|.* {_WORDS}",
    }
    if WEEK_NAME.match(cell):
        return Kind.ONE_WEEK
    return next((kind for kind, pattern in patterns.items() if re.fullmatch(pattern, text)), Kind.UNKNOWN)


def is_header(rows: list[Row], at: int, spells_numbers: bool) -> bool:
    """PALABRA, TEMA and NO are words too: they head columns only where something bears that out."""
    row, below = rows[at], rows[at + 1 : at + 200]
    kinds = [kind_of(cell) for cell in row.filled[:100]]
    if len(kinds) == 1:
        return _heads_one_column(rows, at, spells_numbers)
    if kinds.count(Kind.ONE_WEEK) > 1:
        return True
    follows_words = any(_is_words(above) and len(above.filled) > 1 for above in rows[:at])
    if Kind.ONE_WEEK in kinds or (follows_words and Kind.UNKNOWN in kinds):
        return False
    for column, cell in enumerate(row.cells[:100]):
        values = [other.cell(column) for other in below if other.cell(column)]
        if cell and values and kind_of(cell) in (Kind.NUMBER, Kind.WEEK):
            if _mostly_have_digits(values):
                return True
            if kind_of(cell) is Kind.NUMBER:
                kinds[kinds.index(Kind.NUMBER)] = Kind.UNKNOWN
    if not {Kind.WORDS, Kind.ABOUT_WORDS} & {*kinds}:
        is_table = len(below) > 1 and all(len(other.cells) == len(row.cells) for other in below)
        is_known = {*kinds} <= {Kind.OTHER, Kind.WEEK} and len({*row.filled}) > 1
        return bool(below) and (is_known or (at == 0 and is_table and _stands_out(row, below)))
    known = [kind for kind in kinds if kind not in (Kind.UNKNOWN, Kind.LETTERS)]
    if len(known) > 1 and (below or Kind.NUMBER in known or _stands_out(row, below)):
        return True
    return Kind.WORDS in kinds and bool(below) and (_stands_out(row, below) or _has_remarks(row, below))


def _heads_one_column(rows: list[Row], at: int, spells_numbers: bool) -> bool:
    above, row, below = rows[:at], rows[at], rows[at + 1 : at + 200]
    names_words = kind_of(row.filled[0]) is Kind.WORDS or (
        spells_numbers and heading(row.filled[0]) in _NUMBERS
    )
    if not (names_words and below):
        return False
    if any(len(other.filled) > 1 and is_header(rows, at + n, False) for n, other in enumerate(below[:2], 1)):
        return False  # it is the title of a table
    if not any(_is_words(other) or len(other.filled) > 2 for other in above):
        return True
    is_set_off = at == 1 and above[0].line + 1 < row.line == below[0].line - 1
    return is_set_off or (_stands_out(row, below) and all(_stands_out(other, below) for other in above))


def is_plural(cell: str) -> bool:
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
        if cell and values and kind_of(cell) is not Kind.WORDS:
            if len({*values}) < len(values) or all(len(value) == 1 for value in values):
                return True
            if any(re.search(r"[\d\s]", value) for value in values):
                return True
    return False


def refuse_doubtful_header(rows: list[Row], name: str) -> None:
    if any(len(row.filled) == len(rows[0].filled) > 1 for row in rows[1:]):
        for cell in rows[0].filled[:100]:
            if kind_of(cell) is Kind.WORDS:
                message = _(
                    "{name}: line {line}: is {word} a word to practise, or does it head a column? "
                    "Write one word on each line, or keep only the words' column",
                    name=name,
                    line=rows[0].line,
                    word=cell.upper(),
                )
                raise ListError(message)
