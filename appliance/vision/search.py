"""Finding hands in a stream without knowing where they were."""

import itertools
import math

import numpy as np

from appliance.frame import Frame
from appliance.vision import views
from appliance.vision.change import Change, SceneChange
from appliance.vision.choice import NEARER
from appliance.vision.landmarks import PRESENT, Fix, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.photo import SETTLED, search_photo
from appliance.vision.pictures import Pictures
from appliance.vision.region import Region
from appliance.vision.views import View

# Seconds between searches. Two eager ones, one of each view, fit in the 0.2 s allowed for finding a hand.
_EAGER_GAP = 0.06  # while a change is new
_WARM_GAP = 0.13  # once something that could be skin has come to stay
_COLD_GAP = 0.6  # while anything else moves
_QUIET_GAP = 3.0
_RIVAL_GAP = 0.25  # the least, while the hand being followed is in doubt
_NEW_SECONDS = 0.2
_REST_SECONDS = 1.2  # without change, after which the next one is new
_SLOW_FRAME_SECONDS = 0.12
_MISFIT = 0.2  # in sides: a palm's region and its landmarks' differ by less
_WHOLE = 1.4  # times the side of a part
_PRESENCE_STEP = 0.02


class StreamSearch:
    """Searches a stream for hands: at once when the scene changes, and seldom while it does not."""

    def __init__(
        self, palms: PalmDetector, landmarker: Landmarker, pictures: Pictures, skip_unchanged: bool
    ) -> None:
        self._palms, self._landmarker, self._pictures = palms, landmarker, pictures
        self._skip_unchanged = skip_unchanged
        self._change = SceneChange()
        self._compared = self._searched = self._changed = self._stirred = -math.inf
        self._turn = 0
        self._owed: list[View] = []
        """A hand can arrive just before a search and then keep still, so the other views get their turn."""
        self._nearer_seen = False

    def hands(self, frame: Frame) -> list[Fix]:
        """The hands that are no known picture, if it is time to search."""
        now, pixels = frame.seconds, frame.pixels
        if now - self._compared < _EAGER_GAP:
            return []
        slow, change = now - self._compared > _SLOW_FRAME_SECONDS, self._compare(frame)
        if self._searched == -math.inf:  # a stream may open on a hand that is already signing
            self._palms.prepare_to_glance()
            self._note_search(now)
            self._owed, self._changed = views.rare_views(pixels), -math.inf
            return search_photo(pixels, self._palms, self._landmarker, hurry=True)
        if not self._is_due(now, change):
            return []
        found = self._look(frame, self._next_view(frame, change), change)
        if not found and slow and self._is_eager(now):  # the next frame would come too late
            found = self._look(frame, self._next_view(frame, change), change)
        if not found and now - self._changed > _REST_SECONDS:
            self._change.note_empty()
        return found

    def lost_hand(self, frame: Frame, region: Region) -> list[Fix]:
        """Hands where one just was, or else anywhere. One look each: a blurred hand may not bear two."""
        change = self._compare(frame)
        self._note_search(frame.seconds)
        relit = self._turn % 2 == 0
        tries = views.around(region, relit), View(Region.of_picture(frame.pixels), relit=relit)
        return next(filter(None, (self._look(frame, view, change, looks=1) for view in tries)), [])

    def rivals(self, frame: Frame, followed: Fix, in_doubt: bool) -> list[Fix]:
        """Other hands. While the one followed is not in doubt, only a nearer pupil's is worth a search."""
        now, nearer_px = frame.seconds, NEARER * followed.hand.palm_px
        if now - self._compared < (_RIVAL_GAP if in_doubt and not self._nearer_seen else _WARM_GAP):
            return []
        change = self._compare(frame, followed.region)
        if in_doubt and self._is_due(now, change):
            found = self._look(frame, self._next_view(frame, change), change, followed.region)
        # The more has changed, beside the palm of such a hand, the sooner.
        elif change and (
            self._nearer_seen or change.area_px * min(now - self._searched, 1) >= nearer_px**2 / 2
        ):
            self._note_search(now)
            self._owed = views.round_of(frame.pixels, change)[:2]
            view = views.for_palms_of(nearer_px, frame.pixels, relit=not change.warm)
            found = self._look(frame, view, change, followed.region, least_side=0.8 * followed.region.side)
        else:
            return []
        self._nearer_seen = any(fix.hand.palm_px >= nearer_px for fix in found)
        return found

    def better_fit(self, pixels: np.ndarray, fix: Fix) -> Fix | None:
        """The landmark network can settle on part of a hand for good, so the palm network checks on it."""
        for region in self._detect(pixels, views.around(fix.region))[:1]:
            if region.distance(fix.region) < _MISFIT or not _touches(region, fix.region):
                continue
            other = self._landmarker.settle(pixels, region, 3, SETTLED)
            step = -_PRESENCE_STEP if other.region.side > _WHOLE * fix.region.side else _PRESENCE_STEP
            if other.hand.presence > fix.hand.presence + step and _touches(other.region, fix.region):
                return other
        return None

    def look_everywhere(self, pixels: np.ndarray) -> None:
        """Search soon even if nothing changes: a hand that was passed over may now be wanted."""
        self._owed = views.round_of(pixels, None)[:3]

    def _compare(self, frame: Frame, ignoring: Region | None = None) -> Change | None:
        now = self._compared = frame.seconds
        change = self._change.find(frame.pixels, ignoring)
        if change and now - self._changed > _REST_SECONDS:
            self._turn, self._stirred = 0, now
        self._changed = now if change else self._changed
        return change

    def _is_eager(self, now: float) -> bool:
        return now - self._stirred < _NEW_SECONDS

    def _is_due(self, now: float, change: Change | None) -> bool:
        if not self._skip_unchanged or (self._is_eager(now) and (change or self._owed)):
            return True
        if change:
            return now - self._searched >= (_WARM_GAP if change.lingers else _COLD_GAP)
        return now - self._searched >= (_WARM_GAP if self._owed else _QUIET_GAP)

    def _next_view(self, frame: Frame, change: Change | None) -> View:
        turn = self._turn
        self._note_search(frame.seconds)
        if self._owed and not change:
            return self._owed.pop(0)
        choices = views.round_of(frame.pixels, change)
        view, *rest = (choices[(turn + step) % len(choices)] for step in range(len(choices)))
        if change:
            self._owed = rest[: 3 if change.lingers or self._is_eager(frame.seconds) else 1]
        return view

    def _note_search(self, now: float) -> None:
        self._change.remember()
        self._searched = now
        self._turn += 1

    def _detect(self, pixels: np.ndarray, view: View) -> list[Region]:
        return self._palms.detect(pixels, view.region, relight=view.relit, size=view.size)

    def _look(
        self,
        frame: Frame,
        view: View,
        change: Change | None,
        besides: Region | None = None,
        least_side: float = 0,
        looks: int = 2,
    ) -> list[Fix]:
        def new(region: Region) -> bool:
            return not (besides and region.overlaps(besides))

        regions = [
            region for region in self._detect(frame.pixels, view) if region.side > least_side and new(region)
        ]
        if change:  # before those of a poster
            regions.sort(key=lambda region: not _touches(region, change.region))
        unknown = itertools.islice(
            (region for region in regions if not self._pictures.one_fills(region, frame)), 2
        )
        fixes = [self._landmarker.settle(frame.pixels, region, looks, SETTLED) for region in unknown]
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
