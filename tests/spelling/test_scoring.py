import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.drawn.performance import Performance
from appliance.errors import MediaError
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, shipped_model
from appliance.reading.pipeline import speller_for
from appliance.spelling import decoder
from studies.words import fit
from studies.words.halves import HALVES, clips_in, strokes_in
from tests.spelling.signing import LSM, Script, model_of
from training.evaluation.scoring import Trial, expected_text, judge, spell, summarize, try_stroke
from training.sources import find_sources
from training.strokes import load_strokes


def trial(expected, text, seconds=15.0):
    return Trial("", "", expected, text, seconds)


@pytest.mark.parametrize(
    ("expected", "text", "outcome", "errors", "strays"),
    [
        ("NIÑO", "NIÑO", "right", 0, 0),
        ("NIÑO", "NINO", "wrong", 1, 0),
        ("J", "IJ", "wrong", 1, 1),
        ("SOL", "S OL", "wrong", 1, 0),
        ("SOL", "", "silent", 3, 0),
        ("", "", "right", 0, 0),
        ("", "A B", "wrong", 3, 2),
    ],
)
def test_one_trial(expected, text, outcome, errors, strays):
    result = trial(expected, text)
    assert (result.outcome, result.errors, result.strays) == (outcome, errors, strays)


@given(*[st.text("ABC", max_size=6)] * 3)
def test_errors_are_a_distance(a, b, c):
    assert trial(a, b).errors == trial(b, a).errors >= abs(len(a) - len(b))
    assert trial(a, c).errors <= trial(a, b).errors + trial(b, c).errors


def test_the_summary():
    summary = summarize([trial("SOL", "SOL"), trial("SOL", "SOOL"), trial("UN", ""), trial("", "AB")])
    assert [summary[key] for key in ("clips", "right", "wrong", "silent")] == [4, 0.25, 0.5, 0.25]
    assert (summary["character_error_rate"], summary["stray_letters_a_minute"]) == (3 / 8, 3)
    assert summary["by_text"]["SOL"]["right"] == 0.5
    assert summarize([])["right"] is None


def test_delays_run_from_the_first_frame_of_the_shape():
    readings = spell(speller_for(model_of(LSM)), Script().hold(None, 1).hold("A", 1).sightings)
    ((shown, typed),) = judge("", "", "A", readings).delays
    assert 0 <= shown <= 0.15 and shown < typed <= 1


def test_a_folders_name_is_read_as_it_is_spelled():
    labels = ("LÁPIZ", "MI_NIÑO", "NOTHING", "NONE")
    assert [expected_text(label, model_of(LSM)) for label in labels] == ["LAPIZ", "MI NIÑO", "", ""]


def test_strokes_are_scored_at_any_rate(tmp_path):
    performance, seconds = Performance(LSM, "Z", enters=False), np.arange(0, 1.75, 1 / 30)
    points = np.array([performance.pose_at(moment) for moment in seconds])
    points[20] = np.nan
    path = tmp_path / "own.npz"
    np.savez(
        path, points=points, clip=np.zeros(len(points), int), seconds=seconds, letter=["z"], signer=["a"]
    )
    for fps in (None, 10):
        (stroke,) = load_strokes(path)
        result = try_stroke(Classifier(load_model(shipped_model("lsm"))), stroke, fps)
        assert (result.signer, result.expected, result.text) == ("own/a", "Z", "Z")


@pytest.mark.parametrize(
    "write", [lambda path: path.write_bytes(b"text"), lambda path: np.savez(path, points=[1])]
)
def test_a_file_that_holds_no_strokes_is_named(tmp_path, write):
    write(tmp_path / "bad.npz")
    with pytest.raises(MediaError, match=r"bad\.npz: not a file of strokes"):
        load_strokes(tmp_path / "bad.npz")


def test_the_halves_share_nothing_and_leave_nothing_out(data):
    sources = find_sources([data / "lsm" / "clips", data / "asl" / "clips", data / "other" / "clips"])
    tune, report = (set(clips_in(half, sources)) for half in HALVES)
    assert not tune & report and tune | report == set(sources)
    assert {source.signer for source in tune} & {source.signer for source in report} == {
        "cicese",
        "signs",
        "intel",
    }
    assert {source.path.stem[:3] for source in report if source.signer == "cicese"} == {
        "s03",
        "s09",
        "s10",
        "s18",
    }
    strokes = load_strokes(data / "lsm" / "strokes" / "upv.npz")
    tune, report = ({stroke.name for stroke in strokes_in(half, strokes)} for half in HALVES)
    assert not tune & report and len(tune) + len(report) == len(strokes) and len(tune) > 0.45 * len(strokes)


def test_fitting_moves_a_number_that_loses_letters(monkeypatch):
    monkeypatch.setattr(decoder, "BRIEF_SHARE", 0.7)
    sightings = Script().hold("H", 1).hold("L", 0.33).hold("W", 1).sightings
    groups = {("words", "clips"): [fit.Recording(model_of(LSM), "clips", "HLW", sightings)]}
    assert fit.errors(groups) > 0
    monkeypatch.setattr(fit, "STEP", 2.0)
    fit.fit(groups, ["BRIEF_SHARE"])
    assert (fit.errors(groups), decoder.BRIEF_SHARE) == (0, 0.35)


def test_the_word_del_in_a_file_of_strokes_is_no_gesture(tmp_path):
    frames = {"points": np.zeros((2, 21, 3)), "clip": [0, 0], "seconds": [0, 0.1]}
    np.savez(tmp_path / "words.npz", **frames, letter=["del"], signer=["one"], take=["words/1"])
    assert [stroke.label for stroke in load_strokes(tmp_path / "words.npz")] == ["DEL"]
