import itertools
from dataclasses import replace

import pytest

from appliance.activities.events import RoundEnded
from appliance.activities.view import Action, Mark, Mastery, Say, Summary
from appliance.alphabets import REST, shipped_alphabet
from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import Outcome, Try
from appliance.sighting import Advice
from appliance.spelling.events import Typed
from tests.activities.pupil import Likeness, Pupil, seated


@pytest.fixture
def ana(tmp_path):
    return seated(tmp_path)


def play(pupil, answer=lambda view: view.letter):
    """A round of letters; returns what was asked. An answer of "" skips."""
    asked = []
    while not pupil.view.summary:
        asked.append(pupil.view.letter)
        steps = pupil.view.steps
        pupil.sign(letters) if (letters := answer(pupil.view)) else pupil.press(1)
        pupil.until(lambda view, steps=steps: view.steps != steps)
    return "".join(asked)


@pytest.mark.parametrize("fps", [5, 15, 30])
def test_where_the_decoder_is_silent_a_held_letter_passes_and_a_passing_shape_does_not(tmp_path, fps):
    pupil = seated(tmp_path, letters="BC", fps=fps)
    assert (pupil.view.letter, pupil.view.reference.text, pupil.view.say) == ("B", "B", Say.COPY)
    assert pupil.hold("B", 0.6).mark is None
    pupil.hold("S", 0.8)
    assert pupil.hold("B", 1.5).mark is Mark.RIGHT
    assert pupil.hold("B", 12).letter == "C"
    assert pupil.marks == ["B+"]


def test_trying_shapes_in_turn_costs_a_miss_each(tmp_path):
    pupil = seated(tmp_path, "words", words=["BED"])
    pupil.sign("ABCDEFD")
    assert pupil.marks == ["B-A", "B+", "E-C", "E-D", "E+", "D-F", "D+"]
    assert pupil.until(lambda view: view.summary).summary == Summary(0, 3, 0, ("B", "E", "D"))


def test_a_wrong_letter_gets_its_hint_at_an_ordinary_pace(tmp_path):
    pupil = seated(tmp_path, letters="W")
    pupil.hold(REST, 2)
    view = pupil.sign("V", 0.4)
    assert (view.mark, view.say, view.fingers) == (Mark.NOT_YET, Say.STRAIGHTEN, ("ring",))


@pytest.mark.parametrize(("still", "moving"), ["DZ", "IJ", "YJ", "NÑ", "PK"])
def test_a_moving_letter_does_not_pass_for_its_still_twin(tmp_path, still, moving):
    pupil = seated(tmp_path, letters=still)
    since = pupil.seconds + 0.1
    pupil.hold(still, 1.8, unsettled=still)
    for shift in range(0, 200, 20):
        pupil.hold(still, 0, shift=(shift, 0), unsettled=moving)
    pupil.hold(still, 0.4, [Typed(moving, 1.0, pupil.seconds, since_seconds=since)], shift=(200, 0))
    view = pupil.hold(still, 5, shift=(200, 0))
    assert (pupil.marks, view.say, view.about) == ([f"{still}-{moving}"], Say.KEEP_STILL, moving)
    assert pupil.sign(still).mark is Mark.RIGHT


def test_a_word_is_not_completed_by_its_letters_twins(tmp_path):
    pupil = seated(tmp_path, "words", words=["NIÑO"])
    assert pupil.sign("ÑIÑO").position == 0
    assert pupil.sign("NINO").position == 2
    assert pupil.marks[-4:] == ["N+", "I+", "Ñ-N", "Ñ-O"]


def test_waiting_in_a_moving_letters_first_shape_is_a_miss_only_if_it_never_moves(tmp_path):
    pupil = seated(tmp_path, letters="JÑ")
    pupil.hold(REST, 2)
    assert pupil.sign("I", 2).say is Say.MOVE
    pupil.hold("I", 2)
    assert pupil.sign("J").mark is Mark.RIGHT
    pupil.until(lambda view: view.letter == "Ñ")
    pupil.sign("N", 2)
    pupil.hold("N", 10)
    assert pupil.marks == ["J+", "Ñ-N"]


def test_a_letter_that_settles_after_it_has_passed_is_no_try_at_the_next(tmp_path):
    pupil = seated(tmp_path, "words", words=["BB"])
    since = pupil.seconds
    pupil.hold("B", 1.5)
    pupil.hold("B", 3, [Typed("B", 1.0, pupil.seconds + 3, since_seconds=since)])
    assert (pupil.marks, pupil.view.say) == (["B+"], Say.AGAIN)
    pupil.hold(REST, 0.3)
    assert pupil.hold("B", 1.5).mark is Mark.RIGHT


