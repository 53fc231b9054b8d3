"""The HDMI screen, at any size. It is a set of panels, each painted only when what it shows has changed."""

import math
from collections.abc import Callable, Hashable

import numpy as np

from appliance.activities.view import View
from appliance.frame import Frame
from appliance.screens import controls, mirror, paint, panels, texts
from appliance.screens.layout import Layout, lay_out
from appliance.screens.paint import Rect
from appliance.screens.reference import draw_reference, pose_of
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
        self._cards: np.ndarray | None = None
        self._picture_seconds = -math.inf
        """When the camera's picture was last taken up."""

    @property
    def tappable(self) -> list[controls.Control]:
        """Where the last `draw` left something that looks like a button."""
        return list(controls.controls(self._view, self._layout)) if self._view and self._layout else []

    def draw(self, view: View, frame: Frame | None = None, hand: Hand | None = None) -> list[Rect]:
        """Bring the canvas up to date, and return the parts that changed: all of it, the first time."""
        layout = lay_out(self.size, frame.pixels.shape[1::-1] if frame else (640, 480), view)
        whole = Rect(0, 0, *self.size)
        self._changed = []
        if fresh := layout != self._layout:
            self._layout, self._shown, self._cards, self._picture_seconds = layout, {}, None, -math.inf
            panels.background(self.canvas, whole, layout)
        if fresh or view != self._view:
            self._view = view
            self._draw_view(view, layout)
        interval = IDLE_MIRROR_SECONDS if view.idle else MIRROR_SECONDS
        if frame and not 0 <= frame.seconds - self._picture_seconds < interval:
            self._picture_seconds = frame.seconds
        picture = None if view.stopped_by else frame
        if layout.mirror:
            self._draw_mirror(view, layout.mirror, layout.unit_px, picture, hand)
        if layout.board:
            self._draw_board(view, layout, picture, hand)
        if layout.reference and view.reference:
            pose = pose_of(view.reference, view.skin, frame.seconds if frame else 0.0)
            for rect, shown in ((layout.reference, pose), (layout.side, pose._replace(turned=True))):
                if rect and self._is_stale(rect, (shown, view.fingers)):
                    draw_reference(self.canvas[rect.slices], shown, view.fingers)
        return [whole] if fresh else self._changed

    def _draw_view(self, view: View, layout: Layout) -> None:
        def panel(painter: Callable[..., None], rect: Rect | None, *key: Hashable) -> None:
            if rect and self._is_stale(rect, (view.language, *key)):
                painter(self.canvas, rect, layout.unit_px, view)

        whose = view.pupil, view.icon, view.unkept
        panel(panels.header, layout.header, view.alphabet, view.title, view.activity, whose, view.faults)
        panel(panels.letter, layout.letter, view.letter, view.mark)
        tiles = view.tiles, view.position, view.skipped
        panel(panels.word, layout.word, view.word, view.unsettled, tiles, view.steps)
        panel(panels.message, layout.message, texts.message(view), view.mark, view.stopped_by)
        panel(panels.summary, layout.summary, view.summary)
        panel(panels.chart, layout.chart, view.chart, view.letter, view.skin)
        panel(panels.address, layout.address, view.address)
        panel(controls.keys, layout.keys, view.board)
        panel(
            controls.legend,
            layout.legend,
            view.presses,
            view.holds,
            view.board,
            view.has_buttons,
            view.corner,
        )

    def _draw_mirror(
        self, view: View, rect: Rect, unit_px: float, frame: Frame | None, hand: Hand | None
    ) -> None:
        if frame is None:
            if self._is_stale(rect, (view.stopped_by, view.language)):
                panels.no_picture(self.canvas, rect, unit_px, view)
        elif self._is_stale(rect, (self._picture_seconds, view.fingers, view.corner, view.language)):
            mirror.draw_mirror(self.canvas[rect.slices], frame.pixels, hand, view.fingers)
            if view.corner:
                controls.corner(self.canvas, rect, unit_px, view)
            paint.round_corners(self.canvas, rect, paint.NIGHT, panels.radius(unit_px))

    def _draw_board(self, view: View, layout: Layout, frame: Frame | None, hand: Hand | None) -> None:
        assert layout.board
        area, own = self.canvas[layout.board.slices], layout.board._replace(x=0, y=0)
        key = view.board, view.pointed, view.held, view.language
        if self._cards is None or self._shown.get(own) != key:
            self._cards, self._shown[own] = np.empty_like(area), key
            controls.board(self._cards, own, layout.unit_px, view)
        if self._is_stale(layout.board, (key, frame and self._picture_seconds)):
            if frame and layout.board_is_mirror:
                mirror.draw_behind_cards(area, self._cards, frame.pixels)
            else:
                area[:] = self._cards
            if frame and hand:
                mirror.draw_fingertip(area, hand, frame.pixels.shape[1::-1], round(2.2 * layout.unit_px))

    def _is_stale(self, rect: Rect, key: Hashable) -> bool:
        """Whether the panel shows something else; if so, the caller paints it."""
        if self._shown.get(rect) == key:
            return False
        self._shown[rect] = key
        self._changed.append(rect)
        return True
