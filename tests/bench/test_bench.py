import itertools
import json
import os
import time

import cv2
import numpy as np
import pytest

from appliance.bench import scenes
from appliance.devices import board
from appliance.frame import Frame
from appliance.reading.model import shipped_model
from tests.devices.fakes import Ribbon
from tests.filming import filmed, room, save_video


@pytest.fixture
def briefly(monkeypatch):
    """Without the parts that only the first test looks at."""
    monkeypatch.setattr("appliance.commands.bench.signer_delays", lambda pipeline: dict.fromkeys("abc"))
    monkeypatch.setattr("appliance.bench.machine.fresh_process", lambda model: dict.fromkeys("de"))


def test_it_needs_no_files(fingerspell, monkeypatch):
    monkeypatch.setattr(scenes, "FPS", 10)
    monkeypatch.setattr(scenes, "STILL_SECONDS", 1)
    status, out, _ = fingerspell("bench", "--json", "--repeats", 1)
    results = json.loads(out)
    hand, empty = (results["scenes"][name][0] for name in ("drawn hand", "empty room"))
    assert (status, hand["text"], empty["frames_with_hand"], results["live"]) == (0, "BUILD", 0, [])
    assert list(hand["stages_ms"]) == ["track", "classify", "spell", "screen"]
    assert 0 < hand["delay_ms"]["median"] <= hand["delay_ms"]["p95"] <= hand["delay_ms"]["p99"]
    assert all(results["models"][0].values())
    assert "numpy" in results["machine"]["packages"]


def test_it_compares_models_and_threads_on_a_clip_in_tables_that_can_be_pasted(
    fingerspell, briefly, tmp_path
):
    clip = save_video(tmp_path / "l.mp4", filmed((room(("L", (320, 350), 100)), 1)))
    (odd := tmp_path / "a|b.tflite").write_bytes(shipped_model("lsm-paper").read_bytes())
    models = ("--model", shipped_model("lsm"), "--model", odd)
    _, report, _ = fingerspell("bench", clip, *models, "--threads", "1,2", "--frames", 4, "--repeats", 2)
    assert "clips: 4 frames**; the median of 2 runs" in report and "1.00 (1.00–1.00)" in report
    assert all(f"{model}.tflite, {n} thread" in report for model in ("lsm", r"a\|b") for n in (1, 2))
    tables = [block.replace(r"\|", "").splitlines() for block in report.split("\n\n") if block[0] == "|"]
    assert len(tables) == 2
    for lines in tables:
        assert set(lines[1]) == set("|-: ") and len({line.count("|") for line in lines}) == 1


def test_a_live_camera_is_timed_from_its_sensor(fingerspell, briefly, monkeypatch):
    Ribbon(monkeypatch).sensor_lead_seconds = 1.0
    results = json.loads(fingerspell("bench", "--camera", "pi", "--frames", 2, "--repeats", 2, "--json")[1])
    figures = results["scenes"]["camera"][0]
    assert figures["cpu_ms_range"][0] <= figures["cpu_ms"] <= figures["cpu_ms_range"][1]
    assert all(period["sensor_to_screen_ms"]["median"] > 1000 for period in results["live"])
    assert results["live"]


def test_a_sustained_run_shows_a_pi_that_heats_and_slows(fingerspell, briefly, monkeypatch, tmp_path):
    heat = itertools.count(70, 3)
    monkeypatch.setattr(board, "temperature_celsius", lambda: float(next(heat)))
    (firmware := tmp_path / "vcgencmd").write_text(
        '#!/bin/sh\ncase "$*" in get_throttled) echo throttled=0x40004;; '
        '"measure_clock arm") echo "frequency(48)=1000212352";; esac'
    )
    firmware.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    report = fingerspell("bench", "--frames", 2, "--repeats", 1, "--sustain", 0.005)[1]
    rows = [
        line.replace(" ", "").split("|")[-4:-1] for line in report.splitlines() if "throttled now |" in line
    ]
    assert rows == [["1000", f"{celsius}.00", "throttlednow"] for celsius in (73, 76, 79, 82, 85)]


def test_a_photo_of_a_hand_is_measured_as_a_signer_and_not_as_a_poster(fingerspell, briefly, tmp_path):
    cv2.imwrite(str(photo := tmp_path / "l.png"), room(("L", (320, 350), 100)))
    results = json.loads(fingerspell("bench", photo, "--frames", 8, "--repeats", 1, "--json")[1])
    assert results["scenes"]["clips"][0]["frames_with_hand"] >= 4


def test_a_loop_waits_for_nobody():
    frames = scenes.on_a_loop(Frame(np.full((1, 1, 3), number, np.uint8), 0) for number in range(2))
    first = next(frames)
    time.sleep(5 / scenes.FPS)
    late = next(frames)
    passed = round((late.seconds - first.seconds) * scenes.FPS)
    assert passed >= 5 and late.pixels[0, 0, 0] == (first.pixels[0, 0, 0] + passed) % 2


@pytest.mark.parametrize("option", ["--frames=0", "--repeats=0", "--sustain=-1", "--sustain=nan"])
def test_a_senseless_number_is_named(fingerspell, option):
    status, _, error = fingerspell("bench", option)
    assert status == 1 and option.partition("=")[0] in error


def test_a_missing_clip_is_named(fingerspell):
    assert fingerspell("bench", "gone.mp4")[::2] == (1, "fingerspell: gone.mp4: no such file or directory\n")
