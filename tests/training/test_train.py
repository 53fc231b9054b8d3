import re
import subprocess
import sys

import numpy as np
import pytest

from appliance.alphabets import Alphabet, shipped_alphabet
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, shipped_model
from appliance.reading.observer import Observer
from appliance.vision.tracker import LiteTracker
from tests.training.drawn_data import POSES, photo, save
from training.gather import survey
from training.request import Request
from training.sources import find_sources

SHAPES = {"l": "L", "V": "V", "N\u0303": "Y"}  # a new alphabet: each folder, and the handshape in it


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("training")
    for signer, left in (("one", False), ("two", True)):
        for name, shape in SHAPES.items():
            for tilt in (-8, 0, 8):
                save(root / "data" / signer / name / f"{tilt}.jpg", photo(shape, left, tilt=tilt))
    return root


@pytest.fixture
def train(fingerspell, folder, tmp_path):
    def run(*arguments, cache=folder / "cache"):
        status, _, err = fingerspell("train", *arguments, "--cache", cache, "-o", tmp_path / "new.tflite")
        return load_model(tmp_path / "new.tflite") if status == 0 else None, err

    return run


def looks(model, pictures):
    observer = Observer(model, LiteTracker())
    return [observer.look(picture) for picture in pictures]


def test_the_export_scores_as_the_trained_branch_does():
    from training.networks import branches

    rng = np.random.default_rng(0)
    for build in (branches.crop_branch, branches.landmark_branch):
        branch = build(5)
        branch.set_weights([w + rng.uniform(0, 0.3, w.shape) * (w.ndim == 1) for w in branch.get_weights()])
        given = rng.random((2, *branch.input_shape[1:]), np.float32)
        assert np.allclose(
            branch.layers[-1](branches.fold_normalization(branch)(given)), branch(given), atol=1e-3
        )


@pytest.mark.parametrize(
    ("number", "count"), [(1, 4_359_989), (2, 4_359_989), (3, 18_928_461), (4, 4_725_109), (5, 363_365)]
)
def test_the_first_papers_parameter_counts(number, count):
    from training.networks import papers

    assert papers.architecture(number, 21).count_params() == count


def test_the_default_crop_branch_exports_as_architecture_5():
    from training.networks import branches, papers

    folded = branches.fold_normalization(branches.crop_branch(21))
    assert [w.shape for w in folded.weights] == [w.shape for w in papers.architecture(5, 21).weights[:-2]]


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_file(train, folder, tmp_path, monkeypatch):
    from training.networks import fitting

    arguments = (folder / "data", "--alphabet", "mine", "--network", "5", "--epochs", 3)
    whole, _ = train(*arguments)
    save_checkpoint = fitting._Checkpoint.save

    def interrupted(checkpoint, history):
        save_checkpoint(checkpoint, history)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fitting._Checkpoint, "save", interrupted)
        assert train(*arguments, cache=tmp_path / "cache")[0] is None
    resumed, err = train(*arguments, cache=tmp_path / "cache")
    assert "resuming after epoch 1" in err
    assert resumed.to_bytes() == whole.to_bytes()
    assert train(*arguments, "--seed", 1)[0].network != whole.network
    assert sum(looks(resumed, [photo("L")])[0].scores.values()) == pytest.approx(1, abs=1e-3)


def table(path, letters, rows=30):
    rng = np.random.default_rng(0)
    lines = [
        "My table",
        "",
        ";".join(["Letter", "Signer", *(f"{axis}_{n}" for n in range(21) for axis in "XYZ")]),
    ]
    for letter in letters * rows:
        numbers = (POSES[letter] + rng.normal(0, 0.03, (21, 3))).ravel()
        lines.append(";".join([letter.lower(), "señora", *(f"{x:.3f}".replace(".", ",") for x in numbers)]))
    path.write_bytes("\r\n".join(lines).encode("cp1252"))
    return path


