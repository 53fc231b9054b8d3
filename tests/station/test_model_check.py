import random
import sys
from dataclasses import replace

import numpy as np
import pytest

from appliance.alphabets import shipped_names
from appliance.errors import ModelError
from appliance.reading.model import Model, load_model, shipped_model
from appliance.station import model_check
from appliance.station.model_check import check_model, contradictions
from tests.station.networks import dense_network, picture_network, reference_model

LETTERS = "ABCDEFGHILMNOPRSTUVWY"


def readings(**wrong):
    return {letter: wrong.get(letter, letter) for letter in LETTERS}


@pytest.mark.parametrize("alphabet", shipped_names())
def test_the_shipped_models_pass_and_would_fail_with_their_labels_reversed(alphabet):
    model = load_model(shipped_model(alphabet))
    trial = check_model(model)
    assert trial.right >= 0.8 * len(trial.readings) > 0
    with pytest.raises(ModelError, match="contradict"):
        check_model(replace(model, labels=model.labels[::-1]))


def test_two_swapped_labels_are_refused_by_name_unless_forced():
    model = reference_model()
    swapped = replace(model, name="spring.tflite", labels=("B", "A", *model.labels[2:]))
    with pytest.raises(ModelError, match=r"^spring.tflite: .* 2 of 21 .*reads A as B, B as A.*--force"):
        check_model(swapped)
    assert check_model(swapped, force=True).right == 19


@pytest.mark.parametrize(
    "weak",
    [
        readings(),
        readings(M="N", T="S", R="U"),
        readings(R="U", U="V"),
        readings(A="NOTHING", C=None, O="C"),
        dict.fromkeys(LETTERS),
        readings(M="N", N="S", T="S", R="U", U="V", C="O", E="S", P="V", G="H", W="B"),
        {},
    ],
)
def test_a_weak_model_is_no_contradiction(weak):
    assert contradictions(weak) == {}


def test_a_model_that_calls_every_hand_a_is_one():
    assert len(contradictions(dict.fromkeys(LETTERS, "A"))) == 20


def test_shuffled_labels_are_one_even_on_a_weak_model():
    weak, chance = readings(M="N", T="S", R="U", C="O", E="S", P="V", G="H"), random.Random(1)
    for _ in range(200):
        names = dict(zip(LETTERS, chance.sample(LETTERS, len(LETTERS)), strict=True))
        assert contradictions({letter: names[reading] for letter, reading in weak.items()})


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (picture_network(2, (96, 96, 3)), r"shape \(96, 96, 3\)"),
        (picture_network(3), "3 outputs but 2 labels"),
        (picture_network(2)[:500_000], "cannot load"),
        (dense_network((21, 3), np.ones((2, 63)), [0, 0], softmax=False), "not probabilities"),
        (dense_network((21, 3), np.full((2, 63), np.nan), [0, 0]), "not probabilities"),
    ],
    ids=["shape", "labels", "cut short", "logits", "nan"],
)
def test_an_unfit_network_is_refused_even_when_forced(network, cause):
    with pytest.raises(ModelError, match=f"^bad.tflite: .*{cause}"):
        check_model(Model("bad.tflite", network, "lsm", ("A", "B")), force=True)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("SLOWEST_MS", "ms a hand"), ("LARGEST_MB", "MB of memory"), ("LONGEST_TRIAL_SECONDS", "did not end")],
)
def test_each_limit_refuses(monkeypatch, limit, cause):
    monkeypatch.setattr(model_check, limit, -1)
    with pytest.raises(ModelError, match=cause):
        check_model(reference_model(), force=True)


@pytest.mark.parametrize(
    ("death", "cause"),
    [("kill -KILL $$", r"crashed its trial \(Killed"), ("echo why >&2; exit 1", r"\(why\)")],
)
def test_a_trial_that_dies_is_a_refusal(tmp_path, monkeypatch, death, cause):
    (tmp_path / "python").write_text(f"#!/bin/sh\n{death}\n")
    (tmp_path / "python").chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with pytest.raises(ModelError, match=cause):
        check_model(reference_model())
