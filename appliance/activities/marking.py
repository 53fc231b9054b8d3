"""Whether one frame's scores pass for a known letter.

Reading must pick one letter out of all; marking only has to find the one asked for plausible. So it
accepts far lower scores, except where the hand is more like a letter that is easily mixed up with it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

NEAR_LETTERS = ("UVR", "MNSTA", "CO", "GH")
_NEAR = {letter: set(group) - {letter} for group in NEAR_LETTERS for letter in group}


@dataclass(frozen=True, slots=True)
class Rule:
    least_score: float
    least_near_ratio: float
    """Of the letter's score to that of each letter near it."""

    def accepts(self, scores: Mapping[str, float], letter: str) -> bool:
        rival = max((scores.get(other, 0.0) for other in _NEAR.get(letter, ())), default=0.0)
        return scores.get(letter, 0.0) >= max(self.least_score, self.least_near_ratio * rival)


RULE = Rule(0.05, 0.3)
"""Chosen on the tuning signers by `python -m training.marking`."""
