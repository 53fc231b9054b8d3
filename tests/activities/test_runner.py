import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.activities.menu import Menu
from appliance.activities.runner import MENU_SECONDS, ActivityRunner, Options
from appliance.activities.view import ACTIVITIES, Action, Button, Fault, Mark, Say
from appliance.classroom.word_list import store_words
from appliance.screens import small, texts
from appliance.sighting import Advice
from appliance.spelling.events import Typed, WordEnded
from tests.activities.pupil import Likeness, Pupil


def typed(text):
    return [WordEnded(0) if letter == " " else Typed(letter, 1, 0) for letter in text]


@pytest.fixture
def free(tmp_path):
    return Pupil(tmp_path, "free")


def test_free_spelling_is_the_default_and_keeps_a_word_until_the_next_starts(free):
    assert ActivityRunner(Likeness()).view.activity == "free"
    view = free.hold("I", 0.1, typed("SI"))
    assert (view.letter, view.word, view.say) == ("I", "SI", None)
    assert free.hold(None, 2, typed(" ")).word == "SI"
    assert free.hold(None, 1, typed(" ")).say is Say.RAISE_HAND
    assert free.hold("N", 0.1, typed("N")).word == "N"
    assert free.spoken == ["SI"]


def test_buttons_delete_clear_and_switch_alphabet(free):
    free.hold("A", 0.1, typed("HOLA "))
    assert free.press(1).word == "HOL"
    assert free.hold("E", 0.1, typed("E")).word == "HOLE"
    assert free.press(2).word == ""
    assert free.press(1, 3).word == ""
    assert free.switches == [True]


def test_a_word_that_never_ends_stays_bounded(free):
    assert len(free.hold("A", 0.1, typed("AB" * 500)).word) == 60


@pytest.mark.parametrize("advice", Advice)
def test_free_spelling_passes_on_advice(free, advice):
    assert free.hold(None, 0.1, advice=advice).mark is Mark.UNSEEN


@pytest.mark.parametrize(("alphabet", "language", "word"), [("lsm", "es", "HOLA"), ("asl", "en", "HELLO")])
def test_an_idle_station_spells_an_invitation_and_wakes_for_a_hand(tmp_path, alphabet, language, word):
    pupil = Pupil(tmp_path, "free", classifier=Likeness(alphabet), idle_seconds=5)
    pupil.hold("A", 0.1, typed("A"))
    pupil.hold(None, 13)
    idle = [view for view in pupil.views if view.idle]
    spelled = [word[position] for position, _ in itertools.groupby(view.position for view in idle)]
    assert "".join(spelled).startswith(word)
    assert {(view.reference.text, view.language, view.say) for view in idle} == {(word, language, Say.INVITE)}
    view = pupil.hold("A", 0.1)
    assert (view.idle, view.word, view.reference) == (False, "", None)


def test_an_idle_station_forgets_the_pupil_returns_to_the_teachers_activity_and_writes_nothing(tmp_path):
    pupil = Pupil(tmp_path, "quiz", ["Ana"], idle_seconds=10)
    pupil.choose("Ana")
    pupil.press(3)
    pupil.choose("learn")
    assert (pupil.view.pupil, pupil.view.activity) == ("Ana", "learn")
    before = pupil.progress.path.read_bytes()
    view = pupil.hold(None, 200)
    assert (view.idle, view.pupil, view.activity) == (True, "", "quiz")
    assert pupil.progress.path.read_bytes() == before
    assert pupil.hold("A", 0.1).say is Say.WHO


@given(st.integers(1, 243), st.data())
def test_any_entry_is_reached_in_the_fewest_presses(count, data):
    wanted = str(data.draw(st.integers(0, count - 1)))
    menu, presses = Menu(Say.WHO, [str(number) for number in range(count)]), 0
    while isinstance(menu, Menu):
        menu = menu.press(next(button for button in Button if wanted in menu.groups[button - 1]))
        presses += 1
    assert menu == wanted
    assert 3 ** (presses - 1) < max(count, 2)


def test_changing_among_forty_pupils_takes_five_presses_and_no_waiting(tmp_path):
    names = [f"Pupil {number:02}" for number in range(40)]
    pupil = Pupil(tmp_path, pupils=names)
    pupil.choose("")
    for name in names:
        pupil.press(2)
        assert pupil.choose(name) <= 4
        assert (pupil.view.pupil, pupil.view.say) == (name, Say.COPY)


