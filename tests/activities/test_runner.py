import itertools
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.activities.events import NextAlphabet, Press, Tap
from appliance.activities.kinds import KINDS
from appliance.activities.menu import Menu
from appliance.activities.runner import MENU_SECONDS, ActivityRunner, Options
from appliance.activities.view import ACTIVITIES, Action, Button, Doing, Mark, Say, Skin
from appliance.alphabets import REST
from appliance.classroom.word_list import store_words
from appliance.screens import small, texts
from appliance.sighting import Advice
from appliance.spelling.events import Typed, WordEnded
from tests.activities.pupil import Likeness, Pupil, card_with, seated

FORTY = [f"Pupil {number:02}" for number in range(40)]


def typed(text):
    return [WordEnded(0) if letter == " " else Typed(letter, 1, 0) for letter in text]


@pytest.fixture
def free(tmp_path):
    return Pupil(tmp_path, "free")


@pytest.fixture
def ana(tmp_path):
    pupil = Pupil(tmp_path, pupils=["Ana", "Luis"])
    pupil.choose("Ana")
    return pupil


def test_free_spelling_is_the_default_and_keeps_a_word_until_the_next_starts(free):
    assert ActivityRunner(Likeness()).view.activity == "free"
    view = free.hold("I", 2.1, typed("SI"))
    assert (view.letter, view.word, view.say) == ("I", "SI", None)
    assert free.hold(None, 2, typed(" ")).word == "SI"
    assert free.hold(None, 1.5, typed(" ")).say is Say.RAISE_HAND
    assert (free.hold("N", 0.1, unsettled="N").word, free.view.unsettled) == ("", "N")
    assert free.spoken == ["SI"]


def test_buttons_delete_clear_and_switch_alphabet(free):
    free.hold("A", 0.1, typed("HOLA "))
    assert free.press(1).word == "HOL"
    assert free.hold("E", 0.1, typed("E")).word == "HOLE"
    assert free.press(2).word == ""
    assert free.press(1, 3).word == ""
    assert free.outputs(NextAlphabet) == [NextAlphabet()]


def test_a_word_that_never_ends_stays_bounded(free):
    assert len(free.hold("A", 0.1, typed("AB" * 500)).word) == 60


@pytest.mark.parametrize("advice", Advice)
def test_free_spelling_passes_on_advice_that_lasts(free, advice):
    free.hold(None, 4)
    assert free.hold(None, 0.2, advice=advice).say is Say.RAISE_HAND
    assert free.hold(None, 0.5, advice=advice).say.name == advice.name


@pytest.mark.parametrize(("alphabet", "language", "word"), [("lsm", "es", "HOLA"), ("asl", "en", "HELLO")])
def test_a_kiosk_leads_a_visitor_through_the_greeting_and_then_shows_the_chart(
    tmp_path, alphabet, language, word
):
    pupil = Pupil(tmp_path, "free", ["Ana"], classifier=Likeness(alphabet), idle_seconds=5, buttons=False)
    pupil.hold(None, 14)
    idle = [view for view in pupil.views if view.idle]
    assert "".join(word[at] for at, _ in itertools.groupby(view.position for view in idle)).startswith(word)
    assert {(view.reference.text, view.language, view.say) for view in idle} == {(word, language, Say.INVITE)}
    pupil.hold(REST, 0.5)
    for letter in word:
        assert (pupil.view.reference.text, pupil.view.tiles) == (letter, tuple(word))
        pupil.sign(letter)
    view = pupil.until(lambda view: view.chart)
    assert (view.say, len(view.chart.letters)) == (Say.YOUR_NAME, len(pupil.classifier.alphabet.letters))
    assert pupil.sign("EVA").word == "EVA"


def test_a_visitor_who_can_spell_is_not_held_to_the_greeting(tmp_path):
    pupil = Pupil(tmp_path, "free", idle_seconds=5)
    pupil.hold(None, 6)
    pupil.hold(REST, 0.2)
    assert pupil.sign("EVA").chart


