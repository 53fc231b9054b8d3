"""Words for children, easiest first, for a class whose teacher has given none."""

import functools
import random
from pathlib import Path

from appliance.alphabets import Alphabet, CannotSpellError

FOLDER = Path(__file__).with_name("words")
LEAST_WORDS = 10


def is_numbers(alphabet: Alphabet) -> bool:
    return bool(alphabet.letters) and all(letter.isdecimal() for letter in alphabet.letters)


def can_spell(alphabet: Alphabet, word: str, letters: tuple[str, ...]) -> bool:
    try:
        return bool(word) and set(letters).issuperset(alphabet.signs(word))
    except CannotSpellError:
        return False


@functools.lru_cache(maxsize=4)
def graded_words(alphabet: Alphabet, letters: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the alphabet's language that `letters` can spell. Too few are made up with runs of letters."""
    path = (
        FOLDER / f"{'numbers' if is_numbers(alphabet) else (alphabet.language or '').partition('-')[0]}.txt"
    )
    lines = path.read_text("utf-8").upper().splitlines() if path.is_file() else []
    listed = (word for line in lines if not line.startswith("#") for word in line.split())
    words = [word for word in listed if can_spell(alphabet, word, letters)]
    if letters and len(words) < LEAST_WORDS:
        chance = random.Random(0)
        words += [
            "".join(chance.choices(letters, k=length)) for length in (2, 3, 4) for _ in range(LEAST_WORDS)
        ]
    return tuple(dict.fromkeys(words))
