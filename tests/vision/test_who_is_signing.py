"""Pictures of hands, pupils further back, and histories that must not keep a letter from being read."""

import cv2
import numpy as np
import pytest

from appliance.drawn.performance import Performance
from appliance.drawn.rendering import place
from appliance.drawn.signer import DrawnSigner
from appliance.frame import Frame
from appliance.reading.model import load_model, shipped_model
from appliance.reading.observer import Observer
from appliance.reading.pipeline import Pipeline
from appliance.sighting import Advice
from appliance.spelling.events import Transcript
from appliance.vision import stream
from appliance.vision.choice import Choice
from appliance.vision.hand import Hand
from appliance.vision.landmarks import Landmarker
from appliance.vision.region import Region
from appliance.vision.tracker import LiteTracker
from tests.filming import filmed, room

FPS = 10
POSTER = ("Y", (110, 190), 60)
PUPIL = ("L", (420, 340), 90)
NEAR = ("L", (320, 400), 130)
MODEL = load_model(shipped_model("lsm"))


def live(hand, seconds, *pictures, sway_px=1.0):
    """Shots of a hand that sways among hands that do not."""
    letter, (x, y), *rest = hand
    turns = [room(*pictures, (letter, (x + sway_px * way, y), *rest)) for way in (0, 1, 0.5)]
    return [(turns[count % 3], 1 / FPS) for count in range(round(seconds * FPS))]


def watch(*shots):
    observer = Observer(MODEL, LiteTracker())
    return [observer.watch(frame) for frame in filmed(*shots, fps=FPS, sway=0)]


def letters(sightings):
    return "".join(sighting.best if sighting.hand else "-" for sighting in sightings)


def furnished(pixels):
    pixels = pixels.copy()
    for x, y in np.random.default_rng(0).integers((300, 0), (620, 460), (40, 2)).tolist():
        cv2.rectangle(pixels, (x, y), (x + 18, y + 14), (200, 200, 200), -1)
    return pixels


def passer_by(x):
    return cv2.rectangle(room(POSTER), (x - 120, 0), (x + 120, 480), (40, 40, 40), -1)


def banded(phase):
    return (room(POSTER) * (0.7 + 0.3 * np.sin(np.arange(480) / 19 + phase))[:, None, None]).astype(np.uint8)


