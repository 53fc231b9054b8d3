"""Finding the whole of each hand in a lone picture."""

import dataclasses
import math
from collections.abc import Iterator

import numpy as np

from appliance.vision.landmarks import Fix, Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.region import Region

SURE = 0.98  # presence at which one opinion is enough; part of a hand, or a face, seldom reaches it
SETTLED = 0.05  # in sides: closer than this, another look changes nothing
TILE_SHARES = (0.6, 0.3)  # of the picture's longer side
_CLEAR = 0.95  # enough for a second hand, and to end the last resorts
LIKELY = 0.8  # a palm's hand this sure beats a blind guess, whatever presence the guess claims
_VIEWS = ((0.7, False), (1.0, False), (0.4, False), (0.7, True))  # zoom, and whether it is relit
_SMALLEST_TILE_PX = 120  # a hand that only a smaller one would find is too coarse to read
_WIDER = 1.5  # the landmark network fits a hand to its region, so it never outgrows one that is too small
_AGREEING_PALMS = 0.2
_MOST_LOOKS = 8


def search_photo(
    pixels: np.ndarray, palms: PalmDetector, landmarker: Landmarker, hurry: bool = False
) -> list[Fix]:
    """The hands in a picture. Where no look is sure, the one that the other looks bear out wins."""

    def looked(regions: list[Region], least: float) -> list[Fix]:
        fixes = [landmarker.settle(pixels, region, 4, SETTLED) for region in regions[:_MOST_LOOKS]]
        return [fix for fix in fixes if fix.hand.presence >= least]

    found: list[Fix] = []
    for zoom, relight in _VIEWS:
        found += looked(palms.detect(pixels, Region.of_picture(pixels, zoom), 0.3, relight), 0.7)
        if _surest(found) >= SURE:
            return _one_each(sorted(found, key=lambda fix: -fix.hand.presence))
    for regions in _last_resorts(pixels, palms, hurry) if _surest(found) < LIKELY else ():
        found += looked(regions, 0.9)  # no palm in a plain view vouches for these, so ask for more
        if _surest(found) >= _CLEAR:
            break
    wider = [dataclasses.replace(fix.region, side=_WIDER * fix.region.side) for fix in _agreed(found)]
    return _agreed(found + looked(wider, LIKELY))


def tiles(pixels: np.ndarray, share: float) -> list[Region]:
    """Overlapping squares that cover the picture, in which a far hand is large enough to be found."""
    side = share * max(pixels.shape[:2])

    def centres(length: int) -> list[float]:
        count = math.ceil((length - side) / (0.8 * side)) + 1
        return np.linspace(side / 2, length - side / 2, count).tolist() if count > 1 else [length / 2]

    ys, xs = map(centres, pixels.shape[:2])
    return [Region(x, y, side, 0) for y in ys for x in xs] if side >= _SMALLEST_TILE_PX else []


def _last_resorts(pixels: np.ndarray, palms: PalmDetector, hurry: bool) -> Iterator[list[Region]]:
    if hurry and max(pixels.shape[:2]) > 1.3 * min(pixels.shape[:2]):
        return  # a camera's frame, and no tight crop
    yield palms.detect(pixels, Region.of_picture(pixels), 0.3, relight=True)
    for zoom in (0.9, 1.4):  # in a tight crop the picture is itself the region
        yield [Region.of_picture(pixels, zoom, quarter * math.pi / 2) for quarter in range(4)]
    for share in () if hurry else TILE_SHARES:
        yield [region for tile in tiles(pixels, share) for region in palms.detect(pixels, tile)]


def _surest(fixes: list[Fix]) -> float:
    return max((fix.hand.presence for fix in fixes), default=0)


def _agreed(fixes: list[Fix]) -> list[Fix]:
    """For each hand, the fix that lies nearest to the other sure ones."""

    def support(fix: Fix) -> float:
        gaps = [fix.hand.distance_px(other.hand) for other in fixes]
        votes = np.exp(-np.array(gaps) / (_AGREEING_PALMS * max(fix.hand.palm_px, 1)))
        return float(votes @ [other.hand.presence**8 for other in fixes])

    return _one_each(sorted(fixes, key=support, reverse=True))


def _one_each(best_first: list[Fix]) -> list[Fix]:
    kept: list[Fix] = []
    for fix in best_first:
        if not kept or (fix.hand.presence >= _CLEAR and not any(fix.region.overlaps(k.region) for k in kept)):
            kept.append(fix)
    return kept
