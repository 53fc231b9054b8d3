"""A sign that has been typed, and what the hand has done since."""

import collections
import math
from collections.abc import Mapping, Sequence

import numpy as np

from appliance.alphabets import Movement
from appliance.sighting import NOT_LETTERS
from appliance.spelling.hand_geometry import HandGeometry
from appliance.spelling.holding import Glimpse

# All chosen on the tuning half of the clips and strokes.
UNMOVED_PALMS = 0.15  # the fingers are where they were, whatever the model now says
RELAXED_PALMS = 0.3  # the letter was let go, if the model says so too
OPENED_PALMS = 0.55  # it was let go, whatever the model says
SEEN_SHARE = 0.8  # of either must show in the picture's plane, since depth is the tracker's guess
RELAXED_SECONDS = 0.09  # and it must last two frames, since the tracker may get one wrong
SAG_SECONDS = 1.0  # fingers that change more slowly than this only sag

LEFT_PALMS = 1.0  # a hand that was seen to go this far, and so was not just lost by the tracker,
DIP_SECONDS = 0.25  # has let go once it is out of view for this long

TURNED_PALMS = 0.6  # the hand is in another pose
STOPPED_SECONDS = 0.1  # and has stopped there
RESEMBLING_PALMS = 0.35  # a hand this near a shape that it had in a movement may still be that hand
SHAPED_CHANCE = 0.3  # that the hand has a moving letter's handshape
UNSHAPED_CHANCE = 0.05
SURE_SCORE = 0.9  # models seldom give a moving letter's handshape this much as a still letter
MOVEMENT_SECONDS = 3.0  # the slowest, with its pauses


class TypedSign:
    def __init__(
        self,
        sign: str,
        glimpses: Sequence[Glimpse],
        movement: Movement | None = None,
        anew: bool = False,
        doubled: bool = False,
    ) -> None:
        """`glimpses` are the frames that showed it, and `movement` is its own, if it moved.

        The second of a double is `anew` if it was formed again, and `doubled` if it slid or bounced.
        """
        self.sign, self.movement, self.anew, self.doubled = sign, movement, anew, doubled
        self.released = False
        """Whether the hand has let go of it, so that the same shape would be another letter."""
        self.regained = 0.0
        """The seconds for which it has been held again since."""
        self.stops = 0
        """How many other poses the hand has stopped in."""
        self.lasted = math.inf
        """The seconds for which it was held, once it no longer is."""
        self.evidence: dict[str, float] = collections.defaultdict(float)
        """The support for each reading of this same hand since it was typed."""
        self._typed = self._kept = glimpses[-1]
        self._spans = np.array([glimpse.form.spans for glimpse in glimpses])
        self._tips = self._stop_tips = self._typed.form.tips
        self._shaped_seconds = self._busy_seconds = self._typed.seconds
        self._unshaped_frames = 0
        self._opened = self._formed_again = False

    def watch(self, glimpse: Glimpse) -> None:
        now, form, same = glimpse.seconds, glimpse.form, glimpse.label == self.sign
        self.lasted = min(self.lasted, now - self._typed.since)
        reshaped = self._reshaped(form)
        if self._has_shape(glimpse, reshaped):
            self._shaped_seconds, self._unshaped_frames = now, 0
            self.regained += glimpse.gain * (same and self.released)
        else:
            self._unshaped_frames += 1
            self.released |= self._unshaped_frames > 1 and now - self._shaped_seconds >= RELAXED_SECONDS
            self.regained = 0.0
        if self.released and not self._formed_again:
            # A movement's own turns can look like letting go, but not like a hand with no moving shape.
            self._opened |= max(glimpse.motion.shapes.values(), default=0.0) < UNSHAPED_CHANCE
            self._formed_again = (
                self._opened and self.regained > 0 and _moved(form, self._tips) < TURNED_PALMS
            )
        if glimpse.calm < 0.5:
            self._busy_seconds = now
        elif same and reshaped < RELAXED_PALMS and not (self.stops or self.released):
            sag = glimpse.gain / SAG_SECONDS
            self._spans += (form.spans - self._spans) * sag
            self._tips = self._stop_tips = self._tips + (form.tips - self._tips) * sag
            self._kept, self.lasted = glimpse, math.inf
        elif now - self._busy_seconds >= STOPPED_SECONDS and _moved(form, self._stop_tips) > TURNED_PALMS:
            self.stops, self._stop_tips = self.stops + 1, form.tips

    def miss(self, last_seen: Glimpse, seconds: float) -> None:
        """The hand is out of view."""
        kept = self._kept.form
        left = math.dist(last_seen.form.centre, kept.centre) > LEFT_PALMS * kept.palm.item()
        self.released |= left and not self.movement and seconds - last_seen.seconds >= DIP_SECONDS

    def unmoved(self, form: HandGeometry) -> bool:
        """Whether the fingers are where they were for this letter."""
        return _moved(form, self._tips) < UNMOVED_PALMS

    def leads_into(self, movement: Movement, seconds: float) -> bool:
        """Whether this letter was only the handshape with which a movement, just recognised, began."""
        if self.movement or self.sign in NOT_LETTERS or seconds - self._kept.seconds > MOVEMENT_SECONDS:
            return False
        if self.sign == movement.base:
            return not self._formed_again
        doubtful = self._kept.score < SURE_SCORE
        needed = 1 - SHAPED_CHANCE if self.stops and not doubtful else SHAPED_CHANCE
        if any(_shaped(held.motion.shapes, movement) > needed for held in (self._typed, self._kept)):
            return True
        return self.sign in movement.resembles and doubtful and not self.stops

    def lingers(self, movement: Movement, glimpse: Glimpse) -> bool:
        """Whether the hand still has the shape in which it made this movement."""
        if glimpse.label == movement.base or _shaped(glimpse.motion.shapes, movement) > SHAPED_CHANCE:
            return True
        return glimpse.label in movement.resembles and self._reshaped(glimpse.form) < RESEMBLING_PALMS

    def _has_shape(self, glimpse: Glimpse, reshaped: float) -> bool:
        if self.movement and _shaped(glimpse.motion.shapes, self.movement) > UNSHAPED_CHANCE:
            return True
        limit = OPENED_PALMS if self.movement or glimpse.label == self.sign else RELAXED_PALMS
        return reshaped < limit or _moved(glimpse.form, self._tips) < limit * SEEN_SHARE

    def _reshaped(self, form: HandGeometry) -> float:
        """How far the handshape is from the nearest that it had, however the hand is turned."""
        return min(np.abs(self._spans - form.spans).max(axis=1).tolist())


def _shaped(shapes: Mapping[str, float], movement: Movement) -> float:
    """The chance that a hand has this movement's handshape, which it may share with another's."""
    return shapes[movement.sign] + sum(shapes.get(sign, 0.0) for sign in movement.resembles)


def _moved(form: HandGeometry, tips: np.ndarray) -> float:
    """How far the fingertip that has moved most has gone, across or up."""
    return max(map(abs, (form.tips - tips).tolist()))
