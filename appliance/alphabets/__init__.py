"""The manual alphabets as data: letters, reference poses and movements."""

from appliance.alphabets.alphabet import REST, Alphabet, CannotSpellError, load_alphabet
from appliance.alphabets.movement import Movement, Variant

__all__ = ["REST", "Alphabet", "CannotSpellError", "Movement", "Variant", "load_alphabet"]
