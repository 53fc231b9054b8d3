"""Training the movement networks, on the drawn hand's poses in place of photos."""

import numpy as np
import pytest

from appliance.alphabets import REST, load_alphabet
from appliance.spelling import motion
from appliance.spelling.hand_geometry import HandGeometry
from tools.movements import train
from training.movements import handshapes, learning
from training.movements.random_choices import RandomChoices
from training.movements.rehearsal import Rehearsal

ASL = load_alphabet("asl")


@pytest.fixture(scope="module")
def tracked():
    random, poses = np.random.default_rng(0), {}
    for name in ("lsm", "asl"):
        own = load_alphabet(name).poses
        poses[name] = {label: pose + random.normal(0, 0.03, (4, 21, 3)) for label, pose in own.items()}
        poses[name]["SPACE"] = poses[name][REST]
    return {**poses, handshapes.DRAWN: poses["asl"]}


def test_the_gradients_are_those_of_the_loss():
    random = np.random.default_rng(0)
    weights = {name: value.astype(float) for name, value in learning.first_weights(5, 3, random).items()}
    inputs, allowed = random.normal(size=(6, 2, 5)), random.random((6, 2, 2, 3)) < 0.4
    allowed[..., 0] |= ~allowed.any(axis=-1)
    _, found = learning.gradients(weights, inputs, allowed)
    for name, value in weights.items():
        nudge = random.normal(0, 1e-6, value.shape)
        up, down = (
            learning.gradients({**weights, name: value + s * nudge}, inputs, allowed)[0] for s in (1, -1)
        )
        assert (up - down) / 2 == pytest.approx((found[name] * nudge).sum(), rel=1e-3), name


def test_a_run_of_hands_gives_the_features_that_the_station_computes_one_by_one():
    points = np.random.default_rng(0).normal(size=(3, 21, 3))
    run = motion.features(HandGeometry.of(points[:2]), HandGeometry.of(points[1:]), np.array([[0.1], [0.2]]))
    assert run[1] == pytest.approx(
        motion.features(HandGeometry.of(points[1]), HandGeometry.of(points[2]), np.array([0.2])), abs=1e-5
    )


def test_training_is_seeded_and_learns(tracked):
    weights = train(ASL, tracked, [], 100, seed=1)
    assert all(
        np.array_equal(*pair)
        for pair in zip(*(train(ASL, tracked, [], 2, 1).values() for _ in "12"), strict=True)
    )
    random, pools = RandomChoices(5), handshapes.gather(ASL, motion.watched_signs(ASL)[1:], tracked)
    runs = [Rehearsal(ASL, pools, {}, random) for _ in range(60)]
    inputs, allowed = (
        np.stack([getattr(run, name) for run in runs], axis=1) for name in ("inputs", "allowed")
    )
    assert np.isfinite(inputs).all() and allowed.any(axis=-1).all()
    untrained = learning.first_weights(inputs.shape[-1], allowed.shape[-1], random)
    assert (
        learning.gradients(weights, inputs, allowed)[0]
        < learning.gradients(untrained, inputs, allowed)[0] / 3
    )
