"""How a hand moves through a sign. See docs/words.md for the fields as they are written in an alphabet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

CHANNELS = ("right", "up", "forward", "tilt", "nod", "twist")
"""A right hand's place as its signer sees it: the wrist's travel in palms, then turns about it in degrees.

`tilt` leans an upright hand to the right, `nod` tips it forward, `twist` turns a forward palm to the left.
"""
CAMERA_PALMS = 7.0  # about 65 cm, a pupil at a desk


@dataclass(frozen=True, eq=False)
class Variant:
    """One way in which people make a movement."""

    name: str
    seconds: float
    places: np.ndarray = field(repr=False)
    """The places that the hand passes at even times, one row of CHANNELS each. The first is all zero."""
    curved: bool = False
    """Whether the hand sweeps through the places, and does not turn sharply at each."""

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "Variant":
        places = [[place.get(channel, 0.0) for channel in CHANNELS] for place in ({}, *table["places"])]
        return cls(table["name"], table["seconds"], np.array(places), table.get("curved", False))

    def place_at(self, share: float) -> np.ndarray:
        """The place once `share` of the time, from 0 to 1, has passed."""
        legs = len(self.places) - 1
        along = (ease(share) if self.curved else min(max(share, 0.0), 1.0)) * legs
        leg = min(int(along), legs - 1)
        part = along - leg
        before, start, end, after = self.places[np.clip(np.arange(leg - 1, leg + 3), 0, legs)]
        if not self.curved:
            return start + (end - start) * ease(part)
        bend = (1 - part) * (2 * start - before - end) + part * (2 * end - start - after)  # Catmull-Rom
        return start + (end - start) * part + bend * part * (1 - part) / 2


@dataclass(frozen=True, eq=False)
class Movement:
    sign: str
    """The text that it spells: a letter, or LL or RR."""
    base: str | None
    """The still letter with the same handshape, if there is one."""
    tip: int
    """The landmark that draws the path."""
    variants: tuple[Variant, ...]
    """The first is the one to teach."""

    @classmethod
    def from_table(cls, sign: str, table: Mapping[str, Any]) -> "Movement":
        return cls(sign, table.get("base"), table["tip"], tuple(map(Variant.from_table, table["variants"])))


def ease(share: float) -> float:
    """From 0 to 1 with a gentle start and stop, as a hand moves."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def placed(pose: np.ndarray, place: np.ndarray) -> np.ndarray:
    """A right hand's pose moved to a place, as an unmirrored camera sees it: larger as it comes forward."""
    right, up, forward = place[:3]
    (cos_t, cos_n, cos_w), (sin_t, sin_n, sin_w) = (
        np.cos(np.radians(place[3:])),
        np.sin(np.radians(place[3:])),
    )
    tilt = np.array([[cos_t, sin_t, 0], [-sin_t, cos_t, 0], [0, 0, 1]])
    nod = np.array([[1, 0, 0], [0, cos_n, -sin_n], [0, sin_n, cos_n]])
    twist = np.array([[cos_w, 0, -sin_w], [0, 1, 0], [sin_w, 0, cos_w]])
    return (pose @ (tilt @ nod @ twist).T - (right, up, 0)) * CAMERA_PALMS / (CAMERA_PALMS - forward)
