import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from tests.station.networks import picture_network, reference_model


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Home.find()


@pytest.fixture
def model(fingerspell, tmp_path):
    """Run `fingerspell model ...`, which must succeed; returns the name of the model then in use."""

    def run(*arguments, content=None):
        if content:
            (tmp_path / arguments[1]).write_bytes(content)
        status, _, messages = fingerspell("model", *arguments)
        assert (status, messages) == (0, "")
        (row,) = [
            row for row in json.loads(fingerspell("model", "list", "--json")[1]) if row["state"] == "in use"
        ]
        return row["name"]

    return run


def test_a_term_of_installing_choosing_and_rolling_back(model, fingerspell):
    assert model("install", "Grupo 2º.tflite", content=reference_model().to_bytes()) == "grupo-2º"
    assert (
        model("install", "Grupo 2º.tflite", content=reference_model(sharpness=30).to_bytes()) == "grupo-2º-2"
    )
    assert model("install", "asl.tflite", content=reference_model("asl").to_bytes()) == "asl"
    assert fingerspell("settings", "get", "alphabet")[1] == "asl\n"
    assert [model("rollback") for _ in range(3)] == ["grupo-2º-2", "grupo-2º", "shipped-lsm"]
    assert "no model came before" in fingerspell("model", "rollback")[2]
    assert model("use", "ASL") == "asl"
    assert "it is in use" in fingerspell("model", "remove", "asl")[2]
    assert model("remove", "grupo-2º") == "asl"
    assert (
        "choose from asl, shipped-lsm, shipped-asl, shipped-asl-numbers, grupo-2º-2\n"
        in fingerspell("model", "use", "grupo-2º")[2]
    )
    assert "part of the program" in fingerspell("model", "remove", "shipped-lsm")[2]


def test_the_alphabet_can_be_kept(model, fingerspell):
    content = reference_model("asl").to_bytes()
    assert model("install", "asl.tflite", "--keep-alphabet", content=content) == "shipped-lsm"
    fingerspell("settings", "set", "alphabet", "asl")
    assert model("list") == "asl"
    assert model("rollback") == "shipped-asl"


def test_a_second_install_of_the_same_file_says_that_nothing_changed(model, fingerspell):
    model("install", "a.tflite", content=reference_model().to_bytes())
    assert "The model for lsm is already a.\n" in fingerspell("model", "install", "a.tflite")[1]
    assert model("rollback") == "shipped-lsm"


def with_metadata(network):
    """As TensorFlow's tools save a model: with a zip of their own on the end."""
    content = io.BytesIO(network)
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr("labels.txt", "a\ne\nñ\n")
    return content.getvalue()


@pytest.mark.parametrize("saved", [bytes, with_metadata])
def test_a_plain_model_installs_with_labels_and_may_bring_a_new_alphabet(model, home, saved):
    options = ("--labels", "a, e, ñ", "--alphabet", "LSE")
    assert model("install", "plain.tflite", *options, content=saved(picture_network())) == "plain"
    stored = ModelStore(home.models).open("lse", lambda model: model).value
    assert (stored.labels, stored.annotation) == (("A", "E", "Ñ"), "paper")
    assert model("rollback") == "shipped-lsm"


GOOD = reference_model()


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", [], "not a TFLite model"),
        (b"%PDF-1.7 and so on", [], "not a TFLite model"),
        (GOOD.to_bytes()[:3000], [], "cut short"),
        (GOOD.to_bytes()[:-1], [], "copy"),
        (GOOD.network, [], "--labels"),
        (GOOD.network, ["--labels", "ABC"], "21 outputs but 3 labels"),
        (GOOD.to_bytes(), ["--alphabet", "asl"], "it reads lsm, not asl"),
        (replace(GOOD, labels=GOOD.labels[1:] + GOOD.labels[:1]).to_bytes(), [], "contradict 21 of 21"),
    ],
    ids=["empty", "junk", "half", "nearly all", "plain", "too few labels", "other alphabet", "mislabelled"],
)
def test_a_bad_file_is_refused_by_name_and_changes_nothing(
    fingerspell, tmp_path, home, content, options, cause
):
    (tmp_path / "bad.tflite").write_bytes(content)
    status, output, message = fingerspell("model", "install", "bad.tflite", *options)
    assert (status, output, message.count("\n")) == (1, "", 1)
    assert message.startswith("fingerspell: bad.tflite: ") and cause in message
    assert not list(home.folder.iterdir())


def test_a_broken_connection_is_noticed(fingerspell, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GOOD.network[:-4])))
    size = len(GOOD.network)
    _, _, message = fingerspell(
        "model", "install", "-", "--name", "a.tflite", "--bytes", size, "--labels", "AB"
    )
    assert message == f"fingerspell: a.tflite: {size - 4} of its {size} bytes arrived; send it again\n"


def test_a_damaged_model_is_listed_as_such_and_cannot_be_chosen(model, fingerspell, home):
    model("install", "a.tflite", content=GOOD.to_bytes())
    model("use", "shipped-lsm")
    ModelStore(home.models).find("a").path.write_bytes(b"")
    assert fingerspell("model", "list")[1].splitlines()[2].split()[:3] == ["a", "lsm", "damaged"]
    assert [fingerspell("model", *action)[0] for action in (["use", "a"], ["rollback"])] == [1, 1]
    assert model("remove", "a") == "shipped-lsm"


def test_listing_loads_no_networks():
    script = "import sys, appliance.commands as c; c.main(['model', 'list']); sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], stdout=subprocess.DEVNULL).returncode == 0


def test_damaged_settings_stop_a_change_of_alphabet_before_anything_changes(
    fingerspell, model, home, tmp_path
):
    home.folder.mkdir()
    home.settings.write_text("rotation = = 90")
    (tmp_path / "asl.tflite").write_bytes(reference_model("asl").to_bytes())
    status, _, message = fingerspell("model", "install", "asl.tflite")
    assert (status, "settings reset" in message, list(home.models.iterdir())) == (1, True, [])
    assert model("install", "a.tflite", content=GOOD.to_bytes()) == "a"
