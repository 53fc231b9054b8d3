import dataclasses

import pytest

from appliance.reading.classifier import Classifier
from appliance.reading.model import FIRST_TRACKER, load_model, shipped_model
from appliance.reading.observer import TRUST_SECONDS, Observer
from appliance.vision.tracker import LiteTracker
from tests.filming import filmed, room

MODEL = load_model(shipped_model("lsm"))
SECONDS, FPS = 2, 10


def watched(monkeypatch, model=MODEL, landmarks=None, crop=None):
    """The best guesses at a held L, and how often its crop was read. Either branch's scores can be set."""
    reads, score = [], Classifier.score
    monkeypatch.setattr(Classifier, "score", lambda *given: reads.append(1) or crop or score(*given))
    if landmarks:
        monkeypatch.setattr(Classifier, "score_pose", lambda *_: landmarks)
    observer = Observer(model, LiteTracker(skip_unchanged=False), skip_unchanged=False)
    frames = filmed((room(("L", (320, 350), 100)), SECONDS), fps=FPS)
    return [observer.watch(frame).best for frame in frames][1:], len(reads)


def test_the_crop_only_checks_on_sure_landmarks(monkeypatch):
    letters, reads = watched(monkeypatch)
    assert set(letters) == {"L"} and reads == pytest.approx(SECONDS / TRUST_SECONDS, abs=1)


@pytest.mark.parametrize("landmarks", [{"S": 0.6, "T": 0.4}, {"S": 0.99, "T": 0.01}], ids=["unsure", "wrong"])
def test_the_crop_decides_every_frame_when_the_landmarks_cannot(monkeypatch, landmarks):
    letters, _ = watched(monkeypatch, landmarks=landmarks, crop={"S": 0.1, "T": 0.9})
    assert set(letters) == {"T"}


def test_a_model_of_the_first_tracker_reads_its_crop_in_every_frame(monkeypatch):
    letters, reads = watched(monkeypatch, dataclasses.replace(MODEL, tracker=FIRST_TRACKER))
    assert reads >= len(letters)
