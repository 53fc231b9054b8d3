"""A manual alphabet: its signs, and all that is needed to teach them. See docs/models.md."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from appliance.alphabets.movement import Movement
from appliance.errors import FingerspellError
from appliance.translation import _

REST = "REST"
"""The pose of a relaxed hand."""
THUMB_PLACES = ("over", "between", "under_two", "under_three", "close_ring", "open_ring")
LONGEST_SIGN = 16
LONGEST_TITLE = 60
USUALLY_PLAIN = "ÁÀÂÃÄÉÈÊËÍÌÎÏÓÒÔÕÖÚÙÛÜÝÇΆΈΉΊΌΎΏΪΫ"
"""Most alphabets spell these without their marks. Any other mark makes a letter of its own, as in Ñ and Й."""
_UNSIGNED = "'’ʼ-‐‑\N{COMBINING ACUTE ACCENT}"


class CannotSpellError(FingerspellError):
    """A word holds something that the model has no sign for."""


class MissingSignError(CannotSpellError):
    def __init__(self, word: str, missing: str, alphabet: str) -> None:
        super().__init__(
            _(
                "{word}: the model for {alphabet} has no sign for {missing!r}",
                word=word,
                alphabet=alphabet.upper(),
                missing=missing,
            )
        )
        self.word, self.missing, self.alphabet = word, missing, alphabet


@dataclass(frozen=True, eq=False)
class Alphabet:
    """It is compared and hashed by identity, so it can key a cache. Raises ValueError if it is unsound."""

    name: str
    titles: Mapping[str, str]
    """Its full name, under "es" and "en"."""
    language: str | None
    """The language of the words spelled in it, such as "es" or "pt-BR", if it is known."""
    letters: tuple[str, ...]
    """The signs' names in order, such as A, CH or 10. A movement that only doubles one, as LL, is none."""
    poses: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    """21 × 3 in palms: a right hand as an unmirrored camera sees it. A moving letter's is its first."""
    near: tuple[tuple[str, ...], ...] = ()
    """Groups of letters that a pupil easily makes in place of each other."""
    thumb_places: Mapping[str, str] = field(default_factory=dict, repr=False)
    """One of THUMB_PLACES for each letter that differs from others by little else."""
    spelled_plain: str = field(default=USUALLY_PLAIN, repr=False)
    """The accented characters that are spelled as the letter under the accent."""
    forms: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The accepted ways to make each letter, which only training reads."""
    movement_tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, repr=False)
    """Each movement as it is stored."""
    movement_weights: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    """The network that recognises those movements."""
    greeting: str = ""
    """A word to spell for a visitor, if it has one."""
    movements: Mapping[str, Movement] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        movements = {sign: Movement.from_table(sign, table) for sign, table in self.movement_tables.items()}
        object.__setattr__(self, "movements", movements)
        if fault := self._fault():
            raise ValueError(fault)

    @classmethod
    def bare(cls, name: str, letters: Iterable[str] = ()) -> "Alphabet":
        """One of which only the letters' names are known: it has no hand to copy, hints or movements."""
        return cls(name, {"es": name, "en": name}, None, tuple(letters))

    @functools.cached_property
    def still_letters(self) -> tuple[str, ...]:
        return tuple(letter for letter in self.letters if letter not in self.movements)

    @functools.cached_property
    def moving_letters(self) -> tuple[str, ...]:
        return tuple(letter for letter in self.letters if letter in self.movements)

    def handshape(self, sign: str) -> str:
        """The still letter whose handshape a sign has, or else the sign itself."""
        movement = self.movements.get(sign)
        return (movement and movement.base) or sign

    def near_letters(self, letter: str) -> frozenset[str]:
        return frozenset(other for group in self.near if letter in group for other in group) - {letter}

    def signs(self, word: str) -> list[str]:
        """The letters that spell a word, taking the longest name first: CH before C, and 10 before 1.

        Apostrophes and hyphens are not spelled. Raises MissingSignError.
        """
        text = "".join(map(self._as_spelled, unicodedata.normalize("NFC", word.upper())))
        longest_first = sorted(self.letters, key=len, reverse=True)
        # From each place that can be spelled to the end, the first sign. A long name can lead to a dead end.
        first = {len(text): ""}
        for at in reversed(range(len(text))):
            for sign in longest_first:
                if at + len(sign) in first and text.startswith(sign, at):
                    first[at] = sign
                    break
        if 0 not in first or (word and not text):
            unspelled = re.sub("|".join(map(re.escape, longest_first)), "", text) or word
            raise MissingSignError(word, unspelled[0], self.name)
        signs, at = [], 0
        while sign := first[at]:
            signs.append(sign)
            at += len(sign)
        return signs

    def written(self, word: str) -> list[str]:
        """Each of `signs` as the word has it, with its accent and any apostrophe or hyphen after it."""
        unwritten, parts = self.signs(word), [""]
        for character in unicodedata.normalize("NFC", word.upper()):
            if self._as_spelled(character) and "".join(map(self._as_spelled, parts[-1])) == unwritten[0]:
                del unwritten[0]
                parts.append("")
            parts[-1] += character
        return parts if word else []

    def _as_spelled(self, character: str) -> str:
        if character in self._characters:
            return character
        if character in self.spelled_plain:
            return unicodedata.normalize("NFD", character)[0]
        return "" if character in _UNSIGNED else character

    @functools.cached_property
    def _characters(self) -> frozenset[str]:
        return frozenset("".join(self.letters))

    def _fault(self) -> str:
        for language in ("es", "en"):
            if not is_printable(self.titles.get(language), LONGEST_TITLE):
                return f"its title must be 1 to {LONGEST_TITLE} printable characters"
        if self.language is not None and not re.fullmatch(r"[a-z]{2,3}(-\w{2,8})*", self.language):
            return f"its language {self.language!r} must be a code such as es or pt-BR"
        for letter in self.letters:
            if not is_printable(letter, LONGEST_SIGN) or self.letters.count(letter) > 1:
                return f"the letter {letter!r} must come once, and be 1 to {LONGEST_SIGN} characters"
        if self.greeting != "" and not is_printable(self.greeting, LONGEST_TITLE):
            return "its greeting must be a word"
        bases = (movement.base for movement in self.movements.values() if movement.base)
        near = (letter for group in self.near for letter in group)
        if unknown := {*bases, *near, *self.thumb_places} - {*self.letters}:
            return f"it describes {min(unknown)}, which is not among its letters"
        if unknown := {*self.thumb_places.values()} - {*THUMB_PLACES}:
            return f"the thumb's place {min(unknown)!r} is unknown"
        for sign, pose in self.poses.items():
            if pose.shape != (21, 3) or not np.abs(pose).max() < 10:
                return f"the pose of {sign} must be 21 points, in palms"
        return ""


def is_printable(text: object, longest: int) -> bool:
    return isinstance(text, str) and text.isprintable() and 0 < len(text) <= longest
