import cv2
import numpy as np
import pytest

from appliance.alphabets import REST, shipped_alphabet
from tools import poses
from training import skeleton
from training.alphabets.poses import average, in_own_frame

LSM, ASL = shipped_alphabet("lsm").poses, shipped_alphabet("asl").poses


@pytest.mark.parametrize("name", ["lsm", "asl"])
def test_every_letter_is_one_solid_hand_with_the_same_bones(name):
    alphabet = shipped_alphabet(name)
    assert set(alphabet.poses) == set(poses.load_mendings(name)) == {*alphabet.letters, REST}
    for letter, pose in alphabet.poses.items():
        lengths = np.linalg.norm(np.diff(pose[1:].reshape(5, 4, 3), axis=1), axis=2)
        assert lengths == pytest.approx(skeleton.LENGTHS, abs=0.003), letter
        assert not pose[0].any() and np.linalg.norm(pose[9]) == pytest.approx(1, abs=0.002), letter
        assert skeleton.overlaps(pose).max() < 0.05, letter


@pytest.mark.parametrize(("letter", "thumb_side", "far_side"), [("T", 6, 10), ("N", 10, 14), ("M", 14, 18)])
def test_a_tucked_thumb_comes_out_after_the_right_finger(letter, thumb_side, far_side):
    x = in_own_frame(ASL[letter])[:, 0]
    assert x[thumb_side] > x[4] > x[far_side] - 0.05


@pytest.mark.parametrize("shapes", [LSM, ASL])
def test_the_thumb_lies_over_the_fingers_in_s_and_the_fingers_cross_in_r(shapes):
    s, r, u = (in_own_frame(shapes[letter]) for letter in "SRU")
    assert s[4, 2] < s[5:, 2].min() - 0.1
    assert r[8, 0] < r[12, 0] - 0.1 and u[8, 0] > u[12, 0] + 0.1


def test_sideways_letters_point_to_the_signers_left():
    assert all(shapes[letter][8, 0] > 1.2 for shapes in (LSM, ASL) for letter in "GH")


def test_the_average_ignores_mirrored_variants():
    noisy = LSM["G"] + np.random.default_rng(0).normal(0, 0.02, (20, 21, 3))
    noisy[:8] *= (-1, 1, 1)
    assert np.abs(average(noisy) - LSM["G"]).max() < 0.05


def test_a_fit_recovers_a_hand_whose_depth_the_tracker_flattened():
    angles, turn = skeleton.fit(LSM["L"] * (1, 1, 0.8))
    assert np.abs(turn.apply(skeleton.landmarks(angles)) - LSM["L"])[:, :2].max() < 0.06


def test_nobody_who_is_left_out_is_averaged(tmp_path, monkeypatch):
    for signer in ("itesm/s01", "itesm/s02", "itesm/s03", "equipo3/mixed", "tec/s09"):
        (tmp_path / "lsm/photos" / signer / "A").mkdir(parents=True)
        (tmp_path / "lsm/photos" / signer / "A/1.jpg").touch()
    opened = []
    monkeypatch.setattr(
        poses, "load_picture", lambda path: opened.append(path) or np.zeros((9, 9, 3), np.uint8)
    )
    poses.track(tmp_path, "lsm")
    assert [path.parts[-3] for path in opened] == ["s03"]


def test_a_sheet_draws_every_letter(tmp_path):
    poses.draw_sheet("asl", ASL, tmp_path / "sheet.png")
    side = poses.SHEET_TILE_PX
    tiles = cv2.imread(str(tmp_path / "sheet.png")).reshape(-1, side, poses.SHEET_COLUMNS, side, 3)
    assert (tiles[:, side // 3 :, :, side // 3 :].std(axis=(1, 3)).max(axis=2) > 10).sum() == 26