@pytest.mark.parametrize(
    "leave", [lambda p: p.hold("C", MENU_SECONDS + 0.1), lambda p: p.press(1, long=True)]
)
def test_a_pupil_menu_that_is_left_credits_no_one(tmp_path, leave):
    pupil = Pupil(tmp_path, pupils=["Ana", "Luis"])
    pupil.choose("Ana")
    pupil.press(2)
    view = leave(pupil)
    assert (view.pupil, view.say) == ("", Say.COPY)
    assert pupil.hold("A", 1).mark is Mark.RIGHT
    assert pupil.counts("Ana") == {}


@pytest.mark.parametrize(("start", "wanted"), list(itertools.permutations(ACTIVITIES, 2)))
def test_holding_the_third_button_reaches_every_activity(tmp_path, start, wanted):
    pupil = Pupil(tmp_path, start)
    view = pupil.view
    assert (Button.THREE, Action.ACTIVITY) in view.presses + view.holds
    pupil.press(3, long=True)
    assert (pupil.choose(wanted), pupil.view.activity) == (1, wanted)


def test_without_buttons_there_is_no_legend_and_no_question(tmp_path):
    view = Pupil(tmp_path, pupils=["Ana"], buttons=False).view
    assert (view.presses, view.choices, view.letter) == ((), (), "A")


def test_on_the_oled_alone_nothing_asks_to_copy_a_hand(tmp_path):
    pupil = Pupil(tmp_path, large_screen=False)
    assert (pupil.view.say, pupil.view.reference) == (Say.SIGN, None)
    pupil.runner.configure(Options(activity="quiz", buttons=True, large_screen=False))
    assert pupil.press(3).choices == (("free",), ("words",))


def test_the_teachers_changes_arrive_within_a_second(tmp_path):
    pupil = Pupil(tmp_path, "words", ["Ana"])
    pupil.choose("Ana")
    assert pupil.view.say is Say.NO_WORDS
    store_words(pupil.words_file, ["SOL"])
    pupil.progress.erase(["Ana"])
    view = pupil.hold(None, 1.1)
    assert (view.word, view.pupil) == ("SOL", "")


def test_lessons_ask_only_for_what_the_model_and_alphabet_can_read(tmp_path):
    pupil = Pupil(tmp_path, "words", words=["NIÑO", "NINE"], classifier=Likeness("asl"))
    assert pupil.view.word == "NINE"
    pupil = Pupil(tmp_path, classifier=Likeness(labels="AEO", name="vowels"))
    assert (pupil.view.letter, pupil.view.steps, pupil.view.reference) == ("A", (0, 3), None)
    assert pupil.hold("E", 3).say is Say.LOOKS_LIKE
    assert pupil.hold("A", 1).mark is Mark.RIGHT


def test_progress_that_cannot_be_saved_is_said_and_saved_later(tmp_path):
    pupil = Pupil(tmp_path, pupils=["Ana"])
    pupil.choose("Ana")
    sound = pupil.progress.path.read_bytes()
    pupil.progress.path.write_bytes(b"junk" * 1000)
    view = pupil.hold("A", 1)
    assert (view.mark, view.faults) == (Mark.RIGHT, (Fault.STORAGE,))
    assert "progress.sqlite" in pupil.runner.storage_fault
    pupil.progress.path.write_bytes(sound)
    assert pupil.hold(None, 1.1).faults == ()
    assert pupil.counts("Ana") == {"A": (1, 0, 0)}


STEPS = st.one_of(
    st.tuples(st.just("hold"), st.sampled_from([None, "A", "B", "L", "REST"]), st.sampled_from([0.2, 3, 25])),
    st.tuples(st.just("press"), st.sampled_from(Button), st.booleans()),
    st.tuples(st.just("model"), st.sampled_from([None, "lsm", "asl"]), st.none()),
)


@settings(max_examples=40)
@given(st.sampled_from(ACTIVITIES), st.lists(STEPS, max_size=20))
def test_any_use_gives_a_view_that_can_be_shown(tmp_path_factory, activity, steps):
    folder = tmp_path_factory.mktemp("runner")
    pupil = Pupil(folder, activity, ["Ana", "Luis", "Eva"], ["BALA", "ALLÁ"], fps=5, idle_seconds=20)
    for kind, first, second in steps:
        if kind == "hold":
            pupil.hold(first, second)
        elif kind == "press":
            pupil.press(first, long=second)
        else:
            pupil.runner.set_classifier(first and Likeness(first))
        view = pupil.view
        assert "{" not in texts.describe(view)
        assert small.draw(view).size == small.SIZE
        assert not (view.idle and (view.pupil or view.choices))
