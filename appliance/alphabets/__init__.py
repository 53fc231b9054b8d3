"""A manual alphabet as data: letters, reference poses and movements. A model file carries its own."""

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
    "shipped_alphabet",
    "shipped_names",
]
