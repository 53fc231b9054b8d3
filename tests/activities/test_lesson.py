import random

import pytest

from appliance.activities.courses import WeakestFirst
from appliance.activities.view import Mark, Say
from appliance.classroom.progress import Outcome, Tally, Try
from appliance.sighting import Advice
from appliance.spelling.events import Typed
from tests.activities.pupil import Pupil


def seated(folder, activity="learn", **options):
    pupil = Pupil(folder, activity, ["Ana"], **options)
    pupil.choose("Ana")
    return pupil


@pytest.fixture
def ana(tmp_path):
    return seated(tmp_path)


@pytest.mark.parametrize("fps", [5, 15, 30])
def test_a_held_letter_passes_and_a_passing_shape_does_not(tmp_path, fps):
    pupil = seated(tmp_path, fps=fps)
    assert (pupil.view.letter, pupil.view.reference.text, pupil.view.say) == ("A", "A", Say.COPY)
    assert pupil.hold("A", 0.2).mark is None
    pupil.hold("S", 0.6)
    assert pupil.hold("A", 0.7).mark is Mark.RIGHT
    assert pupil.hold("A", 1.4).letter == "B"
    assert pupil.counts("Ana") == {"A": (1, 0, 0)}


def test_the_last_letter_still_held_is_no_try_at_the_next(ana):
    view = ana.hold("A", 10)
    assert (view.letter, view.mark) == ("B", None)
    assert ana.counts("Ana") == {"A": (1, 0, 0)}


def test_a_mistake_gets_a_hint_and_counts_once_however_long_it_is_held(ana):
    ana.skip_to("W")
    view = ana.hold("V", 10)
    assert (view.mark, view.say, view.fingers) == (Mark.NOT_YET, Say.STRAIGHTEN, ("ring",))
    assert ana.hold("W", 1).mark is Mark.RIGHT
    assert ana.progress.tallies("Ana")["lsm"]["W"] == Tally(1, 1, 0, {"V": 1})


def test_a_mistake_that_no_one_change_mends_is_named_without_a_hint(ana):
    view = ana.hold("M", 3)
    assert (view.say, view.about, view.fingers) == (Say.LOOKS_LIKE, "M", ())


@pytest.mark.parametrize(
    ("shape", "advice", "say"),
    [(None, None, Say.UNSEEN), (None, Advice.MORE_LIGHT, Say.MORE_LIGHT), ("V", Advice.CUT_OFF, Say.CUT_OFF)],
)
def test_a_hand_that_cannot_be_seen_never_counts(ana, shape, advice, say):
    view = ana.hold(shape, 50, advice=advice)
    assert (view.letter, view.mark, view.say) == ("A", Mark.UNSEEN, say)
    assert ana.counts("Ana") == {}


def test_a_resting_hand_counts_for_nothing(ana):
    ana.hold("REST", 150)
    assert ana.counts("Ana") == {}


@pytest.mark.parametrize("buttons", [True, False])
def test_after_three_tries_lowering_the_hand_moves_on(tmp_path, buttons):
    pupil = seated(tmp_path, buttons=buttons)
    for shape in "VCM":
        assert pupil.hold(shape, 3).mark is Mark.NOT_YET
    assert pupil.hold("M", 4).say is (Say.OFFER_BUTTON if buttons else Say.OFFER)
    assert pupil.hold(None, 2).say is Say.OFFER
    assert pupil.hold(None, 1.5).say is Say.MOVING_ON
    assert pupil.hold(None, 1.5).letter == "B"
    assert pupil.counts("Ana") == ({"A": (0, 3, 1)} if buttons else {})


def test_the_offer_can_be_ignored(ana):
    for shape in "VCM":
        ana.hold(shape, 3)
    assert ana.hold("A", 1).mark is Mark.RIGHT


def test_no_one_is_stuck_on_one_shape_that_the_model_misreads(tmp_path):
    assert seated(tmp_path, buttons=False).hold("S", 70).letter == "B"


def test_no_one_is_stuck_on_a_shape_that_the_tracker_keeps_losing(tmp_path):
    pupil = seated(tmp_path, buttons=False)
    for _ in range(5):
        pupil.hold("REST", 0.5)
        pupil.hold(None, 6)
    assert pupil.view.letter == "B"


def test_a_moving_letter_needs_its_movement(ana):
    ana.skip_to("J")
    assert ana.hold("I", 1, [Typed("I", 1, 0)]).mark is None
    assert ana.hold("I", 4).say is Say.MOVE
    assert ana.hold("I", 0.5, [Typed("J", 1, 0)]).mark is Mark.RIGHT


