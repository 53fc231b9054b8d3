"""Still letters, doubles, pauses and gestures."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.alphabets import REST
from appliance.reading.model import Model
from appliance.reading.pipeline import speller_for
from appliance.sighting import NOTHING, Sighting
from appliance.spelling.events import Deleted, Typed, WordEnded
from appliance.vision.hand import Hand
from tests.spelling.signing import ASL, LSM, Script, model_of, performed, spellings, text_of
from training.evaluation.scoring import judge, spell


def shown(script):
    return [letter for letter, _ in itertools.groupby(s.letter for s in spellings(LSM, script.sightings))]


@pytest.mark.parametrize("fps", [5, 10, 15, 30, 60])
def test_a_long_hold_is_one_letter_at_any_frame_rate(fps):
    script = Script(fps=fps).hold("A", 12)
    assert script.text == "A"
    assert shown(script)[-2:] == ["A", ""] and len(shown(script)) <= 3


def test_at_15_frames_a_second_a_letter_shows_within_150_ms_and_settles_within_a_second():
    steps = spellings(LSM, Script().hold("A", 1.2).hold("B", 1.2).sightings)
    for first, letter in ((0, "A"), (18, "B")):
        assert (steps[first + 2].letter, steps[first + 2].unsettled) == (letter, letter)
        assert [event.letter for step in steps[first : first + 15] for event in step.events] == [letter]
        assert steps[first + 15].unsettled == ""


@pytest.mark.parametrize("seconds", [3, 1, 0.4, 1 / 6])
def test_any_pace_from_three_seconds_a_letter_to_six_letters_a_second(seconds):
    """The performance's own pace is a second a letter."""
    assert text_of(ASL, performed(ASL, "WHALE TIGERS", 30, speed=1 / seconds, tremor=0.01)) == "WHALE TIGERS"


def test_one_length_is_a_letter_among_brief_ones_and_a_change_among_long_ones():
    def text(pace):
        return Script().hold("H", pace).hold("L", pace).hold("A", 0.3).hold("W", pace).text

    assert (text(0.3), text(3)) == ("HLAW", "HLW")


def test_the_search_keeps_only_the_end_of_a_long_word():
    speller, word = speller_for(model_of(ASL)), "ABCLWY" * 12
    for sighting in performed(ASL, word, speed=2.5):
        assert len(speller.step(sighting).unsettled) <= 4
        assert len(speller._decoder.signs) <= 10


def test_a_shape_that_is_only_passed_types_nothing():
    assert Script().hold("A", 1).hold("C", 0.14).hold("B", 1).text == "AB"
    assert Script().hold("B", 0.5, to=(0, 4)).text == ""


def test_a_doubtful_letter_waits_and_a_very_doubtful_one_is_never_typed():
    def text(score, seconds):
        return Script().hold("U", seconds, scores={"U": score, NOTHING: 1 - score}).text

    assert (text(0.95, 0.4), text(0.45, 0.4), text(0.55, 1.5), text(0.2, 10)) == ("U", "", "U", "")


def test_a_model_that_wavers_over_an_unmoved_hand_types_one_letter():
    script = Script()
    for guess in "URURURU":
        script.hold("U", 0.35, scores={guess: 0.9})
    assert script.text == "U"


def test_a_lasting_second_opinion_of_an_unmoved_hand_replaces_the_first():
    assert Script().hold("R", 0.35, scores={"U": 0.8}).hold("R", 2).text == "R"


def test_close_letters_in_a_row_are_all_typed():
    assert text_of(LSM, performed(LSM, "MNURVSTAE")) == "MNURVSTAE"
    assert text_of(ASL, performed(ASL, "MNTSAEURKV")) == "MNTSAEURKV"


def test_a_hand_lost_for_a_moment_or_misplaced_for_a_frame_is_still_one_letter():
    assert Script().hold("N", 0.6).hold(None, 0.8).hold("N", 0.6, track=1).text == "N"
    assert Script().hold("B", 0.6).hold("S", 1 / 15).hold("B", 0.6).text == "B"


