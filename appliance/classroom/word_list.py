"""The teacher's words: as a teacher saves them, and as the station keeps them."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from appliance.alphabets import Alphabet, CannotSpellError
from appliance.errors import FingerspellError
from appliance.files import write_atomically

LARGEST_BYTES = 2**20
MOST_WORDS = 10_000
LONGEST_WORD = 30  # the longest in the Spanish dictionary has 23 letters
_ACCENTED = "ÁÉÍÓÚÜÏË"  # any other accent in Spanish or English betrays a file in another encoding
_HEADING = re.compile(r"\b(PALABRAS?|WORDS?|VOCABULARIO|VOCABULARY|LISTA|LIST)\b")
_COLUMN_NAMES = ("PALABRA", "PALABRAS", "WORD", "WORDS")
_NUMBER_NAMES = ("#", "N", "NO", "N°", "Nº", "NUM", "NÚM", "NUMERO", "NÚMERO", "NUMBER", "ID")
_MOST_HEADINGS = 8  # lines
_NUMBER_OR_BULLET = re.compile(r"^(?:[(#]?\d+(?:[.,]0+$|[°º]?[.):-]+|\s|$)|[-–—*•·◦▪⁃\uf0b7])[\s-]*")
_DOCUMENTS = {
    b"{\\rtf": "this is rich text; choose Format > Make Plain Text in TextEdit, or save it as .txt",
    b"PK\x03\x04": "this is a spreadsheet or document; save it as CSV or plain text",
    b"\xd0\xcf\x11\xe0": "this is an Office file; save it as CSV or plain text",
    b"%PDF": "this is a PDF; save the words as plain text",
}
_Row = tuple[int, list[str]]
"""A line's number and its cells."""


class WordListError(FingerspellError):
    """A list cannot be practised."""


@dataclass(frozen=True)
class WordList:
    words: list[str]
    """In capitals, with their accents, each once."""
    headings: list[str]
    """The lines that were taken for a title or a header, and left out."""


def parse_words(content: bytes, name: str, alphabet: Alphabet) -> WordList:
    """Read a list by lines, commas, semicolons or tabs. `name` is what to call it in a message."""
    rows = _rows(_text(content, name), name)
    headings, rows = _without_headings(rows)
    lines = {word: number for number, cells in reversed(rows) for word in cells if word}
    words = list(dict.fromkeys(word for _, cells in rows for word in cells if word))
    if not words:
        raise WordListError(f"{name}: it holds no words; write one on each line")
    if len(words) > MOST_WORDS:
        raise WordListError(f"{name}: more than {MOST_WORDS} words; split the list")
    faults = [
        f"line {lines[word]}, {_printable(word)}: {fault}"
        for word in words
        if (fault := _fault(word, alphabet))
    ]
    if faults:
        more = f" (and {len(faults) - 10} more)" if faults[10:] else ""
        raise WordListError(f"{name}: {'; '.join(faults[:10])}{more}. Mend or remove it and try again")
    return WordList(words, headings)


def store_words(path: Path, words: list[str]) -> None:
    write_atomically(path, "".join(f"{word}\n" for word in words).encode())


def stored_words(path: Path) -> list[str]:
    """The station's list: UTF-8, a word to a line. Empty if there is none."""
    if not path.exists():
        return []
    return unicodedata.normalize("NFC", path.read_text("utf-8-sig", "replace")).upper().split()


def _text(content: bytes, name: str) -> str:
    # Imported here because the daemon, which only reads the stored list, should not pay for it.
    from bs4.dammit import UnicodeDammit

    if len(content) > LARGEST_BYTES:
        raise WordListError(f"{name}: larger than {LARGEST_BYTES // 2**20} MB; give a list of words")
    for start, advice in _DOCUMENTS.items():
        if content.startswith(start):
            raise WordListError(f"{name}: {advice}")
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise WordListError(f"{name}: this is not text; save the words as plain text or CSV, in UTF-8")
    return re.sub("[\ufeff\u200b\xad\x1a]", "", unicodedata.normalize("NFC", text)).upper()


def _rows(text: str, name: str) -> list[_Row]:
    """Each line that holds a word, with its number."""
    lines = "\n".join(re.sub("[;\t]", ",", line) for line in text.removeprefix("SEP=").splitlines())
    reader = csv.reader(io.StringIO(lines), skipinitialspace=True)
    try:
        rows = [(reader.line_num, _cells(row)) for row in reader]
    except csv.Error as error:
        raise WordListError(f"{name}: line {reader.line_num} is too long; write a word on each") from error
    return [(number, cells) for number, cells in rows if any(cells)]


def _cells(row: list[str]) -> list[str]:
    # A spreadsheet quotes a cell that holds several words, and a numbered list may run along one line.
    parts = (part for cell in row for part in re.split(r"[,\n]|\s(?=\d+[.)]\D)", cell))
    return [_NUMBER_OR_BULLET.sub("", " ".join(part.split())).strip(" .\"'“”‘’«»") for part in parts]


def _without_headings(rows: list[_Row]) -> tuple[list[str], list[_Row]]:
    """Drop a title and a header. Under a header with several columns, only the words' column counts."""
    start, after_words = 0, False
    for index, (_, cells) in enumerate(rows[:_MOST_HEADINGS]):
        below = rows[index + 1 :]
        column = next((column for column, cell in enumerate(cells) if cell in _COLUMN_NAMES), None)
        several = sum(map(bool, cells)) > 1
        # NO and PALABRA are words too: they head columns only where the rows below bear that out.
        numbered = several and cells[0] in _NUMBER_NAMES and not any(row[0] for _, row in below)
        named = column is not None and below and (not several or len(below[0][1]) == len(cells))
        if (numbered and (below or column is not None)) or (named and not after_words):
            if several and column is not None:
                below = [(number, row[column : column + 1]) for number, row in below]
            return [_line(cells) for _, cells in rows[: index + 1]], below
        after_words = after_words or all(cell.isalpha() for cell in cells if cell)
        # With no header below it, a phrase is a title only if it says so. Else it is refused by name.
        if index == start and not after_words and (_HEADING.search(_line(cells)) or _line(cells)[-1] == ":"):
            start += 1
    return [_line(cells) for _, cells in rows[:start]], rows[start:]


def _line(cells: list[str]) -> str:
    return _printable(", ".join(filter(None, cells)))


def _printable(text: str) -> str:
    shown = "".join(character if character.isprintable() else "?" for character in text[:40])
    return shown + "…" * (len(text) > 40)


def _fault(word: str, alphabet: Alphabet) -> str:
    if " " in word:
        return "several words with no comma between them, or a title"
    if len(word) > LONGEST_WORD:
        return f"longer than {LONGEST_WORD} letters"
    for character in word:
        try:
            usual = character in alphabet.letters or character in _ACCENTED or not alphabet.language
            if usual and len(alphabet.signs(character)) == 1:
                continue
        except CannotSpellError:
            pass
        return f"{alphabet.name.upper()} has no sign for {character!r}"
    return ""
