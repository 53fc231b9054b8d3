"""A sign that has been typed, and what the hand has done since."""

import collections
from collections.abc import Mapping, Sequence

import numpy as np

from appliance.alphabets import Movement
from appliance.reading.form import Form
from appliance.reading.holding import Glimpse

# In palms, chosen on the tuning half. `_reshaped` ignores how the hand is turned; `_moved` does not.
UNMOVED_PALMS = 0.15  # the fingers are where they were, whatever the model now says
RELAXED_PALMS = 0.3  # the letter was let go, if the model says so too
OPENED_PALMS = 0.55  # it was let go, whatever the model says
RELAXED_SECONDS = 0.09  # more than one frame, which the tracker may get wrong
TURNED_PALMS = 0.6  # the hand has stopped in another pose
STOPPED_SECONDS = 0.1
SAG_SECONDS = 1.0
RESEMBLING_PALMS = 0.35  # a hand this near a shape that it had in a movement may still be that hand
SHAPED_CHANCE = 0.3  # that the hand has a moving letter's handshape
UNSHAPED_CHANCE = 0.05
SURE = 0.9
MOVEMENT_SECONDS = 3.0  # the slowest, with its pauses


class Made:
    def __init__(self, sign: str, glimpses: Sequence[Glimpse], movement: Movement | None = None) -> None:
        """`glimpses` are the frames that showed it, and `movement` is its own, if it moved."""
        self.sign, self.movement = sign, movement
        self.anew = False
        """Whether it is the second of a double that was made by forming the letter again."""
        self.doubled = False
        """Whether it is the second of a double that was made by a slide or a bounce."""
        self.released = False
        """Whether the hand has let go of it, so that the same shape would be another letter."""
        self.regained = 0.0
        """The seconds for which it has been held again since."""
        self.stops = 0
        """How many other poses the hand has stopped in."""
        self.evidence: dict[str, float] = collections.defaultdict(float)
        """For each reading of this same hand, the seconds of support since it was typed."""
        self._last = self._stop = glimpses[-1]
        self._spans = np.array([glimpse.form.spans for glimpse in glimpses])
        self._shapes = self._last.motion.shapes
        self._shaped_seconds = self._busy_seconds = self._last.seconds
        self._unshaped_frames = 0
        self._opened = self._formed_again = False

    def watch(self, glimpse: Glimpse) -> None:
        now, same = glimpse.seconds, glimpse.label == self.sign
        reshaped = self._reshaped(glimpse.form)
        shaped = self.movement and _shaped(glimpse.motion.shapes, self.movement) > UNSHAPED_CHANCE
        if shaped or reshaped < (OPENED_PALMS if same or self.movement else RELAXED_PALMS):
            self._shaped_seconds, self._unshaped_frames = now, 0
            self.regained += glimpse.gain * (same and self.released)
        else:
            self._unshaped_frames += 1
            self.released |= self._unshaped_frames > 1 and now - self._shaped_seconds >= RELAXED_SECONDS
            self.regained = 0.0
        if not self._formed_again and self.released:
            # A movement's own turns can look like letting go, but not like a hand with no moving shape.
            self._opened |= max(glimpse.motion.shapes.values(), default=0.0) < UNSHAPED_CHANCE
            self._formed_again = (
                self._opened and self.regained > 0 and _moved(glimpse.form, self._last.form) < TURNED_PALMS
            )
        if glimpse.calm < 0.5:
            self._busy_seconds = now
        elif same and reshaped < RELAXED_PALMS and not (self.stops or self.released):
            # Fingers sag in a long hold, which must never pass for letting go.
            self._spans += (glimpse.form.spans - self._spans) * (glimpse.gain / SAG_SECONDS)
            self._last = self._stop = glimpse
        elif (
            now - self._busy_seconds >= STOPPED_SECONDS
            and _moved(glimpse.form, self._stop.form) > TURNED_PALMS
        ):
            self.stops, self._stop = self.stops + 1, glimpse

    def unmoved(self, form: Form) -> bool:
        """Whether the hand is as it was while the model last named this letter."""
        return not self.released and _moved(form, self._last.form) < UNMOVED_PALMS

    def leads_into(self, movement: Movement, seconds: float) -> bool:
        """Whether this letter was only the handshape with which a movement, just recognised, began."""
        if self.movement or seconds - self._last.seconds > MOVEMENT_SECONDS:
            return False
        if self.sign == movement.base:
            return not self._formed_again
        doubtful = self._last.score < SURE
        if _shaped(self._shapes, movement) > (
            SHAPED_CHANCE if doubtful or not self.stops else 1 - SHAPED_CHANCE
        ):
            return True
        return self.sign in movement.resembles and doubtful and not self.stops

    def lingers(self, movement: Movement, glimpse: Glimpse) -> bool:
        """Whether the hand still has the shape in which it made this movement."""
        if glimpse.label == movement.base or _shaped(glimpse.motion.shapes, movement) > SHAPED_CHANCE:
            return True
        return glimpse.label in movement.resembles and self._reshaped(glimpse.form) < RESEMBLING_PALMS

    def _reshaped(self, form: Form) -> float:
        return float(np.abs(self._spans - form.spans).max(axis=1).min())


def _shaped(shapes: Mapping[str, float], movement: Movement) -> float:
    """The chance that a hand has this movement's handshape, which it may share with another's."""
    return shapes[movement.sign] + sum(shapes.get(sign, 0.0) for sign in movement.resembles)


def _moved(form: Form, other: Form) -> float:
    """How far the fingertip that has moved most has gone, across or up."""
    return float(np.abs(form.joints[:5, :2] - other.joints[:5, :2]).max())
