import dataclasses
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.activities.menu import Menu
from appliance.activities.pointing import fingertip, targets_of
from appliance.activities.view import (
    Action,
    Button,
    Chart,
    Fault,
    Mark,
    Mastery,
    Person,
    Reference,
    Say,
    Summary,
    View,
)
from appliance.alphabets import shipped_alphabet
from appliance.frame import Frame
from appliance.screens import lettering, paint, small, texts
from appliance.screens.large import LargeScreen
from appliance.screens.layout import lay_out
from appliance.screens.reference import draw_reference, pose_of
from appliance.vision.hand import Hand

LSM = shipped_alphabet("lsm")
PIXELS = np.full((480, 640, 3), 90, np.uint8)
PIXELS[:, :40] = (0, 0, 255)
HAND = Hand(LSM.poses["V"] * 100 + (200, 350, 0), left=False)
PRESSES = tuple(zip(Button, (Action.SKIP, Action.PUPIL, Action.ACTIVITY), strict=True))
LESSON = View(activity="quiz", letter="W", presses=PRESSES, steps=(0, 9))
CHART = Chart(LSM, tuple(zip("ABJ", Mastery, strict=True)), best_pace=50)
FINGERS = [("ring",), ("middle", "ring"), ("middle", "ring", "little"), ("index", "middle", "ring", "little")]
NAMES = st.sampled_from(["", "Ñ", "María José Hernández de la Concepción Gutiérrez", "李"])


def who(names):
    return Menu(Say.WHO, (*(Person(name, icon) for icon, name in enumerate(names)), Action.GUEST)).board


@st.composite
def views(draw):
    word = draw(st.sampled_from(["", "NIÑO", "W" * 60]))
    tiles = draw(st.sampled_from([(), (*word, "CH")]))
    board = draw(
        st.sampled_from([None, None, who([]), who(["Ñ", "María López"] * 20), who(["W" * 18] * 242)])
    )
    summary = draw(st.sampled_from([None, None, Summary(1, 10, 9, ("A", "CH"), 50, 70)]))
    return View(
        language=draw(st.sampled_from(texts.LANGUAGES)),
        activity=draw(st.sampled_from(["free", "words"])),
        pupil=draw(NAMES),
        icon=draw(st.sampled_from([None, 0, 100])),
        unkept=draw(st.booleans()),
        letter=draw(st.sampled_from(["", "Ñ", "W", "Q", "SIXTEEN LETTERS!"])),
        word=word,
        unsettled=draw(st.sampled_from(["", "AÑ"])),
        tiles=tiles,
        position=draw(st.integers(0, len(tiles))),
        say=draw(st.none() | st.sampled_from(Say)),
        mark=draw(st.none() | st.sampled_from(Mark)),
        fingers=draw(st.sampled_from([(), *FINGERS])),
        reference=draw(st.sampled_from([None, Reference(LSM, "T"), Reference(LSM, "AB", True, -1, 100)])),
        skin=draw(st.sampled_from([1, 6])),
        steps=draw(st.sampled_from([None, (0, 1), (27, 27), (5, 10_000)])),
        board=board,
        corner=draw(st.booleans()),
        pointed=draw(st.sampled_from([None, board.columns[0][0] if board else (Action.ACTIVITY,)])),
        held=draw(st.sampled_from([0, 7])),
        summary=summary,
        chart=CHART if summary else draw(st.sampled_from([None, None, CHART])),
        presses=draw(st.sampled_from([(), PRESSES])),
        holds=draw(st.sampled_from([(), PRESSES[2:]])),
        has_buttons=draw(st.booleans()),
        faults=tuple(draw(st.lists(st.sampled_from(Fault), max_size=2))),
    )


@settings(max_examples=30)
@given(
    st.sampled_from([(320, 240), (800, 480), (601, 1023), (1280, 400)]),
    views(),
    views(),
    st.permutations([field.name for field in dataclasses.fields(View)]),
)
def test_copying_only_the_reported_rectangles_gives_a_freshly_drawn_screen(size, first, last, fields):
    series = [first]
    for start in range(0, len(fields), 6):
        view = replace(series[-1], **{name: getattr(last, name) for name in fields[start : start + 6]})
        series.append(replace(view, chart=view.chart or (view.summary and CHART)))
    screen = LargeScreen(size)
    display = np.zeros_like(screen.canvas)
    for seconds, view in enumerate(series):
        frame = Frame(PIXELS, seconds)
        for rect in screen.draw(view, frame, HAND):
            display[rect.slices] = screen.canvas[rect.slices]
        fresh = LargeScreen(size)
        fresh.draw(view, frame, HAND)
        assert np.array_equal(display, fresh.canvas)
        assert small.draw(view).mode == "1"


