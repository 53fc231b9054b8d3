"""An alphabet, read from `<name>.toml` and `<name>_poses.json` beside this file."""

import functools
import json
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from appliance.alphabets.movement import Movement
from appliance.errors import FingerspellError

FOLDER = Path(__file__).parent
REST = "REST"
"""The pose of a relaxed hand."""
_GESTURES = ("SPACE", "DELETE", "NOTHING")


class CannotSpellError(FingerspellError):
    """A word holds something that the alphabet has no sign for."""


@dataclass(frozen=True, eq=False)
class Alphabet:
    name: str
    titles: Mapping[str, str]
    """Its full name, under "es" and "en"."""
    language: str | None
    """The language of the words spelled in it, "es" or "en"; None for an alphabet that is not shipped."""
    letters: tuple[str, ...]
    """In order. LL and RR are no letters: they are movements that spell two."""
    movements: Mapping[str, Movement] = field(default_factory=dict)
    poses: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    """21 × 3 in palms: a right hand as an unmirrored camera sees it. A moving letter's is its first."""

    @property
    def still_letters(self) -> tuple[str, ...]:
        return tuple(letter for letter in self.letters if letter not in self.movements)

    @property
    def moving_letters(self) -> tuple[str, ...]:
        return tuple(letter for letter in self.letters if letter in self.movements)

    def handshape(self, sign: str) -> str:
        """The still letter whose handshape a sign has, or else the sign itself."""
        movement = self.movements.get(sign)
        return (movement and movement.base) or sign

    def signs(self, word: str) -> list[str]:
        """The letters that spell a word. Accents are dropped, unless they make a letter, as in Ñ."""
        signs: list[str] = []
        for character in unicodedata.normalize("NFC", word).upper():
            if unicodedata.combining(character):
                continue
            letter = character if character in self.letters else unicodedata.normalize("NFD", character)[0]
            # Ñ is a letter of its own: AÑO without it is another word.
            if letter not in self.letters or (character == "Ñ" and letter != character):
                raise CannotSpellError(
                    f"{word}: {self.name.upper()} has no sign for {character!r}; use only its letters"
                )
            signs.append(letter)
        return signs


def load_alphabet(name: str, labels: Iterable[str] = ()) -> Alphabet:
    """A shipped alphabet. Any other has a model's `labels` for letters, and no poses or movements."""
    letters = tuple(label for label in labels if label not in _GESTURES)
    return _shipped(name.lower()) or Alphabet(name, {"es": name, "en": name}, None, letters)


@functools.cache
def _shipped(name: str) -> Alphabet | None:
    if name not in {path.stem for path in FOLDER.glob("*.toml")}:
        return None
    table = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
    path = FOLDER / f"{name}_poses.json"
    poses = json.loads(path.read_text("utf-8")) if path.exists() else {}  # absent until first built
    return Alphabet(
        name,
        table["titles"],
        table["language"],
        tuple(table["letters"]),
        {sign: Movement.from_table(sign, entry) for sign, entry in table["movements"].items()},
        {letter: np.array(points, np.float32) for letter, points in poses.items()},
    )
