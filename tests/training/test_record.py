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
from appliance.alphabets import load_alphabet
from appliance.drawn.rendering import place
from appliance.errors import FingerspellError
from appliance.files import locked
from appliance.frame import Frame
from appliance.media import load_picture
from appliance.vision.hand import Hand
from appliance.vision.tracker import open_tracker
from tests.training.drawn_data import POSES, photo, save_film
from training.recording.album import Album
from training.recording.cutout import crop_round, cut_out
from training.recording.session import PATIENT_SECONDS, READY_SECONDS, Session
from training.recording.take import Take, flaw, shape_change
from training.sources import find_sources, left_out

FPS, COUNT = 5, 3
FORMAT_1 = Path(__file__).with_name("fixtures") / "recording-1"
still = functools.cache(photo)


def holding(letter, seconds, turning=False):
    """A hand that keeps still, or leans to and fro as the screen asks."""
    tilts = (round(16 * math.sin(count / FPS * 1.5)) * turning for count in range(round(seconds * FPS)))
    return [still(letter, tilt=tilt) for tilt in tilts]


def signing(letter):
    return holding(letter, READY_SECONDS + 0.4) + holding(letter, 2.2, turning=True)


def shapes_in(album, letter):
    """The drawn letter that each stored picture is nearest to."""
    hands = [open_tracker().find(load_picture(path)) for path in album.pictures(letter)]
    return "".join(min("LVWY", key=lambda name: shape_change(hand.pose, POSES[name])) for hand in hands)


class Booth:
    def __init__(self, root, letters="LV", start=True, **options):
        self.album, self.tracker, self.seconds = Album(root, "ana", "lsm"), open_tracker(), 0.0
        self.session = Session(self.album, load_alphabet("lsm"), letters, self.tracker, COUNT, **options)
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
    assert (view.say, view.letter, view.reference.text) == (Say.STORES, "L", "L")
    assert not (tmp_path / "out").exists()


def test_a_still_hand_gives_one_picture_and_is_asked_to_turn(tmp_path):
    booth = Booth(tmp_path)
    view = booth.show(holding("L", READY_SECONDS + 2))
    assert (view.say, view.steps) == (Say.VARY, (1, COUNT))


def test_neither_the_last_letter_nor_a_resting_hand_is_filed_under_the_next(tmp_path):
    booth = Booth(tmp_path)
    booth.show(signing("L"))
    assert booth.show(holding("L", READY_SECONDS + 1) + holding("REST", PATIENT_SECONDS + 1)).say is Say.COPY
    assert not booth.album.pictures("V")
    assert booth.show(signing("V")).say is Say.RECORDED
    assert (shapes_in(booth.album, "L"), shapes_in(booth.album, "V")) == ("LLL", "VVV")


def test_a_letter_made_in_a_way_of_ones_own_is_recorded_after_a_wait(tmp_path):
    booth = Booth(tmp_path)
    booth.show(holding("Y", PATIENT_SECONDS - 1))
    assert not booth.album.pictures("L")
    booth.show(holding("Y", 2))
    assert shapes_in(booth.album, "L") == "Y"


def test_a_change_of_shape_or_a_lost_hand_is_told_and_not_kept(tmp_path):
    booth = Booth(tmp_path)
    booth.show(holding("L", READY_SECONDS + 1))
    assert booth.show(holding("W", 2, turning=True)).say is Say.SAME_SHAPE
    assert booth.show(holding("", 1)).say is Say.UNSEEN
    assert shapes_in(booth.album, "L") == "L"


def test_redo_goes_back_and_keeps_the_old_pictures_until_there_is_a_new_one(tmp_path):
    booth = Booth(tmp_path)
    assert booth.show(signing("L") + holding("L", 1)).letter == "V"
    old = booth.album.pictures("L")
    (own := old[0].with_name("mine.jpg")).write_bytes(b"the teacher's")
    booth.session.press(Button.TWO)
    assert booth.show(holding("", 1)).letter == "L" and booth.album.pictures("L") == old
    assert booth.show(signing("L") + holding("L", 1)).letter == "V"
    assert len(booth.album.pictures("L")) == COUNT and not set(old) & set(booth.album.pictures("L"))
    assert own.exists()


def test_skip_and_quit(tmp_path):
    session = Booth(tmp_path).session
    session.press(Button.ONE)
    assert session.view.letter == "V" and not session.finished
    session.press(Button.THREE)
    assert session.finished


@pytest.mark.parametrize(
    ("palm_px", "wrist", "moved_px", "presence", "say"),
    [
        (80, (200, 230), 5, 1, None),
        (80, (200, 230), 40, 1, Say.SLOWER),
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
    assert Take(open_tracker()).consider(Frame(scene, 0), claimed) is Say.VARY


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
    assert status == 0 and "3 pictures of 1 letters" in out
    assert "stores pictures of the hand" in err and "Still to record: V." in err
    album = Album(tmp_path / "out", "ana", "lsm")
    first = album.pictures("L")
    assert "Still" not in record("V", "--letters", "lv")[2] and album.pictures("L") == first
    assert record("L", "--redo", "l")[0] == 0 and not set(first) & set(album.pictures("L"))
    assert (shapes_in(album, "L"), shapes_in(album, "V")) == ("LLL", "VVV")
    found = [(source.signer, source.label) for source in find_sources([tmp_path / "out"])]
    assert found == [("Ana", "L")] * COUNT + [("Ana", "V")] * COUNT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../ana"], "give the signer a name"),
        (["ana", "--letters", "AJ"], "J moves"),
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
    album = Album(FORMAT_1, "ANA", "lsm")
    assert [path.name for path in album.pictures("L")] == ["hand-001.jpg"]
    assert shapes_in(album, "L") == "L"
    with pytest.raises(FingerspellError, match="holds lsm, not asl"):
        Album(FORMAT_1, "ana", "asl")


@pytest.mark.parametrize(("note", "message"), [(json.dumps({"format": 2}), "upgrade"), ("[", "damaged")])
def test_an_unknown_note_is_refused(tmp_path, note, message):
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana/recording.json").write_text(note)
    with pytest.raises(FingerspellError, match=message):
        Album(tmp_path, "ana", "lsm")


def test_a_folder_is_found_again_however_its_name_is_encoded(tmp_path):
    (tmp_path / unicodedata.normalize("NFD", "toño/ñ")).mkdir(parents=True)
    Album(tmp_path, "Toño", "own").add("Ñ", b"picture")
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
                words.to_contain_text("A | This saves pictures of your hand only", timeout=60_000)
                page.keyboard.press("1")
                words.not_to_contain_text("This saves", timeout=60_000)
                page.keyboard.press("1")
                words.to_contain_text("ana | B", timeout=60_000)
        finally:
            recorder.send_signal(signal.SIGINT)
        said += recorder.stderr.read()
    assert recorder.returncode == 0 and "Run the same command to go on" in said
    assert not re.search(r"\| +(tensorflow|keras|sklearn|scipy|matplotlib)\b", said)