def test_the_landmark_cnn_learns_a_table_as_excel_saves_it_and_stops_early(train, tmp_path):
    path = table(tmp_path / "hands.csv", "LVY")
    text = path.read_bytes()
    path.write_bytes(
        text.replace(b"\nl;", b"\nv;", 12).replace(b"\ny;", b"\nv;", 6)
    )  # wrong labels, to overfit
    model, _ = train(path, "--network", "landmark-cnn")
    assert [sighting.best for sighting in looks(model, map(photo, "VY"))] == ["V", "Y"]
    assert (model.card["signers"], len(model.card["history"]["loss"]) < 200) == ([], True)


@pytest.mark.slow
def test_tables_alone_train_the_landmark_branch(train, tmp_path):
    tables = table(tmp_path / "hands.csv", "LVY"), table(tmp_path / "eva.csv", "LVY", rows=2)
    model, _ = train(*tables, "--alphabet", "mine", "--epochs", 4, "--validate", "eva")
    assert len(model.card["history"]["val_loss"]) == 4 and not re.search("eva|señora", str(model.card))
    scores = Classifier(model).score_pose(POSES["Y"])
    assert (model.card["network"], max(scores, key=scores.get)) == ("Landmark branch", "Y")


def test_faults_in_the_data_are_reported_before_training(train, tmp_path):
    save(tmp_path / "data" / "A" / "1.jpg", photo("A"))
    save(tmp_path / "data" / "B" / "wall.jpg", photo(None))
    save(tmp_path / "data" / "J" / "1.jpg", photo("I"))
    (tmp_path / "data" / "A" / "2.jpg").write_bytes(b"")
    model, err = train(tmp_path / "data")
    assert model is None
    for words in (
        "2.jpg: the file is empty",
        "moving letter",
        "A (1), B (1), C (0)",
        "wall.jpg: no hand",
        "1 letters",
    ):
        assert words in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--leave-out", "tow"), "tow: no such signer"),
        (("--alphabet", "a/b"), "alphabet's name"),
        (("--epochs", 0), "--epochs"),
        (("--from", shipped_model("lsm-paper")), "default kind"),
        (("--from", "asl", "--alphabet", "lsm"), "reads asl"),
    ],
)
def test_a_slip_is_named(train, folder, arguments, cause):
    model, err = train(folder / "data", *arguments)
    assert model is None
    assert cause in err


@pytest.mark.parametrize(
    ("file", "used"),
    [
        ("lsm/photos/equipo3/g01/A", True),
        ("lsm/photos/equipo3/g00/A", False),
        ("lsm/photos/equipo3/mixed/A", False),
        ("lsm/photos/tec/s01/A", False),
        ("lsm/photos/itesm/s01/J", False),
        ("lsm/photos/itesm/s01/CH", False),
        ("asl/photos/cortic/s01/A", True),
        ("other/photos/digits/many/DIGIT5", True),
    ],
)
def test_who_is_left_out_and_what_may_not_ship_is_not_learned_from(tmp_path, file, used):
    save(tmp_path / file / "1.jpg", photo(None))
    request = Request(shipped_alphabet("lsm"), tmp_path, leave_out=frozenset({"equipo3/g00"}))
    assert len(survey(find_sources([tmp_path]), request).pictured) == used


def test_a_new_alphabet_learns_nothing_from_gestures_that_may_be_its_signs(tmp_path):
    save(tmp_path / "other/photos/digits/many/DIGIT5/1.jpg", photo(None))
    assert not survey(find_sources([tmp_path]), Request(Alphabet.bare("numbers"), tmp_path)).pictured


def test_an_existing_model_is_not_overwritten_by_default(fingerspell, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lsm.tflite").write_bytes(b"precious")
    assert "--output" in fingerspell("train", folder / "data")[2]
    assert (tmp_path / "lsm.tflite").read_bytes() == b"precious"


def test_help_and_adapting_do_not_load_tensorflow():
    code = "import sys, training.commands.train; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
