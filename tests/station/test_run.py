import json
import os
import signal
import socket
import subprocess
import sys
import types

import cv2
import numpy as np
import pytest

from appliance.activities.runner import ActivityRunner
from appliance.classroom.word_list import store_words
from appliance.devices.cameras.camera import SensorClock
from appliance.devices.cameras.playback import DRAWN_FPS, drawn_frames
from appliance.frame import Frame
from appliance.media import video_frames
from appliance.reading.model import shipped_model
from appliance.screens import small
from tests.devices.fakes import wait_for
from tests.station.classroom import film, shows


@pytest.fixture(scope="module")
def drawn_clip(tmp_path_factory):
    return film(tmp_path_factory.mktemp("clips") / "ya.avi", drawn_frames("asl", "YA"), DRAWN_FPS)


@pytest.fixture(scope="module")
def real_clip(data, tmp_path_factory):
    """A learner spelling, set in a camera's 640 × 480."""
    frames = video_frames(data / "asl/clips/aslearn/BAD/1.mp4", 15)
    squares = (Frame(cv2.resize(frame.pixels, (480, 480)), frame.seconds) for frame in frames)
    wide = (Frame(np.pad(frame.pixels, ((0, 0), (80, 80), (0, 0)), "edge"), 0) for frame in squares)
    gone = [Frame(np.full((480, 640, 3), 128, np.uint8), 0)] * 20  # D settles only once the hand has left it
    return film(tmp_path_factory.mktemp("clips") / "bad.avi", [*wide, *gone], 15)


@pytest.fixture(params=["drawn_clip", "real_clip"])
def clip(request):
    return request.getfixturevalue(request.param)


def text_of(fingerspell, clip):
    text = json.loads(fingerspell("read", "--alphabet", "asl", "--json", clip)[1])["text"]
    assert len(text) >= 2
    return text


@pytest.mark.parametrize(("controller", "bits"), [("ssd1306", 16), ("sh1106", 32)])
def test_run_puts_a_clips_letters_on_the_luma_driver_and_the_framebuffer(
    room, fingerspell, monkeypatch, clip, controller, bits
):
    room.panel.controller = controller
    room.screen.plug((1280, 720), bits)
    room.set(oled_controller=controller, alphabet="asl")
    text = text_of(fingerspell, clip)
    seen = []

    def step(runner, reading, size, real=ActivityRunner.step):
        """Hold the clip at each new letter until both screens show it, as they would on an idle machine."""
        if not seen or (runner.view.word != seen[-1].word and runner.view == step.last):
            seen.append(view := runner.view)
            if view.word:
                wait_for(lambda: np.array_equal(room.panel.picture, small.draw(view)))
                wait_for(lambda: shows(room.screen.picture, view))
        step.last = real(runner, reading, size)
        return step.last

    monkeypatch.setattr(ActivityRunner, "step", step)
    status, out, _ = fingerspell("run", clip, "--fast")
    assert (status, out) == (0, text + "\n")
    assert seen[-1].word == text.split()[-1]
    assert len(seen) > len(text.split()[-1])
    assert not room.panel.lit


def test_a_clip_gives_the_same_text_as_a_file_and_through_the_pi_camera(room, fingerspell, monkeypatch, clip):
    text = text_of(fingerspell, clip)
    frames, clock = enumerate(video_frames(clip)), types.SimpleNamespace(seconds=0.0)

    def film_the_clip():
        """One frame for each that is read, on the clip's own clock: a machine fast enough to drop none."""
        count, frame = next(frames, (None, None))
        if frame is None:
            raise TimeoutError
        wait_for(lambda: room.station and room.station.status().frames >= count)
        clock.seconds = 1000 + frame.seconds
        return frame.pixels

    monkeypatch.setattr(SensorClock, "stamp", lambda *_: clock.seconds)
    room.ribbon.film = film_the_clip
    room.set(alphabet="asl")
    room.start().until(lambda: room.view.stopped_by)
    assert room.view.word == text


def test_run_prints_each_change_and_saves_screens_without_the_camera(room, fingerspell, drawn_clip, tmp_path):
    options = (
        "--model",
        shipped_model("asl"),
        "--display",
        "terminal",
        "--set",
        "language=en",
        "--png",
        tmp_path,
    )
    status, out, _ = fingerspell("run", "--camera", drawn_clip, "--fast", *options)
    assert status == 0
    assert out.splitlines()[-1] == "YA"
    assert {"Sign a letter", "Y | y", "A | YA"} <= set(out.splitlines())
    wall = next(video_frames(drawn_clip)).pixels[0, 0].astype(int)
    saved = list(tmp_path.glob("*-screen.png"))
    assert len(saved) >= 3
    for path in saved:
        assert (abs(cv2.imread(str(path)) - wall).max(axis=2) <= 2).mean() < 0.01


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.mp4"], "missing.mp4: no such camera or file"),
        ([__file__], "not a picture or a video"),
        (["--alphabet", "bsl"], "bsl: no model"),
        (["--model", __file__], "not a TFLite model"),
        (["--model", shipped_model("asl"), "--alphabet", "lsm"], "it reads asl"),
        (["--display", "lcd"], "displays cannot be"),
        (["--set", "rotation=45"], "rotation cannot be"),
        (["--set", "rotation"], "KEY=VALUE"),
        (["--settings", "missing.toml"], "missing.toml"),
        (["--settings", __file__], "test_run.py"),
        (["--png", f"{__file__}/screens"], "give a folder"),
        (["--png-camera"], "--png FOLDER"),
        (["--tracker", "mediapipe"], "mediapipe"),
        (["--camera", "drawn:R2D2"], "2"),
    ],
)
def test_a_slip_on_the_command_line_is_named_and_ends_the_run(
    room, fingerspell, monkeypatch, arguments, named
):
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    status, out, error = fingerspell("run", *arguments)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert named in error


