import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.alphabets import Alphabet, CannotSpellError, shipped_alphabet
from appliance.alphabets.movement import between, placed
from appliance.drawn.performance import Performance
from appliance.vision.hand import BONES, FINGER_BONES

LSM, ASL = shipped_alphabet("lsm"), shipped_alphabet("asl")


def test_the_letters():
    assert "".join(LSM.still_letters) == "ABCDEFGHILMNOPRSTUVWY"
    assert ("".join(LSM.moving_letters), "".join(ASL.moving_letters)) == ("JKÑQXZ", "JZ")
    assert len(ASL.still_letters) == 24
    for alphabet in (LSM, ASL):
        assert all(alphabet.poses[letter].shape == (21, 3) for letter in alphabet.letters)
        for movement in alphabet.movements.values():
            assert movement.base in (None, *alphabet.still_letters)
            assert set(movement.also_made_with) <= set(alphabet.letters)


def test_an_alphabet_without_poses_cannot_be_drawn():
    with pytest.raises(CannotSpellError, match="no drawn hand"):
        Performance(Alphabet.bare("greek", "ΑΒ"), "αβ")


def test_the_channels_are_in_the_signers_terms():
    """An unmirrored camera shows the signer's right on its left, and forward as nearer."""
    pose = ASL.poses["L"]

    def moved(channel, amount, joint):
        return placed(pose, np.eye(6)[channel] * amount)[joint] - pose[joint]

    assert moved(0, 1, 0) == pytest.approx((-1, 0, 0)) and moved(1, 1, 0) == pytest.approx((0, -1, 0))
    assert (
        moved(2, 1, 8)[1] < 0 and moved(3, 30, 8)[0] < 0 and moved(4, 30, 8)[2] < 0 and moved(5, 30, 4)[2] > 0
    )


def test_the_taught_j_goes_down_and_hooks_up_and_z_goes_right_down_left_right():
    def path(sign):
        movement = LSM.movements[sign]
        return placed(LSM.poses[sign], movement.variants[0].place_at(np.linspace(0, 1, 31)))[:, movement.tip]

    j, z = path("J"), path("Z")[::10]
    assert j[:, 1].max() - j[0, 1] > 1.5 and j[:, 1].max() - j[-1, 1] > 0.5 and j[-1, 0] > j[0, 0] + 0.5
    assert np.sign(np.diff(z[:, 0])).tolist() == [-1, 1, -1] and z[2, 1] > z[1, 1] + 1


@given(st.sampled_from(list(LSM.poses)), st.sampled_from(list(LSM.poses)), st.floats(0, 1))
def test_between_two_letters_no_bone_shrinks(first, last, share):
    start, end = LSM.poses[first], LSM.poses[last]
    assert between(start, end, 0) == pytest.approx(start, abs=1e-5)
    assert between(start, end, 1) == pytest.approx(end, abs=1e-4)
    lengths = [
        [np.linalg.norm(pose[a] - pose[b]) for a, b in BONES] for pose in (start, between(start, end, share))
    ]
    assert lengths[1] == pytest.approx(lengths[0], abs=0.03)


def test_a_closing_finger_passes_in_front_of_the_palm():
    tip = FINGER_BONES["middle"][-1][-1]
    assert between(ASL.poses["B"], ASL.poses["S"], 0.5)[tip, 2] < -0.2


@settings(max_examples=25)
@given(
    st.lists(st.text(LSM.letters, min_size=1, max_size=4), min_size=1, max_size=2),
    st.integers(0, 8),
    st.floats(0.5, 2),
)
def test_a_performance_makes_each_sign_in_order_and_never_jumps(words, variant, speed):
    performance = Performance(LSM, " ".join(words), speed=speed, variant=variant)
    assert "".join(sign.sign for sign in performance.formed) == "".join(words)
    times = [
        t for sign in performance.formed for t in (sign.seconds, sign.complete_seconds, sign.until_seconds)
    ]
    assert times == sorted(times) and times[-1] < performance.duration
    for seconds in np.random.default_rng(0).uniform(0, performance.duration, 20).tolist() + times:
        before, after = performance.pose_at(seconds - 1e-4), performance.pose_at(seconds + 1e-4)
        assert before is None or after is None or np.abs(after - before).max() < 0.05


def test_the_hand_is_down_between_words_and_a_left_hand_is_the_mirror_image():
    right, left = (Performance(LSM, "A Z", speed=3, left=left, tremor=0.05) for left in (False, True))
    down = [t for t in np.arange(0, right.duration, 0.01) if right.pose_at(t) is None]
    assert down[-1] - down[0] > 1.5
    moment = right.formed[1].seconds + 0.2
    assert [sign.sign for sign in right.formed if sign.seconds <= moment <= sign.until_seconds] == ["Z"]
    assert left.pose_at(moment) == pytest.approx(right.pose_at(moment) * (-1, 1, 1))
    assert right.pose_at(right.duration + 0.1) is None and Performance(LSM, " ").pose_at(0) is None
