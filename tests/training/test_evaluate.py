import dataclasses
import json
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from appliance.drawn.signer import FILMED
from appliance.reading.model import load_model, shipped_model
from appliance.sighting import Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import open_tracker
from tests.training.drawn_data import POSES, photo, save, save_film
from training.evaluation import conditions, figures, summary
from training.evaluation.samples import LivePipeline, Sample
from training.evaluation.selection import Selection, in_training
from training.recording.album import Album
from training.recording.note import Note
from training.sources import Source, find_sources

HOSTILE = "<img src=x onerror=alert(1)>$x^$"
CARD = {
    "signers": ["bea"],
    "gestures": ["DIGIT5"],
    "class_counts": {"L": 5, HOSTILE: 3},
    "history": {"loss": [2, 1], "val_loss": [2, 1.5], "accuracy": [0.5, 0.9], "val_accuracy": [0.4, 0.8]},
}


@pytest.fixture(scope="module")
def model():
    return dataclasses.replace(load_model(shipped_model("lsm")), card=CARD)


def sample(label, guess, signer="ana", score=0.9, gesture=""):
    scores = {letter: score if letter == guess else (1 - score) / 2 for letter in "ABC"} if guess else {}
    sighting = Sighting(0, Hand(POSES["A"], False) if guess else None, scores)
    return Sample(
        Source(Path(), "photo", label, signer, gesture), label, signer, sighting, sighting.shown(0.7)
    )


def test_each_signer_counts_once_and_a_missed_hand_is_an_error():
    ana = [sample("A", "A")] * 6 + [sample("A", "B"), sample("B", "B", score=0.5)]
    found = figures.shares([*ana, sample("A", "A", "bea"), sample("A", None, "bea")])
    assert {name: found[name] for name in figures.SHARES} == {
        "best_right": (7 / 8 + 1 / 2) / 2,
        "shown_right": (6 / 8 + 1 / 2) / 2,
        "shown_wrong": 1 / 16,
        "silent": (1 / 8 + 1 / 2) / 2,
        "no_hand": 1 / 4,
    }
    assert found["pooled"]["best_right"] == 0.8


def test_intervals_match_worked_examples():
    samples = [sample("A", "AB"[n >= right], str(right)) for right in (7, 8, 9) for n in range(10)]
    assert figures.shares(samples)["intervals"]["shown_wrong"] == pytest.approx([0, 0.2 + 0.2484], abs=1e-4)
    assert figures.by_signer(samples)["8"]["interval"] == pytest.approx([0.4902, 0.9433], abs=1e-4)


def test_loss_accuracy_and_gestures():
    samples = [sample("A", "A", score=0.8), sample("A", "B", score=0.6), sample("B", None)]
    assert figures.as_published(samples, "ABC") == pytest.approx(
        {"count": 3, "accuracy": 1 / 3, "loss": -(np.log(0.8) + np.log(0.2)) / 2}
    )
    waves = [sample("NOTHING", guess, gesture="WAVE") for guess in ("A", None, None, None)]
    gestures = figures.not_letters([*waves, sample("NOTHING", "B", gesture="FIST")])
    assert gestures["shows_a_letter"] == (1 / 4 + 1) / 2 and gestures["kinds"]["WAVE"]["letters"] == {"A": 1}


@settings(max_examples=25)
@given(
    st.lists(
        st.builds(
            sample,
            st.sampled_from("ABC"),
            st.sampled_from(["A", "B", "C", None]),
            st.sampled_from(["ana", "bea"]),
            st.sampled_from([0.4, 0.8, 1.0]),
        ),
        min_size=1,
    )
)
def test_the_figures_agree_with_each_other_and_with_scikit_learn(samples):
    overall, letters = figures.shares(samples), figures.by_letter(samples, "ABC")
    matrix, curve = figures.confusion(samples, "ABC"), figures.by_threshold(samples)
    json.dumps([overall, letters, matrix, curve], allow_nan=False)
    assert overall["shown_right"] + overall["shown_wrong"] + overall["silent"] == pytest.approx(1)
    at_threshold = np.searchsorted(curve["thresholds"], 0.7)
    assert curve["shown_wrong"][at_threshold] == pytest.approx(overall["shown_wrong"])
    labels, guesses = [each.label for each in samples], [each.sighting.best or "no hand" for each in samples]
    expected = metrics.confusion_matrix(labels, guesses, labels=matrix["columns"])
    assert matrix["counts"] == [row for row in expected.tolist() if any(row)]
    scores = metrics.precision_recall_fscore_support(labels, guesses, labels=list(letters), zero_division=0)
    for (letter, own), theirs in zip(letters.items(), np.transpose(scores), strict=True):
        assert [own["precision"] or 0, own["recall"], own["f1"], own["count"]] == pytest.approx(theirs)
        others = [guess != letter for label, guess in zip(labels, guesses, strict=True) if label != letter]
        assert own["specificity"] == (np.mean(others) if others else None)