def events_of(out):
    return [json.loads(line) for line in out.splitlines()]


def test_run_with_json_prints_letters_and_words_and_nothing_else(room, fingerspell, drawn_clip):
    status, out, _ = fingerspell(
        "run", drawn_clip, "--fast", "--json", "--alphabet", "asl", "--display", "terminal"
    )
    first, second, word = events = events_of(out)
    assert status == 0
    assert (first["event"], first["letter"], second["letter"]) == ("letter", "Y", "A")
    assert (word["event"], word["text"]) == ("word", "YA")
    assert 0.5 < first["confidence"] <= 1
    assert 0 < first["seconds"] < second["seconds"] <= word["seconds"] < 4
    assert all(list(event)[:2] == ["event", "seconds"] for event in events)


@pytest.mark.parametrize(
    ("word", "signed", "marks"),
    [
        ("BED", "ABCDE", "B:A B:right E:C E:D E:right"),
        ("NIÑO", "ÑIN", "N:Ñ N:I N:right"),
        ("DI", "ZBDJ", "D:Z D:B D:right I:J"),
    ],
)
def test_a_guests_marks_are_true(room, fingerspell, tmp_path, word, signed, marks):
    store_words(room.home.words, [word])
    clip = film(tmp_path / "clip.avi", drawn_frames("lsm", signed), DRAWN_FPS)
    out = fingerspell("run", clip, "--fast", "--json", "--display", "none", "--set", "activity=words")[1]
    given = [event for event in events_of(out) if event["event"] == "mark"]
    shown = [
        f"{mark['asked']}:{mark['seen'] if mark['outcome'] == 'miss' else mark['outcome']}" for mark in given
    ]
    assert " ".join(shown) == marks


def test_a_second_station_is_refused_but_a_video_may_play_beside_it(room, fingerspell, drawn_clip):
    room.start().sign("L")
    assert "already running" in fingerspell("run")[2]
    aside = ("--alphabet", "asl", "--display", "none", "--set", "buttons=none")
    assert fingerspell("run", drawn_clip, "--fast", *aside)[:2] == (0, "YA\n")
    assert room.status.alphabet == "lsm"


_ON_FAKES = """
import sys, pytest
from appliance.commands import main
from appliance.devices.cameras import feed
from tests.devices.fakes import Panel, Ribbon
patch = pytest.MonkeyPatch()
panel, ribbon = Panel(patch), Ribbon(patch)
panel.when_shown = lambda picture: print("lit" if picture.any() else "dark", flush=True)
{}
sys.exit(main(["run", "--display", "oled"]))
"""
_HANG = "import atexit; ribbon.closes.clear(); atexit.register(ribbon.closes.wait); feed.STALL_SECONDS = 0"


def launch(setup="", **environment):
    command = [sys.executable, "-c", _ON_FAKES.format(setup)]
    root = shipped_model("lsm").parents[1]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=root, env=os.environ | environment
    )


@pytest.mark.parametrize(
    ("number", "setup"), [(signal.SIGTERM, ""), (signal.SIGINT, ""), (signal.SIGTERM, _HANG)]
)
def test_a_signal_blanks_the_oled_and_exits_cleanly_even_if_the_camera_hangs(room, number, setup):
    room.set(buttons="none")
    with launch(
        f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {setup}"
    ) as daemon:
        assert "lit\n" in daemon.stdout
        daemon.send_signal(number)
        assert daemon.wait(60) == 0
        assert daemon.stdout.read().split()[-1] == "dark"
    assert room.status is None


def test_under_systemd_a_hung_camera_ends_the_process_so_that_it_is_restarted(room):
    pytest.importorskip("systemd.daemon")
    room.set(buttons="none")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(path := str(room.home.folder / "notify"))
        hurry = "feed.STUCK_SECONDS = 0.2; from appliance.station import daemon; daemon.RESTART_SECONDS = 0.5"
        with launch(f"{_HANG}; ribbon.stalled = True; {hurry}", NOTIFY_SOCKET=path) as daemon:
            systemd.settimeout(60)
            while b"unplug the power" not in systemd.recv(4096):
                pass
            assert daemon.wait(60) == 1


@pytest.mark.parametrize(
    ("arguments", "text"),
    [([], "HOLA"), (["niño"], "NIÑO"), (["--alphabet", "ASL", "by", "joy"], "BY JOY")],
)
def test_demo_spells_prints_saves_and_exits(room, fingerspell, monkeypatch, tmp_path, arguments, text):
    monkeypatch.chdir(tmp_path)
    room.set(activity="quiz", rotation=180)  # none of which may reach the demo
    status, out, _ = fingerspell("demo", *arguments)
    assert (status, out.splitlines()[-1]) == (0, text)
    assert len(list(tmp_path.glob("screens/*-screen.png"))) > len(text)
    assert not room.panel.frames


def test_demo_names_what_it_cannot_spell(fingerspell, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    status, _, error = fingerspell("demo", "--alphabet", "asl", "niño")
    assert status == 1
    assert "Ñ" in error
    assert not list(tmp_path.iterdir())
