"""Where each panel of the large screen lies."""

from dataclasses import dataclass
from functools import lru_cache

from appliance.screens.paint import Rect

MARGIN_UNITS = 3.6  # many televisions cut off 3% at each edge


@dataclass(frozen=True, slots=True)
class Layout:
    """No two panels overlap. `letter` and `reference` lie on `card`."""

    unit_px: float
    """A hundredth of a wide screen's height: all sizes are given in these."""
    header: Rect
    legend: Rect
    message: Rect
    menu: Rect | None = None
    mirror: Rect | None = None
    card: Rect | None = None
    letter: Rect | None = None
    reference: Rect | None = None
    word: Rect | None = None


@lru_cache(maxsize=16)
def lay_out(size: tuple[int, int], camera_size: tuple[int, int], reference: bool, menu: bool) -> Layout:
    width, height = size
    upright = height > width
    unit = min(height / 100, width / (125 if upright else 160))
    gap = round(2 * unit)
    screen = Rect(0, 0, width, height).inset(round(MARGIN_UNITS * unit * 1.5), round(MARGIN_UNITS * unit))
    spare = screen.height / unit - 93
    if menu:
        header, message, body, legend = screen.rows(7, 12, 68 + spare, 6, gap=gap // 2)
        return Layout(unit, header, legend, message, menu=body)
    header, body, word, message, legend = screen.rows(7, 55 + spare, 14, 11, 6, gap=gap // 2)
    if upright:
        mirror, card = body.rows(1, 1, gap=gap)
        mirror = mirror.holding(*camera_size)
    else:
        mirror = body._replace(width=body.width * 46 // 100).holding(*camera_size)._replace(x=body.x)
        card = body._replace(x=body.x + mirror.width + gap, width=body.width - mirror.width - gap)
    inside = card.inset(gap, gap // 2)
    hand, letter = inside.columns(3, 2) if reference else (None, inside.holding(1, 1))
    return Layout(unit, header, legend, message, None, mirror, card, letter, hand, word)