@pytest.mark.parametrize("doubles", ["slide", "bounce", "again"])
@pytest.mark.parametrize("fps", [10, 30])
def test_doubles(doubles, fps):
    for alphabet, text in ((LSM, "LEER CALLE PERRO ACCION INNATO"), (ASL, "APPLE BOOK PIZZA")):
        assert text_of(alphabet, performed(alphabet, text, fps, doubles=doubles, tremor=0.02)) == text


def test_a_slide_and_its_return_are_one_double():
    assert (
        Script()
        .hold("O", 0.6)
        .hold("O", 0.3, to=(0.7,))
        .hold("O", 0.5)
        .hold("O", 0.3, to=(0,))
        .hold("O", 0.5)
        .text
        == "OO"
    )


@pytest.mark.parametrize(("to", "seconds"), [((1.0,), 4), ((3.0,), 1), ((0, 1.0), 0.4), ((0.2,), 0.2)])
def test_drift_a_long_carry_and_a_nudge_are_no_doubles(to, seconds):
    assert Script().hold("O", 0.6).hold("O", seconds, to=to).hold("O", 0.6).text == "O"


def test_a_pause_ends_the_word_whether_the_hand_is_gone_or_rests_below():
    assert Script().hold("A", 0.6).hold(None, 0.5).hold("B", 0.6).text == "AB"
    assert Script().hold("A", 0.6).hold(None, 1.1).hold("A", 0.6).text == "A A"
    script = Script().hold("A", 0.6).hold(REST, 0.3, to=(0, -2.5)).hold(REST, 1.3).hold(REST, 0.3, to=(0, 0))
    assert script.hold("B", 0.6).text == "A B"


def test_a_hand_that_stays_up_may_think_for_a_while():
    assert Script().hold("A", 0.6).hold(REST, 2).hold("B", 0.6).text == "AB"
    assert Script().hold("A", 0.6).hold(REST, 5).hold("B", 0.6).text == "A B"


def test_a_word_ends_once_and_an_empty_room_says_nothing():
    script = Script().hold(None, 3).hold("A", 0.6).hold(None, 9)
    assert [type(event) for step in spellings(LSM, script.sightings) for event in step.events] == [
        Typed,
        WordEnded,
    ]


def gesturing(*labels, seconds=1.0):
    script = Script(ASL)
    for label in labels:
        pose = {"SPACE": "C", "DELETE": "Q", NOTHING: REST}.get(label, label)
        script.hold(pose, seconds, scores={label: 0.99})
    return script.sightings


def test_space_and_delete_work_only_when_asked_for():
    sightings = gesturing("A", "B", "DELETE", "SPACE", "L", "Y", "W", "DELETE", NOTHING, "DELETE")
    assert text_of(ASL, sightings) == "ABLYW"
    assert text_of(ASL, sightings, gestures=True) == "A L"


def test_delete_erases_one_letter_however_long_it_is_held_and_none_if_brief():
    def deletions(seconds):
        steps = spellings(ASL, gesturing("A", "B", "DELETE", seconds=seconds), gestures=True)
        return sum(isinstance(event, Deleted) for step in steps for event in step.events)

    assert (deletions(0.4), deletions(6)) == (0, 1)


def test_a_teachers_own_alphabet_is_spelled():
    speller = speller_for(Model("own", b"", "digits", ("1", "10", NOTHING)))
    sightings = Script().hold("D", 0.6).hold("A", 0.6).sightings
    relabelled = [
        Sighting(s.seconds, s.hand, {"1": s.scores["D"], "10": s.scores["A"], NOTHING: 0}) for s in sightings
    ]
    assert judge("", "", "", spell(speller, relabelled)).text == "110"


def test_a_finished_speller_starts_afresh_on_an_earlier_clock():
    speller, sightings = speller_for(model_of(LSM)), performed(LSM, "AJO", enters=False)
    first, second = ([reading.spelling for reading in spell(speller, sightings)] for _ in range(2))
    assert first == second


