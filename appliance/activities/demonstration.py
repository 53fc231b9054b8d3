"""How the drawn hand shows a letter or a word, so that activities and screens keep time together."""

from functools import lru_cache

from appliance.alphabets import load_alphabet
from appliance.drawn.performance import Performance

WAIT_SECONDS = 1.0  # in the first shape, to let a pupil form it


@lru_cache(maxsize=8)
def demonstration(alphabet: str, text: str) -> Performance:
    """Slow enough to follow, and brisk enough that a faithful copy passes."""
    return Performance(load_alphabet(alphabet), text, speed=0.7, doubles="again", enters=False)


def time_within(performance: Performance, elapsed_seconds: float) -> float:
    """How far into itself a demonstration is, when it has been shown over and over for that long."""
    return max(max(elapsed_seconds, 0.0) % (WAIT_SECONDS + performance.duration) - WAIT_SECONDS, 0.0)
