"""Training the movement networks, on the drawn hand's poses in place of photos."""

import dataclasses

import numpy as np
import pytest

from appliance.alphabets import shipped_alphabet
from appliance.spelling import motion
from appliance.spelling.hand_geometry import HandGeometry
from training.movements import learning
from training.movements.weights import rehearse, train_movements

LSM, ASL = shipped_alphabet("lsm"), shipped_alphabet("asl")


def chances(weights, run):
    """What the station makes of one run of inputs."""
    weights = {name: layer.astype(np.float32) for name, layer in weights.items()}
    state, rows = np.zeros((len(weights["echo"]), 1, weights["echo"].shape[1]), np.float32), []
    for inputs in run:
        row, state = motion.forward(weights, inputs[None].astype(np.float32), state)
        rows.append(row)
    return np.array(rows)


def test_the_stations_forward_pass_gives_what_keras_gives():
    random, network = np.random.default_rng(0), learning.build(7, 4)
    network.set_weights([random.normal(0, 0.2, layer.shape) for layer in network.get_weights()])
    run = random.normal(size=(20, 7)).astype(np.float32)
    ours = chances({name: layer[None] for name, layer in learning.weights_of(network).items()}, run)
    odds = np.exp(network(run[None]).numpy()[0])
    assert ours == pytest.approx(odds / odds.sum(axis=-1, keepdims=True), abs=1e-4)


def test_a_run_of_hands_gives_the_features_that_the_station_computes_one_by_one():
    hands = HandGeometry.of(np.random.default_rng(0).normal(size=(3, 21, 3)))
    run = motion.features(hands[:2], hands[1:], np.array([[0.1], [0.2]]))
    assert run[1] == pytest.approx(motion.features(hands[1], hands[2], np.array([0.2])), abs=1e-5)


@pytest.mark.parametrize("alphabet", [LSM, ASL], ids=lambda alphabet: alphabet.name)
def test_rehearsals_are_seeded_and_always_allow_an_answer(alphabet):
    inputs, allowed = rehearse(alphabet, {}, [], 60, seed=1)
    assert np.isfinite(inputs).all() and allowed.any(axis=-1).all()
    assert (~allowed[:, :, 0, motion.STILL]).mean() > 0.02
    assert np.array_equal(inputs[:3], rehearse(alphabet, {}, [], 3, seed=1)[0])


def test_training_learns():
    inputs, allowed = rehearse(ASL, {}, [], 30, seed=5)
    weights = train_movements(ASL, {}, [], 40)
    right = (np.array([chances(weights, run) for run in inputs]) * allowed).sum(axis=-1)
    assert -np.log(right).mean() < -np.log(allowed.mean(axis=-1)).mean() / 2


def test_a_kept_network_answers_under_the_new_names_and_for_no_other_sign():
    own = dataclasses.replace(
        LSM, movement_tables={"K": LSM.movement_tables["Z"], "Z": LSM.movement_tables["Q"]}
    )
    _, kept = train_movements(own, {}, [], 1, start=ASL, kept=[(ASL, {"K": "Z"})])["verdict"]
    lent = ASL.movement_weights["verdict"][1, :, motion.FIRST_SIGN + motion.moving_signs(ASL).index("Z")]
    assert np.array_equal(kept[:, motion.FIRST_SIGN], lent) and not kept[:, motion.FIRST_SIGN + 1].any()


def test_another_alphabet_inherits_the_signs_that_it_shares():
    tables = {sign: LSM.movement_tables[sign] for sign in ("Z", "J")}
    weights = train_movements(dataclasses.replace(LSM, movement_tables=tables), {}, [], 1, start=LSM)
    for ours, sign in enumerate(tables, motion.FIRST_SIGN):
        theirs = motion.FIRST_SIGN + motion.moving_signs(LSM).index(sign)
        assert weights["verdict"][0, :, ours] == pytest.approx(
            LSM.movement_weights["verdict"][0, :, theirs], abs=0.01
        )
