import collections
import dataclasses

import numpy as np
import pytest

from appliance.media import video_frames
from appliance.reading.model import FIRST_TRACKER, QUICK_TRACKER, load_model, shipped_model
from appliance.reading.observer import Observer
from appliance.spelling.hand_geometry import HandGeometry
from appliance.vision.landmarks import FOLLOWER_SIZE, SIZE, Landmarker
from appliance.vision.tracker import LiteTracker
from tests.filming import filmed, room

FPS = 30


@pytest.fixture
def runs(monkeypatch):
    """How often a landmark network ran, by the side of its input."""
    counts, locate = collections.Counter(), Landmarker.locate

    def counted(landmarker, *given, **named):
        counts[landmarker._size] += 1
        return locate(landmarker, *given, **named)

    monkeypatch.setattr(Landmarker, "locate", counted)
    return counts


def spelled(word, seconds):
    return list(filmed(*((room((letter, (320, 350), 100)), seconds) for letter in word), fps=FPS))


def followed(frames, quick):
    tracker = LiteTracker(skip_unchanged=False)
    return [tracker.follow(frame, quick=quick) for frame in frames]


def gaps_in_palms(frames):
    pairs = zip(followed(frames, True), followed(frames, False), strict=True)
    return np.array(
        [
            one.distance_px(other) / HandGeometry.of(other.points).palm.item() if one and other else np.nan
            for one, other in pairs
        ]
    )


def test_the_small_network_follows_and_the_full_one_confirms_each_new_shape(runs):
    followed(spelled("L", 0.2), True)
    to_find = runs[SIZE]
    runs.clear()
    frames = spelled("LVWB", 0.7)
    assert all(followed(frames, True)[2:])
    assert runs[FOLLOWER_SIZE] >= len(frames) - 3
    assert 3 <= runs[SIZE] - to_find <= len(frames) // 5


def test_a_held_shape_has_the_full_networks_landmarks():
    gaps = gaps_in_palms(spelled("LVWB", 0.7)).reshape(4, -1)
    assert np.median(gaps[:, FPS // 3 :], axis=1).max() < 0.03


@pytest.mark.parametrize(("tracker", "used"), [(FIRST_TRACKER, False), (QUICK_TRACKER, True)])
def test_only_a_model_that_learned_from_the_small_network_is_fed_by_it(runs, tracker, used):
    observer = Observer(dataclasses.replace(load_model(shipped_model("lsm")), tracker=tracker), LiteTracker())
    assert [observer.watch(frame) for frame in spelled("VL", 0.5)][-1].best == "L"
    assert bool(runs[FOLLOWER_SIZE]) == used


def test_one_tracker_serves_models_of_either_kind_in_turn(runs):
    tracker, frames = LiteTracker(skip_unchanged=False), spelled("LLL", 0.3)
    for start, quick in ((0, True), (9, False), (18, True)):
        runs.clear()
        hands = [tracker.follow(frame, quick=quick) for frame in frames[start : start + 9]]
        assert all(hands[2:]) and bool(runs[FOLLOWER_SIZE]) == quick


def test_a_hand_that_has_gone_is_not_followed():
    frames = filmed((room(("L", (320, 350), 100)), 0.5), (room(), 0.3), fps=FPS)
    hands = followed(frames, True)
    assert hands[FPS // 2 - 1] and not any(hands[FPS // 2 :])


@pytest.mark.parametrize(("clip", "palms"), [("asl/clips/aslearn/XRAY", 0.05), ("lsm/clips/lara/K", 0.1)])
def test_on_strangers_it_keeps_close_to_the_full_network(data, clip, palms):
    gaps = gaps_in_palms(list(video_frames(min((data / clip).iterdir()))))
    assert np.isnan(gaps).mean() < 0.1 and np.nanmedian(gaps) < palms
