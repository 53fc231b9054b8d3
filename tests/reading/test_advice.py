import cv2
import numpy as np
import pytest

from appliance.drawn.signer import WALL
from appliance.reading.model import load_model, shipped_model
from appliance.reading.observer import Observer
from appliance.sighting import Advice
from appliance.vision.tracker import LiteTracker
from tests.filming import filmed, room

FPS = 10


def watch(*shots):
    observer = Observer(load_model(shipped_model("lsm")), LiteTracker())
    return [observer.watch(frame) for frame in filmed(*shots, fps=FPS, noise=1)]


def recoloured(letter, colour, wall):
    """The hand with its own shading in another colour, before another wall."""
    pixels = room((letter, (320, 320), 100))
    hand, grey = (pixels != WALL).any(axis=2, keepdims=True), pixels.mean(axis=2, keepdims=True)
    return np.where(hand, grey / grey[hand].mean() * colour, wall).clip(0, 255).astype(np.uint8)


def pink(letter):
    return (room((letter, (320, 320), 100)) * (0.6, 0.6, 0.6) + (110, 20, 120)).clip(0, 255).astype(np.uint8)


CAUSES = {
    "backlight": (lambda letter: recoloured(letter, (22, 26, 33), 250), Advice.BACKLIGHT),
    "blue glove": (lambda letter: recoloured(letter, (210, 130, 35), 200), Advice.GLOVES),
    "black glove": (lambda letter: recoloured(letter, (42, 42, 42), 200), Advice.GLOVES),
    "pink cast": (pink, Advice.PINK_CAST),
    "dark skin": (lambda letter: recoloured(letter, (40, 55, 85), 245), Advice.TURN_HAND),
    "blue light": (lambda letter: recoloured(letter, (170, 130, 125), (230, 170, 130)), Advice.TURN_HAND),
}


@pytest.mark.parametrize("name", CAUSES)
def test_a_letter_is_read_in_it_and_an_unread_hand_gets_the_cause(name):
    picture, cause = CAUSES[name]
    sightings = watch(
        (np.full_like(picture("L"), picture("L")[0, 0]), 0.5), (picture("L"), 0.8), (picture("REST"), 1)
    )
    assert (sightings[12].best, sightings[12].advice) == ("L", None)
    assert sightings[-1].advice is cause


def test_a_hand_is_told_to_turn_only_after_a_while_and_not_on_the_desk():
    raised = [sighting.advice for sighting in watch((room(("REST", (320, 320), 100)), 1))]
    assert (raised[:5], raised[-1]) == ([None] * 5, Advice.TURN_HAND)
    assert not any(sighting.advice for sighting in watch((room(("REST", (320, 460), 80)), 1)))


def test_flicker_is_named_but_a_lamp_switched_on_is_not():
    pixels = room(("REST", (320, 320), 100))
    bands = [0.75 + 0.25 * np.sin(np.arange(480) / 19 + 2 * phase)[:, None, None] for phase in range(10)]
    assert watch(*(((pixels * band).astype(np.uint8), 0.1) for band in bands))[-1].advice is Advice.FLICKER
    assert Advice.FLICKER not in {sighting.advice for sighting in watch((pixels // 2, 0.5), (pixels, 0.5))}


def test_a_hand_lost_in_a_blur_is_named_but_one_put_down_is_not():
    moving = [(room(("L", (x, 320), 80)), 0.1) for x in range(200, 330, 30)]
    smear = cv2.blur(room(("L", (380, 320), 80)), (151, 9))
    assert watch(*moving, (smear, 0.2))[-1].advice is Advice.BLUR
    lowered = [(room(("L", (320, y), 80)), 0.1) for y in range(320, 470, 35)]
    assert watch(*lowered, (room(), 0.2))[-1].advice is None


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_camera_on_its_side_is_named(quarters):
    shots = [(np.rot90(room((letter, (320, 340), 100)), quarters).copy(), 0.6) for letter in "WBVFWB"]
    assert Advice.SIDEWAYS in {sighting.advice for sighting in watch(*shots)}


def test_letters_that_lie_sideways_do_not_blame_the_camera():
    shots = [(room((letter, (320, 300), 90)), 0.6) for letter in ("G", "H", "M", "N")]
    assert Advice.SIDEWAYS not in {sighting.advice for sighting in watch(*shots)}
