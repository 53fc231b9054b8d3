"""Where each panel of the large screen lies."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from appliance.activities.view import BOARD_AREA, View
from appliance.screens.paint import Rect

MARGIN_UNITS = 3.6  # many televisions cut off 3% at each edge


@dataclass(frozen=True, slots=True)
class Layout:
    """No two panels overlap. `letter`, `reference` and `side` lie on `card`."""

    unit_px: float
    """A hundredth of a wide screen's height: all sizes are given in these."""
    header: Rect
    legend: Rect | None = None
    message: Rect | None = None
    mirror: Rect | None = None
    card: Rect | None = None
    letter: Rect | None = None
    reference: Rect | None = None
    side: Rect | None = None
    """The drawn hand's second view."""
    word: Rect | None = None
    board: Rect | None = None
    board_is_mirror: bool = False
    """Whether the camera's picture shows through the cards. An upright screen has no room for that."""
    keys: Rect | None = None
    """Under the board: the button of each column."""
    chart: Rect | None = None
    summary: Rect | None = None
    address: Rect | None = None


class _Needs(NamedTuple):
    address: bool
    board: bool
    summary: bool
    chart: bool
    reference: bool
    side: bool
    paced: bool
    only_steps: bool
    buttons: bool


def lay_out(size: tuple[int, int], camera_size: tuple[int, int], view: View) -> Layout:
    reference = view.reference
    paced = reference and reference.pace
    side = reference and not paced and reference.text in reference.alphabet.thumb_places
    only_steps, buttons = view.steps and not view.tiles, view.has_buttons or view.presses
    shown = (view.address, view.board, view.summary, view.chart, reference, side, paced, only_steps, buttons)
    return _lay_out(size, camera_size, _Needs(*map(bool, shown)))


@lru_cache(maxsize=16)
def _lay_out(size: tuple[int, int], camera_size: tuple[int, int], needs: _Needs) -> Layout:
    width, height = size
    upright = height > width
    unit = min(height / 150, width / 90) if upright else min(height / 100, width / 160)
    margin = round((2 if upright else MARGIN_UNITS) * unit)
    rest = Rect(0, 0, width, height).inset(margin if upright else margin * 3 // 2, margin)
    gap = round(1.5 * unit)

    def cut(units: float, from_top: bool = False) -> Rect:
        nonlocal rest
        shares = (units * unit, max(rest.height - units * unit, 1))
        first, second = rest.rows(*(shares if from_top else shares[::-1]), gap=gap)
        taken, rest = (first, second) if from_top else (second, first)
        return taken

    layout = Layout(unit, cut(8 if upright else 7, from_top=True))
    if needs.address:
        return replace(layout, address=rest)
    if needs.board:
        message, legend = (
            cut(13 if upright else 11, from_top=True),
            cut(10 if upright else 5 if needs.buttons else 7.5),
        )
        layout = replace(layout, message=message, legend=legend, word=cut(4) if needs.only_steps else None)
        keys = cut(13.5 if upright else 6.5) if needs.buttons else None
        return _with_board(replace(layout, keys=keys), rest, camera_size, needs, upright)
    legend = cut(14 if upright else 7.5) if needs.buttons else cut(7.5)
    layout = replace(layout, legend=legend, message=cut(17 if upright else 9 if needs.chart else 11))
    if needs.summary:
        summary, chart = rest.rows(5, 4, gap=gap) if upright else rest.columns(1, 1, gap=gap)
        return replace(layout, summary=summary, chart=chart)
    layout = replace(layout, word=cut(4 if needs.only_steps else 9 if needs.chart else 13))
    if needs.chart:
        return _with_chart(layout, rest, camera_size, upright)
    return _with_card(layout, rest, camera_size, needs, upright)


def _with_board(
    layout: Layout, body: Rect, camera_size: tuple[int, int], needs: _Needs, upright: bool
) -> Layout:
    gap = round(1.5 * layout.unit_px)
    if needs.reference:
        card, body = body.rows(3, 2, gap=gap) if upright else body.columns(2, 3, gap=gap)
        layout = replace(layout, card=card, reference=card.inset(gap, gap // 2))
    elif upright:
        mirror, body = body.rows(1, 4, gap=gap)
        layout = replace(layout, mirror=mirror.holding(*camera_size))
    if not upright:
        # Stretched by up to a third, the picture still reads as a mirror, and the cards fill the screen.
        wide, high = camera_size[0] * BOARD_AREA[2], camera_size[1] * BOARD_AREA[3]
        fitted = body.holding(max(round(wide), 1), max(round(high), 1))
        body = body.inset(
            *(max(whole - part * 4 // 3, 0) // 2 for whole, part in zip(body[2:], fitted[2:], strict=True))
        )
    keys = layout.keys and layout.keys._replace(x=body.x, width=body.width)
    return replace(layout, board=body, board_is_mirror=not upright, keys=keys)


def _with_chart(layout: Layout, body: Rect, camera_size: tuple[int, int], upright: bool) -> Layout:
    gap = round(1.5 * layout.unit_px)
    own, chart = body.rows(1, 3.6, gap=gap) if upright else body.columns(1, 3.4, gap=gap)
    mirror, card = own.columns(1, 1, gap=gap) if upright else own.rows(1, 1, gap=gap)
    letter = card.inset(gap, gap // 2)
    return replace(layout, chart=chart, mirror=mirror.holding(*camera_size), card=card, letter=letter)


def _with_card(
    layout: Layout, body: Rect, camera_size: tuple[int, int], needs: _Needs, upright: bool
) -> Layout:
    gap = round(1.5 * layout.unit_px)
    if upright:
        mirror, card = body.rows(2, 3 if needs.reference else 1.5, gap=gap)
        mirror = mirror.holding(*camera_size)
    else:
        share = 41 if needs.reference else 50
        mirror = body._replace(width=body.width * share // 100).holding(*camera_size)._replace(x=body.x)
        card = body._replace(x=body.x + mirror.width + gap, width=max(body.width - mirror.width - gap, 1))
    layout, inside = replace(layout, mirror=mirror, card=card), card.inset(gap, gap // 2)
    if not needs.reference:
        return replace(layout, letter=inside)
    if needs.paced:
        return replace(layout, reference=inside)
    hand, beside = inside.columns(5, 3 if needs.only_steps else 2.2)
    letter, side = beside.rows(2, 3) if needs.side else (beside, None)
    return replace(layout, reference=hand, letter=letter, side=side)