def test_waiting_in_the_right_shape_for_the_movement_is_no_miss(ana):
    ana.skip_to("J")
    ana.hold("I", 6)
    assert "J" not in ana.counts("Ana")


def test_the_drawn_hand_follows_the_pupils_side_without_flicker(ana):
    assert not ana.hold("REST", 0.3, left=True).reference.left
    assert ana.hold("REST", 1, left=True).reference.left
    assert ana.hold("REST", 0.3).reference.left
    assert ana.hold("A", 1, left=True).mark is Mark.RIGHT


def test_learning_goes_through_the_alphabet_and_resumes_for_each_pupil(tmp_path):
    pupil = seated(tmp_path)
    pupil.skip_to("D")
    assert seated(tmp_path).view.letter == "D"
    pupil.skip_to("Z")
    pupil.press(1)
    assert pupil.hold(None, 2).say is Say.FINISHED
    assert pupil.hold(None, 3).letter == "A"
    assert "".join(dict.fromkeys(view.letter for view in pupil.views)) == "ABCDEFGHIJKLMNÑOPQRSTUVWXYZ"


def test_a_quiz_starts_with_the_weakest_letter_and_helps_only_after_two_misses(tmp_path):
    old = [Try("Ana", "lsm", "B", "quiz", Outcome.MISSED)] * 30
    since = [Try("Ana", "lsm", "B", "quiz", Outcome.RIGHT)] * 6 + [
        Try("Ana", "lsm", "W", "quiz", Outcome.MISSED)
    ]
    seated(tmp_path).progress.record(old + since)
    pupil = seated(tmp_path, "quiz")
    assert (pupil.view.letter, pupil.view.reference) == ("W", None)
    assert pupil.hold("V", 3).reference is None
    assert pupil.hold("C", 3).reference.text == "W"


def test_weak_letters_come_back_sooner_but_never_hog_the_quiz():
    course, asked = WeakestFirst("ABCDEFGHIJKLMNOP", {"C": Tally(0, 2)}, random.Random(0)), []
    for _ in range(40):
        asked.append(course.task)
        course.advance(easy=course.task != "C")
    assert [turn for turn, letter in enumerate(asked) if letter == "C"][:4] == [0, 3, 8, 17]
    assert len(set(asked[:20])) == 16


def test_a_word_shows_its_accents_and_is_signed_without_them(tmp_path):
    pupil = seated(tmp_path, "words", words=["MÁS", "SOL"])
    assert (pupil.hold("M", 0.6).word, pupil.view.position, pupil.view.letter) == ("MÁS", 1, "A")
    pupil.hold("A", 0.6)
    assert (pupil.hold("S", 0.6).mark, pupil.spoken) == (Mark.RIGHT, ["MÁS"])
    assert pupil.hold(None, 3).word == "SOL"


def test_the_next_word_may_start_with_the_last_ones_letter(tmp_path):
    pupil = seated(tmp_path, "words", words=["MÁS", "SOL"])
    for letter in "MAS":
        pupil.hold(letter, 0.6)
    pupil.hold(None, 2)
    assert pupil.hold("S", 1.5).letter == "O"


@pytest.mark.parametrize(
    "double",
    [lambda p: p.hold("L", 0.1, [Typed("L", 1, 0)]), lambda p: (p.hold("REST", 0.3), p.hold("L", 0.6))],
)
def test_a_double_letter_needs_a_slide_or_forming_again(tmp_path, double):
    pupil = seated(tmp_path, "words", words=["LLAVE"])
    assert pupil.hold("L", 0.25, [Typed("L", 1, 0)]).position == 1  # what free spelling types, passes
    view = pupil.hold("L", 5)
    assert (view.position, view.say) == (1, Say.AGAIN)
    double(pupil)
    assert pupil.view.position == 2


def test_a_word_with_a_skipped_letter_is_not_praised(tmp_path):
    pupil = seated(tmp_path, "words", words=["SI", "NO"])
    pupil.press(1)
    view = pupil.hold("I", 0.6)
    assert (view.say, view.skipped, pupil.spoken) == (Say.MOVING_ON, (0,), [])
    assert pupil.counts("Ana") == {"S": (0, 0, 1), "I": (1, 0, 0)}


def test_a_miss_that_is_the_words_next_letter_passes_after_a_skip(tmp_path):
    pupil = seated(tmp_path, "words", words=["ALA"])
    pupil.hold("L", 3)
    pupil.press(1)
    assert pupil.hold("L", 0.6).position == 2
