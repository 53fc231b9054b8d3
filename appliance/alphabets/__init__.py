"""A manual alphabet as data: letters, reference poses and movements. A model file carries its own."""

from collections.abc import Iterable

from appliance.alphabets.alphabet import REST, Alphabet, CannotSpellError, MissingSignError
from appliance.alphabets.movement import Movement, Variant
from appliance.alphabets.shipped import DEFAULT_ALPHABET, shipped_alphabet, shipped_names

__all__ = [
    "DEFAULT_ALPHABET",
    "REST",
    "Alphabet",
    "CannotSpellError",
    "MissingSignError",
    "Movement",
    "Variant",
    "load_alphabet",
    "shipped_alphabet",
    "shipped_names",
]


def load_alphabet(name: str, labels: Iterable[str] = ()) -> Alphabet:
    """Being replaced by `Model.manual_alphabet` and `shipped_alphabet`."""
    if name.lower() in shipped_names():
        return shipped_alphabet(name.lower())
    return Alphabet.bare(name, (label for label in labels if label not in ("SPACE", "DELETE", "NOTHING")))
