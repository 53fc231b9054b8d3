"""The names of pupils and weeks: how they are cleaned, compared and sorted."""

import functools
import unicodedata

from appliance.errors import FingerspellError
from appliance.translation import _

LONGEST_NAME = 60


def clean_name(name: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFC", name).split())
    if not (cleaned.isprintable() and 0 < len(cleaned) <= LONGEST_NAME):
        raise FingerspellError(
            _("{name!r}: a name must be 1 to {most} printable characters", name=name[:80], most=LONGEST_NAME)
        )
    return cleaned


@functools.lru_cache(4096)
def plain(name: str) -> str:
    """What stays of a name without letter case and accents. Ñ is a letter, and sorts after N.

    Pupils' keys are made from it, so it must never change.
    """
    decomposed = unicodedata.normalize("NFD", name.casefold()).replace("n\N{COMBINING TILDE}", "n\x7f")
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def name_order(name: str) -> tuple[str, str]:
    """A sort key, as in a Spanish dictionary: Ángel among the As, and Ñ after N."""
    return plain(name), name