def test_two_models_are_compared_signer_by_signer():
    first = [sample("A", "A"), sample("B", "B"), sample("A", "B", "bea")]
    second = [sample("A", "A"), sample("B", "C"), sample("A", "B", "bea")]
    gain = figures.difference(first, second)
    assert (gain["best_right"], gain["only_first_right"], gain["only_second_right"]) == (0.25, 1, 0)


def test_a_signer_in_training_is_known_by_any_of_their_names_and_inside_a_crowd(model):
    trained = dataclasses.replace(model, card={"signers": ["Ana", "itesm/s03", "equipo3/mixed", "tec/s01"]})
    seen = in_training(trained, ["lsm/ana", "s03", "itesm/s01", "equipo3/g00", "tec", "bea"])
    assert seen == {"lsm/ana": "Ana", "s03": "itesm/s03", "equipo3/g00": "equipo3/mixed", "tec": "tec/s01"}
    assert in_training(dataclasses.replace(model, card={}), ["ana"]) is None
    report = {"models": [{"name": "m", "signers_in_training": seen, "gestures_in_training": []}]}
    assert "equipo3/mixed, which may hold equipo3/g00" in list(summary.warnings(report))[1]


@pytest.mark.parametrize(
    ("signers", "expected"),
    [
        (["test"], {"itesm/s01 A", "digits/many DIGIT3"}),
        (["TUNE"], {"itesm/s02 A", "tec J", "digits/many DIGIT5"}),
        (["s03", "tec"], {"itesm/s03 A", "tec J"}),
    ],
)
def test_signers_are_chosen_by_role_or_name_and_the_other_alphabet_is_left_out(
    tmp_path, model, signers, expected
):
    photos = ["itesm/s01/A", "itesm/s01/J", "itesm/s02/A", "itesm/s03/A"]
    files = [f"lsm/photos/{name}/1.jpg" for name in photos] + ["lsm/clips/tec/J/1.mp4"]
    files += ["asl/photos/itesm/s01/A/1.jpg", *(f"other/photos/digits/many/DIGIT{n}/1.jpg" for n in (3, 5))]
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    selection = Selection([model], signers)
    chosen = filter(selection.takes_file, find_sources([tmp_path]))
    assert {f"{source.signer} {source.gesture or source.label}" for source in chosen} == expected
    assert selection.skipped["files of ASL"] == 1


@pytest.mark.parametrize(
    ("options", "condition"),
    [
        ({}, None),
        ({"left": True}, "left_hands"),
        ({"palm_px": 36}, "small_hands"),
        (
            {"look": dataclasses.replace(FILMED, skin=(62, 88, 132)), "background": 220},
            "darker_skin_estimated",
        ),
        ({"look": dataclasses.replace(FILMED, skin=(40, 48, 62)), "background": 15}, "dim_light"),
    ],
)
def test_each_condition_is_found_alone(options, condition):
    pixels = photo("L", **options)
    traits = conditions.measure(pixels, open_tracker().find(pixels))
    assert {name for name, test in conditions.FOUND.items() if test(traits)} == {condition} - {None}


@pytest.mark.parametrize("name", conditions.BUILT)
def test_a_built_photo_is_of_its_condition(name):
    tracker, pixels = open_tracker(), photo("L")
    built = conditions.BUILT[name](pixels, tracker.find(pixels), np.random.default_rng(0))
    assert built.shape == pixels.shape and conditions.FOUND[name](
        conditions.measure(built, tracker.find(built))
    )


def test_a_missed_hand_counts_against_its_signers_conditions():
    found = dataclasses.replace(sample("A", "A"), traits=conditions.Traits(200, True, 30, -20))
    missed = dataclasses.replace(sample("A", None), traits=conditions.Traits(200))
    groups = figures.by_condition([found, missed])["found"]
    assert [sides["with"]["best_right"] for sides in groups.values()] == [0.5, 0.5, 0.5, None]


def test_a_photo_is_tracked_once_for_two_models(tmp_path, model):
    tracker, searches = open_tracker(), []
    find = tracker.find
    tracker.find = lambda pixels: searches.append(pixels) or find(pixels)
    save(tmp_path / "L/1.png", photo("L"))
    samples = LivePipeline([model, model], tracker).photo(find_sources([tmp_path])[0])
    assert [each.sighting.best for each in samples] == ["L", "L"] and len(searches) == 1


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory, model):
    """A run of the real program over every kind of data, with a second model that swaps L and V."""
    root = tmp_path_factory.mktemp("evaluated")
    drawn = {"ana/l": "L", "ana/V": "V", "ana/W": "L", "ana/Y": "", "bea/L": "L", f"{HOSTILE}/V": "V"}
    drawn |= {"ana/J": "I", unicodedata.normalize("NFD", "ana/ñ"): "N", "ana/7": "L", "ana/nothing": ""}
    drawn |= {"other/photos/digits/many/DIGIT5": "V"}
    for folder, letter in drawn.items():
        save(root / "data" / folder / "1.png", photo(letter))
    (root / "data/ana/V/broken.jpg").write_text("no picture")
    swaying = [photo(letter, wrist=(200 + count % 2, 230)) for letter in "LV" for count in range(8)]
    save_film(root / "data/ana/LV/1.avi", swaying, 8)
    hand = open_tracker().find(photo("L")).points
    np.savez(root / "data/rows.npz", points=[hand, hand * np.nan], letter=["l", "V"], signer=["eva"] * 2)
    (root / "data/strokes").mkdir()
    frames = {"points": [hand] * 12, "clip": [0] * 12, "seconds": np.arange(12) / 10}
    np.savez(root / "data/strokes/paths.npz", **frames, letter=["L"], signer=["eva"])
    swapped = tuple({"L": "V", "V": "L"}.get(label, label) for label in model.labels)
    (root / "first.tflite").write_bytes(model.to_bytes())
    (root / "second.tflite").write_bytes(dataclasses.replace(model, labels=swapped, card={}).to_bytes())
    command = (
        "-X importtime -m appliance evaluate data --model first.tflite --against second.tflite --conditions"
    )
    run = subprocess.run([sys.executable, *command.split()], cwd=root, capture_output=True, text=True)
    return root, run, json.loads((root / "evaluation.json").read_text("utf-8"))