@pytest.mark.parametrize("size", [(16, 16), (64, 48), (160, 128), (480, 320), (1080, 1920), (3840, 2160)])
@pytest.mark.parametrize("camera", [(480, 640), (1280, 720), (2, 2)])
def test_any_screen_and_camera_can_be_drawn(size, camera):
    view = replace(
        LESSON,
        say=Say.BEND,
        mark=Mark.NOT_YET,
        fingers=("ring",),
        tiles=tuple("SOL"),
        position=1,
        corner=True,
    )
    screen, frame = LargeScreen(size), Frame(np.zeros((*camera[::-1], 3), np.uint8), 0)
    assert screen.draw(replace(view, reference=Reference(LSM, "J")), frame, HAND) == [(0, 0, *size)]
    assert screen.draw(
        replace(view, board=who("abc" * 9), faults=(Fault.OLED,), has_buttons=True), frame, HAND
    )
    assert screen.draw(replace(view, chart=CHART), frame)
    assert screen.draw(replace(view, chart=CHART, summary=Summary(1, 2)), frame)
    assert screen.draw(replace(view, address="https://station.local:8443/"), frame)


def test_only_what_changed_is_drawn():
    view = replace(LESSON, reference=Reference(LSM, "W"))
    screen, layout = LargeScreen((1920, 1080)), lay_out((1920, 1080), (640, 480), view)
    screen.draw(view, Frame(PIXELS, 0))
    assert screen.draw(view, Frame(PIXELS, 1 / 30)) == []
    assert screen.draw(view, Frame(PIXELS, 5)) == [layout.mirror]
    assert screen.draw(replace(view, letter="B"), Frame(PIXELS, 5)) == [layout.letter]


def test_the_picture_and_skeleton_are_mirrored_and_a_hint_is_marked_on_both_hands():
    view = replace(LESSON, reference=Reference(LSM, "W"))
    screen, layout = LargeScreen((800, 480)), lay_out((800, 480), (640, 480), view)
    screen.draw(view, Frame(PIXELS, 0), HAND)
    mirror, drawn = (screen.canvas[rect.slices] for rect in (layout.mirror, layout.reference))
    assert mirror[100, -5].tolist() == [0, 0, 255]
    assert np.nonzero((mirror == paint.GREEN).all(axis=2))[1].min() > mirror.shape[1] / 2
    assert not any((area == paint.PINK).all(axis=2).any() for area in (mirror, drawn))
    screen.draw(replace(view, fingers=("ring",)), Frame(PIXELS, 0), HAND)
    assert all((area == paint.PINK).all(axis=2).any() for area in (mirror, drawn))


@pytest.mark.parametrize("left", [False, True])
def test_the_drawn_hand_has_its_thumb_where_the_pupil_sees_their_own(left):
    area = np.zeros((300, 300, 3), np.uint8)
    draw_reference(area, pose_of(Reference(LSM, "L", left), 3, 0), ("thumb",))
    assert (np.nonzero((area == paint.PINK).all(axis=2))[1].mean() > 150) == left


@pytest.mark.parametrize("alphabet", [LSM, shipped_alphabet("asl")], ids=["lsm", "asl"])
def test_every_drawn_letter_is_whole_and_only_moving_ones_move(alphabet):
    area = np.zeros((150, 140, 3), np.uint8)
    for letter in alphabet.letters:
        reference = Reference(alphabet, letter)
        moments = sorted({pose_of(reference, 3, tick / 12).moment for tick in range(60)})
        assert (len(moments) > 5) if letter in alphabet.movements else (moments == [0]), letter
        for moment in moments[::3]:
            draw_reference(area, pose_of(reference, 3, 0)._replace(moment=moment))
            inked = np.abs(area.astype(int) - paint.PAPER).max(axis=2) > 60
            assert inked.mean() > 0.04, letter
            assert not (inked[[0, -1]].any() or inked[:, [0, -1]].any()), letter


def test_the_letter_can_be_read_across_a_room_and_its_tilde_is_whole():
    screen, rect = LargeScreen((1920, 1080)), lay_out((1920, 1080), (640, 480), View()).letter
    heights = {}
    for letter in "NÑQ":
        screen.draw(View(letter=letter))
        rows = np.flatnonzero((screen.canvas[rect.slices] == paint.NIGHT).all(axis=2).any(axis=1))
        assert 0 < rows[0] < rows[-1] < rect.height - 1
        heights[letter] = rows[-1] - rows[0]
    assert heights["Ñ"] > 1.2 * heights["N"] > 1.2 * 0.3 * 1080


