"""The still letters that a moving one could be taken for."""

import functools

from appliance.activities.handshape import curl_degrees
from appliance.alphabets import Alphabet
from appliance.vision.hand import FINGERS

ALIKE_DEGREES = 60  # a finger that differs by less is open in both, or closed in both


@functools.lru_cache(maxsize=4)
def twins(alphabet: Alphabet) -> frozenset[tuple[str, str]]:
    """Each moving letter with its base, and with each still letter whose four fingers are held as its are."""

    def alike(moving: str, still: str) -> bool:
        first, second = alphabet.poses.get(moving), alphabet.poses.get(still)
        if first is None or second is None:
            return False
        fingers = list(FINGERS)[1:]
        return all(
            abs(curl_degrees(first, each) - curl_degrees(second, each)) < ALIKE_DEGREES for each in fingers
        )

    return frozenset(
        (moving, still)
        for moving in alphabet.moving_letters
        for still in alphabet.still_letters
        if still == alphabet.handshape(moving) or alike(moving, still)
    )
