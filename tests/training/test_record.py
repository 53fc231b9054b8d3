import functools
import json
import math
import re
import shutil
import signal
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from appliance.activities.view import Button, Say
from appliance.alphabets import shipped_alphabet
from appliance.drawn.rendering import place
from appliance.errors import FingerspellError
from appliance.files import locked, write_atomically
from appliance.frame import Frame
from appliance.media import load_picture
from appliance.vision.hand import Hand
from appliance.vision.tracker import open_tracker
from tests.training.drawn_data import POSES, photo, save_film
from training.recording.album import Album
from training.recording.cutout import crop_round, cut_out
from training.recording.note import Note, read_note
from training.recording.prompts import Prompt
from training.recording.session import DOUBLE_PRESS_SECONDS, PATIENT_SECONDS, READY_SECONDS, Session
from training.recording.take import Take, flaw, shape_change
from training.sources import find_sources, left_out
from training.strokes import load_strokes

FPS, COUNT = 5, 3
FORMAT_1 = Path(__file__).with_name("fixtures") / "recording-1"
still = functools.cache(photo)


def holding(letter, seconds, turning=False):
    """A hand that keeps still, or leans to and fro as the screen asks."""
    tilts = (round(16 * math.sin(count / FPS * 1.5)) * turning for count in range(round(seconds * FPS)))
    return [still(letter, tilt=tilt) for tilt in tilts]


def signing(letter):
    return holding(letter, READY_SECONDS + 0.4) + holding(letter, 2.2, turning=True)


def album_of(root, letters="LV", signer="ana", alphabet="lsm"):
    return Album(root, signer, Note(alphabet, tuple(letters)), COUNT)


def shapes_in(album, letter):
    """The drawn letter that each stored picture is nearest to."""
    hands = [open_tracker().find(load_picture(path)) for path in album.kept(letter)]
    return "".join(min("LVWY", key=lambda name: shape_change(hand.pose, POSES[name])) for hand in hands)


class Booth:
    def __init__(self, root, letters="LV", start=True):
        self.album, self.tracker, self.seconds = album_of(root, letters), open_tracker(), 0.0
        self.session = Session(self.album, shipped_alphabet("lsm"), self.tracker, "en")
        if start:
            self.session.press(Button.ONE)

    def show(self, pictures):
        for pixels in pictures:
            self.seconds += 1 / FPS
            frame = Frame(pixels, self.seconds)
            self.session.step(frame, self.tracker.follow(frame))
        return self.session.view


def test_nothing_is_stored_until_the_signer_agrees(tmp_path):
    booth = Booth(tmp_path / "out", start=False)
    view = booth.show(signing("L"))
    assert view.say.endswith("?") and "record" not in view.activity.lower()
    assert [label for _, label in view.presses] == ["Yes", "No"]
    booth.session.press(Button.THREE)
    assert booth.session.finished and (booth.session.view.say, booth.session.view.mark) == (
        "Nothing was saved.",
        None,
    )
    assert not (tmp_path / "out").exists()


def test_a_still_hand_gives_one_picture_and_is_asked_to_turn(tmp_path):
    booth = Booth(tmp_path)
    view = booth.show(holding("L", READY_SECONDS + 2))
    assert (view.say, view.steps) == (Prompt.VARY.value, (1, COUNT))


def test_neither_the_last_letter_nor_a_resting_hand_is_filed_under_the_next(tmp_path):
    booth = Booth(tmp_path)
    booth.show(signing("L"))
    assert booth.show(holding("L", READY_SECONDS + 1) + holding("REST", PATIENT_SECONDS + 1)).say is Say.COPY
    assert not booth.album.kept("V")
    assert booth.show(signing("V")).say == Prompt.FINISHED.value
    assert (shapes_in(booth.album, "L"), shapes_in(booth.album, "V")) == ("LLL", "VVV")


def test_a_letter_made_in_a_way_of_ones_own_is_recorded_after_a_wait(tmp_path):
    booth = Booth(tmp_path)
    booth.show(holding("Y", PATIENT_SECONDS - 1))
    assert not booth.album.kept("L")
    booth.show(holding("Y", 2))
    assert shapes_in(booth.album, "L") == "Y"


def test_a_change_of_shape_or_a_lost_hand_is_told_and_not_kept(tmp_path):
    booth = Booth(tmp_path)
    booth.show(holding("L", READY_SECONDS + 1))
    assert booth.show(holding("W", 2, turning=True)).say == Prompt.SAME_SHAPE.value
    assert booth.show(holding("", 1)).say is Say.UNSEEN
    assert shapes_in(booth.album, "L") == "L"


