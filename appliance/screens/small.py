"""The 128 × 64 OLED."""

from PIL import Image, ImageDraw

from appliance.activities.view import Action, Button, Say, View
from appliance.screens import lettering, texts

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
    if fault := view.stopped_by:
        pen.line(texts.fault(fault, view.language), 18, 28)
        pen.line(texts.remedy(fault, view.language), 12, 48)
    elif view.choices:
        _menu(pen, view)
    elif view.idle:
        pass
    elif view.activity == "free":
        _free(pen, view)
    else:
        _lesson(pen, view)
    return image.point(_LIT, "1")


class _Pen:
    def __init__(self, image: Image.Image, shift: tuple[int, int]) -> None:
        self.draw, self._shift = ImageDraw.Draw(image), shift

    def line(
        self, text: str, size_px: int, baseline: int, left: int = 0, right: int = _WIDTH, align: float = 0.5
    ) -> None:
        text, size_px = lettering.fitted(text, size_px, right - left, _SMALL_PX)
        x = left + round((right - left - lettering.width_px(text, size_px)) * align)
        self.draw.text(self._at(x, baseline), text, 255, lettering.font(size_px), anchor="ls")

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

    def _at(self, x: int, y: int) -> tuple[int, int]:
        return x + self._shift[0], y + self._shift[1]


def _free(pen: _Pen, view: View) -> None:
    if view.letter:
        pen.line(view.letter, 44, 42, right=64 if view.faults else _WIDTH)
        if view.faults:
            pen.paragraph(_fault(view), 64, 0, 44)
        else:
            pen.line(view.alphabet.upper(), _SMALL_PX, 8, right=40, align=0)
    elif view.say is Say.RAISE_HAND and view.presses:
        _header(pen, view, texts.message(view), view.alphabet.upper())
        keys = _keys(view, view.presses)
        hold = texts.name("hold", view.language)
        held = [
            f"{hold} {button.value}: {texts.name(action, view.language)}" for button, action in view.holds
        ]
        top = 22 if view.word else 28
        for number, line in enumerate(["   ".join(keys[:2]), *keys[2:], *held]):
            pen.line(line, _SMALL_PX, top + 11 * number)
    else:
        _header(pen, view, view.alphabet.upper(), view.pupil)
        pen.paragraph(texts.message(view), 0, 12, 46 if view.word else 63)
    pen.line(lettering.tail(view.word, 16, _WIDTH), 16, 61)


def _lesson(pen: _Pen, view: View) -> None:
    if view.position is not None and not view.faults:
        _word_to_spell(pen, view.word, view.position, view.pupil)
    else:
        steps = f"{min(view.steps[0] + 1, view.steps[1])}/{view.steps[1]}" if view.steps else ""
        _header(pen, view, view.pupil or texts.name(view.activity, view.language), steps)
    bottom = 53 if view.presses else 63
    pen.line(view.letter, 34, (bottom + 43) // 2, right=_LETTER_WIDTH)
    left = _LETTER_WIDTH + 1 if view.letter else 0
    if view.say is Say.RIGHT:
        pen.stroke((41, 34), (47, 40), (57, 25), width=3)
        left = 64
    pen.paragraph(texts.message(view), left, 13, bottom)
    for (button, _), key in zip(view.presses, _keys(view, view.presses), strict=True):
        pen.line(key, _SMALL_PX, 61, align=(button - 1) / 2)


def _word_to_spell(pen: _Pen, word: str, position: int, pupil: str) -> None:
    pitch = 10
    room = (_WIDTH - 40 * bool(pupil)) // pitch
    first = max(min(position - room // 2, len(word) - room), 0)
    shown = word[first : first + room]
    start = 0 if pupil else (_WIDTH - pitch * len(shown)) // 2
    for index, character in enumerate(shown):
        x = start + index * pitch
        pen.line(character, _SMALL_PX, 10, x - 2, x + pitch + 2)
        if first + index == position:
            pen.stroke((x, 12), (x + pitch - 1, 12))
    pen.line(pupil, _SMALL_PX, 10, start + pitch * len(shown) + 6, align=1)


def _header(pen: _Pen, view: View, left: str, right: str) -> None:
    if view.faults:
        pen.line(f"! {_fault(view)}", _SMALL_PX, 9)
        return
    split = _WIDTH - min(lettering.width_px(right, _SMALL_PX), _WIDTH // 2)
    pen.line(left, _SMALL_PX, 9, right=split - 4, align=0)
    pen.line(right, _SMALL_PX, 9, split)


def _fault(view: View) -> str:
    """There is room for one, so they take turns."""
    return texts.fault(view.faults[view.minute % len(view.faults)], view.language)


def _keys(view: View, legend: tuple[tuple[Button, Action | str], ...]) -> list[str]:
    return [f"{button.value} {texts.name(action, view.language)}" for button, action in legend]


def _menu(pen: _Pen, view: View) -> None:
    pen.line(texts.message(view), _SMALL_PX, 10)
    pen.stroke((0, 14), (_WIDTH - 1, 14))
    for button, names in zip(Button, texts.choices(view), strict=False):
        baseline = 12 + 16 * button
        pen.line(str(button.value), 13, baseline, right=9)
        if len(names) == 1:
            pen.line(names[0], 13, baseline, 13, align=0)
        else:
            pen.line(names[0], _SMALL_PX, baseline, 13, 66, align=0)
            pen.line("," if len(names) == 2 else "–", _SMALL_PX, baseline, 66, 74)
            pen.line(names[-1], _SMALL_PX, baseline, 75, align=0)
