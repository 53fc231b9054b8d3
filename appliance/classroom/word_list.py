"""The teacher's words: checked against an alphabet, and as the station keeps them."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from appliance.alphabets import Alphabet, MissingSignError
from appliance.classroom.names import clean_name, plain
from appliance.classroom.plan import MOST_WEEKS, Week
from appliance.classroom.sheets import ListError, listed, shortened
from appliance.classroom.word_sheet import Entry, find_words
from appliance.errors import FingerspellError
from appliance.files import write_atomically
from appliance.translation import _

MOST_WORDS = 10_000
LONGEST_WORD = 30  # the longest in the Spanish dictionary has 23 letters
_ACCENTED = "ÁÉÍÓÚÜÏË"  # any other accent in Spanish or English betrays a file in another encoding


@dataclass(frozen=True)
class WordList:
    words: list[str]
    """In capitals, with their accents, each once."""
    weeks: list[Week]
    """The same words by week, if the sheet has weeks."""
    notes: list[str]
    """A line for each part of the sheet that was left out."""


def parse_words(content: bytes, name: str, alphabet: Alphabet) -> WordList:
    """Read a list or a table. `name` is what to call it in a message."""
    found = find_words(content, name, any(map(str.isdecimal, alphabet.letters)))
    lines = {entry.text.upper(): entry.line for entry in reversed(found.entries) if not entry.is_letters}
    words = _words(found.entries)
    if len(words) > MOST_WORDS:
        raise ListError(_("{name}: more than {most} words; split the list", name=name, most=MOST_WORDS))
    faults = [
        _("line {line}, {fault}", line=lines[word], fault=fault)
        for word in words
        if (fault := _fault(word, alphabet))
    ]
    if faults:
        raise ListError(
            _("{name}: {faults}. Mend or remove it and try again", name=name, faults=listed(faults, "; "))
        )
    weeks = _weeks(found.entries, name, alphabet) if any(entry.week for entry in found.entries) else []
    if not words and not any(week.letters for week in weeks):
        raise ListError(_("{name}: it holds no words; write one on each line", name=name))
    return WordList(words, weeks, found.notes)


def parse_letters(text: str, alphabet: Alphabet) -> tuple[str, ...]:
    """Signs as typed: `A, B, CH`, `a b c`, `ABC` or `A-E`."""
    letters: list[str] = []
    spaced = re.sub(r"\s*[-–]\s*", "-", unicodedata.normalize("NFC", text))
    # In "A, B y C" the small y is no letter, but in "x, y, z" it is.
    for part in re.split(r"[\s,;.]+", re.sub(r"(?<=[^\Wa-zñ]) (y|e|and) (?=[^\Wa-zñ])", " ", spaced)):
        first, _dash, last = part.upper().partition("-")
        if first in alphabet.letters and last in alphabet.letters:
            start, end = sorted(map(alphabet.letters.index, (first, last)))
            letters += alphabet.letters[start : end + 1]
        else:
            letters += alphabet.signs(shortened(part))
    return tuple(dict.fromkeys(letters))


def store_words(path: Path, words: list[str]) -> None:
    write_atomically(path, "".join(f"{word}\n" for word in words).encode())


def stored_words(path: Path) -> list[str]:
    """The station's list: UTF-8, a word to a line. Empty if there is none."""
    if not path.exists():
        return []
    return unicodedata.normalize("NFC", path.read_text("utf-8-sig", "replace")).upper().split()


def _words(entries: list[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.text.upper() for entry in entries if not entry.is_letters))


def _weeks(entries: list[Entry], name: str, alphabet: Alphabet) -> list[Week]:
    by_week: dict[str, list[Entry]] = {}
    for entry in entries:
        if not entry.week:
            raise ListError(
                _("{name}: line {line} belongs to no week; give it one", name=name, line=entry.line)
            )
        by_week.setdefault(" ".join(plain(entry.week).split()), []).append(entry)
    if len(by_week) > MOST_WEEKS:
        raise ListError(_("{name}: more than {most} weeks; split the plan", name=name, most=MOST_WEEKS))
    weeks = []
    for own in by_week.values():
        try:
            letters = parse_letters(",".join(entry.text for entry in own if entry.is_letters), alphabet)
        except MissingSignError as error:
            raise ListError(f"{name}: {shortened(own[0].week)}, {error}") from error
        weeks.append(Week(_week_name(own[0], name), letters, tuple(_words(own))))
    numbered = [re.fullmatch(r"(\D+?)\s*(\d{1,3})", plain(week.name)) for week in weeks]
    if (
        all(numbered) and len({parts[1] for parts in numbered if parts}) == 1
    ):  # the sheet may be sorted by word
        weeks.sort(key=lambda week: int(re.sub(r"\D", "", week.name)))
    return weeks


def _week_name(entry: Entry, name: str) -> str:
    try:
        return clean_name(entry.week)
    except FingerspellError as error:
        raise ListError(f"{name}: " + _("line {line}, {fault}", line=entry.line, fault=error)) from error


def _fault(word: str, alphabet: Alphabet) -> str:
    shown = shortened(word)
    if " " in word:
        return _("{word}: several words with no comma between them, or a title", word=shown)
    if len(word) > LONGEST_WORD:
        return _("{word}: longer than {most} letters", word=shown, most=LONGEST_WORD)
    try:
        alphabet.signs(word)
    except MissingSignError as error:
        return str(MissingSignError(shown, error.missing, alphabet.name))
    if alphabet.language in ("es", "en"):
        for character in word:
            if character in alphabet.spelled_plain and character not in _ACCENTED:
                return str(MissingSignError(shown, character, alphabet.name))
    return ""
