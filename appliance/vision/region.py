"""The turned square of a picture that the landmark network looks at."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

# MediaPipe frames the next region on the palm and lower finger joints, which stay put as fingers move.
_STEADY_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]


@dataclass(frozen=True, slots=True)
class Region:
    x: float
    y: float
    side: float
    angle: float
    """Radians, clockwise on the screen; at 0 the fingers point up."""

    @classmethod
    def of_picture(cls, pixels: np.ndarray, zoom: float = 1.0, angle: float = 0.0) -> "Region":
        """The square round the whole picture, or a closer or wider one."""
        height, width = pixels.shape[:2]
        return cls(width / 2, height / 2, max(width, height) / zoom, angle)

    @classmethod
    def of_box(cls, box: tuple[float, float, float, float], margin: float, least_px: float = 1) -> "Region":
        """The upright square on a box's middle: `margin` times its longer side, or times `least_px`."""
        left, top, right, bottom = box
        return cls(
            (left + right) / 2, (top + bottom) / 2, margin * max(right - left, bottom - top, least_px), 0
        )

    @classmethod
    def of_palm(cls, centre: np.ndarray, side: float, wrist: np.ndarray, knuckle: np.ndarray) -> "Region":
        """Grow a palm's box to take in the fingers, by the factors that the networks were trained with."""
        angle = _angle(complex(*(knuckle - wrist)))
        x, y = centre + np.multiply(0.5 * side, (math.sin(angle), -math.cos(angle)))
        return cls(x, y, 2.6 * side, angle)

    @classmethod
    def of_landmarks(cls, points: np.ndarray) -> "Region":
        """Where to look for this hand in the next frame."""
        flat = [complex(x, y) for x, y, _ in points.tolist()]  # on so few numbers, numpy is the slower
        angle = _angle((flat[5] + flat[13] + 2 * flat[9]) / 4 - flat[0])
        turn = cmath.rect(1, angle)
        upright = [flat[joint] / turn for joint in _STEADY_JOINTS]
        xs, ys = sorted(point.real for point in upright), sorted(point.imag for point in upright)
        width, height = xs[-1] - xs[0], ys[-1] - ys[0]
        centre = turn * complex(xs[0] + width / 2, ys[0] + 0.4 * height)
        return cls(centre.real, centre.imag, max(2.0 * max(width, height), 1.0), angle)

    def to_picture(self, size: int) -> np.ndarray:
        """The 2 × 3 map from a `size` × `size` cut of this region back to the picture."""
        step = cmath.rect(self.side / size, self.angle)
        corner = complex(self.x, self.y) - step * complex(size, size) / 2
        return np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])

    def cut(self, pixels: np.ndarray, size: int, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
        height, width = pixels.shape[:2]
        if (
            self.angle == 0
            and size <= self.side <= 1.5 * height
            and 0 < self.x < width
            and 0 < self.y < height
        ):
            # Resizing costs half of warping, and rounding to whole pixels then shifts the cut by under one.
            left, top, side = round(self.x - self.side / 2), round(self.y - self.side / 2), round(self.side)
            part = pixels[max(top, 0) : top + side, max(left, 0) : left + side]
            margins = [max(beyond, 0) for beyond in (-top, top + side - height, -left, left + side - width)]
            if any(margins):
                part = cv2.copyMakeBorder(part, margins[0], margins[1], margins[2], margins[3], border)
            return cv2.resize(part, (size, size))
        if self.side < 4 * size:
            # Warping waits on memory for each pixel of a new frame. Reading them in order first is faster.
            top, left = (max(round(middle - 0.6 * self.side), 0) for middle in (self.y, self.x))
            cv2.sumElems(pixels[top : top + round(1.2 * self.side), left : left + round(1.2 * self.side)])
        return cv2.warpAffine(
            pixels,
            self.to_picture(size),
            (size, size),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=border,
        )

    def distance(self, other: "Region") -> float:
        """How unlike two regions are, in sides. A turn or a growth counts by how far it moves a finger."""
        shift = math.hypot(self.x - other.x, self.y - other.y) / other.side
        turn = abs(math.remainder(self.angle - other.angle, math.tau))
        return max(shift, turn / 3, abs(math.log(self.side / other.side)) / 2)

    def overlaps(self, other: "Region") -> bool:
        """Whether both frame the same hand."""
        return math.hypot(self.x - other.x, self.y - other.y) < 0.3 * max(self.side, other.side)


def _angle(up: complex) -> float:
    """Of a hand whose wrist has its knuckles that way."""
    return math.atan2(up.real, -up.imag)
