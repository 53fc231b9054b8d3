"""Painting a hand from its 21 landmarks: the one that pupils copy, and the one that the demo camera sees.

Flesh is spheres swept along the bones. The palm and forearm melt into one body on a coarse grid; each
finger bone is then laid over it through a depth buffer, and outlined wherever it stands clear of what
is behind. Lengths are in palms unless their name says otherwise.
"""

import functools
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from appliance.vectors import unit
from appliance.vision.hand import FINGERS, palm_length

Colour = tuple[int, int, int]
"""B, G, R."""

RADII = np.concatenate(
    [
        [0.25],
        [0.19, 0.15, 0.126, 0.11],
        [0.13, 0.116, 0.103, 0.092],
        [0.13, 0.118, 0.105, 0.094],
        [0.124, 0.112, 0.099, 0.089],
        [0.114, 0.1, 0.089, 0.08],
    ],
    dtype=np.float32,
)
"""The flesh round each landmark, for an adult whose palm is 9.5 cm long and whose index is 2 cm wide."""

_BODY_CELLS = 22  # grid cells in a palm: the body has no finer detail
_MELT = 0.05  # how far apart two parts of the body still run together
_OUTLINE = 0.02
_BEZIER = np.array([((1 - t) ** 2, 2 * t * (1 - t), t * t) for t in np.linspace(0, 1, 9)])
_FAR = 1e4  # the depth of the background, in pixels


@dataclass(frozen=True, slots=True)
class Look:
    skin: Colour = (138, 168, 216)
    light: tuple[float, float, float] = (-0.35, -0.5, -0.8)
    """The direction toward the lamp: x right, y down, z away from the camera."""
    thickness: float = 1.0
    """Scales the width of the fingers; people range from about 0.85 to 1.15."""
    outline: float = 1.0
    """How dark the outlines are, from 0 for none to 1."""
    forearm: float = 1.0
    """How much of the forearm shows before it fades, in palms."""


def draw_hand(
    canvas: np.ndarray,
    points_px: np.ndarray,
    left: bool = False,
    look: Look | None = None,
) -> None:
    """Paint a hand on a B, G, R picture, in place. Whatever falls outside the picture is cut off.

    `points_px` is 21 × 3 in the picture's pixels, with z away from the camera. `left` says that the
    points are a left hand's, as from `place(..., left=True)`, which puts the nails on the other side.
    """
    look = look or Look()
    points = np.asarray(points_px, np.float32)
    palm_px = float(palm_length(points))
    if not (np.isfinite(points).all() and palm_px >= 1):
        return
    pose = (points - points[0]) / palm_px
    across = unit(pose[5] - pose[17])
    back = unit(np.cross(pose[9], across)) * (-1 if left else 1)
    radii = RADII * look.thickness
    arm = _forearm(pose, left)
    body = _body(pose, radii, across, back, arm * look.forearm)

    reach = np.vstack([np.column_stack([pose, radii]), *body])
    low = np.floor((reach[:, :2] - reach[:, 3:] - _MELT).min(axis=0) * palm_px + points[0, :2])
    high = np.ceil((reach[:, :2] + reach[:, 3:] + _MELT).max(axis=0) * palm_px + points[0, :2])
    x0, y0 = np.maximum(low, 0).astype(int).tolist()
    x1, y1 = np.minimum(high, canvas.shape[1::-1]).astype(int).tolist()
    if x1 <= x0 or y1 <= y0:
        return

    origin = np.array([points[0, 0] - x0, points[0, 1] - y0, 0], np.float32)
    relief = _Relief((y1 - y0, x1 - x0), origin, palm_px, look)
    relief.lay_body(body, arm)
    relief.crease(_creases(pose, back), facing=float(back[2]))
    nails = _nails(pose, across, back, left)
    ends = [joint for joints in FINGERS.values() for joint in joints[1:]][1:]
    for end in sorted(ends, key=lambda end: -pose[end - 1, 2] - pose[end, 2]):
        relief.lay_bone(pose[end - 1 : end + 1], radii[end - 1 : end + 1], nails.get(end))
    relief.paint(canvas[y0:y1, x0:x1])


def place(pose: np.ndarray, wrist_px: tuple[float, float], palm_px: float, left: bool = False) -> np.ndarray:
    """A right hand's pose, in palms, as points in a picture; `left` mirrors it."""
    return (pose * (-palm_px if left else palm_px, palm_px, palm_px) + (*wrist_px, 0)).astype(np.float32)


