import dataclasses
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import load_alphabet
from appliance.errors import ModelError
from appliance.reading.classifier import Classifier
from appliance.reading.model import DESCRIPTION, Model, load_model, parse_labels, parse_model, shipped_model
from appliance.reading.observer import Observer
from appliance.sighting import Advice
from appliance.vision.tracker import LiteTracker
from tests.filming import room

SMALL = Model(
    "small",
    b"\x1c\0\0\0TFL3" + bytes(range(200)),
    "lsm",
    ("A", "Ñ"),
    "coloured",
    0.7,
    {"by": "Ñ"},
    {"x": b"1"},
)
CONTENT = SMALL.to_bytes()


def test_a_model_survives_its_file():
    assert parse_model(CONTENT, "small") == SMALL


@given(st.integers(0, len(CONTENT) - 1))
def test_a_file_cut_anywhere_is_refused(length):
    with pytest.raises(ModelError, match="small"):
        parse_model(CONTENT[:length], "small")


@given(st.integers(0, len(CONTENT) - 1), st.integers(1, 255))
def test_a_changed_byte_never_gives_another_network_or_other_labels(place, change):
    damaged = bytearray(CONTENT)
    damaged[place] ^= change
    try:
        model = parse_model(bytes(damaged), "small")
    except ModelError:
        return
    assert (model.network, model.labels, model.threshold) == (SMALL.network, SMALL.labels, SMALL.threshold)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "upgrade"),
        ({"annotation": "x-ray"}, "x-ray"),
        ({"labels": ["A", "A"]}, "twice"),
        ({"labels": 7}, "damaged"),
        ({"threshold": 2}, "threshold"),
        ({"alphabet": "../lsm"}, "alphabet"),
    ],
)
def test_a_bad_description_is_named(change, cause):
    description = json.loads(zipfile.ZipFile(io.BytesIO(CONTENT)).read(DESCRIPTION)) | change
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(DESCRIPTION, json.dumps(description))
    with pytest.raises(ModelError, match=cause):
        parse_model(SMALL.network + packed.getvalue(), "small")


@pytest.mark.parametrize("typed", ["ANÑ", "a,n,ñ", "A; N; N\u0303;", " a n ñ ", "ann\u0303"])
def test_labels_as_people_type_them(typed):
    assert parse_labels(typed) == ("A", "N", "Ñ")


@pytest.mark.parametrize(("name", "extra"), [("lsm", ()), ("asl", ("SPACE", "DELETE"))])
def test_the_shipped_models_read_their_alphabets(name, extra):
    model, alphabet = load_model(shipped_model(name)), load_alphabet(name)
    assert model.labels == (*alphabet.still_letters, *extra, "NOTHING")
    assert "everyone" in model.card["note"]
    assert not any("GPL" in credit for credit in model.card["credits"])
    scores = Classifier(model).score_pose(alphabet.poses["W"])
    assert (max(scores, key=scores.get), sum(scores.values())) == ("W", pytest.approx(1, abs=1e-3))


def test_a_hand_from_another_tracker_gets_the_same_scores():
    pixels, classifier = room(("V", (320, 350), 100)), Classifier(load_model(shipped_model("lsm")))
    hand = LiteTracker().find(pixels)
    bare = dataclasses.replace(hand, features=None)
    assert classifier.score(pixels, bare) == pytest.approx(classifier.score(pixels, hand), abs=0.03)


@pytest.mark.parametrize(
    ("pixels", "advice"),
    [
        (room(), None),
        (room(("L", (320, 350), 100)), None),
        (room(("REST", (320, 350), 100)), None),
        (room() // 8, Advice.MORE_LIGHT),
        (room(("REST", (320, 350), 100)) // 7, Advice.MORE_LIGHT),
        (room(("REST", (320, 150), 110)), Advice.CUT_OFF),
        (room(("REST", (80, 90), 26), size=(160, 120)), Advice.CLOSER),
    ],
)
def test_a_hand_that_cannot_be_read_gets_advice(pixels, advice):
    assert (
        Observer(load_model(shipped_model("lsm")), LiteTracker()).look(np.ascontiguousarray(pixels)).advice
        is advice
    )
