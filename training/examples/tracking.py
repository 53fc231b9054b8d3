"""Tracking training pictures, many times over, so that the networks learn the tracker's own errors."""

import contextlib
import functools
import hashlib
import io
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np

from appliance import vision
from appliance.files import write_atomically
from appliance.vision import landmarks, palms
from appliance.vision.hand import Hand
from appliance.vision.network import NETWORKS_FOLDER
from appliance.vision.region import Region
from appliance.vision.tracker import LiteTracker
from training.examples import vary

LARGEST_SIDE = 320  # what is kept in memory of each picture
_PROBE_LOOKS = 12


class CachedTracker:
    """The cache holds landmarks and no pictures. It is keyed by the picture and the tracker."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._tracker = LiteTracker()
        self._landmarker = functools.cache(lambda network: landmarks.Landmarker(name=network))
        self._looking = functools.cache(self._key_of_looks)

    def track(self, pixels: np.ndarray, looks: int, quick: int = 0) -> tuple[np.ndarray, list[Hand]]:
        """The part of the picture round its hand, and up to `looks` readings of that hand, or none.

        Up to `quick` more are by the small network that follows a moving hand.
        """
        hands = self._cached(pixels, [self._finding], lambda: filter(None, [self._tracker.find(pixels)]))
        if hands:
            hands += self.looks(pixels, hands[0], looks - 1, quick)
        if not hands or max(pixels.shape) <= LARGEST_SIDE:
            return pixels, hands
        around = Region.of_box(hands[0].box, 1.8)
        size = min(LARGEST_SIDE, round(around.side))
        inward = cv2.invertAffineTransform(around.to_picture(size))
        return around.cut(pixels, size), [vary.moved(hand, inward) for hand in hands]

    def looks(self, pixels: np.ndarray, hand: Hand, count: int, quick: int = 0) -> list[Hand]:
        """Readings of a hand whose place is known, each as another camera would film it."""
        full = self._looks(pixels, hand, count, landmarks.INT8_NETWORK)
        return full + self._looks(pixels, hand, quick, landmarks.FOLLOWER_NETWORK)

    def _looks(self, pixels: np.ndarray, hand: Hand, count: int, network: str) -> list[Hand]:
        def present() -> Iterable[Hand]:
            rng = np.random.default_rng([int(picture_digest(pixels), 16), *network.encode()])
            seen = (self._look(rng, pixels, hand, network) for _ in range(count))
            return (each for each in seen if each.presence >= landmarks.PRESENT)

        if not count:
            return []
        return self._cached(pixels, [self._looking(network), hand.points.tobytes(), bytes([count])], present)

    def _look(self, rng: np.random.Generator, pixels: np.ndarray, hand: Hand, network: str) -> Hand:
        size = int(rng.uniform(110, 340))
        affine = vary.warp(rng, hand, 1.4 * Region.of_landmarks(hand.points).side, size, turn=0.14)
        exact = Region.of_landmarks(vary.moved(hand, affine).points)
        # A live region comes from the frame before, so it is never quite right.
        x, y = rng.normal((exact.x, exact.y), 0.03 * exact.side)
        region = Region(x, y, exact.side * np.exp(rng.normal(0, 0.07)), rng.normal(exact.angle, 0.1))
        seen = self._landmarker(network).locate(vary.refilmed(rng, pixels, affine, size), region).hand
        return vary.moved(seen, cv2.invertAffineTransform(affine))

    @functools.cached_property
    def _finding(self) -> bytes:
        """Changes with the networks, and with the code that searches a photo."""
        code = sorted(Path(vision.__file__).parent.glob("*.py"))
        networks = (NETWORKS_FOLDER / name for name in (palms.NETWORK, landmarks.INT8_NETWORK))
        return _digest(path.read_bytes() for path in (*networks, *code)).encode()

    def _key_of_looks(self, network: str) -> bytes:
        """Changes with the network, and with anything else that changes the looks at one fixed picture."""
        rng = np.random.default_rng(0)
        pixels = cv2.resize(rng.integers(0, 256, (12, 12, 3), np.uint8), (240, 240))
        hand = Hand(rng.uniform(70, 170, (21, 3)).astype(np.float32), left=False)
        seen = (self._look(rng, pixels, hand, network).points.tobytes() for _ in range(_PROBE_LOOKS))
        return _digest([(NETWORKS_FOLDER / network).read_bytes(), *seen]).encode()

    def _cached(self, pixels: np.ndarray, key: list[bytes], read: Callable[[], Iterable[Hand]]) -> list[Hand]:
        path = self.folder / "tracked" / f"{picture_digest(pixels)}-{_digest(key)[:16]}.npy"
        with contextlib.suppress(OSError, ValueError, EOFError):
            return _hands(np.load(path))
        rows = np.array([[hand.left, *hand.points.flat] for hand in read()], np.float32)
        content = io.BytesIO()
        np.save(content, rows)
        write_atomically(path, content.getvalue())
        return _hands(rows)


def picture_digest(pixels: np.ndarray) -> str:
    """What the names of a picture's files in the cache start with."""
    return _digest([pixels.tobytes()])


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:32]


def _hands(rows: np.ndarray) -> list[Hand]:
    return [Hand(row[1:].reshape(21, 3), bool(row[0])) for row in rows]