def _forearm(pose: np.ndarray, left: bool) -> np.ndarray:
    """From the wrist toward the elbow, which hangs below and outside the hand however the wrist bends."""
    x, y, z = pose[9].tolist()
    outward = (0.1 + 2.6 * max(y, 0)) * (1 if left else -1)
    return unit(np.array([outward - 1.5 * x, 0.65 - min(y, 0), 0.1 - 0.3 * z], np.float32))


def _body(
    pose: np.ndarray, radii: np.ndarray, across: np.ndarray, back: np.ndarray, elbow: np.ndarray
) -> np.ndarray:
    """Swept spheres, each as two ends of x, y, z and radius. The last two are the forearm."""
    heel = 0.15 * pose[9]
    parts = [
        *((heel + across * (0.11 - 0.08 * k), 0.16, pose[5 + 4 * k], radii[5 + 4 * k]) for k in range(4)),
        (heel - 0.12 * across - 0.03 * back, 0.18, 0.8 * pose[17] - 0.05 * back, 0.14),
        (0.65 * pose[1] + 0.06 * pose[9], 0.215, pose[2], radii[2]),
        (0.6 * pose[2], 0.15, 0.8 * pose[5], 0.11),
        (pose[2], 0.085, 0.72 * pose[5], 0.1),  # the web of the thumb
        *((side * across, 0.185, elbow + 0.7 * side * across, 0.255) for side in (-0.09, 0.09)),
    ]
    return np.array([[[*start, r0], [*end, r1]] for start, r0, end, r1 in parts], np.float32)


def _creases(pose: np.ndarray, back: np.ndarray) -> np.ndarray:
    """The two long lines of the palm, which tell it from the back of the hand."""
    round_the_thumb = (0.62 * pose[5] + 0.14 * pose[2], 0.52 * pose[13], 0.16 * pose[9])
    below_the_fingers = (0.44 * (pose[5] + pose[9]), 0.74 * pose[13], 0.72 * pose[17])
    return _BEZIER @ (np.array([round_the_thumb, below_the_fingers]) - 0.12 * back)


def _nails(pose: np.ndarray, across: np.ndarray, back: np.ndarray, left: bool) -> dict[int, np.ndarray]:
    """Which way the nail at each fingertip faces."""
    tips = np.array([joints[-1] for joints in FINGERS.values()])
    bones = pose[tips] - pose[tips - 1]
    faces = np.cross(bones, across) * (-1 if left else 1)  # fingers hinge about the line of the knuckles
    # The thumb rolls as it moves, to keep its pad toward the hollow of the palm.
    away = pose[4] - 0.75 * pose[13] + back * 0.4 * max(float(pose[4] @ across) - 0.4, 0)
    faces[0] = away - unit(bones[0]) * (away @ unit(bones[0]))
    return {tip: unit(face) for tip, face in zip(tips.tolist(), faces, strict=True)}


