"""The 128 × 64 OLED."""

from PIL import Image, ImageDraw

from appliance.activities.view import HELD_STEPS, Button, Card, Legend, Mark, Mastery, Person, Say, View
from appliance.screens import icons, lettering, texts
from appliance.screens.paint import Rect
from appliance.screens.qr import qr_modules
from appliance.translation import translate

SIZE = (128, 64)
_SHIFTS = ((0, 0), (1, 0), (1, 1), (0, 1))
_WIDTH = 127  # one column and one row are kept for the shift
_SMALL_PX = 10
_LETTER_WIDTH = 36
# Smooth text, cut a little above half, keeps a small bold e open; FreeType's one-bit text fills it in.
_LIT = [255 * (level > 140) for level in range(256)]


def draw(view: View) -> Image.Image:
    """A mode "1" picture. It is blank while the station is idle and able to wake."""
    image = Image.new("L", SIZE)
    pen = _Pen(image, _SHIFTS[view.minute % len(_SHIFTS)])
    if view.address:
        _address(pen, view.address)
    elif fault := view.stopped_by:
        pen.line(texts.fault(fault, view.language), 18, 28)
        pen.line(texts.remedy(fault, view.language), 12, 48)
    elif view.idle:
        pass
    elif view.pointed and (view.board or view.held):
        _pointed(pen, view, view.pointed)
    elif view.board:
        _menu(pen, view)
    elif view.summary:
        _summary(pen, view)
    elif view.steps or view.tiles or view.reference:
        _lesson(pen, view)
    elif view.chart and not (view.letter or view.word or view.unsettled):
        _map(pen, view)
    else:
        _free(pen, view)
    return image.point(_LIT, "1")


class _Pen:
    def __init__(self, image: Image.Image, shift: tuple[int, int]) -> None:
        self.draw, self._shift = ImageDraw.Draw(image), shift

    def line(
        self, text: str, size_px: int, baseline: int, left: int = 0, right: int = _WIDTH, align: float = 0.5
    ) -> None:
        text, size_px = lettering.fitted(text, size_px, right - left, _SMALL_PX)
        x = left + round((right - left - lettering.width_px(text, size_px)) * align)
        self.draw.text(self._at(x, baseline), text, 255, lettering.font(size_px, text), anchor="ls")

    def paragraph(self, text: str, left: int, top: int, bottom: int) -> None:
        """Centred, in the largest type that fits."""
        for size_px in (13, 12, _SMALL_PX):
            lines = lettering.wrapped(text, size_px, _WIDTH - left)
            widest = max((lettering.width_px(line, size_px) for line in lines), default=0)
            if len(lines) * (size_px + 1) - 1 <= bottom - top and widest <= _WIDTH - left:
                break
        first = (top + bottom - len(lines) * (size_px + 1) + 1) // 2 + size_px * 4 // 5
        for number, line in enumerate(lines):
            self.line(line, size_px, first + number * (size_px + 1), left)

    def stroke(self, *points: tuple[int, int], width: int = 1) -> None:
        self.draw.line([self._at(*point) for point in points], 255, width)

    def icon(self, thing: Person | Mark, x: int, y: int, side: int) -> None:
        self.draw.bitmap(self._at(x, y), Image.fromarray(icons.coverage(thing, side)), 255)

    def box(self, rect: Rect, filled: bool) -> None:
        corners = self._at(rect.x, rect.y), self._at(rect.x + rect.width - 1, rect.y + rect.height - 1)
        self.draw.rectangle(corners, 255 * filled, 255)

    def _at(self, x: int, y: int) -> tuple[int, int]:
        return x + self._shift[0], y + self._shift[1]