def test_an_idle_station_forgets_the_pupil_returns_to_the_teachers_activity_and_writes_nothing(tmp_path):
    pupil = seated(tmp_path, "words", idle_seconds=10)
    view = pupil.choose(Action.ACTIVITY, Doing("learn"))
    assert (view.pupil, view.activity) == ("Ana", "learn")
    before = pupil.progress.path.read_bytes()
    view = pupil.hold(None, 30)
    assert (view.idle, view.pupil, view.activity) == (True, "", "words")
    assert pupil.progress.path.read_bytes() == before
    assert pupil.hold("A", 0.1).say is Say.WHO


@pytest.mark.parametrize("activity", ACTIVITIES)
@pytest.mark.parametrize("button", Button)
def test_the_press_that_wakes_the_station_does_nothing_else(tmp_path, activity, button):
    pressed, waved = (Pupil(tmp_path, activity, idle_seconds=1) for _ in range(2))
    for pupil in (pressed, waved):
        assert pupil.hold(None, 2).idle
    pressed.runner.handle(Press(button))
    waved.hold(REST, 0)
    assert texts.describe(pressed.view) == texts.describe(waved.view)
    assert not pressed.runner.outputs()


@given(st.integers(1, 300), st.data())
def test_any_entry_is_reached_in_the_fewest_presses(count, data):
    wanted = str(data.draw(st.integers(0, count - 1)))
    menu, presses = Menu(Say.WHO, tuple(map(str, range(count)))), 0
    assert sum((card for column in menu.board.columns for card in column), ()) == menu.entries
    while menu.entries != (wanted,):
        menu = menu.narrowed(next(card for card in map(menu.under, Button) if wanted in card))
        presses += 1
    assert 3 ** (presses - 1) < max(count, 2)


def test_any_of_forty_pupils_is_two_cards_away_by_hand_alone(tmp_path):
    pupil = Pupil(tmp_path, pupils=FORTY, buttons=False)
    for name in FORTY[::3]:
        assert pupil.point_at(name).say is Say.WHO
        assert (pupil.point_at(name).pupil, pupil.view.say) == (name, Say.COPY)
        pupil.point_at(Action.ACTIVITY)
        pupil.point_at(Action.PUPIL)
    assert not pupil.marks


@pytest.mark.parametrize("shape", ["B", "S", "V", "W", REST])
def test_a_hand_that_is_not_pointing_chooses_nothing(tmp_path, shape):
    assert Pupil(tmp_path, pupils=["Ana", "Luis"]).point_at("Ana", 5, shape).say is Say.WHO


def test_a_finger_that_stays_where_it_was_does_not_choose_again(tmp_path):
    view = Pupil(tmp_path, pupils=FORTY).point_at(FORTY[20], 10)
    assert (view.say, view.pupil, view.board.back) == (Say.WHO, "", True)


def test_a_letter_that_only_happens_to_be_in_the_corner_opens_no_menu(free):
    assert free.hold("D", 5, shift=(280, -150)).board is None


def test_the_question_stays_until_it_is_answered(tmp_path):
    pupil = Pupil(tmp_path, pupils=["Ana"])
    pupil.press(1, long=True)
    assert pupil.hold("A", 50).say is Say.WHO
    view = pupil.choose(Action.GUEST)
    assert (view.unkept, texts.describe(view)) == (True, "Visita: no se guarda | A | Copia la mano")
    pupil.sign("A")
    assert (pupil.marks, pupil.counts("Ana")) == (["A+"], {})


def test_going_back_goes_back(tmp_path):
    pupil = Pupil(tmp_path, pupils=FORTY)
    pupil.choose(FORTY[7])
    whole = pupil.press(2).board
    assert pupil.press(3).board != whole
    assert pupil.press(1, long=True).board == whole
    view = pupil.choose(Action.BACK)
    assert (view.pupil, view.say) == (FORTY[7], Say.COPY)