@pytest.mark.parametrize("language", texts.LANGUAGES)
def test_every_message_and_fault_looks_different_and_fits_the_oled_uncut(language, monkeypatch):
    lesson = replace(LESSON, language=language, about="M", fingers=("ring",))
    shown = [replace(lesson, say=say) for say in Say]
    shown += [replace(lesson, say=Say.STRAIGHTEN, fingers=fingers) for fingers in FINGERS[1:]]
    seconds = (Say.THUMB_IN, Say.THUMB_OUT, Say.SPREAD_OTHERS, Say.TURN)
    shown += [replace(lesson, say=Say.STRAIGHTEN, fingers=("little",), then=then) for then in seconds]
    shown += [replace(lesson, say=Say.JOIN, fingers=("index", "middle", "ring"))]
    shown += [replace(view, faults=(fault,)) for fault in Fault for view in [View(language, letter="A")]]
    shown += [replace(lesson, faults=(fault,)) for fault in Fault if not View(faults=(fault,)).stopped_by]
    fitted, drawn = lettering.fitted, []

    def spy(text, *room):
        drawn.append(fitted(text, *room)[0])
        return fitted(text, *room)

    monkeypatch.setattr(lettering, "fitted", spy)
    assert len({small.draw(view).tobytes() for view in shown}) == len(shown)
    assert not [text for text in drawn if "…" in text]
    for view in shown[: len(Say) + 8]:
        assert len(lettering.wrapped(texts.message(view), 10, 90)) <= 3, texts.message(view)
    screen = LargeScreen((800, 480))
    assert len({(screen.draw(view), screen.canvas.tobytes())[1] for view in shown}) == len(shown)
    assert not [text for text in drawn if "…" in text]


def test_hints_are_sentences():
    view = View("en", say=Say.STRAIGHTEN, fingers=("ring",))
    assert texts.message(view) == "Straighten the ring finger"
    assert (
        texts.message(View(say=Say.SPREAD, fingers=("index", "middle"))) == "Separa los dedos índice y medio"
    )


def test_the_oled_is_blank_when_idle_and_shifts_against_burn_in():
    assert small.draw(View(idle=True, letter="H", faults=(Fault.HDMI,))).getbbox() is None
    assert small.draw(View(idle=True, faults=(Fault.CAMERA,))).getbbox()
    assert len({small.draw(View(letter="Ñ", minute=minute)).getbbox() for minute in range(4)}) == 4


def test_the_unsettled_end_of_a_word_looks_unsettled_on_every_screen():
    settled, unsettled = View(word="HOLA"), View(word="HO", unsettled="LA")
    assert (texts.describe(settled), texts.describe(unsettled)) == ("HOLA", "HOla")
    assert small.draw(settled).tobytes() != small.draw(unsettled).tobytes()
    screen, rect = LargeScreen((800, 480)), lay_out((800, 480), (640, 480), unsettled).word
    screen.draw(unsettled)
    bright, dim = (
        np.nonzero((screen.canvas[rect.slices] == ink).all(axis=2))[1] for ink in (paint.PAPER, paint.DUSK)
    )
    assert bright.max() < dim.min()


def test_only_a_letter_that_the_thumb_decides_has_a_second_view():
    sides = {
        letter
        for letter in LSM.letters
        if lay_out((800, 480), (640, 480), View(reference=Reference(LSM, letter))).side
    }
    assert set("MNST") <= sides == set(LSM.thumb_places)


@pytest.mark.parametrize("size", [(390, 720), (800, 480), (1920, 1080)])
def test_the_fingertip_is_drawn_on_the_card_that_it_chooses(size):
    view, screen = View(board=who("abcdefgh")), LargeScreen(size)
    for seconds, (card, (left, top, width, height)) in enumerate(targets_of(view.board)):
        shift = (np.subtract(fingertip(HAND, (640, 480)), (left + width / 2, top + height / 2))) * (640, -480)
        screen.draw(view, Frame(PIXELS, seconds), Hand(HAND.points + np.append(shift, 0), False))
        (rect,) = (control.rect for control in screen.tappable if control.given.card == card)
        assert tuple(screen.canvas[rect.centre[::-1]]) == paint.PINK


def test_the_address_can_be_scanned_from_both_screens():
    view, screen = View(address="https://192.168.100.200:8443/", idle=True), LargeScreen((800, 480))
    screen.draw(view)
    oled = np.asarray(small.draw(view).convert("L")).repeat(6, 0).repeat(6, 1)
    for picture in (screen.canvas, np.pad(oled[:, : 64 * 6], 24, constant_values=255)):
        assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == view.address


def test_cyrillic_and_greek_signs_each_look_like_themselves():
    views, screen = [View(letter=letter) for letter in "ИЙЖΩΣ"], LargeScreen((400, 240))
    assert len({small.draw(view).tobytes() for view in views}) == len(views)
    assert len({(screen.draw(view), screen.canvas.tobytes())[1] for view in views}) == len(views)
