"""One labelled hand, as training sees it."""

from dataclasses import dataclass, field

import numpy as np

from appliance.vision.hand import Hand

DRAWN = "drawn"
"""The signer of the drawn hand's examples."""
REPOSED = "re-posed"
"""The signer of real hands that were bent and turned into a form."""


@dataclass(frozen=True, eq=False)
class Example:
    alphabet: str
    """Empty for a gesture that is no letter in any alphabet."""
    label: str
    signer: str
    hands: list[Hand] = field(repr=False)
    """What the tracker made of it: first as it is, then in other light, sizes and framings."""
    picture: np.ndarray | None = field(default=None, repr=False)
    """What `hands` lie on. A row of a landmark table has none."""
    gesture: str = ""
