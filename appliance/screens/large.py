"""The HDMI screen, at any size. It is a set of panels, each painted only when what it shows has changed."""

import math
from collections.abc import Callable, Hashable

import numpy as np

from appliance.activities.view import View
from appliance.frame import Frame
from appliance.screens import paint, panels, texts
from appliance.screens.layout import Layout, lay_out
from appliance.screens.mirror import draw_mirror
from appliance.screens.paint import Rect
from appliance.screens.reference import draw_reference, moment_of
from appliance.vision.hand import Hand

__all__ = ["LargeScreen", "Rect"]

# The mirror is most of the screen's cost. This lets through every other frame of 30 a second and every
# frame of 15, with room for jitter; an empty room needs fewer still.
MIRROR_SECONDS = 0.05
IDLE_MIRROR_SECONDS = 0.18


class LargeScreen:
    """Not thread-safe: each display keeps its own."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self.canvas = np.zeros((size[1], size[0], 3), np.uint8)
        """The whole picture, in B, G, R order, as the last `draw` left it."""
        self._layout: Layout | None = None
        self._view: View | None = None
        self._shown: dict[Rect, Hashable] = {}
        self._changed: list[Rect] = []
        self._mirror_seconds = -math.inf

    def draw(self, view: View, frame: Frame | None = None, hand: Hand | None = None) -> list[Rect]:
        """Bring the canvas up to date, and return the parts that changed: all of it, the first time."""
        shape = frame.pixels.shape[1::-1] if frame else (4, 3)
        layout = lay_out(self.size, shape, view.reference is not None, bool(view.choices))
        whole = Rect(0, 0, *self.size)
        self._changed = []
        if fresh := layout != self._layout:
            self._layout, self._shown, self._mirror_seconds = layout, {}, -math.inf
            panels.background(self.canvas, whole, layout)
        if fresh or view != self._view:
            self._view = view
            self._draw_view(view, layout)
        if layout.mirror:
            self._draw_mirror(view, layout.mirror, layout.unit_px, frame, hand)
        if layout.reference and view.reference:
            moment = moment_of(view.alphabet, view.reference, frame.seconds if frame else 0.0)
            key = (view.alphabet, view.reference.text, view.reference.left, moment, view.fingers)
            if self._is_stale(layout.reference, key):
                draw_reference(self.canvas[layout.reference.slices], *key)
        return [whole] if fresh else self._changed

    def _draw_view(self, view: View, layout: Layout) -> None:
        def panel(painter: Callable[..., None], rect: Rect | None, *key: Hashable) -> None:
            if rect and self._is_stale(rect, (view.language, *key)):
                painter(self.canvas, rect, layout.unit_px, view)

        panel(panels.header, layout.header, view.alphabet, view.activity, view.pupil, view.faults)
        panel(panels.letter, layout.letter, view.letter, view.mark)
        panel(panels.word, layout.word, view.word, view.position, view.skipped, view.steps)
        panel(panels.message, layout.message, texts.message(view), view.mark, view.stopped_by)
        panel(panels.menu, layout.menu, view.say, view.choices)
        panel(panels.legend, layout.legend, view.presses, view.holds, bool(view.choices))

    def _draw_mirror(
        self, view: View, rect: Rect, unit_px: float, frame: Frame | None, hand: Hand | None
    ) -> None:
        if frame is None or view.stopped_by:
            if self._is_stale(rect, (view.stopped_by, view.language)):
                panels.no_picture(self.canvas, rect, unit_px, view)
        elif not 0 <= frame.seconds - self._mirror_seconds < (
            IDLE_MIRROR_SECONDS if view.idle else MIRROR_SECONDS
        ) or self._shown.get(rect) != (view.fingers,):
            self._mirror_seconds = frame.seconds
            self._shown[rect] = (view.fingers,)
            self._changed.append(rect)
            draw_mirror(self.canvas[rect.slices], frame.pixels, hand, view.fingers)
            paint.round_corners(self.canvas, rect, paint.NIGHT, panels.radius(unit_px))

    def _is_stale(self, rect: Rect, key: Hashable) -> bool:
        """Whether the panel shows something else; if so, the caller paints it."""
        if self._shown.get(rect) == key:
            return False
        self._shown[rect] = key
        self._changed.append(rect)
        return True