def test_the_program_reports_every_kind_of_data(evaluated):
    _, run, report = evaluated
    first, second = report["models"]
    best = {signer: own["best_right"] for signer, own in first["signers"].items()}
    assert best == {"ana": 0.5, "bea": 1, HOSTILE: 1, "rows/eva": 0.5}
    assert (first["summary"]["best_right"], second["summary"]["best_right"]) == (0.75, 0)
    assert (
        report["difference"]["best_right"] == 0.75 and "Best guess right                75.0%" in run.stdout
    )
    assert first["letters"]["W"]["taken_for"] == {"L": 1}
    assert {kind: own["shows_a_letter"] for kind, own in first["not_letters"]["kinds"].items()} == {
        "DIGIT5": 1,
        "NOTHING": 0,
    }
    assert {own["label"] for own in first["misread"]} == {"W", "Y", "V", "DIGIT5"}
    assert {kind: own["right"] for kind, own in first["spelling"].items()} == {"clips": 1, "strokes": 1}
    assert second["spelling"]["clips"]["misread"][0]["text"] == "VL"
    assert [own["with"]["count"] for own in first["conditions"]["built"].values()] == [6, 6, 6]


def test_the_program_says_what_it_left_out_and_what_would_mislead(evaluated):
    _, run, report = evaluated
    assert report["skipped"] == {
        "pictures of moving letters": 2,
        "pictures labelled 7, which is no letter of LSM": 1,
    }
    assert run.returncode == 1 and "broken.jpg" in report["unreadable"][0] and "broken.jpg" in run.stderr
    assert "first.tflite was trained on bea;" in run.stderr and "the gestures DIGIT5" in run.stderr
    assert "second.tflite does not say who" in run.stderr
    assert "tensorflow" not in run.stderr and "Traceback" not in run.stderr


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_stands_alone_and_keeps_names_as_text(evaluated):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((evaluated[0] / "evaluation.html").as_uri())
        text = page.inner_text("body")
        pictures = page.evaluate("[...document.images].map(image => [image.alt, image.naturalWidth])")
    assert len([url for url in asked if not url.startswith("data:")]) == 1
    assert all(words in text for words in (HOSTILE, "bea (in training)", "Specificity", "Confusion matrix"))
    assert all(width for _, width in pictures)
    titles = {"ROC, each letter against the rest", "Precision and recall", "Learning curve: loss"}
    assert titles | {"Examples in training", "W by ana", "V by rows/eva"} <= {alt for alt, _ in pictures}


def test_a_recording_is_not_scored_against_another_alphabets_model(tmp_path, fingerspell):
    Album(tmp_path, "ana", Note("asl", ("L",)), count=1).add("L", b"never opened")
    status, _, err = fingerspell("evaluate", tmp_path, "--out", tmp_path / "out")
    assert status == 1 and "left out 1 files of ASL" in err and "--alphabet" in err


def test_gestures_alone_make_a_report_and_pictures_can_be_kept_out(tmp_path, fingerspell):
    save(tmp_path / "data/NOTHING/1.png", photo("L"))
    status, out, _ = fingerspell(
        "evaluate", tmp_path / "data", "--json", "--no-pictures", "--out", tmp_path / "a.b"
    )
    (own,) = json.loads(out)["models"]
    assert status == 0 and own["not_letters"]["shows_a_letter"] == 1 and own["summary"]["best_right"] is None
    assert "image/jpeg" not in (tmp_path / "a.b.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--signers", "anna"], "anna: no such signer in the data; give names like ana"),
        (["--signers", "test"], "nothing to measure"),
        (["--against", shipped_model("asl")], "compare two models of lsm"),
        (["--model", shipped_model("asl"), "--alphabet", "lsm"], "leave out --alphabet"),
        (["--fps", "0"], "--fps 0"),
    ],
)
def test_a_slip_is_named_and_writes_nothing(tmp_path, fingerspell, options, message):
    save(tmp_path / "data/ana/L/1.png", photo("L"))
    status, out, err = fingerspell("evaluate", tmp_path / "data", "--out", tmp_path / "out", *options)
    assert (status, out) == (1, "") and message in err and not list(tmp_path.glob("out*"))