@settings(max_examples=25)
@given(
    st.text(LSM.still_letters, min_size=1, max_size=4).filter(
        lambda word: all(word.count(x * 3) == 0 for x in word)
    ),
    st.sampled_from([10, 15, 30]),
    st.floats(0.6, 1.3),
    st.booleans(),
)
def test_any_word_of_still_letters_is_typed_as_spelled(word, fps, speed, left):
    assert text_of(LSM, performed(LSM, word, fps, speed=speed, left=left, tremor=0.02)) == word


@settings(max_examples=30)
@given(st.integers(0, 2**16), st.booleans())
def test_any_stream_gives_events_that_make_sense(seed, gestures):
    """Nothing raises, nothing is taken back, and after any history a held letter is read."""
    random, model = np.random.default_rng(seed), model_of(LSM, "SPACE", "DELETE")
    clips = [performed(LSM, text, 8) for text in ("JÑ", "QXK", "LLZ")]
    sightings, seconds = [], 0.0
    for _ in range(12):
        clip = clips[random.integers(3)]
        start, label = random.integers(len(clip)), random.choice(model.labels)
        wrong, scale = random.random() < 0.3, random.choice([1, 1, 1, 1, 0, 50])
        for each in clip[start : start + random.integers(1, 20)]:
            seconds += random.choice([0, 0.03, 0.12, 0.12, 0.12, 0.12, 0.12, 1.5], p=[0.14] * 7 + [0.02])
            hand = each.hand and Hand(each.hand.points * np.float32(scale), False, track=int(start % 2))
            scores = {name: float(name == label) for name in model.labels} if wrong else each.scores
            sightings.append(Sighting(seconds, hand, scores if hand else {}))
    letter = random.choice(LSM.still_letters)
    place = random.uniform(-2, 3, 2)
    ending = Script().hold(REST, 0.07, to=place).hold(REST, 0.6).hold(letter, 4.5).sightings
    sightings += [Sighting(seconds + 0.1 + each.seconds, each.hand, each.scores) for each in ending]
    events = []
    for reading in spell(speller_for(model, gestures), sightings):
        assert reading.spelling.letter in ("", *LSM.letters)
        events += reading.spelling.events
    typed = [event for event in events if isinstance(event, Typed)]
    assert all(event.letter in LSM.letters and 0 <= event.confidence <= 1 for event in typed)
    assert all(event.since_seconds <= event.seconds for event in typed)
    assert gestures or not any(isinstance(event, Deleted) for event in events)
    assert letter in [event.letter for event in typed if event.seconds > seconds]


def test_an_arm_that_reaches_in_from_above_spells_nothing_but_a_signer_may_be_near_the_top():
    def text(start, end, seconds=1):
        return Script().hold(None, 1, to=(0, start)).hold("N", 0.4, to=(0, end)).hold("N", seconds).text

    assert (text(3, 2.2), text(1, 2.8), text(3, 2.2, seconds=3)) == ("", "N", "N")


def test_the_shape_in_which_a_hand_arrives_gives_way_to_the_first_letter():
    assert Script().hold("E", 0.15).hold("V", 1).hold("A", 1).text == "VA"
    assert Script().hold("E", 0.4).hold("V", 0.6).text == "EV"


def test_fingers_that_change_slowly_still_make_the_next_letter():
    assert text_of(LSM, performed(LSM, "COURV", 30, speed=0.3)) == "COURV"


@pytest.mark.parametrize(("chance", "text"), [(0.95, "BLW"), (0.4, "BW")])
def test_a_passing_shape_that_the_model_is_never_sure_of_is_no_letter(chance, text):
    script = Script().hold("B", 0.5).hold("L", 0.5, scores={"L": chance, NOTHING: 1 - chance})
    assert script.hold("W", 0.5).text == text


def test_a_slide_that_the_end_of_a_clip_cuts_short_still_doubles():
    script = Script().hold("R", 0.7).hold("R", 1.0, to=(3.2,))
    assert text_of(LSM, script.sightings[: round(1.3 * script.fps)]) == "RR"


def test_a_video_ends_with_no_letter_more_than_its_hand_made():
    assert Script().hold("L", 0.7).hold("L", 0.3, to=(0, -3)).text == "L"
