"""Whether one frame's scores pass for a known letter.

Reading must pick one letter out of all; marking only has to find the one asked for plausible. So it
accepts far lower scores, unless the hand is surely something else, or much more like a near letter.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rule:
    least_score: float
    least_near_ratio: float
    """Of the letter's score to that of each letter near it."""
    sure_score: float
    """Any other label that scores this much rules the letter out."""

    def accepts(self, scores: Mapping[str, float], letter: str, near: Iterable[str]) -> bool:
        if any(score >= self.sure_score for label, score in scores.items() if label != letter):
            return False
        rival = max((scores.get(other, 0.0) for other in near), default=0.0)
        return scores.get(letter, 0.0) >= max(self.least_score, self.least_near_ratio * rival)


RULE = Rule(0.1, 0.7, 0.9)
"""Chosen on the tuning signers by `python -m studies.marking`."""
