import dataclasses
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import Alphabet, shipped_alphabet
from appliance.alphabets.storage import to_members
from appliance.errors import ModelError
from appliance.reading.classifier import Classifier
from appliance.reading.model import DESCRIPTION, Model, load_model, parse_labels, parse_model, shipped_model
from appliance.reading.observer import Observer
from appliance.reading.pruning import branch_of
from appliance.sighting import Advice
from appliance.vision.network import Network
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
CARRYING = dataclasses.replace(
    SMALL,
    alphabet="own",
    inputs=("pose",),
    tracker="another",
    own_alphabet=dataclasses.replace(
        shipped_alphabet("lsm"),
        name="own",
        movement_weights={"a/b": np.arange(6, dtype=np.float16).reshape(2, 3)},
    ),
)
CONTENT = CARRYING.to_bytes()


def changed(member, change):
    """The file's content, with some keys of one of its JSON members changed."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive, zipfile.ZipFile(io.BytesIO(CONTENT)) as original:
        for name in original.namelist():
            content = original.read(name)
            archive.writestr(name, json.dumps(json.loads(content) | change) if name == member else content)
    return SMALL.network + packed.getvalue()


@pytest.mark.parametrize("model", [SMALL, CARRYING])
def test_a_model_survives_its_file(model):
    opened = parse_model(model.to_bytes(), "small")
    assert opened == model and opened.to_bytes() == model.to_bytes()
    assert to_members(opened.manual_alphabet) == to_members(model.manual_alphabet)


def test_a_model_without_an_alphabet_has_the_shipped_one_or_only_its_letters():
    assert SMALL.manual_alphabet is shipped_alphabet("lsm")
    longer = dataclasses.replace(SMALL, labels=("A", "CH", "NOTHING")).manual_alphabet
    assert longer.signs("chaj") == ["CH", "A", "J"] and "J" in longer.movements
    unknown = dataclasses.replace(SMALL, alphabet="greek", labels=("Α", "Β", "NOTHING")).manual_alphabet
    assert (unknown.letters, unknown.poses, unknown.titles["es"]) == (("Α", "Β"), {}, "greek")


def test_a_models_own_alphabet_wins_over_the_shipped_one_of_its_name():
    own = Alphabet.bare("lsm", SMALL.labels)
    assert dataclasses.replace(SMALL, own_alphabet=own).manual_alphabet is own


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
    assert to_members(model.manual_alphabet) == to_members(CARRYING.manual_alphabet)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "upgrade"),
        ({"annotation": "x-ray"}, "x-ray"),
        ({"labels": ["A", "A"]}, "twice"),
        ({"labels": 7}, "damaged"),
        ({"threshold": 2}, "threshold"),
        ({"alphabet": "../lsm"}, "alphabet"),
        ({"inputs": ["depth"]}, "depth.*upgrade"),
        ({"labels": ["A", "CH"]}, "CH is no letter"),
    ],
)
def test_a_bad_description_is_named(change, cause):
    with pytest.raises(ModelError, match=cause):
        parse_model(changed(DESCRIPTION, change), "small")


@pytest.mark.parametrize(
    "change",
    [
        {"titles": {"es": "solo"}},
        {"titles": {"es": "a\nb", "en": "a"}},
        {"language": "-w out.wav"},
        {"letters": ["A", "A"]},
        {"poses": {"A": [[0, 0, 0]]}},
        {"poses": {"A": [[float("nan")] * 3] * 21}},
        {"poses": []},
        {"near": [["A", "?"]]},
        {"thumb_places": {"A": "lost"}},
        {"movements": {"J": {}}},
        {"greeting": 7},
    ],
)
def test_an_unsound_alphabet_is_refused(change):
    with pytest.raises(ModelError, match="damaged"):
        parse_model(changed("alphabet/alphabet.json", change), "small")


def test_inputs_that_the_network_does_not_take_are_refused():
    model = load_model(shipped_model("lsm"))
    with pytest.raises(ModelError, match="inputs that it names"):
        Classifier(dataclasses.replace(model, inputs=Classifier(model).inputs[::-1]))


def test_the_landmark_branch_alone_gives_what_it_gives_within_the_whole_network():
    model = load_model(shipped_model("lsm"))
    classifier, pixels = Classifier(model), room(("V", (320, 350), 100))
    hand = LiteTracker().find(pixels)
    within = classifier.outputs(pixels, hand)[0][-1]
    assert list(classifier.score_pose(hand.pose).values()) == pytest.approx(within, abs=1e-6)
    pruned = Network(branch_of(model.network, classifier.inputs.index("pose")))
    assert all(len(details["shape"]) < 4 for details in pruned.inputs)


@pytest.mark.parametrize("typed", ["ANÑ", "a,n,ñ", "A; N; N\u0303;", " a n ñ ", "ann\u0303"])
def test_labels_as_people_type_them(typed):
    assert parse_labels(typed) == ("A", "N", "Ñ")


@pytest.mark.parametrize(
    ("typed", "known", "labels"),
    [
        ("ch", (), "C H"),
        ("ch,", (), "CH"),
        ("ach10", ("CH", "1", "10"), "A CH 10"),
        ("nothing", (), "NOTHING"),
    ],
)
def test_a_long_name_is_one_label_if_it_is_known_or_set_apart(typed, known, labels):
    assert parse_labels(typed, known) == tuple(labels.split())


@pytest.mark.parametrize(("name", "extra"), [("lsm", ()), ("asl", ("SPACE", "DELETE"))])
def test_the_shipped_models_read_their_alphabets(name, extra):
    model, alphabet = load_model(shipped_model(name)), shipped_alphabet(name)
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
