"""Why a hand may be hard to read, so that the screens can say what to do."""

import numpy as np

from appliance.sighting import Advice
from appliance.vision import light
from appliance.vision.hand import Hand

DARK_LEVEL = 45  # of 255, for the brightest part
SMALL_PALM_PX = 30  # a finger is then about 6 pixels wide


def advise(pixels: np.ndarray, hand: Hand | None) -> Advice | None:
    if hand is None:
        return Advice.MORE_LIGHT if light.brightest(pixels) < DARK_LEVEL else None
    height, width = pixels.shape[:2]
    left, top, right, bottom = (round(edge) for edge in hand.box)
    if left < 0 or top < 0 or right >= width or bottom >= height:
        return Advice.CUT_OFF
    if light.brightest(pixels[top:bottom, left:right]) < DARK_LEVEL:
        return Advice.MORE_LIGHT
    return Advice.CLOSER if hand.palm_px < SMALL_PALM_PX else None
