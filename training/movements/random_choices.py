"""The random choices of a rehearsal."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

Choice = TypeVar("Choice")


class RandomChoices(np.random.Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def around(self, typical: float, spread: float) -> float:
        """A positive number. `spread` is the standard deviation of its logarithm."""
        return typical * self.lognormal(0, spread)

    def pick(self, choices: Sequence[Choice]) -> Choice:
        return choices[int(self.random() * len(choices))]
