"""The slides and bounces that double a letter."""

import collections
import math
from collections.abc import Collection
from dataclasses import dataclass

from appliance.spelling.holding import Glimpse

# A double is about 5 cm, which is half a palm. The limits leave out drift, and a hand carried elsewhere.
SLIDE_PALMS = (0.38, 1.6)
BOUNCE_PALMS = (0.25, 1.4)
TRIP_SECONDS = 0.8
LONG_SLIDE_PALMS = 0.9  # LL and RR measure 2 to 3 palms
SLOPE = 0.55  # the steepest slide, about 30°, as a camera may be crooked
SIZE_JUMP = 1.18  # the palm also seems to jump when the tracker wavers, but then its size does too
MAJORITY = 0.5  # of a slide's frames must show the letter; blur spoils the rest
REST_PALMS = 0.12  # a hand that stays this near one spot
REST_SECONDS = 0.19  # for this long has stopped


@dataclass(slots=True)
class _Spot:
    seconds: float
    x: float
    y: float
    palm: float
    label: str
    paused: bool = False


class Doubles:
    """Follows the palm. The letters in `sliders` have a sign of their own, a long slide, as LL does."""

    def __init__(self, sliders: Collection[str]) -> None:
        self._sliders = sliders
        self.reset(entering=False)

    def reset(self, entering: bool) -> None:
        """`entering` says that the next hand comes from out of view, so its first travel is no slide."""
        self._trip: collections.deque[_Spot] = collections.deque(maxlen=256)
        self._from_rest, self._entering = False, entering
        self._stop: _Spot | None = None
        self._palm = 0.0

    def step(self, glimpse: Glimpse) -> bool:
        """Whether this frame shows its letter to be doubled."""
        now, (x, y) = glimpse.seconds, glimpse.form.centre.tolist()
        spot = _Spot(now, x, y, glimpse.form.palm.item(), glimpse.label)
        self._palm += (spot.palm - self._palm) * (0.3 if self._palm else 1)
        if self._stop is None or self._apart(spot, self._stop) > REST_PALMS:
            self._stop = spot
        rested = now - self._stop.seconds
        # A stream may open in the middle of a slide, but a hand that comes into view has begun none.
        spot.paused = rested >= REST_SECONDS / 2 or not (self._trip or self._entering)
        self._trip.append(spot)
        if rested < REST_SECONDS:
            doubled = self._stop is spot and self._slid_far(stopped=False)
            arrived = doubled
        else:
            seconds = self._stop.seconds - self._trip[0].seconds
            doubled = seconds > 0 and (self._slid_far(stopped=True) or self._nudged(seconds))
            arrived = doubled or not (0 < seconds < TRIP_SECONDS / 2 and self._turning())
        if arrived:
            self._trip.clear()
            self._trip.append(spot)
            self._from_rest = spot.paused = True
        return doubled

    def finish(self) -> bool:
        """The stream ends, perhaps in the middle of a long slide."""
        return bool(self._trip) and self._slid_far(stopped=True)

    def _turning(self) -> bool:
        """Whether this stop may be only the far end of a slow bounce."""
        first, last = self._trip[0], self._trip[-1]
        brief = self._from_rest and last.seconds - first.seconds < TRIP_SECONDS
        return brief and first.label == last.label and self._apart(first, last) > BOUNCE_PALMS[0]

    def _nudged(self, seconds: float) -> bool:
        """A short slide or a bounce, from one stop to the next."""
        first, last = self._trip[0], self._trip[-1]
        if not self._from_rest or seconds > TRIP_SECONDS or first.label != last.label:
            return False
        reach, end = max(self._apart(first, spot) for spot in self._trip), self._apart(first, last)
        slid = SLIDE_PALMS[0] <= end <= reach <= SLIDE_PALMS[1] and _level(first, last)
        bounced = BOUNCE_PALMS[0] <= reach <= BOUNCE_PALMS[1] and end < reach / 2
        sizes = [spot.palm for spot in self._trip]
        return (slid or bounced) and max(sizes) < SIZE_JUMP * min(sizes)

    def _slid_far(self, stopped: bool) -> bool:
        """A long level slide that has stopped or turned back."""
        last = self._trip[-1]
        if last.label not in self._sliders:
            return False
        spots = [spot for spot in self._trip if spot.label == last.label]
        if len(spots) < MAJORITY * sum(spot.seconds >= spots[0].seconds for spot in self._trip):
            return False
        for far in (min(spots, key=lambda spot: spot.x), max(spots, key=lambda spot: spot.x)):
            turned = self._slide(far, last) >= LONG_SLIDE_PALMS / 2
            if turned and any(
                s.seconds < far.seconds and self._slide(s, far) >= LONG_SLIDE_PALMS for s in spots
            ):
                return True
        # One that does not turn back must have set out from a pause, with the letter already formed.
        return stopped and any(spot.paused and self._slide(spot, last) >= LONG_SLIDE_PALMS for spot in spots)

    def _slide(self, one: _Spot, other: _Spot) -> float:
        return self._apart(one, other) if _level(one, other) else 0.0

    def _apart(self, one: _Spot, other: _Spot) -> float:
        return math.hypot(one.x - other.x, one.y - other.y) / self._palm


def _level(one: _Spot, other: _Spot) -> bool:
    return abs(one.y - other.y) <= SLOPE * abs(one.x - other.x)