def test_redo_goes_back_and_keeps_the_old_pictures_until_there_is_a_new_one(tmp_path):
    booth = Booth(tmp_path)
    assert booth.show(signing("L") + holding("L", 1)).letter == "V"
    old = booth.album.kept("L")
    (own := old[0].with_name("mine.jpg")).write_bytes(b"the teacher's")
    booth.session.press(Button.TWO)
    assert booth.show(holding("", 1)).letter == "L" and all(path.exists() for path in old)
    assert booth.show(signing("L") + holding("L", 1)).letter == "V"
    assert len(booth.album.kept("L")) == COUNT and not set(old) & set(booth.album.kept("L"))
    assert own.exists()


def test_a_double_press_counts_once_and_the_heading_counts_the_letters_left(tmp_path):
    booth = Booth(tmp_path)
    session = booth.session
    booth.show(holding("", 0.4))
    session.press(Button.ONE)
    assert (session.letter, session.view.activity) == ("L", "Recording: 2 letters left")
    booth.show(holding("", DOUBLE_PRESS_SECONDS + 0.2))
    session.press(Button.ONE)
    session.press(Button.ONE)
    assert (session.letter, session.view.activity) == ("V", "Recording: 1 letter left")
    session.press(Button.THREE)
    assert session.finished


@pytest.mark.parametrize(
    ("palm_px", "wrist", "moved_px", "presence", "say"),
    [
        (80, (200, 230), 5, 1, None),
        (80, (200, 230), 40, 1, Prompt.SLOWER),
        (80, (200, 230), 0, 0.6, Say.UNSEEN),
        (35, (200, 230), 0, 1, Say.CLOSER),
        (80, (200, 100), 0, 1, Say.CUT_OFF),
    ],
)
def test_flawed_frames_are_named(palm_px, wrist, moved_px, presence, say):
    points = place(POSES["L"], wrist, palm_px)
    hand, before = Hand(points, False, presence), Hand(np.add(points, (moved_px, 0, 0)), False)
    assert flaw(Frame(still("L"), 0), hand, before, 0.1) is say


def test_where_there_is_no_hand_nothing_is_kept_whatever_the_tracker_claimed():
    claimed = Hand(place(POSES["L"], (200, 230), 80), left=False)
    scene = np.full((300, 400, 3), (138, 168, 216), np.uint8)
    scene[::9] = 60
    assert Take(open_tracker()).consider(Frame(scene, 0), claimed) is Prompt.VARY


@pytest.mark.parametrize("letter", ["A", "C", "V", "Y"])
def test_a_cutout_holds_the_whole_hand_and_nothing_of_the_room_beyond_its_rim(letter):
    hand = Hand(place(POSES[letter], (200, 230), 80), left=False)
    room = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    crop, cropped = crop_round(photo(letter, background=room), hand)
    cutout = cut_out(crop, cropped)
    x, y = np.rint(cropped.points[:, :2]).astype(int).T
    assert (cutout[y, x] == crop[y, x]).all()
    rows, columns = np.nonzero((cutout != cutout[0, 0]).any(axis=2))
    nearest = np.hypot(columns[:, None] - x, rows[:, None] - y).min(axis=1) / cropped.palm_px
    assert nearest[rows < y[0]].max() < 0.55  # below the wrist lies some forearm
    assert len(rows) < 0.4 * cutout[..., 0].size


@pytest.mark.slow
def test_real_hands_are_found_again_in_their_cutouts(data):
    tracker, errors = open_tracker(), []
    photos = [each for each in find_sources([data / "lsm/photos"]) if each.signer in left_out("lsm", "tune")]
    for pixels in (load_picture(source.path) for source in photos[::5]):
        if hand := tracker.find(pixels):
            crop, cropped = crop_round(pixels, hand)
            again = tracker.find(cut_out(crop, cropped))
            errors.append(np.abs(again.points - cropped.points)[:, :2].mean() / again.palm_px if again else 1)
    assert len(errors) > 50 and np.percentile(errors, 90) < 0.08


