"""Finding hands in a stream without knowing where they were."""

import itertools
import math
from collections.abc import Callable

import numpy as np

from appliance.frame import Frame
from appliance.vision import views
from appliance.vision.change import Change, SceneChange
from appliance.vision.landmarks import ABSENT, PRESENT, Fix, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.photo import LIKELY, SETTLED, search_photo
from appliance.vision.pictures import Pictures
from appliance.vision.region import Region
from appliance.vision.scout import Scout

# Seconds between the scout's searches. Three eager ones fit in the 0.2 s allowed for finding a hand.
_EAGER_GAP = 0.06  # while a change is new
_WARM_GAP = 0.13  # once something that could be skin has come to stay
_COLD_GAP = 0.4  # while anything else moves
_RIVAL_GAP = 0.25  # the least, while the hand being followed is in doubt
# Seconds between the palm network's searches. The gap trebles with each that finds nothing.
_LEAST_PATIENCE, _MOST_PATIENCE = 0.1, 3.0
_SUSPECT_PATIENCE = 0.4  # the most, while someone moves in view: the scout can miss a small hand
_SUSPECT_SECONDS = 1.0
_NEW_SECONDS = 0.2
_REST_SECONDS = 1.2  # without change, after which the next one is new
_MISFIT = 0.2  # in sides: a region that the scout gives and its landmarks' differ by less
_WHOLE = 1.4  # times the side of a part
_PRESENCE_STEP = 0.02

Settle = Callable[[np.ndarray, Region, int, float], Fix]
"""As `Landmarker.settle`."""


