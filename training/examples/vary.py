"""Random changes that leave a letter the same letter."""

import functools

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from appliance.vectors import length, unit
from appliance.vision.hand import BONES, FINGERS, Hand, pose_of

MID_WORD = 0.3
MOST_PULL = 0.4
STRETCHED = 0.2
_FINGER_JOINTS = np.array(list(FINGERS.values()))
_LARGEST_PICTURE = 512


def warp(rng: np.random.Generator, hand: Hand, side_px: float, size: int, turn: float) -> np.ndarray:
    """A 2 × 3 map that puts `side_px` round the hand on a `size` square: turned, skewed, maybe mirrored."""
    angle, stretch = rng.normal(0, turn), np.exp(rng.normal(0, 0.07))
    cos, sin = np.cos(angle), np.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]]) @ [[stretch, rng.normal(0, 0.05)], [0, 1 / stretch]]
    linear *= np.array([[rng.choice((-1, 1))], [1]]) * size / side_px
    left, top, right, bottom = hand.box
    return np.column_stack([linear, size / 2 - linear @ ((left + right) / 2, (top + bottom) / 2)])


def moved(hand: Hand, affine: np.ndarray) -> Hand:
    """The hand as it lies in a picture that went through `affine`."""
    area = np.linalg.det(affine[:, :2])
    flat = hand.points[:, :2] @ affine[:, :2].T + affine[:, 2]
    points = np.column_stack([flat, hand.points[:, 2] * abs(area) ** 0.5]).astype(np.float32)
    return Hand(points, hand.left != bool(area < 0), hand.presence)


def refilmed(rng: np.random.Generator, picture: np.ndarray, affine: np.ndarray, size: int) -> np.ndarray:
    """The picture through `affine`, as another camera would take it: tone, tint, exposure, blur and noise."""
    picture = cv2.warpAffine(picture, affine, (size, size), borderMode=cv2.BORDER_REPLICATE)
    gamma, exposure = np.exp(rng.normal(0.1, 0.3)), min(1.2, np.exp(rng.normal(-0.2, 0.35)))
    curve = np.linspace(0, 1, 256)[:, None] ** gamma * np.exp(rng.normal(0, 0.08, 3)) * exposure
    picture = cv2.LUT(picture, (255 * curve).clip(0, 255).astype(np.uint8)[None])
    if rng.random() < 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.3) * size / 200)
    elif rng.random() < 0.25:  # a hand that is moving, as in fluent spelling
        reach = 1 + 2 * round(rng.uniform(0.006, 0.022) * size)
        picture = cv2.blur(picture, (reach, 1) if rng.random() < 0.5 else (1, reach))
    y, x = rng.integers(0, _LARGEST_PICTURE, 2)
    strength = rng.uniform(0, 5) / 16
    return cv2.addWeighted(picture, 1, _noise()[y : y + size, x : x + size], strength, -128 * strength)


def before(backdrop: np.ndarray, picture: np.ndarray, hand: Hand) -> np.ndarray:
    """The hand in front of another picture, so that a source's wall gives nothing away."""
    return cv2.copyTo(picture, outline(picture, hand, 0.45), cv2.resize(backdrop, picture.shape[1::-1]))


def outline(picture: np.ndarray, hand: Hand, width_palms: float) -> np.ndarray:
    """A mask that is 1 on the palm, and on each bone drawn that wide."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    joints = np.rint(hand.points[:, :2]).astype(np.int32)
    cv2.polylines(mask, joints[np.array(BONES)], False, 1, max(1, round(width_palms * hand.palm_px)))
    return cv2.fillConvexPoly(mask, cv2.convexHull(joints[[0, 1, 2, 5, 9, 13, 17]]), 1)


def palm_axes(poses: np.ndarray) -> np.ndarray:
    """For each pose, the rows: across the palm toward the thumb, up it, and through it."""
    up = unit(poses[:, 9])
    across = poses[:, 5] - poses[:, 17]
    across = unit(across - up * (across * up).sum(axis=1, keepdims=True))
    return np.stack([across, up, np.cross(across, up)], axis=1)


def turned_like(poses: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each hand with its palm facing as the other's does."""
    return poses @ (palm_axes(poses).transpose(0, 2, 1) @ palm_axes(others))


def grafted(poses: np.ndarray, donors: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Bend each finger toward its shape in the donor's hand, by `shares` (poses × 5, from 0 to 1)."""
    own, given = (np.diff(hands[:, _FINGER_JOINTS], axis=2) for hands in (poses, turned_like(donors, poses)))
    share = shares[:, :, None, None]
    lengths = (1 - share) * length(own) + share * length(given)
    bones = unit((1 - share) * own + share * given) * lengths
    result = poses.copy()
    result[:, _FINGER_JOINTS[:, 1:]] = poses[:, _FINGER_JOINTS[:, :1]] + bones.cumsum(axis=2)
    return result


def with_thumb_of(donor: np.ndarray, hand: Hand, share: float) -> Hand:
    """The hand in its picture, with its thumb bent toward that of another pose."""
    pose = grafted(hand.pose[None], donor[None], share * np.eye(5)[:1])[0]
    return Hand(pose * (-1 if hand.left else 1, 1, 1) * hand.palm_px + hand.points[0], hand.left)


def mid_word(rng: np.random.Generator, poses: np.ndarray) -> np.ndarray:
    """Some of the hands as they are caught in a word: pulled toward a neighbour, who is another of them."""
    count = len(poses)
    neighbours = poses[rng.permutation(count)]
    pull = rng.uniform(0, MOST_PULL, (count, 1)) * (rng.random((count, 1)) < MID_WORD)
    bent = grafted(poses, neighbours, pull * rng.uniform(0.3, 1, (count, 5)))
    return turned_like(bent, poses + pull[..., None] * (neighbours - poses))


def reposed(rng: np.random.Generator, poses: np.ndarray, turn: float, mirrored: float) -> np.ndarray:
    """Other people's hands, seen from elsewhere: finger lengths, proportions, a 3D turn and tracker noise."""
    count = len(poses)
    poses = poses.copy()
    bases = poses[:, _FINGER_JOINTS[:, :1]]
    lengths = np.exp(rng.normal(0, 0.05, (count, 1, 1, 1)) + rng.normal(0, 0.03, (count, 5, 1, 1)))
    poses[:, _FINGER_JOINTS] = bases + (poses[:, _FINGER_JOINTS] - bases) * lengths
    poses = poses @ Rotation.from_rotvec(rng.normal(0, turn, (count, 3)) * (1, 1.3, 1)).as_matrix()
    poses *= np.exp(rng.normal(0, (0.05, 0.05, 0.15), (count, 1, 3)))
    # Landmarks that were measured in shares of a picture's two sides come stretched.
    poses[..., 0] *= np.exp(rng.uniform(-0.2, 0.4, (count, 1)) * (rng.random((count, 1)) < STRETCHED))
    # Learners turn G, H and Y either way, and handedness is sometimes wrong.
    poses[rng.random(count) < mirrored, :, 0] *= -1
    return pose_of(poses + rng.normal(0, 0.015, poses.shape))


@functools.cache
def _noise() -> np.ndarray:
    """Centred on 128, with a deviation of 16."""
    size = 2 * _LARGEST_PICTURE
    return np.random.default_rng(0).normal(128, 16, (size, size, 3)).clip(0, 255).astype(np.uint8)
