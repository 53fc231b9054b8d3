"""The whole path, as a teacher takes it: record, train, install, and then a pupil's lesson."""

import numpy as np
import pytest

from appliance.activities.view import Mark, Say
from appliance.commands import main
from appliance.drawn.performance import Performance
from appliance.drawn.signer import DrawnSigner
from appliance.frame import Frame
from appliance.reading.model import load_model
from appliance.reading.pipeline import Pipeline
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.vision.tracker import open_tracker
from tests.activities.pupil import Pupil

FPS = 10
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The signer's V is its CH, their W its 10 and their I its И; and their J, which moves, its Й."""
    folder = tmp_path_factory.mktemp("own")
    record = "record ana --alphabet own --letters CH,10,И --moving Й --camera drawn:VWIJ --count 8"
    train = f"train {folder}/recordings --title Ours --language es --epochs 6 --cache {folder}/cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINGERSPELL_HOME", str(folder))
        assert main([*record.split(), "--yes", "--no-browser", "--out", f"{folder}/recordings"]) == 0
        assert main([*train.split(), "-o", f"{folder}/own.tflite"]) == 0
    return folder / "own.tflite"


def test_the_model_carries_what_was_recorded(trained):
    model = load_model(trained)
    alphabet = model.manual_alphabet
    assert (model.labels, alphabet.letters) == (("CH", "10", "И", "NOTHING"), ("CH", "10", "И", "Й"))
    assert (alphabet.movements["Й"].base, alphabet.movements["Й"].tip) == ("И", 20)
    assert (model.card["signers"], model.card["private_signers"]) == ([], 1)


def test_it_is_installed_and_a_pupil_passes_its_lesson(trained, fingerspell, tmp_path, monkeypatch):
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path))
    assert fingerspell("model", "install", trained)[0] == 0
    assert fingerspell("settings", "get", "alphabet")[1].strip() == "own"
    pipeline = ModelStore(Home.find().models).open("own", lambda model: Pipeline(model, open_tracker())).value
    pupil = Pupil(tmp_path, "learn", classifier=pipeline.observer.classifier, fps=FPS)

    def copy(letter, seconds, until):
        """The pupil makes the sign as the lesson's own drawn hand does, then lowers the hand."""
        performance = Performance(pupil.view.reference.alphabet, letter)
        signer, held = DrawnSigner(performance, (400, 300)), performance.formed[0].until_seconds
        for count in range(seconds * FPS):
            pupil.seconds += 1 / FPS
            pixels = np.roll(signer.frame_at(min(count / FPS, held)).pixels, count % 2, axis=1)
            if until(view := pupil.runner.step(pipeline.step(Frame(pixels, pupil.seconds)))):
                pipeline.finish()
                return view
        raise AssertionError(view)

    assert (pupil.view.title, pupil.view.letter, pupil.view.reference.text) == ("Ours", "CH", "CH")
    hint = copy("10", 8, lambda view: view.fingers)
    assert (hint.say, hint.fingers) == (Say.BEND, ("ring",))
    for letter in ("CH", "10", "И", "Й"):
        pupil.until(lambda view, letter=letter: view.letter == letter and view.mark is not Mark.RIGHT)
        copy(letter, 8, lambda view: view.mark is Mark.RIGHT)
    assert pupil.marks == ["CH-10", "CH+", "10+", "И+", "Й+"]