@pytest.mark.parametrize(
    "leave",
    [
        lambda pupil: pupil.hold(None, 16),
        lambda pupil: (pupil.press(2), pupil.hold("C", MENU_SECONDS + 1)),
        lambda pupil: ([pupil.press(1) and pupil.hold(REST, 2.1) for _ in range(9)], pupil.hold(None, 9)),
    ],
    ids=["walking away", "leaving the menu open", "ending the round"],
)
def test_the_next_child_does_not_inherit_the_last_one(ana, leave):
    leave(ana)
    before = ana.counts("Ana")
    assert texts.message(ana.sign("A")) == "¿Eres Ana?"
    ana.choose(Action.SOMEONE_ELSE, "Luis")
    ana.sign("A")
    assert (ana.counts("Ana"), ana.counts("Luis")) == (before, {"A": (1, 0, 0)})


def test_a_pupil_who_walks_away_from_their_map_does_not_leave_it_to_the_next_child(ana):
    assert ana.choose(Action.ACTIVITY, Doing("letters")).pupil == "Ana"
    assert ana.hold(None, 16).pupil == ""


def test_a_new_round_waits_for_the_end_of_a_word_that_is_being_spelled(tmp_path):
    pupil = Pupil(tmp_path, "words", words=["BED"])
    pupil.sign("BED")
    pupil.hold(None, 9)
    assert pupil.sign("BED").summary
    assert (pupil.hold(None, 0.2).letter, pupil.marks) == ("B", ["B+", "E+", "D+"])


def test_a_pupil_who_comes_back_goes_on_where_they_were(ana):
    ana.sign("A")
    ana.hold(None, 20)
    view = ana.choose(Action.STAY)
    assert (view.pupil, view.letter, view.steps) == ("Ana", "B", (1, 9))


def test_a_pupil_who_is_renamed_keeps_the_lesson_and_one_who_is_erased_is_asked_for_again(ana):
    ana.progress.rename("Ana", "Anita")
    assert ana.settle().pupil == "Anita"
    ana.sign("A")
    assert ana.counts("Anita") == {"A": (1, 0, 0)}
    ana.progress.erase(["Anita"])
    assert (ana.settle().pupil, ana.view.say) == ("", Say.WHO)


@pytest.mark.parametrize("button", Button)
def test_a_double_click_on_a_name_does_nothing_more(tmp_path, button):
    pupil = Pupil(tmp_path, pupils=["Ana", "Eva", "Luis", "Sol", "Zoe", "Íñigo", "Óscar", "Noa"])
    while pupil.press(button).board:
        pass
    view = pupil.give(Press(button), pause=0.2)
    assert (view.letter, view.say, pupil.marks) == ("A", Say.COPY, [])


def test_a_tap_on_a_card_that_has_gone_does_nothing(tmp_path):
    pupil = Pupil(tmp_path, pupils=["Ana", "Luis"])
    card = card_with(pupil.view.board, "Luis")[0]
    pupil.choose("Ana")
    assert pupil.give(Tap(card)).pupil == "Ana"


@pytest.mark.parametrize(("start", "wanted"), list(itertools.permutations(ACTIVITIES, 2)))
def test_holding_the_third_button_reaches_every_activity(tmp_path, start, wanted):
    pupil = Pupil(tmp_path, start)
    pupil.press(3, long=True)
    while pupil.view.say is Say.WHICH:
        columns = [sum(column, ()) for column in pupil.view.board.columns]
        pupil.press(next(button for button, column in enumerate(columns, 1) if Doing(wanted) in column))
    assert pupil.view.activity == wanted


def test_every_activity_has_a_name():
    assert set(ACTIVITIES) <= set(KINDS) == set(texts.ACTIVITY_NAMES)


def test_a_pupils_choice_of_skin_is_kept(tmp_path):
    assert seated(tmp_path, skin=2).choose(Action.ACTIVITY, Action.SKIN, Skin(6)).skin == 6
    assert (seated(tmp_path, skin=2).view.skin, Pupil(tmp_path, skin=2).view.skin) == (6, 2)


def test_where_nobody_could_answer_there_is_no_question(tmp_path):
    view = Pupil(tmp_path, pupils=["Ana"], buttons=False, screen=False).view
    assert (view.presses, view.board, view.letter, view.unkept) == ((), None, "A", True)


