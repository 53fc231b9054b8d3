"""Whole scenes with hands at known places, to teach the scout on."""

import cv2
import numpy as np

from appliance.vision import light
from appliance.vision.hand import WRIST, Hand
from appliance.vision.region import Region
from tools.tracker.material import Material
from training.examples import vary

SIDES = 0.16, 1.4  # of a hand's region, in sides of the scene
ROOM = 0.25
GLOVED, SHADOWED, BARRED = 0.1, 0.2, 0.5


def scene(material: Material, rng: np.random.Generator, size: int) -> tuple[np.ndarray, list[Region]]:
    """Things that are no hand are pasted in as hands are, so that an edge gives nothing away."""
    picture, hands = _background(material, rng, size)
    for is_hand in rng.permutation([True] * rng.choice((0, 1, 1, 1, 2, 3)) + [False] * rng.integers(4)):
        photo, hand = material.hand(rng)
        side = size * np.exp(rng.uniform(*np.log(SIDES)))
        photo, hand = _shrunk(photo, hand, 1.5 * side / Region.of_landmarks(hand.points).side)
        turn = 0.4 if rng.random() < 0.8 else 2
        affine = vary.warp(rng, hand, size * Region.of_landmarks(hand.points).side / side, size, turn)
        affine[:, 2] += rng.uniform(-0.48, 0.48, 2) * max(size - side / 3, 0)
        placed = vary.moved(hand, affine)
        share = cv2.warpAffine(_mask(rng, photo, hand, snug=bool(is_hand)), affine, (size, size))
        if any(_hidden(other, share) for other in hands):
            continue
        if is_hand:
            hands.append(placed)
        else:
            photo = _no_hand(material, rng, photo, hand)
        pasted = cv2.warpAffine(_relit(rng, photo), affine, (size, size), None, 1, cv2.BORDER_REPLICATE)
        picture = cv2.blendLinear(pasted, picture, share, 1 - share)
    picture = vary.refilmed(rng, picture, np.eye(2, 3), size)
    shown = np.array([[0, 0], [size, size]])
    if rng.random() < BARRED:  # as where a view reaches past the picture
        shown += (rng.random((2, 2)) * (rng.random(2) < (0.4, 0.9)) * [[1], [-1]] * size / 5).astype(int)
        (left, top), (right, bottom) = shown
        picture[:top] = picture[bottom:] = picture[:, :left] = picture[:, right:] = 0
    regions = [Region.of_landmarks(hand.points) for hand in hands]
    seen = [
        each
        for each in regions
        if (shown[0] < (each.x, each.y)).all() and (shown[1] > (each.x, each.y)).all()
    ]
    return light.amplified(picture, light.gain_for(picture)), seen


def _background(material: Material, rng: np.random.Generator, size: int) -> tuple[np.ndarray, list[Hand]]:
    if rng.random() > ROOM:
        picture = cv2.resize(cv2.resize(material.elsewhere(rng), (2 * size, 2 * size)), (size, size))
        return np.ascontiguousarray(
            np.rot90(picture, rng.choice((0, 0, 0, 1, 2, 3)))[:, :: rng.choice((1, -1))]
        ), []
    room, hands = material.rooms[rng.integers(len(material.rooms))]
    x, y = rng.uniform(0.3, 0.7, 2) * room.shape[1::-1]
    view = Region(x, y, max(room.shape) * rng.uniform(0.3, 1.1), rng.normal(0, 0.15))
    affine = cv2.invertAffineTransform(view.to_picture(size))
    return cv2.resize(view.cut(room, 2 * size), (size, size)), [vary.moved(hand, affine) for hand in hands]


def _hidden(hand: Hand, share: np.ndarray) -> bool:
    x, y = hand.points[:, :2].clip(0, len(share) - 1).astype(int).T
    return bool(share[y, x].mean() > 0.15)


def _shrunk(photo: np.ndarray, hand: Hand, scale: float) -> tuple[np.ndarray, Hand]:
    if scale >= 1:
        return photo, hand
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return small, vary.moved(hand, scale * np.eye(2, 3))


def _no_hand(material: Material, rng: np.random.Generator, photo: np.ndarray, hand: Hand) -> np.ndarray:
    """In place of the photo, something else; or the skin of its wrist, as a neck or an arm shows."""
    other = material.elsewhere(rng)
    if rng.random() < 0.3:
        side = max(round(0.4 * hand.palm_px), 2)
        other = cv2.getRectSubPix(photo, (side, side), hand.points[WRIST, :2].tolist())
    return cv2.resize(other, photo.shape[1::-1], interpolation=cv2.INTER_AREA)


def _mask(rng: np.random.Generator, photo: np.ndarray, hand: Hand, snug: bool) -> np.ndarray:
    """The whole photo, or the hand with its forearm. Only a `snug` mask may show the fingers' outline."""
    if rng.random() < 0.25:
        mask = np.zeros(photo.shape[:2], np.float32)
        mask[2:-2, 2:-2] = 1
    else:
        joints = np.rint(hand.points[:, :2]).astype(np.int32)
        palms = rng.uniform(0.2, 0.45) if snug and rng.random() < 0.6 else rng.uniform(0.45, 1.1)
        mask = vary.outline(photo, hand, palms).astype(np.float32)
        elbow = joints[WRIST] + (joints[WRIST] - joints[9]) * rng.uniform(0, 2.5)
        cv2.line(mask, joints[WRIST], elbow.astype(int), 1, max(1, round(max(palms, 0.6) * hand.palm_px)))
    reach = 1 + int(rng.uniform(0, 0.15) * hand.palm_px)
    return cv2.blur(mask, (reach, reach))


def _relit(rng: np.random.Generator, photo: np.ndarray) -> np.ndarray:
    gain = np.exp(rng.normal(-0.1, 0.2)) * (rng.uniform(0.25, 0.7) if rng.random() < SHADOWED else 1)
    if rng.random() < GLOVED:
        return cv2.transform(photo, np.outer(gain * rng.uniform(0.15, 1.3, 3), np.full(3, 1 / 3)))
    return cv2.transform(photo, np.diag(gain * np.exp(rng.normal(0, 0.05, 3))))
