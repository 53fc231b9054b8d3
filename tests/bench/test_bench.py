import json

from appliance.reading.model import shipped_model
from tests.filming import filmed, room, save_video


def test_it_needs_no_files(fingerspell):
    status, out, _ = fingerspell("bench", "--json")
    results = json.loads(out)
    hand, empty = (results["scenes"][name][0] for name in ("drawn hand", "empty room"))
    assert (status, hand["text"], empty["frames_with_hand"]) == (0, "BUILD", 0)
    assert list(hand["stages_ms"]) == ["track", "classify", "spell", "screen"]
    assert 0 < hand["delay_ms"]["median"] <= hand["delay_ms"]["p95"] <= hand["delay_ms"]["p99"]
    assert all(results["models"][0].values())
    assert "numpy" in results["machine"]["packages"]


def test_it_compares_models_and_threads_on_a_clip(fingerspell, tmp_path):
    clip = save_video(tmp_path / "l.mp4", filmed((room(("L", (320, 350), 100)), 1)))
    models = ("--model", shipped_model("lsm"), "--model", shipped_model("lsm-paper"))
    _, table, _ = fingerspell("bench", clip, *models, "--threads", "1,2", "--frames", 9)
    assert "clips: 9 frames" in table
    assert all(f"{model}.tflite, {n} thread" in table for model in ("lsm", "lsm-paper") for n in (1, 2))


def test_a_missing_clip_is_named(fingerspell):
    assert fingerspell("bench", "gone.mp4")[::2] == (1, "fingerspell: gone.mp4: no such file or directory\n")
