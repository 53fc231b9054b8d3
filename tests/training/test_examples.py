import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.alphabets import shipped_alphabet
from appliance.errors import MediaError
from appliance.reading.model import load_model, shipped_model
from appliance.reading.observer import Observer
from appliance.vision.hand import Hand
from appliance.vision.landmarks import FOLLOWER_NETWORK, INT8_NETWORK
from appliance.vision.tracker import LiteTracker
from tests.training.drawn_data import POSES, photo
from training.examples import drawn, tracking, vary
from training.examples.curriculum import Curriculum, chances
from training.examples.example import Example
from training.examples.tracking import CachedTracker
from training.sources import find_sources
from training.tables import load_table

SHIPPED = {name: shipped_alphabet(name) for name in ("asl", "lsm")}
letters = st.sampled_from(sorted(POSES))


def example(alphabet, label, signer="one"):
    return Example(alphabet, label, signer, [Hand(POSES["A"], False)])


@pytest.mark.parametrize(
    ("file", "given_folder", "expected"),
    [
        ("mine/a/1.JPG", "mine", ("A", "mine", "")),
        ("mine/one/n\u0303/1.jpg", "mine", ("Ñ", "one", "")),
        ("mine/one/del/1.mp4", "mine/one", ("DELETE", "one", "")),
        ("asl/photos/massey/s01/A/1.jpg", "asl/photos/massey/s01/A", ("A", "massey/s01", "asl")),
        ("other/photos/digits/many/DIGIT3/1.jpg", "other", ("NOTHING", "digits/many", "")),
    ],
)
def test_folders_give_the_label_the_signer_and_the_alphabet(tmp_path, file, given_folder, expected):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).touch()
    (source,) = find_sources([tmp_path / given_folder])
    assert (source.label, source.signer, source.alphabet) == expected


def test_alphabets_share_handshapes_not_names():
    curriculum = Curriculum({"asl": ("K", "L", "P"), "lsm": ("L", "P")}, SHIPPED)
    rows = curriculum.targets(
        [example("asl", "K"), example("asl", "P"), example("lsm", "L"), example("", "NOTHING")]
    )
    assert rows.tolist() == [[1, 0, 0, 0, 1], [0, 0, 1, 0, 0], [0, 1, 0, 1, 0], [0] * 5]


def test_a_signer_with_many_photos_does_not_drown_the_others():
    assert chances([example("lsm", "A", "few")] + [example("lsm", "A", "many")] * 40)[0] > 0.2


@given(letters, letters, st.integers(0, 4))
def test_a_graft_changes_one_finger_only(letter, donor, finger):
    pose = vary.grafted(POSES[letter][None], POSES[donor][None], np.eye(5)[None, finger])[0]
    others = np.delete(np.arange(21), np.arange(2, 5) + 4 * finger)
    assert np.allclose(pose[others], POSES[letter][others], atol=1e-5)
    base, tip = 1 + 4 * finger, 4 + 4 * finger
    reach = np.linalg.norm(POSES[donor][tip] - POSES[donor][base])
    assert np.linalg.norm(pose[tip] - pose[base]) == pytest.approx(reach, abs=1e-4)


def test_every_look_lies_on_the_kept_picture_and_is_cached(tmp_path, monkeypatch):
    picture, hands = CachedTracker(tmp_path).track(photo("L"), 8)
    assert max(picture.shape) <= 320
    assert len(hands) >= 6
    assert np.median([np.abs(hand.pose - hands[0].pose)[:, :2].mean() for hand in hands]) < 0.08
    monkeypatch.setattr(LiteTracker, "find", None)
    assert np.array_equal(CachedTracker(tmp_path).track(photo("L"), 8)[1][-1].points, hands[-1].points)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "column letter"), ("letter,x0\nA,1", "column y0"), ("{header}\nA," + "1," * 62 + "one", "line 2")],
)
def test_a_bad_table_names_its_fault(tmp_path, content, cause):
    header = ",".join(["letter", *(f"{axis}{n}" for n in range(21) for axis in "xyz")])
    (tmp_path / "t.csv").write_text(content.format(header=header))
    with pytest.raises(MediaError, match=cause):
        load_table(tmp_path / "t.csv")


@pytest.mark.parametrize("alphabet", ["lsm", "asl"])
@pytest.mark.parametrize("gesture", ["open palm", "thumb down", "relaxed"])
def test_the_shipped_models_show_nothing_for_everyday_gestures(alphabet, gesture):
    observer = Observer(load_model(shipped_model(alphabet)), LiteTracker())
    unseen = list(drawn.gesture_pictures(gesture, drawn.PICTURES + 12))[drawn.PICTURES :]
    assert sum(bool(observer.look(picture).shown(observer.model.threshold)) for picture in unseen) <= 1


@pytest.mark.parametrize(("network", "again"), [(INT8_NETWORK, 2), (FOLLOWER_NETWORK, 1)])
def test_another_network_never_gets_the_cached_landmarks(tmp_path, monkeypatch, network, again):
    CachedTracker(tmp_path).track(photo("L"), 2, quick=1)  # a finding, and each network's looks
    shutil.copytree(tracking.NETWORKS_FOLDER, tmp_path / "networks")
    (tmp_path / "networks" / network).write_bytes(b"other weights")
    monkeypatch.setattr(tracking, "NETWORKS_FOLDER", tmp_path / "networks")
    CachedTracker(tmp_path).track(photo("L"), 2, quick=1)
    assert len(list((tmp_path / "tracked").iterdir())) == 3 + again