class StreamSearch:
    """The scout searches as soon as the scene changes. The palm network is slower, and misses less."""

    def __init__(
        self,
        scout: Scout,
        palms: PalmDetector,
        landmarker: Landmarker,
        settle: Settle,
        pictures: Pictures,
        skip_unchanged: bool,
    ) -> None:
        self._scout, self._palms, self._landmarker, self._settle = scout, palms, landmarker, settle
        self._pictures, self._skip_unchanged = pictures, skip_unchanged
        self._scene = SceneChange()
        self._change: Change | None = None
        """The latest. A hand can arrive just before a search and then keep still."""
        self._compared = self._scouted = self._combed = self._changed = self._stirred = -math.inf
        self._suspected = -math.inf
        """When a search last saw something a little like a hand, in a change that lingers."""
        self._scoutings = self._combings = 0
        self._alerted = self._nearer_seen = False

    def hands(self, frame: Frame) -> list[Fix]:
        """The hands that are no known picture, if it is time to search."""
        now = frame.seconds
        if now - self._compared < _EAGER_GAP:
            return []
        change = self._compare(frame)
        if self._scouted == -math.inf:  # a stream may open on a hand that is already signing
            self._changed = -math.inf
            return self._at_the_start(frame)
        if not self._is_due(now, change):
            return []
        found = self._searched(frame)
        if not found and now - self._changed > _REST_SECONDS:
            self._scene.note_empty()
        return found

    def lost_hand(self, frame: Frame, region: Region) -> list[Fix]:
        """Hands where one just was, or else anywhere. One look each: a blurred hand may not bear two."""
        self._compare(frame)
        return (
            self._scouted_in(frame, views.around(region), looks=1)
            or self._scouted_in(frame, Region.of_picture(frame.pixels), looks=1)
            or self._combed_if_due(frame, looks=1)
        )

    def rivals(self, frame: Frame, followed: Region, nearer_px: float, in_doubt: bool) -> list[Fix]:
        """Other hands. While the one followed is not in doubt, only a nearer pupil's is worth a search."""
        now = frame.seconds
        if now - self._compared < (_RIVAL_GAP if in_doubt and not self._nearer_seen else _WARM_GAP):
            return []
        change = self._compare(frame, followed)
        if in_doubt and self._is_due(now, change):
            found = self._searched(frame, followed)
        # The more has changed, beside the palm of such a hand, the sooner.
        elif change and (
            self._nearer_seen or change.area_px * min(now - self._scouted, 1) >= nearer_px**2 / 2
        ):
            whole = Region.of_picture(frame.pixels)
            found = self._scouted_in(frame, whole, followed, least_side=0.8 * followed.side)
        else:
            return []
        self._nearer_seen = any(fix.hand.palm_px >= nearer_px for fix in found)
        return found

    def better_fit(self, pixels: np.ndarray, fix: Fix) -> Fix | None:
        """A landmark network can settle on part of a hand for good, so the scout checks on it."""
        for region in self._scout.detect(pixels, views.around(fix.region))[:1]:
            if region.distance(fix.region) < _MISFIT or not _touches(region, fix.region):
                continue
            other = self._landmarker.settle(pixels, region, 3, SETTLED)
            step = -_PRESENCE_STEP if other.region.side > _WHOLE * fix.region.side else _PRESENCE_STEP
            if other.hand.presence > fix.hand.presence + step and _touches(other.region, fix.region):
                return other
        return None

    def look_everywhere(self, now: float) -> None:
        """Search soon even if nothing changes: a hand that was passed over may now be wanted."""
        self._combings, self._combed = 0, max(self._combed, now - _LEAST_PATIENCE / 2)

    def _at_the_start(self, frame: Frame) -> list[Fix]:
        """Each way of searching in turn, until one has a likely hand."""
        whole = Region.of_picture(frame.pixels)
        for search in (lambda: self._scouted_in(frame, whole), lambda: self._combed_if_due(frame)):
            found = search()
            if any(fix.hand.presence >= LIKELY for fix in found):
                return found
        return search_photo(frame.pixels, self._palms, self._landmarker, hurry=True)

    def _compare(self, frame: Frame, ignoring: Region | None = None) -> Change | None:
        now = self._compared = frame.seconds
        if change := self._scene.find(frame.pixels, ignoring):
            if now - self._changed > _REST_SECONDS:
                self._scoutings, self._stirred, self._alerted = 0, now, False
            if (change.warm or change.lingers) and not self._alerted:
                self._alerted = True
                self.look_everywhere(now)
            self._change, self._changed = change, now
        return change

    def _is_due(self, now: float, change: Change | None) -> bool:
        if not self._skip_unchanged or now - self._stirred < _NEW_SECONDS or self._is_time_to_comb(now):
            return True
        return change is not None and now - self._scouted >= (_WARM_GAP if change.lingers else _COLD_GAP)

    def _is_time_to_comb(self, now: float) -> bool:
        most = _SUSPECT_PATIENCE if now - self._suspected < _SUSPECT_SECONDS else _MOST_PATIENCE
        return now - self._combed >= min(_LEAST_PATIENCE * 3 ** min(self._combings, 9), most)

    def _searched(self, frame: Frame, besides: Region | None = None) -> list[Fix]:
        choices = views.to_scout(frame.pixels, self._change)
        view = choices[self._scoutings % len(choices)]
        return self._scouted_in(frame, view, besides) or self._combed_if_due(frame, besides)

    def _scouted_in(
        self, frame: Frame, view: Region, besides: Region | None = None, least_side: float = 0, looks: int = 2
    ) -> list[Fix]:
        self._scene.remember()
        self._scouted, self._scoutings = frame.seconds, self._scoutings + 1
        regions = [region for region in self._scout.detect(frame.pixels, view) if region.side > least_side]
        return self._hands_in(frame, regions, besides, looks, self._settle)

    def _combed_if_due(self, frame: Frame, besides: Region | None = None, looks: int = 2) -> list[Fix]:
        if not self._is_time_to_comb(frame.seconds):
            return []
        choices = views.to_comb(frame.pixels, self._change)
        view = choices[self._combings % len(choices)]
        self._combed, self._combings = frame.seconds, self._combings + 1
        regions = self._palms.detect(frame.pixels, view.region, relight=view.relit)
        return self._hands_in(frame, regions, besides, looks, self._landmarker.settle)

    def _hands_in(
        self, frame: Frame, regions: list[Region], besides: Region | None, looks: int, settle: Settle
    ) -> list[Fix]:
        def new(region: Region) -> bool:
            return not (besides and region.overlaps(besides))

        if change := self._change:  # before those of a poster
            regions.sort(key=lambda region: not _touches(region, change.region))
        unknown = (
            region for region in regions if new(region) and not self._pictures.one_fills(region, frame)
        )
        fixes = [settle(frame.pixels, region, looks, SETTLED) for region in itertools.islice(unknown, 2)]
        if change and change.lingers and any(fix.hand.presence >= ABSENT for fix in fixes):
            self._suspected = self._changed
        return [
            fix
            for fix in fixes
            if fix.hand.presence >= PRESENT
            and new(fix.region)
            and not self._pictures.one_shows(fix.hand, frame)
        ]


def _touches(region: Region, other: Region) -> bool:
    """Whether the middle of either lies in the other."""
    return max(abs(region.x - other.x), abs(region.y - other.y)) < max(region.side, other.side) / 2
