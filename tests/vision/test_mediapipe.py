"""Against the mediapipe package: `make test-mediapipe`."""

import importlib.util
import json

import cv2
import numpy as np
import pytest

from appliance.media import video_frames
from appliance.vision.tracker import LiteTracker, open_tracker
from tests.filming import filmed, room, save_video

installed = importlib.util.find_spec("mediapipe") is not None
needs_mediapipe = pytest.mark.skipif(not installed, reason="run make test-mediapipe")


@needs_mediapipe
@pytest.mark.parametrize("clip", ["lsm/clips/tec/LL", "lsm/clips/tec/K", "asl/clips/aslearn/NAME"])
@pytest.mark.parametrize(
    ("options", "palms"),
    [({}, 0.04), ({"quantized": False, "skip_unchanged": False}, 0.005)],
    ids=["ours", "float"],
)
def test_both_trackers_agree_on_real_clips(data, clip, options, palms):
    ours, theirs = LiteTracker(**options), open_tracker("mediapipe")
    pairs = [(ours.follow(frame), theirs.follow(frame)) for frame in video_frames(data / clip / "1.mp4")]
    both = [(one, other) for one, other in pairs if one and other]
    gaps = [np.linalg.norm((a.points - b.points)[:, :2], axis=1).mean() / b.palm_px for a, b in both]
    assert len(both) > 0.95 * len(pairs)
    assert np.median(gaps) < palms
    assert np.mean([one.left == other.left for one, other in both]) > 0.9


@needs_mediapipe
def test_read_takes_either_tracker(fingerspell, tmp_path):
    cv2.imwrite(str(tmp_path / "l.png"), room(("L", (320, 350), 100)))
    save_video(tmp_path / "v.mp4", filmed((room(("V", (320, 350), 100, True)), 1)))
    _, out, _ = fingerspell("read", "--json", "--tracker", "mediapipe", tmp_path)
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["L", "V"]


@needs_mediapipe
def test_bench_runs_the_papers_pipeline_on_the_same_frames(fingerspell):
    _, out, _ = fingerspell("bench", "--json", "--frames", 40, "--repeats", 1)
    papers = [row for row in json.loads(out)["scenes"]["drawn hand"] if row["name"].startswith("paper")]
    assert [(row["frames"], row["frames_with_hand"] > 20) for row in papers] == [(40, True)] * 2


@pytest.mark.skipif(installed, reason="mediapipe is installed")
def test_a_missing_package_is_named(fingerspell):
    status, _, err = fingerspell("read", "--tracker", "mediapipe", "any.jpg")
    assert status == 1
    assert "pip install '.[mediapipe]'" in err
