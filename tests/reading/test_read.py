import json
import os
import shutil
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from appliance.media import video_frames
from appliance.reading.model import load_model, shipped_model
from tests.filming import filmed, room, save_video

needs_ffmpeg = pytest.mark.skipif(not (shutil.which("ffmpeg") or os.environ.get("CI")), reason="needs ffmpeg")


@pytest.fixture
def read(fingerspell):
    def run(*arguments):
        status, out, _ = fingerspell("read", "--json", *arguments)
        return status, [json.loads(line) for line in out.splitlines()]

    return run


def photo(letter="L"):
    return Image.fromarray(room((letter, (320, 350), 100))[..., ::-1])


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    shots = [(room((letter, (320, 350), 100)), 0.8) for letter in "LV"]
    return save_video(tmp_path_factory.mktemp("clip") / "lv.mp4", filmed(*shots, fps=30), 30)


def test_each_file_gets_its_line_in_order_and_an_error_stops_nothing(read, clip, tmp_path):
    photo().save(tmp_path / "l.jpg")
    Image.new("RGB", (64, 64)).save(tmp_path / "black.png")
    (tmp_path / "notes.pdf").write_bytes(b"%PDF-1.7 notes")
    status, (still, notes, moving, empty) = read(
        tmp_path / "l.jpg", tmp_path / "notes.pdf", clip, tmp_path / "black.png"
    )
    letter = {"letter": "L", "confidence": pytest.approx(1, abs=0.25), "seconds": 0.0}
    assert status == 1
    assert still == {
        "file": str(tmp_path / "l.jpg"),
        "hand": True,
        "text": "L",
        "best": "L",
        "letters": [letter],
        "advice": [],
    }
    assert notes == {"file": str(tmp_path / "notes.pdf"), "error": "not a picture or a video"}
    assert (moving["text"], list(moving)) == ("LV", ["file", "hand", "text", "letters", "advice"])
    assert 0.8 < moving["letters"][1]["seconds"] < 1.7
    assert empty == {
        "file": str(tmp_path / "black.png"),
        "hand": False,
        "text": "",
        "best": None,
        "letters": [],
        "advice": ["more_light"],
    }


def test_one_video_leaves_nothing_behind_for_the_next(read, clip):
    _, (first, second) = read(clip, clip)
    assert first == second


def test_a_folder_is_read_in_natural_order_without_its_clutter(read, tmp_path):
    for name, letter in (("10.JPG", "V"), ("2.png", "L")):
        photo(letter).save(tmp_path / name)
    for name in ("._2.png", "Thumbs.db"):
        (tmp_path / name).write_bytes(b"clutter")
    status, lines = read(tmp_path)
    assert (status, [line["text"] for line in lines]) == (0, ["L", "V"])


def test_photos_as_people_save_them(read, tmp_path):
    upright, exif = photo("Y"), Image.Exif()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(tmp_path / "sideways.jpg", exif=exif)
    upright.resize((4032, 3024)).save(tmp_path / "twelve megapixels.jpg")
    upright.convert("CMYK").save(tmp_path / "cmyk.jpg")
    upright.convert("RGBA").save(tmp_path / "niño.png")
    upright.save(tmp_path / "misnamed.jpg", "WEBP")
    upright.save(tmp_path / "misnamed.mp4", "PNG")
    Image.fromarray(np.asarray(upright.convert("L"), np.uint16) * 257).save(tmp_path / "deep.png")
    _, lines = read(tmp_path)
    assert {line["file"]: line.get("best") for line in lines} == {
        str(path): "Y" for path in tmp_path.iterdir()
    }


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 50_000, 50_000, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\x01IDAT"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.jpg", b"", "empty"),
        ("text.jpg", b"hello, not a photo", "not a picture"),
        ("notes.txt", b"FFmpeg would play this as text\n" * 99, "not a picture or a video"),
        ("list.mp4", b"#EXTM3U\n#EXTINF:1,\nother.mp4\n", "not a picture or a video"),
        ("iphone.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        ("half.jpg", cv2.imencode(".jpg", room(("L", (320, 350), 100)))[1].tobytes()[:3000], "cut short"),
        ("half.mp4", b"\0\0\0\x18ftypisom" + bytes(500), "damaged"),
        ("huge.png", huge_png(), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, capfd, name, content, cause):
    from appliance.commands import main

    (tmp_path / name).write_bytes(content)
    assert main(["read", str(tmp_path / name)]) == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert name in line
    assert cause in line


def test_what_is_no_file_is_named(read, tmp_path):
    (tmp_path / "folder").mkdir()
    os.mkfifo(tmp_path / "pipe.jpg")
    _, lines = read(*(tmp_path / name for name in ("gone.jpg", "folder", "pipe.jpg")))
    for line, cause in zip(lines, ("no such file", "no pictures", "not a regular file"), strict=True):
        assert cause in line["error"]


@pytest.mark.parametrize(("fps", "count"), [(None, 48), (60, 48), (30, 48), (20, 32), (10, 16), (5, 8)])
def test_a_video_is_thinned_evenly(clip, fps, count):
    seconds = [frame.seconds for frame in video_frames(clip, fps)]
    assert len(seconds) == pytest.approx(count, abs=1)
    assert np.ptp(np.diff(seconds)) < 1.01 / 30


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.webm", "a.avi", "a.mkv", "a.mts", "hevc.mov"])
def test_videos_as_cameras_save_them(read, clip, tmp_path, name):
    codec = {"hevc.mov": ["-c:v", "libx265", "-preset", "ultrafast"], "a.webm": ["-deadline", "realtime"]}
    command = ["ffmpeg", "-i", clip, "-r", "15", "-b:v", "2M", *codec.get(name, []), tmp_path / name]
    subprocess.run(command, check=True, capture_output=True)
    assert read(tmp_path / name)[1][0]["text"] == "LV"


def test_a_plain_architecture_5_needs_its_labels(fingerspell, tmp_path):
    paper = load_model(shipped_model("lsm-paper"))
    (tmp_path / "plain.tflite").write_bytes(paper.network)
    photo().save(tmp_path / "l.png")
    arguments = ("read", "--json", tmp_path / "l.png", "--model")
    assert "--labels" in fingerspell(*arguments, tmp_path / "plain.tflite")[2]
    assert (
        "21 outputs but 3 labels" in fingerspell(*arguments, tmp_path / "plain.tflite", "--labels", "abc")[2]
    )
    described = fingerspell(*arguments, shipped_model("lsm-paper"))
    assert json.loads(described[1])["best"] in paper.labels
    assert (
        fingerspell(*arguments, tmp_path / "plain.tflite", "--labels", ", ".join(paper.labels).lower())
        == described
    )


def test_help_loads_no_heavy_library():
    code = "import sys, appliance.commands as c\ntry: c.main(['--help'])\nfinally: print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "argparse" in loaded
    assert not {"numpy", "cv2", "PIL"} & {*loaded}
