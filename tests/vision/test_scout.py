import numpy as np
import pytest

from appliance.media import video_frames
from appliance.vision.landmarks import Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.region import Region
from appliance.vision.scout import Scout
from appliance.vision.tracker import LiteTracker
from tests.filming import filmed, room

SIGNING = ("L", (200, 300), 90)


def scouted(pixels):
    return Scout().detect(pixels, Region.of_picture(pixels))


@pytest.mark.parametrize("hand", [SIGNING, ("V", (500, 250), 60, True), ("B", (320, 440), 170)])
def test_it_gives_the_region_that_the_landmarks_would(hand):
    pixels = room(hand)
    assert scouted(pixels)[0].distance(Region.of_landmarks(LiteTracker().find(pixels).points)) < 0.25


def test_it_tells_two_hands_apart_and_sees_none_in_an_empty_room():
    assert [len(scouted(pixels)) for pixels in (room(SIGNING, ("V", (470, 300), 90)), room())] == [2, 0]


def test_a_hand_that_enters_is_found_without_the_palm_network(monkeypatch):
    tracker, frames = LiteTracker(), [*filmed((room(), 2), (room(SIGNING), 0.2))]
    assert not any(tracker.follow(frame, quick=True) for frame in frames[:30])
    monkeypatch.delattr(PalmDetector, "detect")
    assert [tracker.follow(frame, quick=True) for frame in frames[30:]][-1]


@pytest.mark.parametrize("empty_seconds", [0, 2, 7.3])
def test_the_palm_network_soon_finds_a_hand_that_the_scout_misses(monkeypatch, empty_seconds):
    monkeypatch.setattr(Scout, "detect", lambda *_: [])
    tracker, frames = LiteTracker(), filmed((room(), empty_seconds), (room(SIGNING), 1))
    assert next(frame.seconds for frame in frames if tracker.follow(frame)) < empty_seconds + 0.35


@pytest.mark.parametrize("signer", ["asl/clips/alligator", "asl/clips/sakura-a"])
def test_it_finds_the_hands_of_strangers(data, signer):
    tracker, landmarker, found = LiteTracker(), Landmarker(), []
    for clip in sorted((data / signer).glob("*/*.mp4"))[:10]:
        frames = [*video_frames(clip, 2)]
        if hand := tracker.find(pixels := frames[len(frames) // 2].pixels):
            seen = (landmarker.follow(pixels, region).hand for region in scouted(pixels)[:2])
            found.append(any(each.distance_px(hand) < 0.3 * hand.palm_px for each in seen))
    assert len(found) >= 8 and np.mean(found) >= 0.8