def _free(pen: _Pen, view: View) -> None:
    spelled = view.word + view.unsettled
    if view.letter:
        pen.line(view.letter, 44, 42, right=64 if view.faults else _WIDTH)
        if view.faults:
            pen.paragraph(_fault(view), 64, 0, 44)
        else:
            pen.line(view.alphabet.upper()[:3], _SMALL_PX, 8, right=40, align=0)
    elif view.say in (Say.RAISE_HAND, Say.RAISE_NUMBER) and view.presses:
        _header(pen, view, texts.message(view), view.alphabet.upper()[:3])
        keys = _keys(view, view.presses)
        held = [f"{button.value} {texts.held(action, view.language)}" for button, action in view.holds]
        top = 22 if spelled else 28
        for number, line in enumerate(["   ".join(keys[:2]), *keys[2:], *held]):
            pen.line(line, _SMALL_PX, top + 11 * number)
    else:
        _header(pen, view, view.alphabet.upper(), view.pupil)
        pen.paragraph(texts.message(view), 0, 12, 46 if spelled else 63)
    shown = lettering.tail(spelled, 16, _WIDTH)
    pen.line(shown, 16, 60)
    if view.unsettled:
        right = (_WIDTH + lettering.width_px(shown, 16)) // 2
        for x in range(max(right - lettering.width_px(view.unsettled, 16), 0), right, 2):
            pen.stroke((x, 62), (x, 62))


