"""What one frame shows, before time is taken into account."""

import enum
from dataclasses import dataclass, field

from appliance.vision.hand import Hand

NOTHING = "NOTHING"
"""The label of a hand that makes no letter."""
SPACE = "SPACE"
DELETE = "DELETE"
NOT_LETTERS = (SPACE, DELETE, NOTHING)


class Advice(enum.Enum):
    """What a signer can do when the hand cannot be read."""

    CLOSER = "closer"
    MORE_LIGHT = "more_light"
    CUT_OFF = "cut_off"
    BACKLIGHT = "backlight"
    GLOVES = "gloves"
    BLUR = "blur"
    FLICKER = "flicker"
    PINK_CAST = "pink_cast"
    SIDEWAYS = "sideways"
    """The camera lies on its side, or hangs upside down."""
    TURN_HAND = "turn_hand"


@dataclass(frozen=True, slots=True)
class Sighting:
    seconds: float
    hand: Hand | None = None
    scores: dict[str, float] = field(default_factory=dict)
    """The probability of each of the model's labels; empty without a hand."""
    advice: Advice | None = None
    """Set only while the hand cannot be read and there is a likely cause."""

    @property
    def best(self) -> str | None:
        """The likeliest letter, however unlikely."""
        letters = [label for label in self.scores if label not in NOT_LETTERS]
        return max(letters, key=self.scores.__getitem__, default=None)

    def shown(self, threshold: float) -> str:
        """The letter that this frame alone supports, or "" when unsure."""
        best = self.best
        return best if best and self.scores[best] >= threshold else ""
