"""`train --from`, with still letters: it needs no TensorFlow."""

import dataclasses
import json

import numpy as np
import pytest

from appliance.alphabets import shipped_alphabet
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, shipped_model
from appliance.reading.observer import Observer
from appliance.vision.tracker import LiteTracker
from tests.training.drawn_data import photo, save
from training import skeleton
from training.alphabets.likeness import handshapes_apart
from training.card import as_markdown, private_signers_learned
from training.networks.head import head_of, with_head
from training.recording.note import NOTE, Note
from training.sources import find_sources

LSM = shipped_alphabet("lsm")
_STRAIGHT, _CLOSED = (0, 3, 0, 0), (0, 78, 104, 40)
HORNS = skeleton.landmarks(
    np.array([(0, 45, 35, 35), _STRAIGHT, _CLOSED, _CLOSED, (-20, 3, 0, 0), skeleton.RELAXED[5]])
)


def record(folder, shapes, note=None):
    for letter, shape in shapes.items():
        for tilt in (-9, 0, 9):
            save(folder / letter / f"{tilt}.jpg", photo(shape, tilt=tilt))
    if note:
        (folder / NOTE).write_bytes(note.to_bytes())


def shown(model, *shapes):
    observer = Observer(model, LiteTracker())
    return [observer.look(photo(shape, tilt=5, palm_px=70)).shown(model.threshold) for shape in shapes]


def most_like(pose):
    return min(LSM.still_letters, key=lambda letter: handshapes_apart(pose, LSM.poses[letter]))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def train(fingerspell, tmp_path, cache):
    def run(*options):
        output = tmp_path / "new.tflite"
        status, _, err = fingerspell("train", tmp_path / "data", *options, "--cache", cache, "-o", output)
        return load_model(output) if status == 0 else None, err

    return run


def test_the_same_head_gives_the_same_scores():
    base = load_model(shipped_model("lsm"))
    rebuilt = dataclasses.replace(base, network=with_head(base, *head_of(base)))
    hand = LiteTracker().find(pixels := photo("U"))
    assert Classifier(rebuilt).outputs(pixels, hand)[0] == pytest.approx(
        Classifier(base).outputs(pixels, hand)[0], abs=1e-6
    )


@pytest.mark.parametrize("drawn", [False, True])
def test_a_regional_form_is_read_beside_the_textbooks_and_drawn_if_asked(train, tmp_path, drawn):
    record(tmp_path / "data/ana", {"t": HORNS})
    model, _ = train("--from", "lsm", *(["--draw", "t"] if drawn else []))
    alphabet = model.manual_alphabet
    assert shown(model, HORNS, "T", "L", "Y") == ["T", "T", "L", "Y"]
    assert Classifier(model).score_pose(HORNS)["T"] > 0.5
    assert handshapes_apart(alphabet.poses["T"], HORNS if drawn else LSM.poses["T"]) < 0.1
    assert ("T" in alphabet.thumb_places, bool(alphabet.near_letters("T"))) == (not drawn, not drawn)
    assert (alphabet.titles, alphabet.letters, [*alphabet.movements]) == (
        LSM.titles,
        LSM.letters,
        [*LSM.movements],
    )


def test_a_new_alphabet_records_only_what_differs(train, tmp_path):
    # Its CH is new, its 10 has the shape that L had, its L that of W, and it has no W.
    note = Note("lse", ("CH", "10", "L"), start="lsm")
    record(tmp_path / "data/lara", {"CH": HORNS, "10": "L", "L": "W"}, note)
    model, err = train("--without", "W", "--title", "Lengua de Signos Española")
    alphabet = model.manual_alphabet
    assert shown(model, HORNS, "L", "W", "A", "V") == ["CH", "10", "L", "A", "V"]
    assert (model.alphabet, alphabet.titles["es"], alphabet.language) == (
        "lse",
        "Lengua de Signos Española",
        "es",
    )
    assert " ".join(alphabet.letters) == "A B C CH D E F G H I J K L M N Ñ O P Q R S T U V X Y Z 10"
    assert most_like(alphabet.poses["L"]) == "W" and "W" not in alphabet.poses
    assert [*alphabet.movements] == [sign for sign in LSM.movements if sign != "LL"]
    assert "is read as" not in err

    base = load_model(shipped_model("lsm"))
    assert "lara" not in json.dumps(model.card).lower() + as_markdown(model).lower()
    assert (model.card["signers"], model.card["credits"]) == (base.card["signers"], base.card["credits"])
    record(tmp_path / "data/eva", {"A": "A"})
    assert private_signers_learned(model, find_sources([tmp_path / "data"])) == {"lara"}


def test_two_letters_that_are_made_alike_are_named(train, tmp_path):
    record(tmp_path / "data/ana", {"2": "V"})
    model, err = train("--from", "lsm", "--still", "2")
    assert model.manual_alphabet.near_letters("2") >= {"V"} and "no other still letter is made alike" in err


def test_a_linked_signer_is_read_once_and_a_broken_link_is_named(train, tmp_path):
    record(tmp_path / "disk/ana", {"A": "A"})
    (tmp_path / "data").mkdir()
    for name, target in (("ana", "disk/ana"), ("twin", "disk/ana"), ("loop", "data")):
        (tmp_path / "data" / name).symlink_to(tmp_path / target)
    assert [source.signer for source in find_sources([tmp_path / "data"])] == ["ana"] * 3
    (tmp_path / "data/eva").symlink_to(tmp_path / "unplugged/eva")
    assert "eva: this link leads nowhere" in train("--from", "lsm")[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--draw", "Ж"), "Ж: no such letter"),
        (("--moving", "A", "--still", "A"), "both"),
        (("--language", "Español"), "must be a code"),
        (("--title", "x" * 61), "title"),
        (("--without", "A"), "nothing to learn"),
    ],
)
def test_a_slip_is_named(train, tmp_path, options, cause):
    save(tmp_path / "data/ana/A/1.jpg", photo("A"))
    model, err = train(*options)
    assert model is None and cause in err
