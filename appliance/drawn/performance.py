"""The choreography with which a hand spells a text."""

import bisect
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from appliance.alphabets.alphabet import REST, Alphabet, CannotSpellError
from appliance.alphabets.movement import CHANNELS, SPREAD, Variant, between, ease, placed

# A learner's pace, in seconds at speed 1.
HOLD_SECONDS = 0.7
CHANGE_SECONDS = 0.3
POISE_SECONDS = 0.25  # before and after a movement
RAISE_SECONDS = 0.4
PAUSE_SECONDS = 1.6  # between words, at any speed
DROP_PALMS = 3.0  # how far below its place the hand appears and vanishes

DOUBLES = {
    "slide": Variant.from_table({"name": "slide", "seconds": 0.3, "places": [{}, {"right": 0.8}]}),
    "bounce": Variant.from_table({"name": "bounce", "seconds": 0.4, "places": [{}, {"up": -0.45}, {}]}),
}
"""Ways to double a letter, beside "again", which relaxes the hand and forms the letter anew."""

# Tremor is a slow drift, a sway and a fine shake: the range of each one's frequency, and its size.
_SWAY_HERTZ = ((0.2, 0.8, 4.0), (0.6, 2.0, 9.0))
_SWAY_SHARES = (1.0, 0.5, 0.2)
_HOME = np.zeros(len(CHANNELS))
_DOWN = np.array([0, -DROP_PALMS, 0, 0, 0, 0])


@dataclass(frozen=True, slots=True)
class Formed:
    """One sign of a performance."""

    sign: str
    """A letter, or LL or RR."""
    seconds: float
    """When the handshape is first whole."""
    complete_seconds: float
    """When its movement ends; the same as `seconds` for a still letter."""
    until_seconds: float
    """When the hand starts to leave it."""


@dataclass(frozen=True, slots=True)
class _Key:
    """Where the hand has got to by a time, and by what movement."""

    seconds: float
    pose: np.ndarray | None
    place: np.ndarray
    variant: Variant | None = None


