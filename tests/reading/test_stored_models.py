"""Models that earlier releases wrote must go on reading and teaching."""

import dataclasses
import subprocess
from pathlib import Path

import numpy as np
import pytest

from appliance.activities.hints import find_hint
from appliance.alphabets import shipped_alphabet
from appliance.drawn.performance import Performance
from appliance.drawn.signer import DrawnSigner
from appliance.errors import ModelError
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, parse_model
from appliance.reading.pipeline import Pipeline
from appliance.spelling.events import Typed
from appliance.vision.tracker import open_tracker

FIRST_LSM = "4719596caf670ca5abb657ce3dc2c29ce88ff0ed"  # models/lsm.tflite in the first release


@pytest.fixture(scope="module")
def first():
    shown = subprocess.run(
        ["git", "cat-file", "blob", FIRST_LSM], cwd=Path(__file__).parent, capture_output=True
    )
    if shown.returncode:
        pytest.skip("needs the project's history")
    return parse_model(shown.stdout, "format 1"), shown.stdout


def typed(model, word):
    frames = DrawnSigner(Performance(model.manual_alphabet, word), (400, 300)).frames(10)
    events = (
        event for reading in Pipeline(model, open_tracker()).read(frames) for event in reading.spelling.events
    )
    return [event.letter for event in events if isinstance(event, Typed)]


def test_format_1_reads_still_and_moving_letters_and_gives_hints(first):
    model, content = first
    alphabet = model.manual_alphabet
    assert alphabet is shipped_alphabet("lsm") and model.to_bytes() == content
    assert Classifier(model).inputs == ("pose", "features", "crop")
    assert typed(model, "BJL") == ["B", "J", "L"]
    assert find_hint(Classifier(model), alphabet.poses["W"], "V", alphabet).fingers == ("ring",)


def test_no_model_is_fed_the_features_of_another_tracker_than_its_own(first):
    with pytest.raises(ModelError, match="needs the tracker later-160; upgrade"):
        Classifier(dataclasses.replace(first[0], tracker="later-160"))


def test_format_2_reads_with_the_alphabet_and_the_movement_network_that_it_carries():
    model = load_model(Path(__file__).with_name("fixtures") / "format-2.tflite")
    alphabet = model.manual_alphabet
    assert (alphabet.titles["es"], alphabet.language, alphabet.letters) == (
        "Ours",
        "es",
        ("CH", "10", "И", "Й"),
    )
    assert (model.inputs, model.tracker) == (("pose",), "mediapipe-224")
    assert all(np.isfinite(alphabet.poses[letter]).all() for letter in alphabet.letters)
    assert typed(model, "CHЙ10") == ["CH", "Й", "10"]