def test_the_command_records_resumes_and_redoes_into_folders_that_train_reads(tmp_path, fingerspell):
    def record(letters, *options):
        film = save_film(tmp_path / "film.avi", [p for letter in letters for p in signing(letter)], FPS)
        common = ("--camera", film, "--out", tmp_path / "out", "--count", COUNT, "--yes", "--no-browser")
        return fingerspell("record", "Ana", *common, *options)

    status, out, err = record("L", "--letters", "lv")
    assert status == 0 and "3 pictures of 1 letter" in out
    assert "stores pictures of the hand" in err and "Still to record: V." in err
    album = album_of(tmp_path / "out")
    first = album.kept("L")
    assert "Still" not in record("V", "--letters", "lv")[2] and album.kept("L") == first
    old = album.kept("V")
    assert "Still to record: V." in record("L", "--redo", "lv")[2] and album.kept("V") == old
    redone = album.kept("L")
    assert "Still" not in record("V", "--redo", "lv")[2]
    assert album.kept("L") == redone and not {*first, *old} & {*redone, *album.kept("V")}
    assert (shapes_in(album, "L"), shapes_in(album, "V")) == ("LLL", "VVV")
    found = [(source.signer, source.label) for source in find_sources([tmp_path / "out"])]
    assert found == [("Ana", "L")] * COUNT + [("Ana", "V")] * COUNT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../ana"], "give the signer a name"),
        (["ana", "--moving", "J", "--still", "J"], "J is a still sign"),
        (["ana", "--from", "lms"], "lms: give lsm, asl"),
        (["ana", "--camera", "drawn:R2", "--letters", "CH,"], "no sign for '2'"),
        (["ana", "--letters", "A,../B"], "name a letter"),
        (["ana", "--alphabet", "greek"], "--letters"),
        (["ana", "--count", "0"], "--count 0"),
        (["ana", "--redo", "A", "--letters", "B"], "leave out --letters"),
        (["ana", "--display", "hdmi"], "add --yes"),
        (["ana", "--camera", "absent.mp4"], "absent.mp4"),
    ],
)
def test_a_slip_is_named_and_leaves_nothing(tmp_path, fingerspell, arguments, message):
    status, _, err = fingerspell("record", *arguments, "--out", tmp_path / "out", "--no-browser")
    assert status == 1 and message in err.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def test_two_recorders_cannot_share_a_signer(tmp_path, fingerspell):
    with locked(tmp_path / "ana"):
        status, _, err = fingerspell("record", "ana", "--out", tmp_path, "--camera", "drawn", "--no-browser")
    assert status == 1 and "another command" in err


def test_a_recording_of_format_1_opens_and_keeps_to_its_alphabet():
    album = album_of(FORMAT_1, signer="ANA")
    assert [path.name for path in album.kept("L")] == ["hand-001.jpg"]
    assert shapes_in(album, "L") == "L"
    with pytest.raises(FingerspellError, match="holds lsm, not asl"):
        album_of(FORMAT_1, alphabet="asl")


def test_a_recording_of_format_2_opens():
    folder = FORMAT_1.with_name("recording-2") / "ana"
    assert read_note(folder) == Note("own", ("CH", "J"), ("J",), "lsm")
    album = Album(folder.parent, "ana", read_note(folder), COUNT)
    assert shapes_in(album, "CH")[0] == "V"
    assert load_strokes(album.kept("J")[0])[0].points.shape[1:] == (21, 3)


@pytest.mark.parametrize(
    ("saved", "then", "left_to_do"),
    [
        ("", "LV", "LLLVVV"),
        ("LL", "LV", "LVVV"),
        ("LLLV", "LV", "VV"),
        ("LLLV", "V", "VV"),
        ("LLLV", "L", "LLL"),
        ("LLLVVV", "LV", "LLLVVV"),
    ],
)
def test_a_redo_goes_on_after_an_interruption_and_starts_anew_once_it_is_whole(
    tmp_path, saved, then, left_to_do
):
    for letter in "LV" * COUNT:
        album_of(tmp_path).add(letter, b"old")
    (album := album_of(tmp_path)).redo_all()
    for letter in saved:
        album.add(letter, b"new")
    (album := album_of(tmp_path, then)).redo_all()
    assert "".join(letter * (COUNT - len(album.kept(letter))) for letter in album.due()) == left_to_do
    assert all(path.read_bytes() == b"new" for letter in then for path in album.kept(letter))


