"""The accepted ways to make a letter, as an alphabet's `forms.toml` gives them, and hands made in each."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from appliance.alphabets import Alphabet
from appliance.errors import FingerspellError
from training import skeleton

_BENDS = ("knuckle", "middle", "last")
_TURNS = ("twist", "tip", "swing", "roll")  # about y, x, y and z, in this order
_SLACK_PALMS = 0.055
_FINGER_NOISE_DEGREES = (2.5, 4, 5, 5)

Place = tuple[Sequence[int], Sequence[float]]
"""Some landmarks, and an offset from the middle of them in the hand's own frame."""


@dataclass(frozen=True)
class Form:
    name: str = field(repr=False)
    shapes: tuple[str, ...]
    """The name of each finger's shape, from the index. Fingers of one shape bend together."""
    bends: list[list[list[float]]]
    """For each finger and joint, the least and the most."""
    lean: list[float]
    thumb_tip: Place
    thumb_joint: Place | None
    slack: float
    views: list[list[list[float]]]
    """For each view and each of its four turns, the least and the most."""

    def random(self) -> np.random.Generator:
        """Seeded by the form alone, so that editing one form leaves the others' hands in the cache."""
        return np.random.default_rng(zlib.crc32(repr(self).encode()))

    def poses(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Hands that make this form, as a camera sees them."""
        shares = rng.random((count, 4, 2))[:, [self.shapes.index(shape) for shape in self.shapes]]
        least, most = np.moveaxis(np.array(self.bends), -1, 0)
        angles = np.tile(skeleton.RELAXED, (count, 1, 1))
        angles[:, 1:5, 0] = self.lean * rng.uniform(0.7, 1.3, (count, 1))
        angles[:, 1:5, 1:] = least + (most - least) * shares[..., [0, 1, 1]]  # one tendon bends the last two
        angles[:, 1:5] += rng.normal(0, _FINGER_NOISE_DEGREES, (count, 4, 4))
        points = self._with_thumb(rng, skeleton.landmarks(angles))
        ranges = np.array(self.views)[rng.integers(len(self.views), size=count)]
        twist, tip, swing, roll = rng.uniform(ranges[..., 0], ranges[..., 1]).T
        turn = Rotation.from_euler("yz", np.column_stack([swing, roll]), degrees=True)
        turn *= Rotation.from_euler("yx", np.column_stack([twist, tip]), degrees=True)
        return points @ turn.inv().as_matrix()

    def _with_thumb(self, rng: np.random.Generator, points: np.ndarray) -> np.ndarray:
        def at(place: Place) -> np.ndarray:
            return points[:, place[0]].mean(axis=1) + place[1] + rng.normal(0, self.slack, (len(points), 3))

        tip = at(self.thumb_tip)
        # Left to itself, a thumb bows a little away from the palm and the fingers.
        bowed = 0.72 * tip + 0.28 * skeleton.BASES[0] + rng.normal((0.1, 0, -0.06), 0.04, tip.shape)
        return skeleton.with_thumb(points, at(self.thumb_joint) if self.thumb_joint else bowed, tip)


def forms_of(alphabet: Alphabet, letter: str) -> list[Form]:
    """Empty if the alphabet lists none, as one made from recordings does."""
    try:
        return [_form(entry, alphabet.forms) for entry in alphabet.forms.get("letters", {}).get(letter, ())]
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise FingerspellError(
            f"{alphabet.name}: a form of {letter} is unsound ({error}); mend its forms.toml"
        ) from error


def _form(entry: Mapping[str, Any], table: Mapping[str, Any]) -> Form:
    shapes, thumb = tuple(entry["fingers"].split()), table["thumbs"][entry["thumb"]]
    bends = [[table["fingers"][shape][joint] for joint in _BENDS] for shape in shapes]
    views = [[table["views"][view].get(turn, [0, 0]) for turn in _TURNS] for view in entry["views"].split()]
    lean, slack = entry.get("lean", [0] * 4), thumb.get("slack", _SLACK_PALMS)
    if (np.shape(bends), np.shape(lean), np.shape(views)[1:]) != ((4, 3, 2), (4,), (4, 2)):
        raise ValueError("it needs four fingers and a view, with a pair of numbers for each range")
    return Form(entry["name"], shapes, bends, lean, thumb["tip"], thumb.get("joint"), slack, views)
