import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import shipped_alphabet
from appliance.drawn.rendering import place
from appliance.vision.annotate import annotate
from appliance.vision.hand import Hand
from appliance.vision.region import Region
from tests.filming import room

POSES = shipped_alphabet("lsm").poses
letters, places = st.sampled_from(sorted(POSES)), st.tuples(st.floats(-200, 900), st.floats(-200, 700))


@given(letters, places, st.floats(10, 300), st.floats(-3, 3))
def test_the_region_moves_turns_and_grows_with_the_hand(letter, wrist, palm, angle):
    plain = Region.of_landmarks(POSES[letter] * 100)
    turn = np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]])
    x, y, _ = turn @ (plain.x, plain.y, 0) * palm / 100 + (*wrist, 0)
    expected = Region(x, y, plain.side * palm / 100, plain.angle + angle)
    assert Region.of_landmarks(place(POSES[letter] @ turn.T, wrist, palm)).distance(expected) < 1e-3


@given(letters, places, st.floats(10, 300), st.booleans())
def test_a_pose_is_the_same_for_any_place_size_and_side(letter, wrist, palm, left):
    assert np.allclose(Hand(place(POSES[letter], wrist, palm, left), left).pose, POSES[letter], atol=0.02)


@given(letters, places, st.floats(0, 900), st.sampled_from(["paper", "coloured"]))
def test_a_crop_has_one_size_even_off_the_edge(letter, wrist, palm, style):
    crop = annotate(room(), Hand(place(POSES[letter], wrist, palm), False), style)
    assert (crop.shape, crop.dtype) == ((200, 200, 3), np.uint8)


@pytest.mark.parametrize("style", ["paper", "coloured"])
def test_a_left_hand_is_mirrored_into_a_right_one(style):
    pixels, points = room(("L", (300, 350), 100)), place(POSES["L"], (300, 350), 100)
    right = annotate(pixels, Hand(points, False), style)
    left = annotate(cv2.flip(pixels, 1), Hand(points * (-1, 1, 1) + (639, 0, 0), True), style)
    assert cv2.absdiff(left, right).mean() < cv2.absdiff(left, cv2.flip(right, 1)).mean() / 4


def test_the_papers_crop_is_centred_in_a_blue_frame():
    crop = annotate(room(), Hand(place(POSES["Y"], (500, 200), 90), False), "paper")
    assert all((edge == (0, 0, 255)).all() for edge in (crop[0], crop[-1], crop[:, 0], crop[:, -1]))
    joints = np.argwhere((crop[..., 0] > 200) & (crop[..., 1] < 60))
    assert (joints.min(axis=0) + joints.max(axis=0)) / 2 == pytest.approx((100, 100), abs=2)


def test_the_coloured_crop_is_the_same_in_dim_light():
    pixels, hand = room(("L", (300, 350), 100)), Hand(place(POSES["L"], (300, 350), 100), False)
    assert cv2.absdiff(annotate(pixels, hand, "coloured"), annotate(pixels // 3, hand, "coloured")).mean() < 2


@given(places, st.floats(50, 700), st.sampled_from([cv2.BORDER_REPLICATE, cv2.BORDER_CONSTANT]))
def test_the_quick_upright_cut_matches_the_general_one(centre, side, border):
    pixels = cv2.GaussianBlur(room(("L", (300, 350), 100)), (0, 0), 3)
    upright, turned = (Region(*centre, side, angle).cut(pixels, 96, border) for angle in (0, 1e-9))
    assert cv2.absdiff(upright, turned).mean() < 3
