"""What the benchmark looks at."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from appliance.alphabets import load_alphabet
from appliance.devices.cameras.camera import SIZE
from appliance.drawn.performance import Performance
from appliance.drawn.signer import WALL, DrawnSigner
from appliance.frame import Frame
from appliance.media import is_picture, load_picture, video_frames

FPS = 30
NOISE = 3.0  # grey levels: a small sensor indoors. Without noise, a still hand would cost nothing
WORD = "BUILD"  # still letters that both alphabets share
STILL_SECONDS = 10


def drawn_signer(alphabet: str) -> DrawnSigner:
    """An alphabet without a drawn hand of its own borrows LSM's, which costs the same to read."""
    known = load_alphabet(alphabet)
    performance = Performance(known if known.poses else load_alphabet("lsm"), WORD, tremor=0.01)
    return DrawnSigner(performance, SIZE)


def empty_room() -> Iterator[Frame]:
    return _held(np.full((*SIZE[::-1], 3), WALL, np.uint8))


def recording(path: Path) -> Iterator[Frame]:
    """A video's frames; or a picture, held as a camera would hold a still scene."""
    return _held(load_picture(path)) if is_picture(path) else video_frames(path)


def as_from_a_camera(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Fitted into 640 × 480, with new sensor noise in each frame."""
    chance = np.random.default_rng(0)
    width, height = SIZE
    grain = NOISE * chance.standard_normal((height + 64, width + 64, 3), np.float32)
    for frame in frames:
        scale = min(np.divide(SIZE, frame.pixels.shape[1::-1]))
        x, y = np.subtract(SIZE, np.multiply(frame.pixels.shape[1::-1], scale)) / 2
        centred = np.array([[scale, 0, x], [0, scale, y]])
        pixels = cv2.warpAffine(frame.pixels, centred, SIZE, borderMode=cv2.BORDER_REPLICATE)
        top, left = chance.integers(64, size=2)
        pixels = cv2.add(pixels, grain[top : top + height, left : left + width], dtype=cv2.CV_8U)
        yield Frame(pixels, frame.seconds)


def _held(pixels: np.ndarray) -> Iterator[Frame]:
    return (Frame(pixels, count / FPS) for count in range(STILL_SECONDS * FPS))