class _Relief:
    """The hand as it builds up: at each pixel its depth, its tone, and how much is hand and how much nail."""

    def __init__(self, shape: tuple[int, int], wrist_px: np.ndarray, palm_px: float, look: Look) -> None:
        self._shape, self._wrist_px, self._palm_px, self._look = shape, wrist_px, palm_px, look
        self._light = unit(np.array(look.light, np.float32))
        self._line_px = max(_OUTLINE * palm_px, 0.8)
        self._x = np.arange(shape[1], dtype=np.float32)[None, :]
        self._y = np.arange(shape[0], dtype=np.float32)[:, None]
        self._nail = np.zeros(shape, np.float32)

    def lay_body(self, parts: np.ndarray, arm: np.ndarray) -> None:
        height, width = self._shape
        rows, columns = (max(round(side / self._palm_px * _BODY_CELLS), 2) for side in self._shape)
        x = ((np.arange(columns, dtype=np.float32) + 0.5) * (width / columns) - 0.5 - self._wrist_px[0])[
            None, :
        ]
        y = ((np.arange(rows, dtype=np.float32) + 0.5) * (height / rows) - 0.5 - self._wrist_px[1])[:, None]
        x, y = x / self._palm_px, y / self._palm_px
        start, end = parts.transpose(1, 2, 0)[..., None, None]
        inside, depth, nx, ny, nz = _sweep(x, y, start, end)
        # Soft maxima, for the outline and for the nearest surface, melt the parts together.
        edge = np.log(np.exp(np.maximum(inside / (0.4 * _MELT), -60)).sum(axis=0)) * (0.4 * _MELT) - 0.012
        nearness = (6 * np.minimum(inside, 0) - depth) / _MELT
        weight = np.exp(np.maximum(nearness - nearness.max(axis=0), -30))
        weight /= weight.sum(axis=0)
        depth, nx, ny, nz = ((weight * field).sum(axis=0) for field in (depth, nx, ny, nz))
        length = np.sqrt(nx * nx + ny * ny + nz * nz) + 1e-6
        tone = cv2.GaussianBlur(self._lit(nx / length, ny / length, nz / length), (3, 3), 0)
        down_arm = (x * arm[0] + y * arm[1]) / max(float(arm[:2] @ arm[:2]), 0.1)
        fade = 1 - weight[-2:].sum(axis=0) * _ramp((down_arm - self._look.forearm + 0.4) / 0.35)
        edge_px, depth_px, tone, fade = (
            cv2.resize(field.astype(np.float32), (width, height))
            for field in (edge * self._palm_px, depth * self._palm_px, tone, fade)
        )
        self._cover = _ramp(edge_px + 0.5) * fade
        self._tone: np.ndarray = tone
        self._ink = _ramp(self._line_px + 0.5 - edge_px)
        self._depth = np.where(edge_px > 0, depth_px, np.float32(_FAR))

    def crease(self, lines: np.ndarray, facing: float) -> None:
        """Score lines into the body, fading as the palm turns away: `facing` is 1 toward the camera."""
        if facing > 0.5:
            scored = np.zeros(self._shape, np.uint8)
            sixteenths = np.rint((lines * self._palm_px + self._wrist_px)[..., :2] * 16).astype(np.int32)
            cv2.polylines(
                scored, list(sixteenths), False, 255, max(round(0.6 * self._line_px), 1), cv2.LINE_AA, 4
            )
            self._tone -= scored * np.float32((facing - 0.5) * 0.36 / 255)

    def lay_bone(self, ends: np.ndarray, radii: np.ndarray, nail_face: np.ndarray | None) -> None:
        a, b = (np.column_stack([ends, radii]) * self._palm_px + (*self._wrist_px, 0)).tolist()
        x0, y0 = (max(int(min(a[k] - a[3], b[k] - b[3]) - 1), 0) for k in (0, 1))
        x1, y1 = (max(int(max(a[k] + a[3], b[k] + b[3]) + 2), 0) for k in (0, 1))
        x, y, box = self._x[:, x0:x1], self._y[y0:y1], np.s_[y0:y1, x0:x1]
        if not (x.size and y.size):
            return
        inside, depth, nx, ny, nz = _sweep(x, y, a, b)
        clear = self._depth[box] - depth
        cover = _ramp(inside + 0.5) * _ramp(clear + 0.5)
        # Where a bone runs into its neighbour it has no outline of its own, and keeps the neighbour's.
        stands_clear = _ramp(clear * (1 / (0.04 * self._palm_px)) - 0.5)
        ink = _ramp(self._line_px + 0.5 - inside) * np.maximum(stands_clear, self._ink[box])
        tone = self._lit(nx, ny, nz)
        nail: np.ndarray | float = 0.0
        if nail_face is not None and nail_face[2] < 0.6:
            within = self._within_nail(
                x - b[0], y - b[1], depth - b[2], unit(ends[1] - ends[0]), nail_face, b[3]
            )
            nail = _ramp(within + 0.5)
            tone *= 1 - 0.3 * _ramp(0.35 * self._line_px + 0.6 - np.abs(within))
        total = self._cover[box] + cover * (1 - self._cover[box])
        share = cover / (total + 1e-6)
        for layer, value in ((self._tone, tone), (self._ink, ink), (self._nail, nail)):
            layer[box] += share * (value - layer[box])
        self._cover[box] = total
        np.copyto(self._depth[box], depth, where=cover > 0.5)

    @staticmethod
    def _within_nail(
        x: np.ndarray, y: np.ndarray, z: np.ndarray, axis: np.ndarray, face: np.ndarray, radius: float
    ) -> np.ndarray:
        """Pixels inside the nail's rim, for points on the skin measured from the fingertip's centre."""
        along, up = (x * u + y * v + z * w for u, v, w in (axis.tolist(), face.tolist()))
        lengthwise = (along + 0.12 * radius) * (1 / (0.88 * radius))
        lengthwise *= lengthwise
        round_the_finger = np.maximum(np.sqrt(np.maximum(radius**2 - np.maximum(along, 0) ** 2, 0)) - up, 0)
        return (1 - np.sqrt(lengthwise * lengthwise + round_the_finger * (1 / (0.3 * radius)))) * (
            0.6 * radius
        )

    def _lit(self, nx: np.ndarray, ny: np.ndarray, nz: np.ndarray) -> np.ndarray:
        """Skin scatters light, so its shadows are soft and never black."""
        x, y, z = (0.33 * self._light).tolist()
        return nx * x + ny * y + nz * z + 0.62

    def paint(self, canvas: np.ndarray) -> None:
        ink = self._ink * self._look.outline
        tone = cv2.convertScaleAbs(self._tone * self._shadow() * (1 - ink), alpha=255)
        skin, nail = (cv2.applyColorMap(tone, palette) for palette in _palettes(self._look.skin))
        hand = cv2.blendLinear(nail, skin, self._nail, 1 - self._nail)
        canvas[:] = cv2.blendLinear(hand, canvas, self._cover, 1 - self._cover)

    def _shadow(self) -> np.ndarray:
        """Darkens the skin that lies just behind a finger, which tells the eye which is in front."""
        step = max(round(self._palm_px / 40), 1)
        depth = self._depth[::step, ::step]
        reach = 2 * round(0.05 * self._palm_px / step) + 1
        behind = np.where(depth < _FAR, depth - cv2.erode(depth, np.ones((reach, reach), np.uint8)), 0)
        shade = 1 - 0.2 * _ramp(behind * (1 / (0.15 * self._palm_px)) - 0.6)
        return cv2.resize(cv2.blur(shade, (reach, reach)), self._shape[::-1])


