"""The large screen's panels. Each paints all of its rectangle and nothing outside it."""

import math

import cv2
import numpy as np

from appliance.activities.view import Button, Mark, View
from appliance.alphabets import load_alphabet
from appliance.screens import lettering, paint, texts
from appliance.screens.layout import Layout
from appliance.screens.paint import Colour, Rect

_MARK_COLOURS = {Mark.RIGHT: paint.GREEN, Mark.NOT_YET: paint.AMBER, Mark.UNSEEN: paint.SKY}
_NAMES_IN_A_COLUMN = 7
_MOST_NAMES = 21  # under one button; more would be too small to read


def radius(unit_px: float) -> int:
    return round(2.4 * unit_px)


def background(canvas: np.ndarray, rect: Rect, layout: Layout) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    if layout.card:
        paint.card(canvas, layout.card, paint.PAPER, radius(layout.unit_px))


def header(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    size = round(3.8 * unit)
    shares = (3, 4, 3) if view.faults else (4, 0.1, 4)
    left, middle, right = rect.columns(*shares, gap=round(unit))
    paint.text(canvas, left, load_alphabet(view.alphabet).titles[view.language], size, paint.MIST, 0)
    doing = " · ".join(filter(None, (view.pupil, texts.name(view.activity, view.language))))
    paint.text(canvas, right, doing, size, paint.PAPER, 1)
    if view.faults:
        notes = [texts.fault(fault, view.language) for fault in view.faults]
        note = (
            " · ".join(notes) if notes[1:] else f"{notes[0]}. {texts.remedy(view.faults[0], view.language)}"
        )
        pill = middle.inset(0, round(0.5 * unit))
        paint.card(canvas, pill, paint.CORAL, pill.height)
        paint.text(canvas, pill.inset(round(2 * unit), 0), note, round(3.2 * unit), paint.NIGHT)


def letter(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.PAPER)
    colour = paint.DEEP_GREEN if view.mark is Mark.RIGHT else paint.NIGHT
    # Ñ's tilde reaches 0.94 of the font's size, and W is about as wide.
    paint.text(canvas, rect, view.letter, round(min(0.85 * rect.height, rect.width)), colour)


def word(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    size = round(11 * unit)
    if view.position is not None:
        _word_to_spell(canvas, rect, unit, view.word, view.position, view.skipped)
    elif view.steps:
        _steps(canvas, rect, unit, *view.steps)
    else:
        paint.text(canvas, rect, lettering.tail(view.word, size, rect.width), size, paint.PAPER)


def _word_to_spell(
    canvas: np.ndarray, rect: Rect, unit: float, word: str, position: int, skipped: tuple[int, ...]
) -> None:
    pitch = min(round(12.5 * unit), rect.width // len(word))
    start = rect.centre[0] - pitch * len(word) // 2
    for index, character in enumerate(word):
        tile = Rect(start + index * pitch, rect.y, pitch, rect.height).inset(pitch // 20, round(0.6 * unit))
        colour, ink = (paint.PAPER if index == position else paint.GREEN), paint.NIGHT
        if index > position or index in skipped:
            colour, ink = paint.SLATE, paint.MIST
        paint.card(canvas, tile, colour, round(1.5 * unit))
        paint.text(canvas, tile, character, round(min(8.4 * unit, 0.85 * tile.width)), ink)


def _steps(canvas: np.ndarray, rect: Rect, unit: float, done: int, total: int) -> None:
    pitch = min(6 * unit, rect.width / total)
    for step in range(total):
        centre = round(rect.width / 2 + (step - (total - 1) / 2) * pitch), rect.height // 2
        colour = paint.BLUE if step < done else paint.PAPER if step == done else paint.SLATE
        size = round(pitch * (0.4 if step == done else 0.28))
        cv2.circle(canvas[rect.slices], centre, size, colour, cv2.FILLED, cv2.LINE_AA)


def message(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    if view.stopped_by or not (words := texts.message(view)):
        return
    size = round(6 * unit)
    paint.card(canvas, rect, _MARK_COLOURS[view.mark] if view.mark else paint.SLATE, radius(unit))
    room = rect.inset(round(3 * unit), 0)
    if view.mark is None:
        paint.text(canvas, room, words, size, paint.PAPER)
        return
    side = round(min(7 * unit, 0.8 * rect.height))
    taken = paint.text(canvas, room.columns(1.4 * side, room.width - 1.4 * side)[1], words, size, paint.NIGHT)
    icon = Rect(taken.x - round(1.3 * side), rect.centre[1] - side // 2, side, side)
    _icon(canvas[icon.slices], view.mark)


def _icon(area: np.ndarray, mark: Mark) -> None:
    """A tick, an arrow that comes round again, or an eye: the mark never rests on colour alone."""
    side = len(area)

    def stroke(*points: tuple[float, float]) -> None:
        line = np.rint(np.array(points) * side).astype(np.int32)
        cv2.polylines(area, [line], False, paint.NIGHT, max(side // 9, 1), cv2.LINE_AA)

    if mark is Mark.RIGHT:
        stroke((0.14, 0.55), (0.4, 0.8), (0.86, 0.22))
    elif mark is Mark.NOT_YET:
        stroke(*((0.5 + 0.33 * math.cos(a), 0.52 + 0.33 * math.sin(a)) for a in np.linspace(0.5, 5.7, 24)))
        stroke((0.82, 0.12), (0.8, 0.37), (0.56, 0.37))
    else:
        for lid in (-0.27, 0.27):
            stroke(*((0.08 + 0.84 * x, 0.5 + lid * math.sin(math.pi * x)) for x in np.linspace(0, 1, 12)))
        cv2.circle(area, (side // 2, side // 2), side // 8, paint.NIGHT, cv2.FILLED, cv2.LINE_AA)


def no_picture(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    paint.card(canvas, rect, paint.SLATE, radius(unit))
    if fault := view.stopped_by:
        _, first, second, _ = rect.inset(round(2 * unit), 0).rows(3, 2.5, 2, 3)
        paint.text(canvas, first, texts.fault(fault, view.language), round(9 * unit), paint.CORAL)
        paint.text(canvas, second, texts.remedy(fault, view.language), round(5.5 * unit), paint.PAPER)


def menu(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    columns = rect.inset(0, round(unit)).columns(1, 1, 1, gap=round(2 * unit))
    groups = [
        names if len(names) <= _MOST_NAMES else [names[0], "…", names[-1]] for names in texts.choices(view)
    ]
    across = math.ceil(max(map(len, groups)) / _NAMES_IN_A_COLUMN)
    down = math.ceil(max(map(len, groups)) / across)
    for button, column, names in zip(Button, columns, groups, strict=False):
        paint.card(canvas, column, paint.SLATE, radius(unit))
        room, foot = column.inset(round(2 * unit), round(2 * unit)).rows(column.height - 18 * unit, 14 * unit)
        _key(canvas, foot.inset(0, round(unit)).holding(1, 1), button)
        cells = [
            cell for part in room.columns(*[1] * across, gap=round(unit)) for cell in part.rows(*[1] * down)
        ]
        size = round(min(7 * unit, 0.7 * cells[0].height, 0.16 * cells[0].width))
        for cell, name in zip(cells, names, strict=False):
            paint.text(canvas, cell, name, size, paint.PAPER)


def legend(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    size = round(3.4 * unit)
    if view.choices:
        paint.text(canvas, rect, texts.name("back", view.language), size, paint.MIST)
        return
    holds = dict(view.holds)
    for (button, action), cell in zip(view.presses, rect.columns(1, 1, 1), strict=False):
        parts: list[tuple[str, Colour]] = [(f"  {texts.name(action, view.language)}", paint.PAPER)]
        if button in holds:
            held = f"  {texts.name('hold', view.language)}: {texts.name(holds[button], view.language)}"
            parts.append((held, paint.MIST))
        side = round(min(4.6 * unit, cell.height))
        fitted = lettering.fitted("".join(words for words, _ in parts), size, cell.width - side - 2, 1)
        x = cell.centre[0] - (side + lettering.width_px(*fitted)) // 2
        _key(canvas, Rect(x, cell.centre[1] - side // 2, side, side), button)
        x += side
        for words, colour in parts:
            room = cell._replace(x=x, width=max(cell.x + cell.width - x, 1))
            x += paint.text(canvas, room, words, fitted[1], colour, 0).width


def _key(canvas: np.ndarray, rect: Rect, button: Button) -> None:
    paint.card(canvas, rect, paint.BUTTON_COLOURS[button - 1], rect.width // 3)
    paint.text(canvas, rect, str(button.value), round(0.75 * rect.height), paint.NIGHT)
