"""How the drawn hand shows a letter or a word, so that activities and screens keep time together."""

from functools import lru_cache

from appliance.alphabets import load_alphabet
from appliance.alphabets.performance import Performance

REST_SECONDS = 0.6  # before the demonstration starts over


@lru_cache(maxsize=8)
def demonstration(alphabet: str, text: str) -> Performance:
    """Slow enough to follow, and brisk enough that a faithful copy passes."""
    return Performance(load_alphabet(alphabet), text, speed=0.7, doubles="again", enters=False)