def test_on_the_oled_alone_nothing_asks_to_copy_or_read_a_hand(tmp_path):
    pupil = Pupil(tmp_path, large_screen=False)
    assert (pupil.view.say, pupil.view.reference) == (Say.SIGN, None)
    pupil.runner.configure(Options(activity="read", buttons=True, large_screen=False))
    assert pupil.view.activity == "words"
    assert card_with(pupil.press(3).board, Doing("learn")) == (None, None)


def test_the_teachers_new_words_are_taken_up(tmp_path):
    pupil = seated(tmp_path, "words")
    store_words(pupil.words_file, ["SOL"])
    assert pupil.settle().tiles == tuple("SOL")


def test_results_that_cannot_be_saved_are_counted_saved_later_or_told_at_the_end(ana):
    path = ana.progress.path
    sound = path.read_bytes()
    path.write_bytes(b"junk" * 1000)
    assert ana.sign("A").mark is Mark.RIGHT
    ana.settle()
    assert ("progress.sqlite" in ana.files.fault, ana.files.unsaved) == (True, 1)
    path.write_bytes(sound)
    assert (ana.counts("Ana"), ana.files.fault, ana.files.unsaved) == ({"A": (1, 0, 0)}, "", 0)
    path.write_bytes(b"junk" * 1000)
    ana.until(lambda view: view.letter == "B")
    ana.sign("LB")
    assert ana.files.close() == 2


def test_a_class_from_the_first_release_goes_on_with_its_results(tmp_path):
    shutil.copy(
        Path(__file__).parents[1] / "classroom/fixtures/progress-1.sqlite", tmp_path / "progress.sqlite"
    )
    pupil = Pupil(tmp_path)
    name = pupil.files.pupils[0].name
    before = pupil.counts(name)
    letter = pupil.choose(name).letter
    assert before
    assert letter == next(each for each in "ABCDEFGH" if not before.get(each, (0,))[0])
    pupil.sign(letter)
    assert pupil.counts(name) == before | {letter: (1, *before.get(letter, (0, 0, 0))[1:])}


def test_a_frame_never_waits_for_the_card(ana):
    with ana.progress.opened(write=True) as database:
        database.execute("UPDATE class SET plan = plan")
        assert ana.sign("A").mark is Mark.RIGHT
        assert database.execute("SELECT count(*) FROM tries").fetchone() == (0,)
    assert ana.counts("Ana") == {"A": (1, 0, 0)}


STEPS = st.one_of(
    st.tuples(st.just("hold"), st.sampled_from([None, "A", "L", REST]), st.sampled_from([0.2, 3, 25])),
    st.tuples(st.just("sign"), st.text("ABLJ", min_size=1, max_size=4), st.none()),
    st.tuples(st.just("press"), st.sampled_from(Button), st.booleans()),
    st.tuples(st.just("model"), st.sampled_from([None, "lsm", "asl"]), st.none()),
)


@settings(max_examples=40)
@given(st.sampled_from(ACTIVITIES), st.lists(STEPS, max_size=25))
def test_any_use_gives_a_view_that_says_whose_results_they_are(tmp_path_factory, activity, steps):
    folder = tmp_path_factory.mktemp("runner")
    pupil = Pupil(folder, activity, ["Ana", "Luis", "Eva"], ["BALA", "ALLÁ"], fps=5, idle_seconds=20)
    for kind, first, second in steps:
        if kind == "hold":
            pupil.hold(first, second)
        elif kind == "sign":
            pupil.sign(first)
        elif kind == "press":
            pupil.press(first, long=second)
        else:
            pupil.runner.set_classifier(first and Likeness(first))
        view = pupil.view
        assert "{" not in texts.describe(view)
        assert small.draw(view).size == small.SIZE
        assert not (view.idle and (view.pupil or view.board))
        if KINDS[view.activity].keeps_results and (view.steps or view.summary):
            assert bool(view.pupil) != view.unkept
    pupil.files.close()
