"""The large screen's panels. Each paints all of its rectangle and nothing outside it."""

import cv2
import numpy as np

from appliance.activities.view import Mark, Mastery, Person, View
from appliance.screens import lettering, paint, texts
from appliance.screens.icons import draw_icon
from appliance.screens.layout import Layout
from appliance.screens.paint import Rect
from appliance.screens.qr import qr_modules
from appliance.screens.reference import draw_portrait
from appliance.translation import translate

_MARK_COLOURS = {Mark.RIGHT: paint.GREEN, Mark.NOT_YET: paint.AMBER, Mark.UNSEEN: paint.SKY}
_MASTERY_COLOURS = {Mastery.NEW: paint.PAPER, Mastery.LEARNING: paint.SKY, Mastery.MASTERED: paint.GREEN}


def radius(unit_px: float) -> int:
    return round(2.4 * unit_px)


def background(canvas: np.ndarray, rect: Rect, layout: Layout) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    if layout.card:
        paint.card(canvas, layout.card, paint.PAPER, radius(layout.unit_px))


def header(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    size, whose = round(3.8 * unit), texts.whose(view)
    badge_px = min(lettering.width_px(whose, size) + rect.height + round(4 * unit), rect.width * 3 // 5)
    left, badge = rect.columns(rect.width - badge_px, badge_px, gap=round(unit)) if whose else (rect, None)
    if badge:
        paint.card(canvas, badge, paint.AMBER if view.unkept else paint.PAPER, badge.height)
        room = badge.inset(round(1.5 * unit), 0)
        if view.icon is not None:
            icon, room = room.columns(room.height, max(room.width - room.height, 1))
            draw_icon(canvas, icon.inset(0, round(0.6 * unit)), Person(view.pupil, view.icon))
        paint.text(canvas, room, whose, size, paint.NIGHT)
    if view.faults:
        note = " · ".join(texts.fault(fault, view.language) for fault in view.faults)
        whole = f"{note}. {texts.remedy(view.faults[0], view.language)}"
        fits = not view.faults[1:] and lettering.width_px(whole, size) < left.width
        paint.card(canvas, left, paint.CORAL, left.height)
        paint.text(canvas, left.inset(round(2 * unit), 0), whole if fits else note, size, paint.NIGHT)
        return
    lines = [f"{texts.activity(view)} · {title}" for title in (view.title, view.alphabet.upper()) if title]
    line = next(
        (line for line in lines if lettering.width_px(line, size) <= left.width), texts.activity(view)
    )
    paint.text(canvas, left, line, size, paint.MIST, 0)


def letter(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.PAPER)
    colour = paint.DEEP_GREEN if view.mark is Mark.RIGHT else paint.NIGHT
    # Ñ's tilde reaches 0.94 of the font's size, and W is about as wide.
    size = round(min(0.85 * rect.height, rect.width))
    paint.text(canvas, rect, *lettering.fitted(view.letter, size, rect.width, 1), colour)


def word(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    if view.tiles:
        _tiles(canvas, rect, unit, view)
    elif view.steps:
        _steps(canvas, rect, *view.steps)
    else:
        _spelled(canvas, rect, round(0.8 * rect.height), view)


def _spelled(canvas: np.ndarray, rect: Rect, size: int, view: View) -> None:
    """The end that may still change is dim, on a dotted line."""
    whole = lettering.tail(view.word + view.unsettled, size, rect.width)
    settled = whole[: max(len(whole) - len(view.unsettled), 0)]
    whole_px, settled_px = (min(lettering.width_px(text, size), rect.width) for text in (whole, settled))
    start = rect.x + (rect.width - whole_px) // 2
    paint.text(canvas, rect._replace(x=start, width=settled_px), settled, size, paint.PAPER, 0)
    if view.unsettled:
        end = rect._replace(x=start + settled_px, width=max(whole_px - settled_px, 1))
        paint.text(canvas, end, whole[len(settled) :], size, paint.DUSK, 0)
        dot = max(size // 24, 1)
        for x in range(2 * dot, end.width - dot, 4 * dot):
            cv2.circle(
                canvas[end.slices], (x, end.height - 2 * dot), dot, paint.MIST, cv2.FILLED, cv2.LINE_AA
            )


def _tiles(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    """As many as can be read, round the one that is due."""
    room = min(max(int(rect.width / (6 * unit)), 1), len(view.tiles))
    first = max(min(view.position - room // 2, len(view.tiles) - room), 0)
    pitch = min(round(12.5 * unit), rect.width // room)
    start = rect.centre[0] - pitch * room // 2
    for index in range(first, first + room):
        tile = Rect(start + (index - first) * pitch, rect.y, pitch, rect.height).inset(pitch // 20, 0)
        colour, ink = (paint.PAPER if index == view.position else paint.GREEN), paint.NIGHT
        if index > view.position or index in view.skipped:
            colour, ink = paint.SLATE, paint.MIST
        paint.card(canvas, tile, colour, round(1.5 * unit))
        size = round(min(8.4 * unit, 0.9 * tile.width))
        paint.text(canvas, tile, *lettering.fitted(view.tiles[index], size, tile.width, 1), ink)


def _steps(canvas: np.ndarray, rect: Rect, done: int, total: int) -> None:
    pitch = min(1.6 * rect.height, rect.width / total)
    for step in range(total):
        centre = round(rect.width / 2 + (step - (total - 1) / 2) * pitch), rect.height // 2
        colour = paint.BLUE if step < done else paint.PAPER if step == done else paint.SLATE
        size = round(min(pitch, rect.height) * (0.44 if step == done else 0.34))
        cv2.circle(canvas[rect.slices], centre, size, colour, cv2.FILLED, cv2.LINE_AA)


def message(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    if (view.stopped_by and not view.board) or not (words := texts.message(view)):
        return
    size = round(6 * unit)
    paint.card(canvas, rect, _MARK_COLOURS[view.mark] if view.mark else paint.SLATE, radius(unit))
    room = rect.inset(round(2.5 * unit), 0)
    if view.mark is None:
        paint.paragraph(canvas, room, words, size, paint.PAPER)
        return
    side = round(min(6.5 * unit, 0.8 * rect.height))
    beside = room.columns(1.4 * side, max(room.width - 1.4 * side, 1))[1]
    taken = paint.paragraph(canvas, beside, words, size, paint.NIGHT)
    draw_icon(canvas, Rect(taken.x - round(1.35 * side), rect.centre[1] - side // 2, side, side), view.mark)


def no_picture(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    paint.card(canvas, rect, paint.SLATE, radius(unit))
    if fault := view.stopped_by:
        _, first, second, _ = rect.inset(round(2 * unit), 0).rows(2, 3, 3, 2)
        paint.paragraph(canvas, first, texts.fault(fault, view.language), round(9 * unit), paint.CORAL)
        paint.paragraph(canvas, second, texts.remedy(fault, view.language), round(5.5 * unit), paint.PAPER)


def summary(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    paint.card(canvas, rect, paint.PAPER, radius(unit))
    score, *lines = texts.score(view)
    spare = max(4 - len(lines), 0) / 2 + 0.01
    _, top, under, *rows, _ = rect.inset(round(3 * unit), round(unit)).rows(
        spare, 2.4, 0.9, *[1.1] * len(lines), spare
    )
    paint.text(canvas, top, score, round(min(17 * unit, 0.9 * top.height)), paint.NIGHT)
    paint.text(
        canvas, under, translate("right at the first try", view.language), round(4.2 * unit), paint.DUSK
    )
    for row, line in zip(rows, lines, strict=True):
        paint.paragraph(canvas, row, line, round(6 * unit), paint.NIGHT)


def chart(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    """Beside a summary it is only a map. Alone, each letter has its handshape to copy."""
    paint.fill(canvas, rect, paint.NIGHT)
    assert view.chart
    if view.chart.best_pace and not view.summary:
        rect, foot = rect.rows(max(rect.height - 5 * unit, 1), 5 * unit)
        paint.text(
            canvas, foot, texts.best_pace(view.chart.best_pace, view.language), round(3.8 * unit), paint.PAPER
        )
    alphabet = view.chart.alphabet
    for cell, (sign, mastery) in zip(
        rect.grid(len(view.chart.letters), 1.15), view.chart.letters, strict=True
    ):
        cell = cell.inset(round(0.4 * unit), round(0.4 * unit))
        colour = paint.AMBER if sign == view.letter else _MASTERY_COLOURS[mastery]
        dim = view.summary and mastery is Mastery.NEW
        paint.card(canvas, cell, paint.SLATE if dim else colour, round(1.2 * unit))
        room = cell.inset(round(0.4 * unit), round(0.4 * unit))
        if sign in alphabet.poses and not view.summary:
            room, hand = room.columns(1, 2.2)
            draw_portrait(canvas[hand.slices], alphabet, sign, view.chart.left, view.skin, colour)
            room = room._replace(height=max(room.height // 2, 1))
        size = round(min(0.7 * room.height, room.width))
        paint.text(
            canvas, room, *lettering.fitted(sign, size, room.width, 1), paint.MIST if dim else paint.NIGHT
        )
        if mastery is Mastery.MASTERED:
            draw_icon(canvas, cell.part((0.04, 0.68, 0.26, 0.28)), Mark.RIGHT)


def address(canvas: np.ndarray, rect: Rect, unit: float, view: View) -> None:
    paint.fill(canvas, rect, paint.NIGHT)
    title, room, foot = rect.rows(1, 6, 1)
    paint.paragraph(
        canvas,
        title,
        translate("Scan to open the teacher's console", view.language),
        round(5.5 * unit),
        paint.PAPER,
    )
    paint.paragraph(canvas, foot, view.address, round(6 * unit), paint.PAPER)
    modules = qr_modules(view.address, border=4)
    if scale := min(room[2:]) // len(modules):
        side = scale * len(modules)
        square = Rect(room.centre[0] - side // 2, room.centre[1] - side // 2, side, side)
        canvas[square.slices] = modules.repeat(scale, 0).repeat(scale, 1)[..., None]
