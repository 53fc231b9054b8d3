import pytest

from appliance.activities.reading_practice import PACES
from appliance.activities.view import Action, Mark, Say
from appliance.screens import texts
from appliance.spelling.events import WordEnded
from tests.activities.pupil import seated

WORDS = ["SOL", "SAL", "MÁS", "OLA", "PAN"]


@pytest.fixture
def ana(tmp_path):
    return seated(tmp_path, "read", words=WORDS)


def asked(pupil):
    return pupil.until(lambda view: view.typing).reference.text


def signs(pupil):
    return pupil.classifier.alphabet.signs(asked(pupil))


def wrong(pupil):
    return next(word for _, word in pupil.view.presses if word != asked(pupil))


@pytest.mark.parametrize(
    "answer",
    [
        lambda pupil: pupil.choose(asked(pupil)),
        lambda pupil: pupil.point_at(asked(pupil)),
        lambda pupil: pupil.press(
            next(button for button, word in pupil.view.presses if word == asked(pupil))
        ),
        lambda pupil: pupil.type(f" {''.join(signs(pupil)).lower()} "),
        lambda pupil: pupil.sign(signs(pupil)),
    ],
    ids=["tapping", "pointing", "a button", "typing", "signing"],
)
def test_a_word_can_be_answered_in_any_way(ana, answer):
    word = asked(ana)
    assert (ana.view.tiles, ana.view.letter) == ((), "")
    assert len({word for _, word in ana.view.presses}) == 3
    assert answer(ana).mark is Mark.RIGHT
    assert (ana.marks, ana.view.tiles) == ([f"{word}+"], tuple(word))


def test_the_speed_rises_with_success_falls_with_a_miss_and_is_kept(ana, tmp_path):
    paces = []
    for right in (True, True, True, True, False):
        word = asked(ana)
        paces.append(ana.view.reference.pace)
        ana.choose(word if right else wrong(ana))
    assert paces == [PACES[level] for level in (0, 0, 1, 1, 2)]
    assert (ana.view.say, ana.view.reference.pace) == (Say.IT_WAS, None)
    summary = ana.until(lambda view: view.summary).summary
    assert (summary.right, summary.asked, summary.practise) == (4, 5, (word,))
    assert seated(tmp_path, "read").view.reference.pace == PACES[1]


def test_a_word_that_was_repeated_counts_but_does_not_raise_the_speed(ana):
    for _ in range(3):
        asked(ana)
        since = ana.view.reference.since_seconds
        assert ana.choose(Action.REPEAT).reference.since_seconds > since
        assert ana.choose(asked(ana)).mark is Mark.RIGHT
    assert ana.view.reference.pace == PACES[0]


def test_signing_back_puts_the_cards_away_and_marks_a_wrong_word(ana):
    word = asked(ana)
    view = ana.press(2, long=True)
    assert (view.board, word in texts.describe(view)) == (None, False)
    assert ana.sign("B").word == "B"
    ana.hold(None, 1, [WordEnded(ana.seconds)])
    assert ana.marks == [f"{word}-B"]


@pytest.mark.parametrize("text", ["<b>7</b>", "Ж"])
def test_typing_what_cannot_be_spelled_is_a_miss_and_nothing_is_no_answer(ana, text):
    assert ana.type("  ").mark is None
    assert ana.type(text).say is Say.IT_WAS
