"""A camera's view of the drawn hand as it spells."""

from collections.abc import Iterator

import numpy as np

from appliance.drawn.performance import Performance
from appliance.drawn.rendering import Colour, Look, draw_hand, place
from appliance.frame import Frame

WALL: Colour = (104, 82, 58)
# The networks learned from photographs, and lose the fingers of a hand that is outlined like a cartoon.
FILMED = Look(light=(-0.15, -0.5, -0.85), outline=0.35, forearm=1.8)
PALMS_HIGH = 4.6  # the picture's height: a pupil at a desk, 60 cm from the usual camera
MARGIN_PALMS = 0.5


class DrawnSigner:
    """Frames of a performance, unmirrored. The hand is as large as a pupil's, or as fits, or `palm_px`."""

    def __init__(
        self,
        performance: Performance,
        size: tuple[int, int] = (640, 480),
        look: Look | None = None,
        background: Colour | np.ndarray = WALL,
        palm_px: float | None = None,
    ) -> None:
        self.performance, self._look = performance, look or FILMED
        width, height = size
        self._empty = np.full((height, width, 3), background, np.uint8)
        left, top, right, bottom = performance.bounds
        self.palm_px = palm_px or min(
            height / PALMS_HIGH,
            width / (right - left + 2 * MARGIN_PALMS),
            height / (bottom - top + 2 * MARGIN_PALMS),
        )
        self._home_px = (
            (width - (left + right) * self.palm_px) / 2,
            (height - (top + bottom) * self.palm_px) / 2,
        )
        self._last: tuple[np.ndarray, np.ndarray] | None = None

    def points_at(self, seconds: float) -> np.ndarray | None:
        """Where the landmarks truly are, in pixels; None while the hand is down."""
        pose = self.performance.pose_at(seconds)
        return None if pose is None else place(pose, self._home_px, self.palm_px)

    def frame_at(self, seconds: float) -> Frame:
        points = self.points_at(seconds)
        if points is None:
            return Frame(self._empty, seconds)
        if self._last is None or not np.array_equal(points, self._last[0]):  # a held letter is drawn once
            pixels = self._empty.copy()
            draw_hand(pixels, points, self.performance.left, self._look)
            self._last = points, pixels
        return Frame(self._last[1], seconds)

    def frames(self, fps: float = 30.0) -> Iterator[Frame]:
        """The whole performance, without waiting."""
        return (self.frame_at(count / fps) for count in range(int(self.performance.duration * fps) + 1))