def test_the_drawn_hand_records_a_new_alphabet_to_its_end_and_the_next_signer_gets_its_letters(
    tmp_path, fingerspell
):
    common = ("--alphabet", "own", "--out", tmp_path, "--camera", "drawn:VZ", "--no-browser", "--yes")
    status, out, err = fingerspell(
        "record", "ana", "--letters", "CH,", "--moving", "Й", "--count", 5, *common
    )
    assert status == 0 and "5 pictures of 1 letter, and 2 strokes of 1 letter" in out and "Still" not in err
    (stroke,) = load_strokes(tmp_path / "ana/Й/stroke-002.npz")
    across = stroke.points[:, 8, 0] / Hand(stroke.points[0], False).palm_px
    assert stroke.label == "Й" and np.nanmax(across) - np.nanmin(across) > 1
    assert b"ana" not in (tmp_path / "ana/Й/stroke-002.npz").read_bytes()
    film = save_film(tmp_path / "film.avi", holding("", 1), FPS)
    assert "Still to record: CH Й." in fingerspell("record", "eva", *common, "--camera", film)[2]


def test_one_command_erases_a_signer_from_every_alphabet_and_the_cache(tmp_path, fingerspell, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for root, signer in (("recordings/lsm", "Ana"), ("recordings/lsm", "eva"), ("disk", "ana")):
        album_of(tmp_path / root, signer=signer).add("L", b"picture")
    (tmp_path / "recordings/asl").mkdir()
    (tmp_path / "recordings/asl/ana").symlink_to(tmp_path / "disk/ana")
    for name in ("tracked/a.npy", "tracked-1/a.npz", "checkpoints/a/b", "mine.txt"):
        write_atomically(tmp_path / "cache" / name, b"")
    assert fingerspell("record", "ana", "--erase", "--cache", "cache")[0] == 0
    assert not list(tmp_path.rglob("[aA]na")) and album_of(tmp_path / "recordings/lsm", signer="eva").kept(
        "L"
    )
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["mine.txt"]
    assert "no such signer" in fingerspell("record", "ana", "--erase", "--cache", "cache")[2]


def test_a_folder_that_record_did_not_make_is_not_erased(tmp_path, fingerspell):
    write_atomically(letter := tmp_path / "Documents/letter.txt", b"")
    status, _, err = fingerspell("record", "documents", "--erase", "--out", tmp_path, "--cache", tmp_path)
    assert status == 1 and "record did not make it" in err and letter.exists()


def test_a_signer_who_never_agrees_leaves_no_folder(tmp_path, fingerspell):
    film = save_film(tmp_path / "film.avi", holding("L", 1), FPS)
    status, out, err = fingerspell(
        "record", "ana", "--out", tmp_path / "out", "--camera", film, "--no-browser"
    )
    assert status == 0 and "nothing was stored" in out and "Still" not in err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("note", "message"), [(json.dumps({"format": 3}), "upgrade"), ("[", "damaged")])
def test_an_unknown_note_is_refused(tmp_path, note, message):
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana/recording.json").write_text(note)
    with pytest.raises(FingerspellError, match=message):
        album_of(tmp_path)


def test_a_folder_is_found_again_however_its_name_is_encoded(tmp_path):
    (tmp_path / unicodedata.normalize("NFD", "toño/ñ")).mkdir(parents=True)
    album_of(tmp_path, "Ñ", "Toño", "own").add("Ñ", b"picture")
    assert len([path for path in tmp_path.rglob("*") if path.is_dir()]) == 2


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_asks_first_and_answers_keys_and_ctrl_c_says_how_to_go_on(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    command = [sys.executable, "-X", "importtime", "-m", "appliance", "record", "ana", "--camera", "drawn:L"]
    options = ["--out", tmp_path, "--language", "en", "--no-browser"]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as recorder:
        try:
            said = ""
            while not (url := re.search(r"Open (\S+)", said)):
                said += next(recorder.stderr)
            with playwright.sync_playwright() as driver:
                page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(url[1])
                words = playwright.expect(page.locator("#words"))
                words.to_contain_text("May I save pictures of your hand", timeout=60_000)
                page.locator("button").first.dblclick()
                words.to_contain_text("A | Slowly turn", timeout=60_000)
                page.keyboard.press("1")
                words.to_contain_text("ana | B", timeout=60_000)
                recorder.send_signal(signal.SIGINT)
                recorder.wait(60)
                playwright.expect(page.get_by_text("What you recorded is saved").first).to_be_visible()
        finally:
            recorder.send_signal(signal.SIGINT)
        said += recorder.stderr.read()
    assert recorder.returncode == 0 and "Run the same command to go on" in said
    assert not re.search(r"\| +(tensorflow|keras|sklearn|scipy|matplotlib)\b", said)
