"""How a hand moves through a sign. See docs/words.md for the fields as they are written in an alphabet."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from appliance.vectors import length, unit

CHANNELS = ("right", "up", "forward", "tilt", "nod", "twist")
"""A right hand's place as its signer sees it: the wrist's travel in palms, then turns about it in degrees.

`tilt` leans an upright hand to the right, `nod` tips it forward, `twist` turns a forward palm to the left.
"""
SPREAD = np.array([1, 1, 1, 40, 40, 40])  # in each channel, what moves a fingertip about a palm
CAMERA_PALMS = 7.0  # about 65 cm, a pupil at a desk
COMMON_SHARE = 0.2
USUAL_ODDS = 6.0

_PARENTS = [0, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
_TO_BONES = np.eye(21) - np.eye(21)[_PARENTS] * (np.arange(21) > 0)[:, None]
_TO_JOINTS = np.linalg.inv(_TO_BONES)


@dataclass(frozen=True, eq=False)
class Variant:
    """One way in which people make a movement."""

    name: str
    seconds: float
    places: np.ndarray = field(repr=False)
    """The places that the hand passes at even times, from first to last: one row of CHANNELS each."""
    curved: bool = False
    """Whether the hand sweeps through the places, and does not turn sharply at each."""

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "Variant":
        places = [[place.get(channel, 0.0) for channel in CHANNELS] for place in table["places"]]
        return cls(table["name"], table["seconds"], np.array(places, float), table.get("curved", False))

    def place_at(self, share: ArrayLike) -> np.ndarray:
        """The place once `share` of the time, from 0 to 1, has passed; or one for each of many shares."""
        legs = len(self.places) - 1
        along = (ease(share) if self.curved else np.clip(share, 0, 1)) * legs
        leg = np.minimum(along.astype(int), legs - 1)
        part = (along - leg)[..., None]
        start, end = self.places[leg], self.places[leg + 1]
        if not self.curved:
            return start + (end - start) * ease(part)
        before, after = self.places[np.maximum(leg - 1, 0)], self.places[np.minimum(leg + 2, legs)]
        bend = (1 - part) * (2 * start - before - end) + part * (2 * end - start - after)  # Catmull-Rom
        return start + (end - start) * part + bend * part * (1 - part) / 2


@dataclass(frozen=True, eq=False)
class Movement:
    sign: str
    """The text that it spells: a letter, or a pair such as LL."""
    base: str | None
    """The still letter with the same handshape, if there is one."""
    tip: int
    """The landmark that draws the path."""
    variants: tuple[Variant, ...]
    """The first is the one to teach."""
    repeats: bool = False
    """Whether making it twice spells it twice. A wrist that goes on rocking is still one letter."""
    also_made_with: Mapping[str, float] = field(default_factory=dict)
    """Other letters whose handshape some people make it with, each with how often beside its own."""
    same_in: tuple[str, ...] = ()
    """Other alphabets that make it alike, so that their recordings teach it too."""
    odds: float = USUAL_ODDS
    """What the network's odds for it are multiplied by. It doubts real hands that it has not learned from."""

    @classmethod
    def from_table(cls, sign: str, table: Mapping[str, Any]) -> "Movement":
        variants = tuple(map(Variant.from_table, table["variants"]))
        odds = float(table.get("odds", USUAL_ODDS))
        others = dict(table.get("also_made_with", {})), tuple(table.get("same_in", ()))
        return cls(
            sign, table.get("base"), table["tip"], variants, table.get("repeats", False), *others, odds
        )

    @functools.cached_property
    def twins(self) -> frozenset[str]:
        """The letters whose handshape it commonly starts from."""
        common = (letter for letter, share in self.also_made_with.items() if share >= COMMON_SHARE)
        return frozenset(filter(None, (self.base, *common)))

    @property
    def slides(self) -> bool:
        """Whether it is only its base letter doubled by a slide, as LL and RR are."""
        return self.base is not None and self.sign == self.base * 2


def ease(share: ArrayLike) -> np.ndarray:
    """From 0 to 1 with a gentle start and stop, as a hand moves."""
    within = np.minimum(np.maximum(share, 0.0), 1.0)
    return within * within * (3 - 2 * within)


def placed(pose: np.ndarray, place: np.ndarray) -> np.ndarray:
    """A right hand's pose moved to a place, as an unmirrored camera sees it: larger as it comes forward.

    Takes one pose and place, or arrays of them.
    """
    right, up, forward, *turns = np.moveaxis(place, -1, 0)[..., None]
    cos, sin = np.cos(np.radians(turns)), np.sin(np.radians(turns))
    x, y, z = np.moveaxis(pose, -1, 0)
    x, z = cos[2] * x - sin[2] * z, sin[2] * x + cos[2] * z
    y, z = cos[1] * y - sin[1] * z, sin[1] * y + cos[1] * z
    x, y = cos[0] * x + sin[0] * y, cos[0] * y - sin[0] * x
    return np.stack([x - right, y - up, z], axis=-1) * (CAMERA_PALMS / (CAMERA_PALMS - forward))[..., None]


def between(start: np.ndarray, end: np.ndarray, share: ArrayLike) -> np.ndarray:
    """A pose on the way, or an array of them. The palm turns as one, and the bones keep their length."""
    part = np.asarray(share)[..., None, None]
    facings = _facing(start), _facing(end)
    first, last = _TO_BONES @ start @ facings[0], _TO_BONES @ end @ facings[1]
    # A finger that opens or closes swings out on the palm's side of the hand, not through itself.
    opposed = np.maximum(-(unit(first) * last).sum(axis=-1, keepdims=True), 0)
    bones = first + (last - first) * part + 2 * part * (1 - part) * opposed * (0, 0, -1)
    bones = unit(bones) * (length(first) * (1 - part) + length(last) * part)
    points = _TO_JOINTS @ bones @ facings[0].swapaxes(-1, -2)
    # Rodrigues' formula, for that part of the turn from one facing to the other.
    turn = facings[0] @ facings[1].swapaxes(-1, -2)
    skew = (turn - turn.swapaxes(-1, -2)) / 2
    sine = np.linalg.norm(skew, axis=(-1, -2), keepdims=True) / np.sqrt(2)
    angle = np.arctan2(sine, (np.einsum("...ii", turn)[..., None, None] - 1) / 2) * part
    skew /= np.maximum(sine, 1e-9)
    return points + points @ (np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew)


def _facing(pose: np.ndarray) -> np.ndarray:
    """The hand's own axes, as columns: along the palm, across it, and out of its back."""
    along = unit(pose[..., 9, :].astype(float))
    out = unit(np.cross(pose[..., 17, :] - pose[..., 5, :], along))
    return np.stack([along, np.cross(out, along), out], axis=-1)
