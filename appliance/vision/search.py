"""Finding hands without knowing where they were."""

import math
from collections.abc import Iterator

import numpy as np

from appliance.frame import Frame
from appliance.vision.change import SceneChange
from appliance.vision.landmarks import PRESENT, Fix, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.region import Region

SURE = 0.95  # presence at which a photo's search ends; 98 in 100 training photos reach it
SETTLED = 0.05  # in sides: closer than this, another look changes nothing
_WIDE = 0.55  # zoom at which a hand that fills the picture is the size that the palm network knows
_QUIET_SECONDS = 2.0  # between searches of a scene that does not change


class StreamSearch:
    """Searches a stream for hands: at once when the scene changes, and seldom while it does not."""

    def __init__(self, palms: PalmDetector, landmarker: Landmarker, skip_unchanged: bool) -> None:
        self._palms, self._landmarker, self._skip_unchanged = palms, landmarker, skip_unchanged
        self._change = SceneChange()
        self._searched = -math.inf
        self._count = 0
        self._owed = 0

    def hands(self, frame: Frame, gap_seconds: float, besides: Region | None = None) -> list[Fix]:
        """The hands outside `besides`, or none when it is not yet time to search again."""
        waited = frame.seconds - self._searched
        if waited < gap_seconds:
            return []
        changed = self._change.find(frame.pixels, besides)
        # A hand can enter between two searches and then keep still, so each view gets a last turn.
        self._owed = 3 if changed else self._owed - 1
        if self._owed <= 0 and waited < _QUIET_SECONDS and self._skip_unchanged:
            return []
        self._change.remember()
        self._searched = frame.seconds
        self._count += 1
        whole = Region.of_picture(frame.pixels)
        other = self._other_view(frame.pixels, changed)
        # Take turns between the views; a slow stream has time for both in one frame.
        views = [whole, other] if 0.09 < waited < _QUIET_SECONDS and changed and not besides else []
        for view in views or [whole if self._count % 2 else other]:
            regions = self._palms.detect(frame.pixels, view)
            regions = [region for region in regions if not (besides and region.overlaps(besides))]
            fixes = [self._landmarker.settle(frame.pixels, region, 2, SETTLED) for region in regions[:2]]
            fixes = [fix for fix in fixes if not (besides and fix.region.overlaps(besides))]
            if found := [fix for fix in fixes if fix.hand.presence >= PRESENT]:
                return found
        return []

    def start_over(self) -> None:
        """The hand is lost: the next search takes in the whole picture, whether it has changed or not."""
        self._count, self._owed = 0, 4

    def _other_view(self, pixels: np.ndarray, changed: Region | None) -> Region:
        """Close in on a small change, which may be a far hand; otherwise allow for a very near one."""
        side = max(pixels.shape)
        if changed and changed.side < side / 3:
            return Region(changed.x, changed.y, side / 2, 0)
        return Region.of_picture(pixels, _WIDE)


def search_photo(pixels: np.ndarray, palms: PalmDetector, landmarker: Landmarker) -> list[Fix]:
    """The hands in a lone photo, trying one way after another until one is sure."""
    found: list[Fix] = []
    for regions, least in _attempts(pixels, palms):
        fixes = [landmarker.settle(pixels, region, 4, SETTLED) for region in regions]
        found += [fix for fix in fixes if fix.hand.presence >= least]
        if sure := [fix for fix in found if fix.hand.presence >= SURE]:
            return sure
    return sorted(found, key=lambda fix: fix.hand.presence)[-1:]


def _attempts(pixels: np.ndarray, palms: PalmDetector) -> Iterator[tuple[list[Region], float]]:
    """Regions to try, each batch with the presence that a hand found there must reach."""
    for zoom in (0.7, 1.0, 0.4):
        yield palms.detect(pixels, Region.of_picture(pixels, zoom), 0.3), 0.7
    # In a tight crop the picture is itself the region. No palm vouches for it, so ask for more.
    for zoom in (0.9, 1.4):
        yield [Region.of_picture(pixels, zoom, quarter * math.pi / 2) for quarter in range(4)], 0.9
    height, width = pixels.shape[:2]
    if min(height, width) >= 360:  # room for a far hand
        for x, y in ((0.3, 0.3), (0.7, 0.3), (0.3, 0.7), (0.7, 0.7)):
            yield palms.detect(pixels, Region(x * width, y * height, 0.6 * max(height, width), 0)), 0.9
