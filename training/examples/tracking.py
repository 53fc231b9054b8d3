"""Tracking training pictures, many times over, so that the networks learn the tracker's own errors."""

import hashlib
import io
import zipfile
from pathlib import Path

import cv2
import numpy as np

from appliance.files import write_atomically
from appliance.vision import landmarks
from appliance.vision.hand import Hand
from appliance.vision.region import Region
from appliance.vision.tracker import LiteTracker
from training.examples import vary

VERSION = 1  # raise it when the tracker or the variations change, so that cached results are not used
LARGEST_SIDE = 320  # what is kept in memory of each picture


class CachedTracker:
    """The cache is keyed by content, and holds landmarks and features but no pictures."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"tracked-{VERSION}"
        self._tracker = LiteTracker()
        self._landmarker = landmarks.Landmarker()

    def track(self, pixels: np.ndarray, looks: int) -> tuple[np.ndarray, list[Hand]]:
        """The part of the picture round its hand, and up to `looks` readings of that hand, or none."""
        digest = hashlib.sha256(pixels.tobytes()).hexdigest()[:32]
        path = self._folder / f"{digest}-{looks}.npz"
        try:
            hands = _load(path)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            hands = self._readings(pixels, looks, np.random.default_rng(int(digest, 16)))
            _save(path, hands)
        if not hands or max(pixels.shape) <= LARGEST_SIDE:
            return pixels, hands
        around = Region.of_box(hands[0].box, 1.8)
        size = min(LARGEST_SIDE, round(around.side))
        inward = cv2.invertAffineTransform(around.to_picture(size))
        return around.cut(pixels, size), [vary.moved(hand, inward) for hand in hands]

    def _readings(self, pixels: np.ndarray, looks: int, rng: np.random.Generator) -> list[Hand]:
        first = self._tracker.find(pixels)
        if first is None:
            return []
        hands = [first]
        side_px = 1.4 * Region.of_landmarks(first.points).side
        for _ in range(looks - 1):
            size = int(rng.uniform(110, 340))
            affine = vary.warp(rng, first, side_px, size, turn=0.14)
            exact = Region.of_landmarks(vary.moved(first, affine).points)
            # A live region comes from the frame before, so it is never quite right.
            x, y = rng.normal((exact.x, exact.y), 0.03 * exact.side)
            region = Region(x, y, exact.side * np.exp(rng.normal(0, 0.07)), rng.normal(exact.angle, 0.1))
            hand = self._landmarker.locate(vary.refilmed(rng, pixels, affine, size), region).hand
            if hand.presence >= landmarks.PRESENT:
                hands.append(vary.moved(hand, cv2.invertAffineTransform(affine)))
        return [Hand(h.points, h.left, features=np.asarray(h.features, np.float16)) for h in hands]


def _load(path: Path) -> list[Hand]:
    with np.load(path) as file:
        columns = zip(file["points"], file["left"].tolist(), file["features"], strict=True)
        return [Hand(points, left, features=features) for points, left, features in columns]


def _save(path: Path, hands: list[Hand]) -> None:
    content = io.BytesIO()
    np.savez(
        content,
        points=np.array([hand.points for hand in hands]),
        left=np.array([hand.left for hand in hands]),
        features=np.array([hand.features for hand in hands]),
    )
    write_atomically(path, content.getvalue())
