"""Cutting a hand out of a picture, so that no face or room goes with it."""

import cv2
import numpy as np

from appliance.drawn.rendering import Look, draw_hand
from appliance.vision.hand import Hand
from appliance.vision.region import Region

LARGEST_PX = 320  # the hand in it is then as large as the networks' inputs
MARGIN = 1.7  # the cutout's side over the landmarks' longer side; the palm search needs room round a hand
RIM_PALMS = 0.09  # round the drawn hand's outline, for real flesh and the tracker's error: under 1 cm

_STENCIL = Look(skin=(255, 255, 255), thickness=1.15, outline=0, forearm=0.7)


def crop_round(pixels: np.ndarray, hand: Hand) -> tuple[np.ndarray, Hand]:
    """A square picture with the hand in its middle, and the hand in that picture's pixels."""
    region = Region.of_box(hand.box, MARGIN, least_px=1.3 * hand.palm_px)
    side, size = region.side, min(round(region.side), LARGEST_PX)
    crop = cv2.resize(region.cut(pixels, round(side)), (size, size), interpolation=cv2.INTER_AREA)
    points = (hand.points - (region.x, region.y, 0)) * (size / side) + (size / 2, size / 2, 0)
    return crop, Hand(points.astype(np.float32), hand.left)


def cut_out(crop: np.ndarray, hand: Hand) -> np.ndarray:
    """The hand and wrist on one flat colour."""
    stencil = np.zeros_like(crop)
    draw_hand(stencil, hand.points, hand.left, _STENCIL)
    outside = (stencil[..., 2] < 64).astype(np.uint8)
    rims = cv2.distanceTransform(outside, cv2.DIST_L2, 3) / (RIM_PALMS * hand.palm_px)
    kept = np.clip(2 * (1 - rims), 0, 1).astype(np.float32)
    # The colour beside the hand, so that the fill adds no edge for the networks to learn.
    beside = np.median(crop[(rims > 0.5) & (rims < 2)], axis=0)
    return cv2.blendLinear(crop, np.full_like(crop, beside), kept, 1 - kept)