def test_a_fluent_signer_may_run_ahead_of_the_marks_and_gets_a_best_pace(tmp_path):
    pupil = seated(tmp_path, "words", words=["LLAVE", "SOL"])
    start = pupil.seconds + 0.1
    late = [
        Typed(letter, 1.0, start + 1.5, since_seconds=start + (at != 1) * at / 4)
        for at, letter in enumerate("LLAVE")
    ]
    assert pupil.hold("E", 1.5, late, unsettled="LLAVE").mark is Mark.RIGHT
    pupil.sign("SOL", 1)
    assert pupil.until(lambda view: view.summary).summary == Summary(8, 8, pace=240, best_pace=240)
    assert pupil.view.mark is Mark.RIGHT
    pupil.files.catch_up()
    assert pupil.progress.standing(pupil.progress.find("Ana").id, "lsm").best_pace == 240


def test_a_held_mistake_counts_once(tmp_path):
    pupil = seated(tmp_path, letters="W")
    since = pupil.seconds + 0.1
    pupil.hold("V", 4)
    view = pupil.hold("V", 6, [Typed("V", 1.0, pupil.seconds, since_seconds=since)])
    assert (view.say, view.fingers, pupil.marks) == (Say.STRAIGHTEN, ("ring",), ["W-V"])


def test_a_mistake_that_no_one_change_mends_is_named_without_a_hint(ana):
    view = ana.sign("M", 2.5)
    assert (view.say, view.about, view.fingers) == (Say.LOOKS_LIKE, "M", ())


@pytest.mark.parametrize(
    ("shape", "advice", "say"),
    [(None, None, Say.UNSEEN), (None, Advice.MORE_LIGHT, Say.MORE_LIGHT), ("V", Advice.CUT_OFF, Say.CUT_OFF)],
)
def test_a_hand_that_cannot_be_seen_never_counts(ana, shape, advice, say):
    view = ana.hold(shape, 12, advice=advice)
    assert (view.letter, view.mark, view.say, ana.marks) == ("A", Mark.UNSEEN, say, [])


def test_a_resting_hand_stores_nothing(ana):
    ana.hold(REST, 150)
    assert ana.counts("Ana") == {}


@pytest.mark.parametrize("buttons", [True, False])
def test_after_three_tries_lowering_the_hand_moves_on(tmp_path, buttons):
    pupil = seated(tmp_path, buttons=buttons)
    pupil.sign("VCM")
    assert pupil.hold("M", 6).say is (Say.OFFER_BUTTON if buttons else Say.OFFER)
    assert pupil.hold(None, 3.5).say is Say.MOVING_ON
    assert pupil.hold(None, 2).letter == "B"
    assert pupil.counts("Ana") == {"A": (0, 3, 1)}


def test_no_one_is_stuck_on_one_shape_that_the_model_misreads(tmp_path):
    assert seated(tmp_path, buttons=False).hold("S", 70).letter == "B"


def test_the_drawn_hand_follows_the_pupils_side_without_flicker(ana):
    assert not ana.hold(REST, 0.3, left=True).reference.left
    assert ana.hold(REST, 1, left=True).reference.left
    assert ana.hold(REST, 0.3).reference.left


def test_one_right_and_nine_skips_is_one_in_ten_and_gets_no_tick(tmp_path):
    pupil = seated(tmp_path, "quiz", letters="ABCDEFGHILO")
    play(pupil, lambda view: view.letter if view.steps[0] == 0 else "")
    summary = pupil.view.summary
    assert (summary.right, summary.asked, summary.skipped) == (1, 10, 9)
    assert (pupil.view.mark, pupil.view.say) == (None, Say.KEEP_PRACTISING)
    assert [ended.summary for ended in pupil.outputs(RoundEnded)] == [summary]
    assert not any(view.mark is Mark.RIGHT for view in pupil.views if view.steps and view.steps[0])


def test_learning_goes_through_the_alphabet_and_comes_back_to_a_skipped_letter(tmp_path):
    pupil, asked = seated(tmp_path), ""
    for _ in range(3):
        asked += play(pupil, lambda view: view.letter.replace("D", ""))
        pupil.press(1)
        pupil.choose(Action.STAY)
    assert asked == "ABCDEFGHIJKLMNÑOPQRSTUVWXYZ"
    assert seated(tmp_path).view.letter == "D"


def test_a_quiz_asks_only_letters_that_the_plan_or_the_pupil_has_reached(tmp_path):
    pupil = seated(tmp_path, "quiz")
    assert (pupil.view.activity, pupil.view.letter) == ("learn", "A")
    pupil.sign("A")
    weeks = (Week("One", ("B",)), Week("Two", ("C",), ("SOL",)), Week("Three", ("D",)))
    pupil.progress.set_plan(Plan(weeks, "Two"))
    pupil.settle()
    assert set(play(pupil)) == set("ABC")
    pupil.files.catch_up()
    assert set(pupil.progress.tallies("Ana", week="Two")["lsm"]) == set("ABC")
    assert seated(tmp_path, "learn").view.letter == "C"
    assert seated(tmp_path, "words", words=["MAR"]).view.tiles == tuple("SOL")