DISTURBED = {
    "alone": lambda: [(room(POSTER), 2)],
    "lights come on": lambda: [(room(POSTER) // 30, 1), (room(POSTER), 1)],
    "exposure drifts": lambda: [
        (cv2.convertScaleAbs(room(POSTER), alpha=gain), 0.3) for gain in (1, 0.6, 1.2)
    ],
    "flicker": lambda: [(banded(2 * phase), 0.1) for phase in range(10)],
    "camera is knocked": lambda: [
        (np.roll(furnished(room(POSTER)), px, axis=0), 0.3) for px in (0, 3, -2, 1)
    ],
    "someone walks past": lambda: [(room(POSTER), 1), *((passer_by(x), 0.1) for x in range(-90, 800, 60))],
    "someone uncovers it": lambda: [(passer_by(110), 1), *((passer_by(x), 0.1) for x in range(150, 800, 40))],
}


@pytest.mark.parametrize("name", DISTURBED)
def test_a_picture_of_a_hand_is_no_hand(name):
    assert set(letters(watch(*DISTURBED[name]()))) == {"-"}


@pytest.mark.parametrize("first_px", range(-100, -40, 10))
def test_a_picture_is_no_hand_however_much_of_it_a_passer_by_hides(first_px):
    passing = ((passer_by(x), 0.1) for x in range(first_px, 150, 60))
    assert set(letters(watch((room(POSTER), 1), *passing))) == {"-"}


@pytest.mark.parametrize("poster", [POSTER, ("Y", (140, 260), 110)], ids=["small", "larger than the hand"])
def test_a_pupil_before_a_poster_is_read_and_the_poster_never(poster):
    seen = letters(watch((room(poster), 1), *live(PUPIL, 1, poster), (room(poster), 2)))
    assert seen[:10] + seen[12:] == "-" * 10 + "L" * 8 + "-" * 20


def test_the_tracker_does_not_slide_from_a_hand_onto_the_poster_behind_it():
    before_it = ("B", (115, 195), 70)
    seen = letters(watch((room(POSTER), 1), *live(before_it, 0.8), (room(POSTER), 1)))
    assert (seen[17], seen[18:]) == ("B", "-" * 10)


def test_a_clip_that_opens_on_a_very_still_hand_is_read_from_its_second_frame():
    assert letters(watch(*live(PUPIL, 1, sway_px=0.4))) == "-" + "L" * 9


def test_a_motionless_near_hand_is_told_to_turn_and_is_read_once_it_stirs():
    sightings = watch((room(NEAR), 1), *live(NEAR, 0.4))
    assert sightings[9].advice is Advice.TURN_HAND
    assert letters(sightings) == "-" * 11 + "LLL"


def test_a_card_that_is_put_up_and_left_becomes_a_picture(monkeypatch):
    monkeypatch.setattr(stream, "FROZEN_SECONDS", 1)
    seen = letters(watch(*live(POSTER, 0.5), (room(POSTER), 3)))
    assert (seen[4], seen[-10:]) == ("Y", "-" * 10)


def test_the_near_pupil_takes_over_and_keeps_the_turn_through_a_pause():
    far = ("V", (130, 250), 65)
    both = [
        (np.roll(pixels, count % 2, axis=0), 1 / FPS) for count, (pixels, _) in enumerate(live(PUPIL, 1, far))
    ]
    seen = letters(watch(*live(far, 1), *both, *live(far, 0.8), *both, *live(far, 3)))
    assert seen[1:10] == "V" * 9
    assert seen[14:28] == "L" * 6 + "-" * 8
    assert (seen[33:38], seen[-1]) == ("L" * 5, "V")


def test_a_hand_that_closes_does_not_lose_its_turn_to_one_of_the_same_size():
    choice, frame = Choice(), Frame(room(), 0.5)
    pose = MODEL.manual_alphabet.poses["B"]
    opened, closed, other = (
        Hand(place(pose, (x, 250), px), False) for x, px in ((200, 95), (200, 80), (450, 97))
    )
    for hand, seconds in ((opened, 0), (closed, 0.5)):
        choice.follow(hand, 0, seconds, same=seconds > 0)
    nearer = Hand(place(pose, (450, 250), 125), False)
    assert [choice.better([rival], closed, frame, None) for rival in (other, nearer)] == [None, nearer]


def test_a_tracker_that_has_settled_on_the_fingers_alone_finds_the_whole_hand():
    """The landmark network sees a small hand in the curled fingers of an L, and would stay there."""
    signer = DrawnSigner(Performance(MODEL.manual_alphabet, "L", enters=False))
    observer, frames = Observer(MODEL, LiteTracker()), filmed((signer.frame_at(0).pixels, 1.2), fps=FPS)
    whole = [observer.watch(next(frames)) for _ in range(2)][-1].hand
    frame, (x, y, _) = next(frames), whole.points[[6, 10, 14, 18]].mean(axis=0)
    starts = [
        Region(x + dx, y, side, angle) for dx in (-10, 0) for side in (115, 130) for angle in (0.4, 1.2)
    ]
    fixes = (Landmarker().settle(frame.pixels, region, 6, 0.01) for region in starts)
    part = next(fix for fix in fixes if fix.hand.presence > 0.7 and fix.region.side < 180)
    observer.tracker._stream._take(part, frame, same=True)
    assert [observer.watch(frame) for frame in frames][-1].hand.distance_px(whole) < 0.1 * whole.palm_px


def random_history(rng):
    """Hands of any shape, size and side that cut in and out, live or frozen, in light that comes and goes."""
    for _ in range(rng.integers(3, 7)):
        hands = [
            (
                rng.choice([*"ABCINOSVY", "REST"]),
                tuple(rng.uniform((120, 200), (520, 460))),
                rng.uniform(40, 150),
                rng.random() < 0.5,
            )
            for _ in range(rng.choice(3, p=(0.15, 0.6, 0.25)))
        ]
        seconds, dimmer = rng.choice((0.1, 0.3, 0.8)), rng.choice((1, 1, 1, 4, 30))
        shots = (
            live(hands[0], seconds, *hands[1:]) if hands and rng.random() < 0.8 else [(room(*hands), seconds)]
        )
        yield from ((pixels // int(dimmer), length) for pixels, length in shots)


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 150))]
)
def test_after_any_history_a_live_hand_that_holds_a_letter_gets_it(seed):
    rng = np.random.default_rng(seed)
    letter = rng.choice([*"LW"])
    held = (letter, tuple(rng.uniform((200, 300), (440, 400))), rng.uniform(60, 120), rng.random() < 0.5)
    frames = filmed(*random_history(rng), *live(held, 3), fps=FPS, sway=0)
    transcript = Transcript()
    for reading in Pipeline(MODEL, LiteTracker()).read(frames):
        transcript.apply(reading.spelling.events)
    assert transcript.text.endswith(letter)
