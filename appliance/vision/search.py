"""Finding hands in a stream without knowing where they were."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from appliance.frame import Frame
from appliance.vision.change import Change, SceneChange
from appliance.vision.choice import NEARER
from appliance.vision.landmarks import PRESENT, Fix, Landmarker
from appliance.vision.palms import GLANCE_SIZE, PALM_INPUT_PX, SIZE, PalmDetector
from appliance.vision.photo import SETTLED, TILE_SHARES, search_photo, tiles
from appliance.vision.pictures import Pictures
from appliance.vision.region import Region

# Seconds between searches. Two eager ones, one of each view, fit in the 0.2 s allowed for finding a hand.
_EAGER_GAP = 0.06  # while a change is new
_WARM_GAP = 0.13  # once something that could be skin has come to stay
_COLD_GAP = 0.6  # while anything else moves
_QUIET_GAP = 3.0
_RIVAL_GAP = 0.25  # the least, while the hand being followed is in doubt
_NEW_SECONDS = 0.3
_SLOW_FRAME_SECONDS = 0.09
_WIDE = 0.8  # zoom at which a glance sees a hand that fills the picture at the size that the network knows
_AROUND = 2.2  # sides of a hand's region, at which a glance sees its palm at a good size
_MISFIT = 0.2  # in sides: a palm's region and its landmarks' differ by less
_WHOLE = 1.4  # times the side of a part
_PRESENCE_STEP = 0.02


class _View(NamedTuple):
    region: Region
    size: int = SIZE
    relit: bool = False


class StreamSearch:
    """Searches a stream for hands: at once when the scene changes, and seldom while it does not."""

    def __init__(
        self, palms: PalmDetector, landmarker: Landmarker, pictures: Pictures, skip_unchanged: bool
    ) -> None:
        self._palms, self._landmarker, self._pictures = palms, landmarker, pictures
        self._skip_unchanged = skip_unchanged
        self._change = SceneChange()
        self._asked = self._compared = self._searched = self._changed = self._stirred = -math.inf
        self._count = 0
        self._owed: list[_View] = []
        self._nearer_seen = False

    def hands(self, frame: Frame, lost: Region | None = None) -> list[Fix]:
        """The hands that are no known picture, if it is time to search. `lost`: where one just was."""
        now, pixels = frame.seconds, frame.pixels
        slow, self._asked = now - self._asked > _SLOW_FRAME_SECONDS, now
        if not lost and now - self._searched < _EAGER_GAP:
            return []
        change = self._compare(frame)
        eager = lost is not None or 0 <= now - self._stirred < _NEW_SECONDS
        if self._searched == -math.inf:  # a stream may open on a hand that is already signing
            self._note_search(now)
            self._owed = [_View(tile) for tile in tiles(pixels, TILE_SHARES[0])]
            self._stirred = self._changed = -math.inf
            return search_photo(pixels, self._palms, self._landmarker, hurry=True)
        if not self._skip_unchanged or eager or now - self._searched >= self._gap(change):
            self._note_search(now)
            views = [
                _main_view(pixels, change, self._count // 2),
                _other_view(pixels, change, self._count // 2, eager),
            ]
            if lost:
                views[1] = _View(
                    Region(lost.x, lost.y, _AROUND * lost.side, 0), GLANCE_SIZE, self._count % 4 == 0
                )
            # They take turns, unless frames are so far apart that the second turn would come too late.
            views = views if slow and eager else [views[self._count % 2 == 0]]
        elif self._owed:
            views = [self._owed.pop()]
        else:
            return []
        return next(
            filter(None, (self._look(frame, view, change, looks=1 if lost else 2) for view in views)), []
        )

    def rivals(self, frame: Frame, followed: Fix, in_doubt: bool) -> list[Fix]:
        """Other hands. While the one followed is not in doubt, only a nearer pupil's is worth a search."""
        now, pixels, nearer_px = frame.seconds, frame.pixels, NEARER * followed.hand.palm_px
        self._owed = []
        if now - self._compared < _WARM_GAP or (in_doubt and now - self._searched < _RIVAL_GAP):
            return []
        change = self._compare(frame, followed.region)
        if self._nearer_seen and change:
            due = True
        elif in_doubt:
            due = (
                not self._skip_unchanged
                or now - self._stirred < _NEW_SECONDS
                or now - self._searched >= self._gap(change)
            )
        else:  # the more has changed, beside the palm of such a hand, the sooner
            due = bool(change and change.area_px * min(now - self._searched, 1) >= nearer_px**2 / 2)
        if not due:
            return []
        self._note_search(now)
        if in_doubt:
            view = (
                _other_view(pixels, change, self._count // 2, False)
                if self._count % 3 == 0
                else _main_view(pixels, change, self._count // 3)
            )
        else:
            large = nearer_px * GLANCE_SIZE / max(pixels.shape) >= PALM_INPUT_PX
            view = _View(
                Region.of_picture(pixels), GLANCE_SIZE if large else SIZE, bool(change and not change.warm)
            )
        found = self._look(
            frame, view, change, followed.region, 0 if in_doubt else 0.8 * followed.region.side
        )
        self._nearer_seen = any(fix.hand.palm_px >= nearer_px for fix in found)
        return found

    def better_fit(self, pixels: np.ndarray, fix: Fix) -> Fix | None:
        """The landmark network can settle on part of a hand for good, so the palm network checks on it."""
        around = Region(fix.region.x, fix.region.y, _AROUND * fix.region.side, 0)
        for region in self._palms.detect(pixels, around, size=GLANCE_SIZE)[:1]:
            if region.distance(fix.region) < _MISFIT or not _touches(region, fix.region):
                continue
            other = self._landmarker.settle(pixels, region, 3, SETTLED)
            step = -_PRESENCE_STEP if other.region.side > _WHOLE * fix.region.side else _PRESENCE_STEP
            if other.hand.presence > fix.hand.presence + step and _touches(other.region, fix.region):
                return other
        return None

    def start_over(self, seconds: float) -> None:
        """Search eagerly from then on, and the whole picture first."""
        self._count, self._stirred = 0, seconds

    def _compare(self, frame: Frame, ignoring: Region | None = None) -> Change | None:
        now = self._compared = frame.seconds
        change = self._change.find(frame.pixels, ignoring)
        if change and now - self._changed > 2 * _COLD_GAP:
            self._count, self._stirred = 0, now
        self._changed = now if change else self._changed
        return change

    def _note_search(self, now: float) -> None:
        self._change.remember()
        self._searched = now
        self._count += 1

    def _gap(self, change: Change | None) -> float:
        if change:
            return _WARM_GAP if change.lingers else _COLD_GAP
        # A hand can arrive just before a search and then keep still, so the other view gets a last turn.
        return _WARM_GAP if self._searched <= self._changed else _QUIET_GAP

    def _look(
        self,
        frame: Frame,
        view: _View,
        change: Change | None,
        besides: Region | None = None,
        least_side: float = 0,
        looks: int = 2,
    ) -> list[Fix]:
        def new(region: Region) -> bool:
            return not (besides and region.overlaps(besides))

        pixels = frame.pixels
        regions = self._palms.detect(pixels, view.region, relight=view.relit, size=view.size)
        regions = [region for region in regions if region.side > least_side and new(region)]
        if change:  # before those of a poster
            regions.sort(key=lambda region: not _touches(region, change.region))
        unknown = (region for region in regions if not self._pictures.fill(region, frame))
        fixes = [
            self._landmarker.settle(pixels, region, looks, SETTLED) for region in itertools.islice(unknown, 2)
        ]
        return [
            fix
            for fix in fixes
            if fix.hand.presence >= PRESENT
            and new(fix.region)
            and not self._pictures.include(fix.hand, frame)
        ]


def _touches(region: Region, other: Region) -> bool:
    """Whether the middle of either lies in the other."""
    return max(abs(region.x - other.x), abs(region.y - other.y)) < max(region.side, other.side) / 2


def _main_view(pixels: np.ndarray, change: Change | None, turn: int) -> _View:
    """All that changed, or the whole picture. A glove, or a hand in shadow, is only found when relit."""
    relit = turn % 2 == (0 if change and not change.warm else 1)
    side = max(pixels.shape) * GLANCE_SIZE / SIZE
    if change and change.region.side < 0.6 * side:
        return _View(Region(change.region.x, change.region.y, side, 0), GLANCE_SIZE, relit)
    return _View(Region.of_picture(pixels), SIZE, relit)


def _other_view(pixels: np.ndarray, change: Change | None, turn: int, eager: bool) -> _View:
    """Close in on a small change, which may be a far hand; otherwise try near and far by turns."""
    side = max(pixels.shape)
    if change and change.region.side < side / 3:
        tiny = change.region.side < side / 6
        return _View(
            Region(change.region.x, change.region.y, side / (4 if tiny else 2), 0),
            GLANCE_SIZE if tiny else SIZE,
            turn % 2 == 0 and not eager,
        )
    closer = tiles(pixels, TILE_SHARES[0])
    if closer and turn % 2 == 0 and not eager:
        return _View(closer[turn // 2 % len(closer)])
    return _View(Region.of_picture(pixels, _WIDE), GLANCE_SIZE)
