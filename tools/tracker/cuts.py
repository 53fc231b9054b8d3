"""Regions of pictures as a stream would offer them to a landmark network, to teach and calibrate it on."""

import dataclasses

import cv2
import numpy as np

from appliance.vision.region import Region
from tools.tracker.material import Material
from training.examples import vary

NO_HAND = 0.12  # without such regions, presence could never fall below a half
FAST = 0.25  # of the hands: they are blurred, and have left the middle of their region
FOUND = 0.1  # their region comes from a search
BACKDROP = 0.35
WARPED = 0.5


def cut_of_hand(material: Material, rng: np.random.Generator) -> tuple[np.ndarray, Region]:
    if rng.random() < NO_HAND:
        picture, size = material.elsewhere(rng) if rng.random() < 0.7 else material.hand(rng)[0], 256
        picture = vary.refilmed(rng, cv2.resize(picture, (size, size)), np.eye(2, 3), size)
        x, y = rng.uniform(0, size, 2)
        return picture, Region(x, y, size * rng.uniform(0.15, 1), rng.normal(0, 1))
    picture, hand = material.hand(rng)
    if rng.random() < WARPED:
        picture = _rippled(rng, picture, 0.06 * hand.palm_px)
    if rng.random() < BACKDROP:
        picture = vary.before(material.elsewhere(rng), picture, hand)
    size, fast = int(np.exp(rng.uniform(np.log(80), np.log(380)))), rng.random() < FAST
    affine = vary.warp(rng, hand, 1.4 * Region.of_landmarks(hand.points).side, size, turn=0.3)
    picture = _shaded(rng, vary.refilmed(rng, picture, affine, size))
    exact = Region.of_landmarks(vary.moved(hand, affine).points)
    stray = 2.5 if fast or rng.random() < FOUND else 1
    x, y = rng.normal((exact.x, exact.y), 0.04 * stray * exact.side)
    side = exact.side * np.exp(rng.normal(0, 0.08 * stray**0.7))
    region = dataclasses.replace(exact, x=x, y=y, side=side, angle=rng.normal(exact.angle, 0.12 * stray))
    return _smeared(rng, picture) if fast else picture, region


def _rippled(rng: np.random.Generator, picture: np.ndarray, reach_px: float) -> np.ndarray:
    """Another person's hand, with other proportions."""
    height, width = picture.shape[:2]
    corners = np.stack(np.meshgrid(np.linspace(0, width, 5), np.linspace(0, height, 5)), axis=-1)
    corners = (corners + rng.normal(0, reach_px, corners.shape)).astype(np.float32)
    spread = np.array([[4 / width, 0, 0], [0, 4 / height, 0]])
    places = cv2.warpAffine(corners, spread, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cv2.remap(picture, places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def _shaded(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    """Lit unevenly, and with weaker or stronger colours."""
    spots = 128 * np.exp(rng.normal(0, rng.uniform(0, 0.3), (3, 3, 1)) + rng.normal(0, 0.03, (3, 3, 3)))
    lit = cv2.multiply(
        picture, cv2.resize(spots.clip(0, 255).astype(np.uint8), picture.shape[:2]), scale=1 / 128
    )
    strength = np.exp(rng.normal(-0.05, 0.3))
    return cv2.transform(lit, strength * np.eye(3) + (1 - strength) / 3)


def _smeared(rng: np.random.Generator, picture: np.ndarray) -> np.ndarray:
    reach, angle = 1 + int(rng.uniform(0, 0.025) * len(picture)), rng.uniform(0, np.pi)
    kernel, step = (
        np.zeros((2 * reach + 1,) * 2, np.float32),
        reach * np.array([np.cos(angle), np.sin(angle)]),
    )
    start, end = np.rint([reach - step, reach + step]).astype(int).tolist()
    cv2.line(kernel, start, end, 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())