def test_a_quiz_starts_with_the_weakest_letter_and_helps_only_after_two_misses(tmp_path):
    progress = seated(tmp_path, letters="BWL").progress
    outcomes = [("B", Outcome.MISSED)] * 30 + [("B", Outcome.RIGHT)] * 6 + [("W", Outcome.MISSED)]
    progress.record(
        Try(progress.find("Ana").id, "lsm", letter, "quiz", outcome) for letter, outcome in outcomes
    )
    pupil = seated(tmp_path, "quiz")
    assert (pupil.view.letter, pupil.sign("V").reference) == ("W", None)
    assert pupil.sign("C").reference.text == "W"


def test_a_missed_letter_comes_back_but_never_hogs_the_quiz(tmp_path):
    pupil = seated(tmp_path, "quiz", letters="ABCDEFGHILO")
    weak = pupil.view.letter
    asked = play(pupil, lambda view: view.letter.replace(weak, ""))
    assert [turn for turn, letter in enumerate(asked) if letter == weak] == [0, 3, 8]


def test_a_letter_is_mastered_by_three_first_tries_from_memory(tmp_path):
    pupil = seated(tmp_path, "words", words=["LOL", "LOA"])
    pupil.sign("LOL")
    pupil.until(lambda view: view.position == 0)
    pupil.sign("LBOA")
    chart = dict(pupil.until(lambda view: view.summary).chart.letters)
    assert [chart[letter] for letter in "LOB"] == [Mastery.MASTERED, Mastery.LEARNING, Mastery.NEW]


def test_a_word_shows_its_accents_and_the_place_in_the_list_is_kept(tmp_path):
    pupil = seated(tmp_path, "words", words=["MÁS", "SOL", "PAN"])
    assert (pupil.sign("M").tiles, pupil.view.position, pupil.view.letter) == (tuple("MÁS"), 1, "A")
    assert (pupil.sign("AS").mark, pupil.spoken) == (Mark.RIGHT, ["MÁS"])
    pupil.files.catch_up()
    assert seated(tmp_path, "words").view.tiles == tuple("SOL")


def test_a_word_with_a_skipped_letter_is_not_praised(tmp_path):
    pupil = seated(tmp_path, "words", words=["SI", "NO"])
    pupil.press(1)
    view = pupil.sign("I")
    assert (view.say, view.skipped, pupil.spoken) == (Say.MOVING_ON, (0,), [])
    assert pupil.counts("Ana") == {"S": (0, 0, 1), "I": (1, 0, 0)}


@pytest.mark.parametrize(("alphabet", "first"), [("lsm", "OLA"), ("asl", "COW")])
def test_with_no_list_a_pupil_spells_their_own_name_and_then_graded_words(tmp_path, alphabet, first):
    pupil = seated(tmp_path, "words", classifier=Likeness(alphabet))
    assert pupil.view.tiles == tuple("ANA")
    pupil.sign("ANA")
    assert pupil.until(lambda view: view.position == 0).tiles == tuple(first)


def renamed(**names):
    """An alphabet of some of LSM's handshapes, under other names."""
    lsm = shipped_alphabet("lsm")
    poses = {name: lsm.poses[letter] for letter, name in names.items()} | {REST: lsm.poses[REST]}
    return replace(lsm.bare("other", names.values()), poses=poses)


def test_a_signs_name_may_be_several_characters(tmp_path):
    alphabet = renamed(B="CH", C="C", A="A", L="L")
    pupil = Pupil(tmp_path, "words", words=["CHACAL"], classifier=Likeness(alphabet))
    assert pupil.view.tiles == ("CH", "A", "C", "A", "L")
    assert pupil.sign(["C", "CH", "A", "C", "A", "L"]).mark is Mark.RIGHT
    assert pupil.marks[:2] == ["CH-C", "CH+"]


@pytest.mark.parametrize("activity", ["words", "read"])
def test_an_alphabet_of_digits_practises_numbers(tmp_path, activity):
    numbers = renamed(**dict(zip("ODVLBCWYIF", "0123456789", strict=True)))
    view = Pupil(tmp_path, activity, classifier=Likeness(numbers)).view
    assert (view.activity, ("".join(view.tiles) or view.reference.text).isdecimal()) == (activity, True)
    assert view.say in (Say.SPELL_NUMBER, Say.WHAT_WORD)


def test_lessons_ask_only_for_what_the_model_and_alphabet_can_read(tmp_path):
    assert Pupil(tmp_path, "words", words=["NIÑO", "NINE"], classifier=Likeness("asl")).view.tiles == tuple(
        "NINE"
    )
    pupil = Pupil(tmp_path, classifier=Likeness(labels="AEO", name="vowels"))
    assert (pupil.view.letter, pupil.view.steps, pupil.view.reference) == ("A", (0, 3), None)
    assert pupil.sign("E", 2.5).say is Say.LOOKS_LIKE


def test_no_message_flashes(tmp_path):
    pupil = Pupil(tmp_path)
    for shape in "VWCMBL":
        pupil.sign(shape, 0.3)
        pupil.hold(None, 1.2, advice=Advice.MORE_LIGHT)
        pupil.hold(REST, 0.1)
    said = [
        len(list(views)) for _, views in itertools.groupby(pupil.views, lambda view: (view.say, view.about))
    ]
    assert len(said) > 3
    assert min(said[1:-1]) >= pupil.fps
