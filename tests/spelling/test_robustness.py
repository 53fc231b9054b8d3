"""What people report against other readers, through the real tracker and the shipped models."""

import functools
import shutil
import subprocess

import cv2
import numpy as np
import pytest

from appliance.alphabets import shipped_alphabet
from appliance.drawn.performance import Performance
from appliance.drawn.rendering import draw_hand, place
from appliance.drawn.signer import FILMED, WALL, DrawnSigner
from appliance.frame import Frame
from appliance.media import video_frames
from appliance.reading.model import load_model, shipped_model
from appliance.reading.pipeline import Pipeline
from appliance.vision.tracker import open_tracker
from tests.filming import filmed, save_video
from training.evaluation.scoring import judge


@functools.cache
def pipeline(alphabet):
    return Pipeline(load_model(shipped_model(alphabet)), open_tracker())


def read(alphabet, frames):
    return judge("", "", "", pipeline(alphabet).read(frames)).text


@pytest.fixture(scope="module", params=["drawn", "real"])
def clip(request):
    """An alphabet, a clean clip at 15 frames a second, and what it spells."""
    if request.param == "real":
        return (
            "asl",
            list(video_frames(request.getfixturevalue("data") / "asl/clips/aslearn/VERY/1.mp4", 15)),
            "VERY",
        )
    frames = DrawnSigner(Performance(shipped_alphabet("lsm"), "BAJO", tremor=0.02)).frames(15)
    return "lsm", list(filmed(*((frame.pixels, 1 / 15) for frame in frames), sway=0)), "BAJO"


def mirrored(pixels, _):
    return cv2.flip(pixels, 1)


def dim(pixels, _):
    return pixels // 3


def small_and_tilted(pixels, _, degrees):
    height, width = pixels.shape[:2]
    affine = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 0.5)
    return cv2.warpAffine(pixels, affine, (width, height), borderValue=WALL)


def in_a_corner(pixels, _, right, bottom):
    height, width = (side * 2 // 3 for side in pixels.shape[:2])
    margins = (height * bottom, height * (1 - bottom), width * right, width * (1 - right))
    return cv2.copyMakeBorder(pixels, *margins, cv2.BORDER_CONSTANT, value=WALL)


def every_fifth_frame_empty(pixels, count):
    return np.full_like(pixels, WALL) if count % 5 == 4 else pixels


def a_second_hand_enters(pixels, count):
    wide = cv2.copyMakeBorder(pixels, 0, 0, 0, 300, cv2.BORDER_CONSTANT, value=WALL)
    if count > 20:
        wrist = (pixels.shape[1] + 150, max(330, 700 - 60 * (count - 20)))
        draw_hand(wide, place(shipped_alphabet("lsm").poses["W"], wrist, 100, True), True, FILMED)
    return wide


CASES = {
    "clean": lambda pixels, _: pixels,
    "mirrored": mirrored,
    "a third of the brightness": dim,
    **{f"half the size, tilted {d}": functools.partial(small_and_tilted, degrees=d) for d in (15, -15)},
    **{f"corner {x}{y}": functools.partial(in_a_corner, right=x, bottom=y) for x in (0, 1) for y in (0, 1)},
    "every fifth frame empty": every_fifth_frame_empty,
    "a second hand enters": a_second_hand_enters,
}


@pytest.mark.parametrize("case", CASES)
def test_the_text_is_that_of_the_clean_clip(clip, case):
    alphabet, frames, text = clip
    assert read(alphabet, (Frame(CASES[case](f.pixels, n), f.seconds) for n, f in enumerate(frames))) == text


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_phone_video_stored_sideways(clip, tmp_path):
    alphabet, frames, text = clip
    turned = (Frame(cv2.rotate(frame.pixels, cv2.ROTATE_90_CLOCKWISE), frame.seconds) for frame in frames)
    stored, phone = save_video(tmp_path / "stored.mp4", turned), tmp_path / "phone.mp4"
    # FFmpeg 6 replaced the second way of writing the rotation with the first.
    ways = (["-display_rotation", "90", "-i", stored], ["-i", stored, "-metadata:s:v", "rotate=90"])
    assert any(
        subprocess.run(["ffmpeg", "-y", *way, "-c", "copy", phone], capture_output=True).returncode == 0
        for way in ways
    )
    assert read(alphabet, video_frames(phone)) == text


@pytest.mark.parametrize(
    ("alphabet", "text"), [("lsm", "NIÑO QUESO"), ("lsm", "TAXI KILO"), ("lsm", "CALLE LUZ"), ("asl", "JAZZ")]
)
def test_the_drawn_hand_spells_every_moving_letter(alphabet, text):
    assert read(alphabet, DrawnSigner(Performance(shipped_alphabet(alphabet), text)).frames(15)) == text
