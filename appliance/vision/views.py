"""Where to search a stream, whose frames each have time for only one or two views."""

from typing import NamedTuple

import numpy as np

from appliance.vision.change import Change
from appliance.vision.photo import TILE_SHARES, tiles
from appliance.vision.region import Region

_WIDE = 0.5  # zoom at which a hand that fills the picture has a size that the palm network knows
_AROUND = 2.2  # sides of a hand's region


class View(NamedTuple):
    region: Region
    relit: bool = False


def to_scout(pixels: np.ndarray, change: Change | None) -> list[Region]:
    """Views to take in turn. The less has changed, the further off a hand may be."""
    return [*_closer(pixels, change, 1 / 2), Region.of_picture(pixels), *_closer(pixels, change, 1 / 4)]


def to_comb(pixels: np.ndarray, change: Change | None) -> list[View]:
    """For the palm network: the likeliest, in turn with views for near, far, gloved and shadowed hands."""
    whole, warm = Region.of_picture(pixels), change is None or change.warm
    main = [*_closer(pixels, change, 1 / 2), whole][0]
    usual = View(main, relit=not warm)
    rest = Region.of_picture(pixels, _WIDE), *tiles(pixels, TILE_SHARES[0])
    return [view for other in (View(main, relit=warm), *map(View, rest)) for view in (usual, other)]


def around(region: Region) -> Region:
    """For a hand that is, or just was, in this region."""
    return Region(region.x, region.y, _AROUND * region.side, 0)


def _closer(pixels: np.ndarray, change: Change | None, share: float) -> list[Region]:
    """That share of the picture round what changed, if it fits."""
    side = share * max(pixels.shape)
    if change is None or change.region.side >= 0.8 * side:
        return []
    return [Region(change.region.x, change.region.y, side, 0)]