def _ramp(values: np.ndarray) -> np.ndarray:
    return values.clip(0, 1)


def _sweep(x: np.ndarray, y: np.ndarray, start: Any, end: Any) -> tuple[np.ndarray, ...]:
    """A sphere swept from `start` to `end` (x, y, z, radius), seen at each x and y.

    Returns how far inside its outline each lies, its depth, and the x, y and z of its normal.
    """
    dx, dy, dz, dr = (end[k] - start[k] for k in range(4))
    flat = (dx * dx + dy * dy + 1e-6) ** 0.5
    x, y = x - start[0], y - start[1]
    along = x * (dx / flat) + y * (dy / flat)
    aside2 = np.square(x * (dy / flat) - y * (dx / flat))
    share = _ramp(along / flat)
    radius = start[3] + share * dr
    inside = radius - np.sqrt(np.square(x - share * dx) + np.square(y - share * dy))
    # On a bone that leans toward the camera, the sphere in front is not the one straight behind the pixel.
    lean = dz / (flat * flat + dz * dz) ** 0.5
    share = _ramp((along - np.sqrt(np.maximum(radius * radius - aside2, 0)) * lean) / flat)
    radius = start[3] + share * dr
    nx, ny = (x - share * dx) / radius, (y - share * dy) / radius
    nz = -np.sqrt(np.maximum(1 - nx * nx - ny * ny, 0))
    return inside, start[2] + share * dz + nz * radius, nx.clip(-1, 1), ny.clip(-1, 1), nz


@functools.lru_cache(maxsize=8)
def _palettes(skin: Colour) -> tuple[np.ndarray, np.ndarray]:
    """The colour of skin and of nail at each tone. Shadows are redder, as light has passed through blood."""
    tones = (0, 0.3, 0.6, 0.85, 1)
    gains = np.array(
        [(0.24, 0.25, 0.36), (0.45, 0.5, 0.63), (0.76, 0.8, 0.88), (1, 1, 1), (1.17, 1.13, 1.07)]
    )
    nail = 0.5 * np.array(skin) + 0.5 * np.array((215, 212, 255))
    palettes = (
        np.stack(
            [np.interp(np.linspace(0, 1, 256), tones, channel) for channel in (gains * colour).T], axis=1
        )
        for colour in (np.array(skin), nail)
    )
    skins, nails = (palette.clip(0, 255).astype(np.uint8)[:, None] for palette in palettes)
    return skins, nails
