"""Where to point the palm network in a stream, whose frames each have time for only one or two views."""

from typing import NamedTuple

import numpy as np

from appliance.vision.change import Change
from appliance.vision.palms import GLANCE_SIZE, PALM_INPUT_PX, SIZE
from appliance.vision.photo import TILE_SHARES, tiles
from appliance.vision.region import Region

_WIDE = 0.8  # zoom at which a glance sees a hand that fills the picture at the size that the network knows
_AROUND = 2.2  # sides of a hand's region, at which a glance sees its palm at a good size


class View(NamedTuple):
    region: Region
    size: int = SIZE
    relit: bool = False


def rare_views(pixels: np.ndarray) -> list[View]:
    """Of a whole scene, for the hands that a plain view misses: gloved, shadowed and far ones."""
    whole = Region.of_picture(pixels)
    relit = [View(whole, size, relit=True) for size in (SIZE, GLANCE_SIZE)]
    return relit + [View(tile) for tile in tiles(pixels, TILE_SHARES[0])]


def round_of(pixels: np.ndarray, change: Change | None) -> list[View]:
    """Views to take in turn. Between them they find near, far, gloved and shadowed hands in what changed."""
    side, whole = max(pixels.shape), Region.of_picture(pixels)
    wide = View(Region.of_picture(pixels, _WIDE), GLANCE_SIZE)
    if change is None:
        return [View(whole), wide, *rare_views(pixels)]

    def closer(share: float, size: int) -> View:
        return View(Region(change.region.x, change.region.y, share * side, 0), size)

    share = change.region.side / side
    main = closer(1 / 2, GLANCE_SIZE) if share < 0.4 else View(whole)
    other = closer(1 / 4, GLANCE_SIZE) if share < 1 / 5 else closer(1 / 2, SIZE) if share < 1 / 3 else wide
    if change.warm:
        return [main, other, main, main._replace(relit=True), other, main]
    return [main._replace(relit=True), other._replace(relit=True), main, other]


def around(region: Region, relit: bool = False) -> View:
    """For a hand that is, or just was, in this region."""
    return View(Region(region.x, region.y, _AROUND * region.side, 0), GLANCE_SIZE, relit)


def for_palms_of(palm_px: float, pixels: np.ndarray, relit: bool) -> View:
    """The whole picture, as cheaply as will show palms of at least this length."""
    large = palm_px * GLANCE_SIZE / max(pixels.shape) >= PALM_INPUT_PX
    return View(Region.of_picture(pixels), GLANCE_SIZE if large else SIZE, relit)
