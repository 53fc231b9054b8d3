"""A list as a teacher types it or saves it from a spreadsheet: its text, its rows and its header."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from appliance.classroom.names import plain
from appliance.errors import FingerspellError
from appliance.translation import N_, _

LARGEST_BYTES = 2**20
MOST_CELLS = 100_000
MOST_COLUMNS = 250  # in a table; a plain list may run along one line
MOST_TITLE_ROWS = 15  # a school's letterhead
_DOCUMENTS = {
    b"{\\rtf": N_("this is rich text; choose Format > Make Plain Text in TextEdit, or save it as .txt"),
    b"PK\x03\x04": N_("this is a spreadsheet or document; save it as CSV or plain text"),
    b"\xd0\xcf\x11\xe0": N_("this is an Office file; save it as CSV or plain text"),
    b"%PDF": N_("this is a PDF; save the list as plain text"),
}
_MARKER = re.compile(r"^(?:[(#]?\d{1,4}[°º]?(?:[.):]-?(?!\d)|-(?=\s|[^\W\d]))|[-–—*•·◦▪⁃\uf0b7])\s*")
_END = "\0"  # a last row, which is missing if a quote has swallowed it
_QUOTES = " \"'“”‘’«»"


class ListError(FingerspellError):
    """A list cannot be used."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    """Stripped. At least one is not empty."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def __str__(self) -> str:
        return shortened(", ".join(self.filled))


@dataclass(frozen=True)
class Sheet:
    titles: list[Row]
    """The rows above the header."""
    header: Row | None
    rows: list[Row]


def read_sheet(content: bytes, name: str, is_header: Callable[[list[Row], int], bool]) -> Sheet:
    """`is_header` judges the row at an index. The separator is the one that gives the widest header."""
    text = _text(content, name)
    if len(re.findall(r"[^,;\t\n]+", text)) > MOST_CELLS:
        raise ListError(_("{name}: more than {most} cells; split the list", name=name, most=MOST_CELLS))
    unquoted = re.sub(r'"[^"]*"', "", text)
    separators = [separator for separator in "\t;," if separator in unquoted] or [","]
    sheets = []
    for separator in separators:
        try:
            rows = _rows(text, separator, name)
        except ListError:
            if separator == separators[0]:
                raise
            continue
        narrow = itertools.takewhile(lambda row: not any(row.cells[MOST_COLUMNS:]), rows[:MOST_TITLE_ROWS])
        at = next((at for at, _row in enumerate(narrow) if is_header(rows, at)), None)
        sheets.append(Sheet([], None, rows) if at is None else Sheet(rows[:at], rows[at], rows[at + 1 :]))
    return max(sheets, key=lambda sheet: len(sheet.header.filled) if sheet.header else 0)


def heading(cell: str) -> str:
    """A cell as headings are compared: `Núm.` is `num`, and `Nombre(s)` is `nombres`."""
    text = plain(cell[:200]).replace("\x7f", "").replace("(s)", "s").replace("º", "o")
    return " ".join(re.findall(r"[^\W_]+", text))


def item(text: str) -> str:
    """One entry of a list, without its bullet, number or quotes."""
    return _MARKER.sub("", " ".join(text.split()).strip(_QUOTES)).strip(_QUOTES)


def items(cell: str, separators: str = ",;\t\n") -> list[str]:
    """The entries in a cell. A numbered list may run along one line."""
    parts = re.split(rf"[{separators}]|\s(?=\d+[.)]\s*[^\W\d])", cell)
    return [entry for part in parts if (entry := item(part))]


def shortened(text: str) -> str:
    shown = "".join(character if character.isprintable() else "?" for character in text[:40])
    return shown + "…" * (len(text) > 40)


def listed(things: Iterable[object], separator: str = ", ", most: int = 10) -> str:
    texts = list(map(str, things))
    more = " " + _("(and {count} more)", count=len(texts) - most) if texts[most:] else ""
    return separator.join(texts[:most]) + more


def headings_left_out(rows: Iterable[Row]) -> list[str]:
    return [_("left out the heading {heading}", heading=str(row).upper()) for row in rows]


def columns_left_out(header: Row, rows: list[Row], used: Iterable[int]) -> list[str]:
    others = {column for row in rows for column, cell in enumerate(row.cells) if cell} - {*used}
    names = [shortened(header.cell(column)) or str(column + 1) for column in sorted(others)]
    return [_("left out these columns: {columns}", columns=listed(names))] if names else []


def lines_left_out(rows: list[Row]) -> list[str]:
    lines = (f"{row.line} ({row})" for row in rows)
    return [_("left out these lines: {lines}", lines=listed(lines))] if rows else []


def too_many_cells(name: str, row: Row) -> str:
    return _(
        "{name}: line {line} ({row}) has more cells than the header; put quotes around a cell with commas",
        name=name,
        line=row.line,
        row=row,
    )


def _text(content: bytes, name: str) -> str:
    # Imported here because the daemon, which only reads the stored list, should not pay for it.
    from bs4.dammit import UnicodeDammit

    if len(content) > LARGEST_BYTES:
        raise ListError(_("{name}: larger than {most} MB, the limit for a list", name=name, most=1))
    for start, advice in _DOCUMENTS.items():
        if content.startswith(start):
            raise ListError(f"{name}: {_(advice)}")
    text = UnicodeDammit(content or b" ", user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text or "\N{REPLACEMENT CHARACTER}" in text:
        raise ListError(
            _("{name}: this is not text; save the list as plain text or CSV, in UTF-8", name=name)
        )
    text = re.sub("[\ufeff\u200b\u200e\u200f\xad\x1a]", "", unicodedata.normalize("NFC", text))
    return re.sub(r'(?i)\A"?sep=."?[,;\t]*$', "", "\n".join(text.splitlines()), flags=re.MULTILINE)


def _rows(text: str, separator: str, name: str) -> list[Row]:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        message = _(
            "{name}: line {line} is too long; write one entry on each", name=name, line=reader.line_num
        )
        raise ListError(message) from error
    if rows.pop().cells != [_END]:
        line = rows[-1].line + 1 if rows else 1
        raise ListError(_("{name}: line {line} opens quotes that never close", name=name, line=line))
    return [row for row in rows if any(row.cells)]