class Performance:
    """A hand rises, spells each word and drops after it. The same arguments give the same performance.

    `text` is words, or the signs of one word.
    `size` scales the movements and `variant` picks among each movement's variants, round and round.
    `tremor` is the hand's sway in palms. `doubles` is "slide", "bounce" or "again". Without `enters`
    the hand is in place from the first moment to the last. Raises CannotSpellError.
    """

    def __init__(
        self,
        alphabet: Alphabet,
        text: str | Sequence[str],
        speed: float = 1.0,
        size: float = 1.0,
        variant: int = 0,
        tremor: float = 0.0,
        left: bool = False,
        doubles: str = "slide",
        enters: bool = True,
        seed: int = 0,
    ) -> None:
        self.alphabet, self.left = alphabet, left
        self._speed, self._size, self._variant, self._doubles = speed, size, variant, doubles
        self._tremor = tremor
        random = np.random.default_rng(seed)
        self._sway_hertz = random.uniform(*_SWAY_HERTZ, (len(CHANNELS), len(_SWAY_SHARES)))
        self._sway_phases = random.uniform(0, 2 * np.pi, self._sway_hertz.shape)
        self._keys: list[_Key] = []
        self.formed: list[Formed] = []
        words = [alphabet.signs(word) for word in text.split()] if isinstance(text, str) else [list(text)]
        self.text = " ".join(map("".join, words))
        """What a perfect reader would type."""
        for word in words:
            self._spell(word, enters)
        self._times = [key.seconds for key in self._keys]

    @property
    def duration(self) -> float:
        return self._keys[-1].seconds if self._keys else 0.0

    def pose_at(self, seconds: float) -> np.ndarray | None:
        """21 × 3 in palms from the wrist's home, as an unmirrored camera sees it; None with the hand down."""
        moment = self._moment(seconds)
        if moment is None:
            return None
        start, end, share, place = moment
        points = placed(start if start is end else between(start, end, ease(share)), place)
        return (points * (-1 if self.left else 1, 1, 1)).astype(np.float32)

    def place_at(self, seconds: float) -> np.ndarray | None:
        """The hand's travel and turn, by `movement.CHANNELS`; None with the hand down."""
        moment = self._moment(seconds)
        return moment[-1] if moment else None

    @functools.cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, in palms, of all that the hand covers while it makes signs."""
        times = [t for sign in self.formed for t in np.linspace(sign.seconds, sign.until_seconds, 24)]
        poses = [pose for seconds in times if (pose := self.pose_at(seconds)) is not None]
        points = np.concatenate(poses) if poses else np.zeros((1, 3))
        (left, top, _), (right, bottom, _) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return left, top, right, bottom

    def _moment(self, seconds: float) -> tuple[np.ndarray, np.ndarray, float, np.ndarray] | None:
        """The poses that the hand is between, the share of the way, and its place."""
        if not self._keys or not 0 <= seconds <= self.duration:
            return None
        index = max(bisect.bisect_left(self._times, seconds), 1)
        start, end = self._keys[index - 1], self._keys[index]
        if start.pose is None or end.pose is None:
            return None
        share = (seconds - start.seconds) / (end.seconds - start.seconds)
        if end.variant:
            place = start.place + self._sized(end.variant.place_at(share) - end.variant.places[0])
        else:
            place = start.place + (end.place - start.place) * ease(share)
        waves = np.sin(2 * np.pi * self._sway_hertz * seconds + self._sway_phases) @ _SWAY_SHARES
        return start.pose, end.pose, share, place + self._tremor * waves * SPREAD

    def _spell(self, word: list[str], enters: bool) -> None:
        signs = self._signs(word)
        rest = self._pose(REST)
        if self._keys:
            self._add(PAUSE_SECONDS / 2 * self._speed, None, _DOWN)
        start = self.duration + PAUSE_SECONDS / 2 if self._keys else 0.0
        first = self._pose(signs[0]), self._start(signs[0])
        self._keys.append(_Key(start, rest, _DOWN) if enters else _Key(start, *first))
        if enters:
            self._add(RAISE_SECONDS, *first)
        for before, sign in itertools.pairwise(["", *signs]):
            pose = self._pose(sign)
            if sign == before and sign not in self.alphabet.movements and self._doubles in DOUBLES:
                self._move(DOUBLES[self._doubles])
            elif before:
                if self.alphabet.handshape(sign) == self.alphabet.handshape(before):
                    self._add(CHANGE_SECONDS, rest, _HOME)
                    self._add(POISE_SECONDS / 2, rest, _HOME)
                self._add(CHANGE_SECONDS, pose, self._start(sign))
            self._make(sign, pose)
        if enters:
            self._add(RAISE_SECONDS, rest, self._keys[-1].place + _DOWN)

    def _make(self, sign: str, pose: np.ndarray) -> None:
        formed = complete = self.duration
        if variant := self._variant_of(sign):
            self._add(POISE_SECONDS, pose, self._keys[-1].place)
            self._move(variant)
            complete = self.duration
        self._add(POISE_SECONDS if variant else HOLD_SECONDS, pose, self._keys[-1].place)
        self.formed.append(Formed(sign, formed, complete, self.duration))

    def _signs(self, word: list[str]) -> list[str]:
        signs: list[str] = []
        for letter in word:
            pair = self.alphabet.movements.get(letter * 2)
            if (
                signs[-1:] == [letter]
                and pair
                and pair.sign not in self.alphabet.letters
                and self._doubles == "slide"
            ):
                signs[-1] += letter
            else:
                signs.append(letter)
        return signs

    def _variant_of(self, sign: str) -> Variant | None:
        movement = self.alphabet.movements.get(sign)
        return movement.variants[self._variant % len(movement.variants)] if movement else None

    def _start(self, sign: str) -> np.ndarray:
        variant = self._variant_of(sign)
        return self._sized(variant.places[0]) if variant else _HOME

    def _pose(self, sign: str) -> np.ndarray:
        for name in (sign, self.alphabet.handshape(sign)):
            if name in self.alphabet.poses:
                return self.alphabet.poses[name]
        raise CannotSpellError(f"{self.alphabet.name}: there is no drawn hand for {sign}; record that letter")

    def _move(self, variant: Variant) -> None:
        last = self._keys[-1]
        self._add(
            variant.seconds,
            last.pose,
            last.place + self._sized(variant.places[-1] - variant.places[0]),
            variant,
        )

    def _add(
        self, seconds: float, pose: np.ndarray | None, place: np.ndarray, variant: Variant | None = None
    ) -> None:
        self._keys.append(_Key(self.duration + seconds / self._speed, pose, place, variant))

    def _sized(self, place: np.ndarray) -> np.ndarray:
        # A wrist turns only so far, however large the sign.
        return place * np.repeat((self._size, self._size**0.4), 3)
