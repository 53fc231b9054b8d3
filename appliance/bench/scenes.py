"""What the benchmark looks at."""

import itertools
import time
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from appliance.alphabets import DEFAULT_ALPHABET, Alphabet, shipped_alphabet
from appliance.devices.cameras.camera import SIZE
from appliance.drawn.performance import Performance
from appliance.drawn.signer import WALL, DrawnSigner
from appliance.frame import Frame
from appliance.media import is_picture, load_picture, video_frames
from appliance.vision.tracker import open_tracker

FPS = 30
NOISE = 3.0  # grey levels: a small sensor indoors. Without noise, a still hand would cost nothing
WORD = "BUILD"  # still letters that most alphabets have
STILL_SECONDS = 10
LOOP_FRAMES = 150  # they are held in memory, at about 1 MB each


def drawn_signer(alphabet: Alphabet) -> DrawnSigner:
    """An alphabet without a drawn hand of its own borrows the default one's, which costs the same to read."""
    drawn = [letter for letter in alphabet.still_letters if letter in alphabet.poses]
    if not drawn:
        return drawn_signer(shipped_alphabet(DEFAULT_ALPHABET))
    word = WORD if set(WORD) <= set(drawn) else "".join(drawn[: len(WORD)])
    return DrawnSigner(Performance(alphabet, word, tremor=0.01), SIZE)


def empty_room() -> Iterator[Frame]:
    return _held(np.full((*SIZE[::-1], 3), WALL, np.uint8))


def recording(path: Path) -> Iterator[Frame]:
    """A video's frames; or a picture, held. One with a hand sways by a pixel, or it would be a poster."""
    if not is_picture(path):
        return video_frames(path)
    pixels = next(as_from_a_camera([Frame(load_picture(path), 0)], noise=0)).pixels
    return _held(pixels, np.roll(pixels, 1, axis=1)) if open_tracker().find(pixels) else _held(pixels)


def as_from_a_camera(frames: Iterable[Frame], noise: float = NOISE) -> Iterator[Frame]:
    """Fitted into 640 × 480, with new sensor noise in each frame."""
    chance = np.random.default_rng(0)
    width, height = SIZE
    grain = noise * chance.standard_normal((height + 64, width + 64, 3), np.float32)
    for frame in frames:
        scale = min(np.divide(SIZE, frame.pixels.shape[1::-1]))
        x, y = np.subtract(SIZE, np.multiply(frame.pixels.shape[1::-1], scale)) / 2
        centred = np.array([[scale, 0, x], [0, scale, y]])
        pixels = cv2.warpAffine(frame.pixels, centred, SIZE, borderMode=cv2.BORDER_REPLICATE)
        top, left = chance.integers(64, size=2)
        pixels = cv2.add(pixels, grain[top : top + height, left : left + width], dtype=cv2.CV_8U)
        yield Frame(pixels, frame.seconds)


def on_a_loop(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    """The first frames, round and round, as a live camera gives them: its newest, stamped with the clock."""
    pictures = [frame.pixels for frame in itertools.islice(frames, LOOP_FRAMES)]
    started, number = time.monotonic(), -1
    while True:
        number = max(number + 1, int((time.monotonic() - started) * FPS))
        time.sleep(max(started + number / FPS - time.monotonic(), 0))
        yield Frame(pictures[number % len(pictures)], started + number / FPS)


def _held(*pictures: np.ndarray) -> Iterator[Frame]:
    return (Frame(pictures[count % len(pictures)], count / FPS) for count in range(STILL_SECONDS * FPS))
