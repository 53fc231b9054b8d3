"""How the drawn hand shows a letter or a word, so that activities and screens keep time together."""

from functools import lru_cache

from appliance.activities.view import Reference
from appliance.alphabets import Alphabet, CannotSpellError
from appliance.drawn.performance import CHANGE_SECONDS, HOLD_SECONDS, Performance

WORD_SIZE = 0.65  # of the movements within a word, which leaves room for a larger hand
WAIT_SECONDS = 1.0  # in the first shape, to let a pupil form it; or before a word, to look up


@lru_cache(maxsize=64)
def demonstration(alphabet: Alphabet, text: str, pace: float | None = None) -> Performance:
    """At a pace in letters a minute; or slow enough to follow, and brisk enough that a copy passes."""
    if pace:
        return Performance(alphabet, text, speed=pace / 60 * (HOLD_SECONDS + CHANGE_SECONDS), size=WORD_SIZE)
    return Performance(alphabet, text, speed=0.7, doubles="again", enters=False)


def can_draw(alphabet: Alphabet, text: str) -> bool:
    try:
        return bool(text and demonstration(alphabet, text))
    except CannotSpellError:
        return False


def time_within(reference: Reference, seconds: float) -> float:
    """How far into its demonstration the hand is. One with a pace is outside it while the hand is down."""
    elapsed = max(seconds - reference.since_seconds, 0.0)
    if reference.pace:
        return elapsed - WAIT_SECONDS
    period = WAIT_SECONDS + demonstration(reference.alphabet, reference.text).duration
    return max(elapsed % period - WAIT_SECONDS, 0.0)