def _lesson(pen: _Pen, view: View) -> None:
    """Whose results they are comes first, and the word lies under the letter, in place of the legend."""
    steps = f"{min(view.steps[0] + 1, view.steps[1])}/{view.steps[1]}" if view.steps else ""
    _header(pen, view, texts.whose(view) or texts.activity(view), steps)
    bottom = 50 if view.tiles else 53 if view.presses else 63
    pen.line(view.letter, 34, (bottom + 41) // 2, right=_LETTER_WIDTH)
    left = _LETTER_WIDTH + 1 if view.letter else 0
    if view.say is Say.RIGHT:
        pen.icon(Mark.RIGHT, 40, 22, 20)
        left = 64
    pen.paragraph(texts.message(view), left, 13, bottom)
    if view.tiles:
        _tiles(pen, view.tiles, view.position)
    else:
        keys = _keys(view, view.presses)
        spaced = ("   ".join(keys), "  ".join(keys), " ".join(keys))
        fitting = (line for line in spaced if lettering.width_px(line, _SMALL_PX) <= _WIDTH)
        pen.line(next(fitting, spaced[-1]), _SMALL_PX, 61)


def _tiles(pen: _Pen, tiles: tuple[str, ...], position: int) -> None:
    pitch = min(max(lettering.width_px(tile, _SMALL_PX) for tile in (*tiles, "M")) + 1, _WIDTH)
    room = _WIDTH // pitch
    first = max(min(position - room // 2, len(tiles) - room), 0)
    shown = tiles[first : first + room]
    for index, tile in enumerate(shown):
        x = (_WIDTH - pitch * len(shown)) // 2 + index * pitch
        pen.line(tile, _SMALL_PX, 60, x, x + pitch)
        if first + index == position:
            pen.stroke((x, 62), (x + pitch - 1, 62))


def _summary(pen: _Pen, view: View) -> None:
    score, *lines = texts.score(view)
    _header(pen, view, texts.whose(view), "")
    pen.line(score, 20, 29)
    for number, line in enumerate([*lines, texts.message(view)][:3]):
        pen.line(line, _SMALL_PX, 40 + 10 * number)


def _map(pen: _Pen, view: View) -> None:
    """A letter that is being learned has a line under it, and a mastered one a box round it."""
    assert view.chart
    _header(pen, view, view.pupil or texts.activity(view), "")
    letters = view.chart.letters[:36]
    for cell, (sign, mastery) in zip(Rect(0, 12, _WIDTH, 51).grid(len(letters), 0.85), letters, strict=True):
        baseline = cell.centre[1] + 4
        if mastery is Mastery.MASTERED:
            pen.box(cell._replace(y=baseline - 11, height=14), filled=False)
        elif mastery is Mastery.LEARNING:
            pen.stroke((cell.x + 2, baseline + 2), (cell.x + cell.width - 3, baseline + 2))
        pen.line(sign, _SMALL_PX, baseline, cell.x, cell.x + cell.width)


def _header(pen: _Pen, view: View, left: str, right: str) -> None:
    if view.faults:
        whose = texts.whose(view)
        # They take turns, since neither may go unsaid.
        if not (whose and view.steps and view.steps[0] % 2):
            pen.line(f"! {_fault(view)}", _SMALL_PX, 9)
            return
    start = 0
    if view.icon is not None and left == view.pupil:
        pen.icon(Person(view.pupil, view.icon), 0, 0, 11)
        start = 13
    split = _WIDTH - min(lettering.width_px(right, _SMALL_PX), _WIDTH * 2 // 3)
    if start + lettering.width_px(left, _SMALL_PX) > split - 3 and left == texts.whose(view):
        right, split = "", _WIDTH + 3
    pen.line(left, _SMALL_PX, 9, start, split - 3, align=0)
    pen.line(right, _SMALL_PX, 9, split)


def _fault(view: View) -> str:
    """There is room for one, so they take turns."""
    return texts.fault(view.faults[view.minute % len(view.faults)], view.language)


def _keys(view: View, legend: Legend) -> list[str]:
    return [f"{button.value} {texts.name(action, view.language)}" for button, action in legend]


def _menu(pen: _Pen, view: View) -> None:
    assert view.board
    if not view.has_buttons:
        pen.paragraph(texts.message(view), 0, 0, 30)
        pen.paragraph(translate("Point a finger, and move it", view.language), 0, 34, 63)
        return
    if view.steps and texts.whose(view):
        _header(pen, view, texts.whose(view), "")
    else:
        pen.line(texts.message(view), _SMALL_PX, 9)
    pen.stroke((0, 13), (_WIDTH - 1, 13))
    for button, column in zip(Button, view.board.columns, strict=False):
        entries = column[0] if view.presses else sum(column, ())
        names, baseline = [texts.name(entry, view.language) for entry in entries], 11 + 16 * button
        pen.line(str(button.value), 13, baseline, right=9)
        if len(entries) == 1:
            start = 13
            if isinstance(entries[0], Person):
                pen.icon(entries[0], start, baseline - 11, 12)
                start += 15
            pen.line(names[0], 13, baseline, start, align=0)
        elif isinstance(entries[0], Person) and lettering.width_px(", ".join(names), _SMALL_PX) > _WIDTH - 13:
            pen.line(names[0], _SMALL_PX, baseline, 13, 66, align=0)
            pen.line("–", _SMALL_PX, baseline, 66, 74)
            pen.line(names[-1], _SMALL_PX, baseline, 75, align=0)
        else:
            if lettering.width_px(", ".join(names), _SMALL_PX) > _WIDTH - 13:
                names = [max(name.split(), key=len).capitalize() for name in names]
            pen.line(",".join(names) if names[2:] else ", ".join(names), _SMALL_PX, baseline, 11, align=0)


def _pointed(pen: _Pen, view: View, card: Card) -> None:
    """With no room for all the cards: the one under the finger, where it lies among them, and the wait."""
    for other, area in view.board.areas() if view.board else ():
        pen.box(Rect(0, 16, 22, 22).part(area), filled=other == card)
    if len(card) == 1 and isinstance(card[0], Person):
        pen.icon(card[0], 64, 1, 24)
        pen.paragraph(card[0].name, 25, 27, 56)
    else:
        shown = card if len(card) <= 5 else (card[0], "…", card[-1])
        size = 13 if len(shown) < 4 else _SMALL_PX
        top = (56 - len(shown) * (size + 1)) // 2 + size - 1
        for number, entry in enumerate(shown):
            pen.line(texts.name(entry, view.language), size, top + number * (size + 1), 25)
    pen.box(Rect(0, 58, _WIDTH, 5), filled=False)
    pen.box(Rect(0, 58, max(_WIDTH * view.held // HELD_STEPS, 1), 5), filled=True)


def _address(pen: _Pen, address: str) -> None:
    modules = qr_modules(address, border=1)
    scale = max(SIZE[1] // len(modules), 1)
    pen.draw.rectangle((0, 0, SIZE[1] - 1, SIZE[1] - 1), 255)
    dark = Image.fromarray(255 - modules.repeat(scale, 0).repeat(scale, 1))
    pen.draw.bitmap(((SIZE[1] - dark.width) // 2,) * 2, dark, 0)
    rest = address.partition("//")[2].rstrip("/") or address
    for number, start in enumerate(range(0, min(len(rest), 45), 9)):
        pen.line(rest[start : start + 9], _SMALL_PX, 11 + 12 * number, SIZE[1] + 3, align=0)
