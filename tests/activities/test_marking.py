import itertools

import cv2
import numpy as np
import pytest

from appliance.activities.hints import Hint, find_hint
from appliance.activities.marking import RULE
from appliance.activities.view import Say
from appliance.alphabets import shipped_alphabet
from appliance.errors import ModelError
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, shipped_model
from tests.activities.pupil import Likeness

LSM, ASL = shipped_alphabet("lsm"), shipped_alphabet("asl")


def test_marking_is_lenient_except_between_near_letters():
    assert RULE.accepts({"B": 0.15, "F": 0.85}, "B", LSM.near_letters("B"))
    assert not RULE.accepts({"U": 0.15, "R": 0.85}, "U", LSM.near_letters("U"))
    assert not RULE.accepts({"V": 0.05, "W": 0.95}, "V", LSM.near_letters("V"))
    assert not RULE.accepts({"B": 0.001, "F": 0.5, "W": 0.499}, "B", LSM.near_letters("B"))
    assert not RULE.accepts({}, "B", LSM.near_letters("B"))


@pytest.fixture(scope="module")
def shipped():
    return {name: Classifier(load_model(shipped_model(name))) for name in ("lsm", "asl")}


@pytest.mark.parametrize("side", [1, -1], ids=["right", "taken for the other hand"])
@pytest.mark.parametrize(
    ("alphabet", "made", "asked", "say", "fingers"),
    [
        ("lsm", "V", "W", Say.STRAIGHTEN, "ring"),
        ("lsm", "W", "V", Say.BEND, "ring"),
        ("lsm", "G", "H", Say.STRAIGHTEN, "middle"),
        ("lsm", "H", "G", Say.BEND, "middle"),
        ("lsm", "U", "V", Say.SPREAD, "index middle"),
        ("lsm", "V", "U", Say.JOIN, "index middle"),
        ("lsm", "U", "R", Say.CROSS, "index middle"),
        ("lsm", "A", "L", Say.STRAIGHTEN, "index"),
        ("lsm", "B", "U", Say.BEND, "ring little"),
        ("lsm", "S", "T", Say.THUMB_BETWEEN, "thumb"),
        ("lsm", "C", "O", Say.CLOSE_RING, "thumb"),
        ("asl", "I", "Y", Say.THUMB_OUT, "thumb"),
        ("asl", "Y", "I", Say.THUMB_IN, "thumb"),
    ],
)
def test_the_hint_names_what_differs(shipped, alphabet, made, asked, say, fingers, side):
    poses = shipped_alphabet(alphabet).poses
    tilted = poses[made] * (side, 1, 1) @ cv2.Rodrigues(np.array([0.1, -0.15, 0.1]))[0]
    assert find_hint(shipped[alphabet], tilted, asked, shipped_alphabet(alphabet)) == Hint(
        say, tuple(fingers.split())
    )


def test_a_hand_that_only_points_the_wrong_way_is_told_to_turn():
    likeness = Likeness()
    pose = likeness.alphabet.poses["U"]
    lying = pose @ cv2.Rodrigues(np.array([0, 0, np.pi / 2]))[0]
    assert find_hint(likeness, lying, "U", LSM) == Hint(Say.POINT_UP)


def test_a_thumb_hint_adds_a_turn_only_where_the_thumb_alone_would_not_pass():
    poses = ASL.poses

    class Strict:
        def score_pose(self, pose):
            return {"I": float(np.abs(pose - poses["I"]).max() < 0.1)}

    upright = poses["I"].copy()
    upright[2:5, 0] += (0.2, 0.6, 1.0)
    lying = upright @ cv2.Rodrigues(np.array([0, 0, np.pi / 2]))[0]
    assert find_hint(Strict(), lying, "I", ASL) == Hint(Say.THUMB_IN, ("thumb",), Say.TURN)
    assert find_hint(Strict(), upright, "I", ASL) == Hint(Say.THUMB_IN, ("thumb",))


def test_no_hint_is_given_unless_following_it_passes():
    class Unmoved(Likeness):
        def score_pose(self, pose):
            return {"NOTHING": 1.0}

    poses = LSM.poses
    for made, asked in itertools.permutations("AGHUVW", 2):
        assert find_hint(Unmoved(), poses[made], asked, LSM) is None


def test_half_a_mend_is_no_hint_even_if_the_model_would_pass_it():
    class Lenient(Likeness):
        def score_pose(self, pose):
            return {"L": min(float(np.linalg.norm(pose[8])) / 2, 1)}

    poses = LSM.poses
    assert find_hint(Lenient(), poses["A"], "L", LSM) == Hint(Say.STRAIGHTEN, ("index",))
    assert find_hint(Lenient(), poses["I"], "L", LSM) is None


def test_a_model_that_reads_only_pictures_gives_no_hint():
    class Plain(Likeness):
        def score_pose(self, pose):
            raise ModelError("it reads pictures only")

    poses = LSM.poses
    assert find_hint(Plain(), poses["V"], "W", LSM) is None


def test_a_finger_that_the_tracker_misplaces_is_taken_from_the_letter_that_was_read(shipped):
    tracked_as_h = LSM.poses["H"]
    assert find_hint(shipped["lsm"], tracked_as_h, "H", LSM, seen_as="G") == Hint(Say.STRAIGHTEN, ("middle",))


def test_a_hint_that_would_only_lead_to_a_near_letter_gets_a_second_step():
    narrow_w = LSM.poses["U"].copy()
    narrow_w[13:17] = LSM.poses["W"][13:17]
    assert find_hint(Likeness(), narrow_w, "V", LSM) == Hint(Say.BEND, ("ring",), Say.SPREAD_OTHERS)
