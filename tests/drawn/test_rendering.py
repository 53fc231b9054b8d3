import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from appliance.alphabets import shipped_alphabet
from appliance.drawn.performance import Performance
from appliance.drawn.rendering import Look, draw_hand, place
from appliance.drawn.signer import WALL, DrawnSigner
from appliance.vision.tracker import open_tracker

POSES = shipped_alphabet("lsm").poses
WRIST, PALM_PX = (200, 270), 100


def drawn(letter, left=False, look=None, wrist=WRIST):
    canvas = np.zeros((400, 401, 3), np.uint8)
    points = place(POSES[letter], wrist, PALM_PX, left)
    draw_hand(canvas, points, left, look)
    return canvas, points


def colour_at(canvas, point):
    return canvas[round(float(point[1])), round(float(point[0]))].astype(int)


def is_nail(colour):
    return colour[0] > 0.9 * colour[1]


def test_every_landmark_lies_on_the_hand_and_the_corners_are_untouched():
    canvas, points = drawn("W")
    assert all(colour_at(canvas, point).sum() > 60 for point in points)
    assert not canvas[:30].any() and not canvas[:, :60].any()


@pytest.mark.parametrize("left", [False, True])
def test_nails_show_on_the_back_of_the_hand_only(left):
    back, points = drawn("H", left)
    assert is_nail(colour_at(back, points[8]))
    palm, points = drawn("V", left)
    assert not is_nail(colour_at(palm, points[8]))


def test_a_left_hand_is_the_mirror_of_a_right():
    look = Look(light=(0, -0.5, -0.8))
    right, left = drawn("R", look=look)[0], drawn("R", left=True, look=look)[0]
    assert np.abs(right[:, ::-1].astype(int) - left).mean() < 0.5


def test_an_outline_parts_the_thumb_from_the_palm_behind_it():
    def darkest_below_the_thumb(look):
        canvas, points = drawn("B", look=look)
        x, y = np.rint(points[4, :2]).astype(int)
        return canvas[y : y + 20, x, 2].min()

    assert darkest_below_the_thumb(Look()) < 0.7 * darkest_below_the_thumb(Look(outline=0))


def test_skin_light_and_thickness_are_options():
    plain, points = drawn("V")
    dark = drawn("V", look=Look(skin=(50, 70, 110)))[0]
    assert colour_at(dark, points[0])[2] == pytest.approx(colour_at(plain, points[0])[2] * 110 / 216, abs=3)
    assert drawn("V", look=Look(thickness=1.15))[0].any(axis=2).sum() > 1.04 * plain.any(axis=2).sum()
    lit = drawn("V", look=Look(light=(1, 0, -0.3)))[0]
    assert colour_at(lit, points[0] + (18, 30, 0))[2] > colour_at(lit, points[0] + (-18, 30, 0))[2] + 20


def test_a_hand_at_the_edge_is_cut_off_and_one_outside_draws_nothing():
    whole, cut = drawn("B")[0], drawn("B", wrist=(0, 270))[0]
    assert np.abs(whole[:, 200:].astype(int) - cut[:, :201]).mean() < 0.5
    assert not drawn("B", wrist=(-900, 270))[0].any()


@settings(max_examples=60)
@given(arrays(float, (21, 3), elements=st.floats(-300, 300) | st.just(np.nan)), st.booleans())
@pytest.mark.filterwarnings("error")
def test_any_points_draw_without_a_fault_and_only_inside_the_view(points, left):
    canvas = np.zeros((80, 80, 3), np.uint8)
    draw_hand(canvas[10:70, 10:70], points, left)
    canvas[10:70, 10:70] = 0
    assert not canvas.any()


def test_the_signer_films_the_whole_performance_inside_the_picture():
    performance = Performance(shipped_alphabet("lsm"), "ZM J")
    signer = DrawnSigner(performance, (320, 240))
    frames = list(signer.frames(4))
    assert [frame.seconds for frame in frames] == [count / 4 for count in range(len(frames))]
    assert performance.duration - frames[-1].seconds < 1 / 4
    assert any((frame.pixels == WALL).all() for frame in frames)  # the hand is down between words
    for frame in frames:
        if any(sign.seconds <= frame.seconds <= sign.until_seconds for sign in performance.formed):
            points = signer.points_at(frame.seconds)[:, :2]
            assert (points > 0).all() and (points < (320, 240)).all()


@pytest.mark.parametrize("left", [False, True])
@pytest.mark.parametrize("name", ["lsm", "asl"])
def test_the_tracker_finds_and_follows_every_letter(name, left):
    alphabet, tracker, errors = shipped_alphabet(name), open_tracker(), {}
    for letter in alphabet.letters:
        signer = DrawnSigner(Performance(alphabet, letter, left=left, enters=False))
        tracker.reset()
        *_, hand = (tracker.follow(signer.frame_at(seconds)) for seconds in (0, 0.05, 0.1))
        assert hand, letter
        errors[letter] = np.linalg.norm((hand.points - signer.points_at(0.1))[:, :2], axis=1).mean()
    # One finger in the wrong place makes about 0.15 palms.
    assert {letter for letter, error in errors.items() if error > 0.14 * signer.palm_px} == set()
