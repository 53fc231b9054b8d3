"""Finding hands without knowing where they were."""

import math

import numpy as np

from appliance.frame import Frame
from appliance.vision.change import Change, SceneChange
from appliance.vision.landmarks import PRESENT, Fix, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.photo import SETTLED, TILE_SHARES, search_photo, tiles
from appliance.vision.region import Region

_WIDE = 0.4  # zoom at which a hand that fills the picture is the size that the palm network knows

# Seconds between searches. Two eager ones, one of each view, fit in the 0.2 s allowed for finding a hand.
_EAGER_GAP = 0.06  # while a change is new
_WARM_GAP = 0.13  # while something that could be skin keeps moving
_COLD_GAP = 0.6  # while something else does
_QUIET_GAP = 3.0
_RIVAL_GAP = 0.25  # the least, while a hand is being followed
_NEW_SECONDS = 0.3
_SLOW_FRAME_SECONDS = 0.09


class StreamSearch:
    """Searches a stream for hands: at once when the scene changes, and seldom while it does not."""

    def __init__(self, palms: PalmDetector, landmarker: Landmarker, skip_unchanged: bool) -> None:
        self._palms, self._landmarker, self._skip_unchanged = palms, landmarker, skip_unchanged
        self._change = SceneChange()
        self._asked = self._searched = self._changed = self._stirred = -math.inf
        self._count = 0

    def hands(self, frame: Frame, besides: Region | None = None, urgent: bool = False) -> list[Fix]:
        """The hands outside `besides`, or none when it is not yet time to search again."""
        now = frame.seconds
        slow, self._asked = now - self._asked > _SLOW_FRAME_SECONDS, now
        if not urgent and now - self._searched < (_RIVAL_GAP if besides else _EAGER_GAP):
            return []
        change = self._change.find(frame.pixels, besides)
        if change and now - self._changed > 2 * _COLD_GAP:
            self._stirred = now
        self._changed = now if change else self._changed
        eager = urgent or now - self._stirred < _NEW_SECONDS
        if self._skip_unchanged and not eager and now - self._searched < self._gap(change, now):
            return []
        first = self._searched == -math.inf and not besides
        self._change.remember()
        self._searched = now
        self._count += 1
        if first:  # a stream may open on a hand that is already signing
            return search_photo(frame.pixels, self._palms, self._landmarker, hurry=True)
        views = [Region.of_picture(frame.pixels), _other_view(frame.pixels, change, self._count // 2, eager)]
        # The views take turns, unless frames are so far apart that the second turn would come too late.
        for view in views if slow and eager and not besides else [views[self._count % 2 == 0]]:
            if found := self._look(frame.pixels, view, besides):
                return found
        return []

    def start_over(self, seconds: float) -> None:
        """The hand is lost: search eagerly, and the whole picture first."""
        self._count, self._stirred = 0, seconds

    def _gap(self, change: Change | None, now: float) -> float:
        if change:
            return _WARM_GAP if change.warm else _COLD_GAP
        # A hand can arrive just before a search and then keep still, so the other view gets a last turn.
        return _WARM_GAP if self._searched <= self._changed else _QUIET_GAP

    def _look(self, pixels: np.ndarray, view: Region, besides: Region | None) -> list[Fix]:
        def new(region: Region) -> bool:
            return not (besides and region.overlaps(besides))

        regions = list(filter(new, self._palms.detect(pixels, view)))[:2]
        fixes = [self._landmarker.settle(pixels, region, 2, SETTLED) for region in regions]
        return [fix for fix in fixes if fix.hand.presence >= PRESENT and new(fix.region)]


def _other_view(pixels: np.ndarray, change: Change | None, turn: int, eager: bool) -> Region:
    """Close in on a small change, which may be a far hand; otherwise try near and far by turns."""
    side = max(pixels.shape)
    if change and change.region.side < side / 3:
        return Region(change.region.x, change.region.y, side / 2, 0)
    closer = tiles(pixels, TILE_SHARES[0])
    return (
        closer[turn // 2 % len(closer)]
        if closer and turn % 2 == 0 and not eager
        else Region.of_picture(pixels, _WIDE)
    )
