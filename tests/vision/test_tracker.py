import numpy as np
import pytest

from appliance.media import load_picture, video_frames
from appliance.reading.model import load_model, shipped_model
from appliance.reading.observer import Observer
from appliance.vision.palms import PalmDetector
from appliance.vision.tracker import LiteTracker
from tests.filming import filmed, room

SIGNING = ("L", (200, 300), 90)
ON_THE_DESK = ("REST", (480, 460), 80, True)


def watch(frames):
    observer = Observer(load_model(shipped_model("lsm")), LiteTracker())
    return [observer.watch(frame) for frame in frames]


def wrist(sighting):
    return pytest.approx(tuple(sighting.hand.points[0, :2]), abs=30)


@pytest.fixture
def searches(monkeypatch):
    calls, detect = [], PalmDetector.detect
    monkeypatch.setattr(
        PalmDetector, "detect", lambda *args, **named: calls.append(1) or detect(*args, **named)
    )
    return calls


@pytest.mark.parametrize("left", [False, True])
def test_either_hand_is_followed_and_named(left):
    last = watch(filmed((room(("L", (320, 350), 100, *[True] * left)), 0.5)))[-1]
    assert wrist(last) == (320, 350)
    assert (last.hand.left, last.best) == (left, "L")


@pytest.mark.parametrize("second", [("V", (470, 300), 90, True), ("B", (470, 220), 90, True), ON_THE_DESK])
def test_it_keeps_to_the_signing_hand_when_a_second_appears(second):
    sightings = watch(filmed((room(SIGNING), 0.5), (room(SIGNING, second), 2.5)))
    assert all(SIGNING[1] == wrist(sighting) for sighting in sightings[1:])
    assert len({sighting.hand.track for sighting in sightings[1:]}) == 1


@pytest.mark.parametrize(
    "resting", [ON_THE_DESK, ("S", (480, 460), 80, True)], ids=["relaxed", "like a letter"]
)
def test_it_leaves_a_hand_that_was_first_but_only_rests(resting):
    sightings = watch(filmed((room(resting), 2), (room(resting, SIGNING), 2)))
    assert resting[1] == wrist(sightings[29])
    assert all(SIGNING[1] == wrist(sighting) for sighting in sightings[30 + 9 :])


def test_of_two_hands_at_the_start_it_takes_the_raised_one():
    assert SIGNING[1] == wrist(watch(filmed((room(ON_THE_DESK, SIGNING), 0.2)))[1])


def test_a_hand_hidden_for_a_frame_is_not_traded_for_the_other():
    both, hidden = room(SIGNING, ON_THE_DESK), room(ON_THE_DESK)
    sightings = watch(filmed((room(SIGNING), 0.4), (both, 0.4), (hidden, 1 / 15), (both, 0.4)))
    assert SIGNING[1] == wrist(sightings[-1])
    assert len({sighting.hand.track for sighting in sightings if sighting.hand}) == 1


@pytest.mark.parametrize("fps", [5, 15, 30])
@pytest.mark.parametrize(
    "hand", [SIGNING, ("L", (500, 200), 30), ("B", (320, 470), 220)], ids=["desk", "far", "near"]
)
def test_a_hand_that_enters_an_empty_room_is_found_within_a_fifth_of_a_second(hand, fps):
    sightings = watch(filmed((room(), 2), (room(hand), 0.6), fps=fps))
    assert 2 <= next(sighting.seconds for sighting in sightings if sighting.hand) <= 2.2


def test_a_hand_is_found_in_a_dim_room():
    assert watch(filmed((room() // 5, 1), (room(SIGNING) // 5, 0.3), noise=1.5))[-1].best == "L"


def test_a_noisy_empty_room_is_seldom_searched(searches):
    assert not any(sighting.hand for sighting in watch(filmed((room(), 6), fps=30, noise=6)))
    assert len(searches) <= 16  # of 180 frames; half are the first frame's


def test_a_followed_hand_is_not_searched_for(searches):
    watch(filmed((room(SIGNING), 1)))
    assert len(searches) <= 3  # one finds it, and the others check that it is followed whole


def test_a_still_hand_is_not_read_again_but_a_moved_finger_is():
    sightings = watch(filmed((room(("U", (320, 350), 100)), 1), (room(("V", (320, 350), 100)), 0.1), fps=30))
    assert np.mean([sighting.hand.repeated for sighting in sightings[1:30]]) > 0.6
    assert (sightings[29].best, sightings[30].best) == ("U", "V")


def test_repeated_landmarks_move_with_the_hand():
    shots = [(room(("L", place, 100)), 1 / 30) for place in ((318, 350), (320, 350), (324, 347))]
    _, first, second = watch(filmed(*shots, fps=30, sway=0))
    assert second.hand.repeated
    assert np.allclose(second.hand.points - first.hand.points, (4, -3, 0), atol=1)


@pytest.mark.parametrize(
    "picture",
    [room(("L", (110, 215), 110), size=(230, 230)), room(("L", (1000, 250), 45), size=(1280, 960))],
    ids=["tight", "far"],
)
def test_a_photo_is_searched_harder(picture):
    assert Observer(load_model(shipped_model("lsm")), LiteTracker()).look(picture).best == "L"


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (480, 640)])
def test_noise_is_no_hand(shape):
    assert LiteTracker().find(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)) is None


def test_a_real_street_has_no_hand(data):
    tracker = LiteTracker()
    assert not any(
        tracker.follow(frame) for frame in video_frames(data / "other/clips/intel/no-hands/1.mp4", 4)
    )


def test_real_cs_of_a_dark_hand_are_found_whole(data):
    """A single look takes the curved fingers of several for a whole hand, which then reads as O."""
    tracker, photos = LiteTracker(), (data / "asl/photos/techyrushi/s01/C").glob("*.jpg")
    boxes = [tracker.find(load_picture(path)).box for path in photos]
    assert sum(bottom - top > 85 for _, top, _, bottom in boxes) >= len(boxes) - 1 > 0
