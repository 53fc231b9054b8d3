"""The 128 × 64 OLED."""

from PIL import Image, ImageDraw

from appliance.activities.view import Button, Mark, Say, View
from appliance.screens import lettering, texts

SIZE = (128, 64)
_SHIFTS = ((0, 0), (1, 0), (1, 1), (0, 1))
_WIDTH = 127  # one column and one row are kept for the shift
_SMALL_PX = 10
_LETTER_WIDTH = 36


def draw(view: View) -> Image.Image:
    """A mode "1" picture. It is blank while the station is idle and able to wake."""
    image = Image.new("1", SIZE)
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
    return image


class _Pen:
    def __init__(self, image: Image.Image, shift: tuple[int, int]) -> None:
        self.draw, self._shift = ImageDraw.Draw(image), shift

    def line(
        self, text: str, size_px: int, baseline: int, left: int = 0, right: int = _WIDTH, align: float = 0.5
    ) -> None:
        text, size_px = lettering.fitted(text, size_px, right - left, _SMALL_PX, mono=True)
        x = left + round((right - left - lettering.width_px(text, size_px, mono=True)) * align)
        self.draw.text(self._at(x, baseline), text, 1, lettering.font(size_px), anchor="ls")

    def paragraph(self, text: str, left: int, top: int, bottom: int) -> None:
        """Centred, in the largest type that fits."""
        for size_px in (14, 12, 11, _SMALL_PX):
            lines = lettering.wrapped(text, size_px, _WIDTH - left, mono=True)
            widest = max((lettering.width_px(line, size_px, mono=True) for line in lines), default=0)
            if len(lines) * size_px <= bottom - top and widest <= _WIDTH - left:
                break
        first = (top + bottom - len(lines) * size_px) // 2 + size_px * 4 // 5
        for number, line in enumerate(lines):
            self.line(line, size_px, first + number * size_px, left)

    def stroke(self, *points: tuple[int, int], width: int = 1) -> None:
        self.draw.line([self._at(*point) for point in points], 1, width)

    def _at(self, x: int, y: int) -> tuple[int, int]:
        return x + self._shift[0], y + self._shift[1]


def _free(pen: _Pen, view: View) -> None:
    waiting = view.say is Say.RAISE_HAND
    if waiting and view.presses and not view.word:
        _header(pen, view, texts.message(view), view.alphabet.upper())
        _full_legend(pen, view)
        return
    if view.letter:
        pen.line(view.letter, 44, 42, right=64 if view.faults else _WIDTH)
        if view.faults:
            pen.paragraph(texts.fault(view.faults[0], view.language), 64, 0, 44)
        else:
            pen.line(view.alphabet.upper(), _SMALL_PX, 8, right=40, align=0)
    else:
        _header(pen, view, view.alphabet.upper(), view.pupil)
        pen.paragraph(texts.message(view), 0, 12, 46 if view.word else 63)
    pen.line(lettering.tail(view.word, 16, _WIDTH, mono=True), 16, 61)


def _full_legend(pen: _Pen, view: View) -> None:
    pen.line(texts.name("hold", view.language), _SMALL_PX, 23, 76, align=0)
    pen.stroke((71, 15), (71, 62))
    for button, action in view.presses:
        pen.line(f"{button.value} {texts.name(action, view.language)}", 11, 23 + 12 * button, 0, 70, align=0)
    for button, action in view.holds:
        pen.line(texts.name(action, view.language), 11, 23 + 12 * button, 76, align=0)


def _lesson(pen: _Pen, view: View) -> None:
    if view.position is not None and not view.faults:
        _word_to_spell(pen, view.word, view.position)
    else:
        steps = f" {min(view.steps[0] + 1, view.steps[1])}/{view.steps[1]}" if view.steps else ""
        _header(pen, view, texts.name(view.activity, view.language) + steps, view.pupil)
    bottom = 53 if view.presses else 63
    pen.line(view.letter, 34, (bottom + 41) // 2, right=_LETTER_WIDTH)
    if view.mark is Mark.RIGHT and view.letter:
        pen.stroke((40, 33), (46, 39), (56, 24), width=3)
    left = 0 if not view.letter else 58 if view.mark is Mark.RIGHT else _LETTER_WIDTH + 1
    pen.paragraph(texts.message(view), left, 13, bottom)
    legend = (f"{button.value} {texts.name(action, view.language)}" for button, action in view.presses)
    pen.line(" ".join(legend), _SMALL_PX, 62)


def _word_to_spell(pen: _Pen, word: str, position: int) -> None:
    pitch = 11
    room = _WIDTH // pitch
    first = max(min(position - room // 2, len(word) - room), 0)
    shown = word[first : first + room]
    start = (_WIDTH - pitch * len(shown)) // 2
    for index, character in enumerate(shown):
        x = start + index * pitch
        pen.line(character, 11, 10, x - 2, x + pitch + 2)
        if first + index == position:
            pen.stroke((x, 12), (x + pitch - 1, 12), width=2)


def _header(pen: _Pen, view: View, left: str, right: str) -> None:
    if view.faults:
        pen.line("! " + texts.fault(view.faults[view.minute % len(view.faults)], view.language), _SMALL_PX, 9)
        return
    pen.line(left, _SMALL_PX, 9, align=0)
    pen.line(right, _SMALL_PX, 9, lettering.width_px(left, _SMALL_PX, mono=True) + 6, align=1)


def _menu(pen: _Pen, view: View) -> None:
    pen.line(texts.message(view), 11, 10)
    pen.stroke((0, 14), (_WIDTH - 1, 14))
    for button, names in zip(Button, texts.choices(view), strict=False):
        baseline = 12 + 16 * button
        pen.line(str(button.value), 13, baseline, right=9)
        if len(names) == 1:
            pen.line(names[0], 13, baseline, 13, align=0)
        else:
            pen.line(names[0], 11, baseline, 13, 66, align=0)
            pen.line("," if len(names) == 2 else "–", 11, baseline, 66, 74)
            pen.line(names[-1], 11, baseline, 75, align=0)
