"""What can be chosen on the large screen: cards, the buttons' legend and the mirror's corner."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from appliance.activities.events import Input, Press, Tap
from appliance.activities.view import CORNER_AREA, HELD_STEPS, Action, Button, Card, Entry, Skin, View
from appliance.screens import lettering, paint, texts
from appliance.screens.icons import draw_icon, has_icon
from appliance.screens.layout import Layout
from appliance.screens.paint import Rect
from appliance.screens.panels import radius
from appliance.screens.reference import SKIN_COLOURS

_MOST_ON_A_CARD = 9  # more would be too small to read


class Control(NamedTuple):
    """Something that looks like a button."""

    rect: Rect
    name: str
    given: Input


def controls(view: View, layout: Layout) -> Iterator[Control]:
    if view.board and layout.board:
        for card, area in view.board.areas():
            yield Control(layout.board.part(area), texts.names(card, view.language), Tap(card))
        if layout.keys:
            yield from _keys(view, layout.keys)
    elif layout.legend:
        yield from _legend(view, layout.legend, layout.unit_px)
    if view.corner and layout.mirror and not view.stopped_by:
        yield Control(
            layout.mirror.part(CORNER_AREA),
            texts.name(Action.ACTIVITY, view.language),
            Tap((Action.ACTIVITY,)),
        )


def board(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    assert view.board
    placed = [
        (card, rect.part(area).inset(round(0.6 * unit), round(0.6 * unit)))
        for card, area in view.board.areas()
    ]
    most = min(max(len(card) for card, _ in placed), _MOST_ON_A_CARD)
    for card, cell in placed:
        _card(canvas, cell, unit, card, view, most)


def corner(canvas: np.ndarray, mirror: Rect, unit: float, view: View) -> None:
    cell = mirror.part(CORNER_AREA).inset(round(0.8 * unit), round(0.8 * unit))
    _card(canvas, cell, 0.6 * unit, (Action.ACTIVITY,), view, 1)


def keys(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    for control in _keys(view, rect):
        assert isinstance(control.given, Press)
        _button(canvas, control.rect.inset(round(0.6 * unit), 0), unit, control.given.button, "")


def legend(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    if view.board or not (view.presses or view.has_buttons):
        size, colour = (3.6, paint.MIST) if view.has_buttons else (4.8, paint.PAPER)
        paint.paragraph(canvas, rect, texts.how_to_choose(view), round(size * unit), colour)
        return
    for control in _legend(view, rect, unit):
        assert isinstance(control.given, Press)
        held = texts.held(control.name, view.language) if control.given.long else control.name
        _button(canvas, control.rect, unit, control.given.button, held)


def _keys(view: View, rect: Rect) -> Iterator[Control]:
    assert view.board
    areas = dict(view.board.areas())
    for button, column in zip(Button, view.board.columns, strict=False):
        left, _, width, _ = areas[column[0]]
        meant = column[0] if view.presses else sum(column, ())
        yield Control(rect.part((left, 0, width, 1)), texts.names(meant, view.language), Press(button))


def _legend(view: View, rect: Rect, unit: float) -> Iterator[Control]:
    actions = {Press(button): action for button, action in view.presses}
    actions |= {Press(button, long=True): action for button, action in view.holds}
    cells = rect.columns(*[1] * (len(Button) + len(view.holds)), gap=round(1.5 * unit))
    extra = iter(cells[len(Button) :])
    for press, action in actions.items():
        yield Control(
            next(extra) if press.long else cells[press.button - 1], texts.name(action, view.language), press
        )


def _button(canvas: np.ndarray, rect: Rect, unit: float, button: Button, words: str) -> None:
    paint.card(canvas, rect, paint.BUTTON_COLOURS[button - 1], radius(unit))
    room, size = rect.inset(round(0.8 * unit), 0), round(3.8 * unit)
    line = f"{button.value}  {words}".strip()
    if lettering.width_px(line, size) > room.width and room.height > 2.4 * size:
        number, room = room.rows(2, 3)
        paint.text(canvas, number, str(button.value), size, paint.NIGHT)
        paint.paragraph(canvas, room, words, size, paint.NIGHT)
    else:
        paint.text(canvas, room, line, size, paint.NIGHT)


def _card(canvas: np.ndarray, rect: Rect, unit: float, card: Card, view: View, most: int) -> None:
    """`most` entries lie on the fullest card beside it, whose type it shares."""
    pointed, entry = card == view.pointed, card[0]
    plain = paint.SKY if isinstance(entry, Action) and len(card) == 1 else paint.PAPER
    paint.card(canvas, rect, paint.AMBER if pointed else plain, radius(unit))
    room = rect.inset(round(1.2 * unit), round(1.2 * unit))
    if len(card) > 1:
        _several(canvas, room, unit, card, view.language, most)
    elif isinstance(entry, Skin):
        paint.card(canvas, room, SKIN_COLOURS[entry.tone], radius(unit))
    elif not has_icon(entry):
        size = round(min(9 * unit, 0.7 * room.height))
        paint.text(
            canvas,
            room,
            *lettering.fitted(texts.name(entry, view.language), size, room.width, 1),
            paint.NIGHT,
        )
    else:
        _one(canvas, room, unit, entry, view.language)
    if pointed and view.held:
        high = min(max(round(1.6 * unit), 1), rect.height)
        bar = rect.inset(radius(unit), 0)._replace(y=rect.y + rect.height - high, height=high)
        paint.fill(canvas, bar.part((0, 0, view.held / HELD_STEPS, 1)), paint.DEEP_GREEN)


def _one(canvas: np.ndarray, rect: Rect, unit: float, entry: Entry, language: str) -> None:
    if rect.width > 2.2 * rect.height:
        icon, label = rect.columns(1, 3, gap=round(unit))
    else:
        icon, label = rect.holding(rect.width, min(rect.height, round(1.2 * rect.width))).rows(5, 4)
    draw_icon(canvas, icon.inset(0, icon.height // 12), entry)
    paint.paragraph(canvas, label, texts.name(entry, language), round(7 * unit), paint.NIGHT)


def _several(canvas: np.ndarray, rect: Rect, unit: float, card: Card, language: str, most: int) -> None:
    shown = card if len(card) <= _MOST_ON_A_CARD else (card[0], "…", card[-1])
    for cell, entry in zip(rect.grid(most if len(card) <= most else 3, 5), shown, strict=False):
        side = min(cell.height, cell.width // 5)
        icon, label = cell.columns(side, max(cell.width - side, 1), gap=side // 6)
        if has_icon(entry):
            draw_icon(canvas, icon, entry)
        size = round(min(6 * unit, 0.8 * cell.height, 0.2 * label.width))
        paint.text(
            canvas,
            label,
            *lettering.fitted(texts.name(entry, language), size, label.width, 1),
            paint.NIGHT,
            0,
        )
