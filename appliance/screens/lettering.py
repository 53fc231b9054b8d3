"""The bundled fonts, and fitting text to a space."""

import re
from functools import lru_cache
from pathlib import Path

from PIL import ImageFont

FONT_FILE = Path(__file__).with_name("font") / "AndikaNewBasic-B.ttf"
WIDER_FONT_FILE = FONT_FILE.with_name("DejaVuSans-Bold.ttf")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u1f00-\u1fff\u2c00-\uffff]")  # Andika has only Latin
CAPITAL_HEIGHT = 0.71  # of the font's size: the height of its H


def font(size_px: int, text: str) -> ImageFont.FreeTypeFont:
    return _font(WIDER_FONT_FILE if _OTHER_SCRIPT.search(text) else FONT_FILE, size_px)


@lru_cache(maxsize=24)
def _font(file: Path, size_px: int) -> ImageFont.FreeTypeFont:
    # The basic layout is in every build of Pillow, so that a Pi and a PC draw alike.
    return ImageFont.truetype(str(file), max(size_px, 1), layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=512)
def width_px(text: str, size_px: int) -> int:
    return round(font(size_px, text).getlength(text))


def fitted(text: str, size_px: int, room_px: int, least_px: int) -> tuple[str, int]:
    """The text and the largest size at which it fits, cut short with "…" if even the least is too large."""
    while size_px > least_px and width_px(text, size_px) > room_px:
        size_px = max(least_px, size_px * 9 // 10)
    kept = len(text)
    while kept and width_px(text, size_px) > room_px:
        kept -= 1
        text = text[:kept].rstrip() + "…"
    return text, size_px


def tail(text: str, size_px: int, room_px: int) -> str:
    """As much of the text's end as fits, which is where a signer is writing."""
    while len(text) > 2 and width_px(text, size_px) > room_px:
        text = "…" + text[2:]
    return text


def wrapped(text: str, size_px: int, room_px: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_px(f"{lines[-1]} {word}", size_px) <= room_px:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
