"""The 200 × 200 picture that the classifier sees. Training and the station both draw it here."""

import cv2
import numpy as np

from appliance.vision import light
from appliance.vision.hand import BONES, FINGER_BONES, PALM_BONES, Hand
from appliance.vision.region import Region

SIZE = 200
MARGIN = 1.3  # the crop's side over the landmarks' longer side: room for the flesh round the joints

# R, G, B. The paper keeps MediaPipe's default pens, and adds a blue frame.
_PAPER_BONE, _PAPER_JOINT, _PAPER_FRAME = (224, 224, 224), (255, 0, 0), (0, 0, 255)
_FINGER_COLOURS = ((255, 0, 0), (0, 255, 0), (0, 80, 255), (255, 255, 0), (255, 0, 255))
_BONES = np.array(BONES)
_BONE_COLOURS = [(255, 255, 255)] * len(PALM_BONES) + [
    colour for colour, bones in zip(_FINGER_COLOURS, FINGER_BONES.values(), strict=True) for _ in bones
]
_DIMMED_PEAK = 170  # the photo's brightest part stays below the skeleton's colours


def annotate(pixels: np.ndarray, hand: Hand, style: str) -> np.ndarray:
    """The centred crop of a B, G, R picture, as R, G, B, with the skeleton, and a left hand mirrored."""
    region = Region.of_box(hand.box, MARGIN)
    # The paper draws on the camera's frame and resizes afterwards, so its pens grow as the hand shrinks.
    size = min(max(round(region.side), 16), 4 * SIZE) if style == "paper" else SIZE
    crop = cv2.cvtColor(region.cut(pixels, size), cv2.COLOR_BGR2RGB)
    points = (hand.points - (region.x, region.y, 0)) * (size / region.side) + size / 2
    if hand.left:
        crop = cv2.flip(crop, 1)
        points[:, 0] = size - 1 - points[:, 0]
    return _paper(crop, points) if style == "paper" else _coloured(crop, points)


def _paper(crop: np.ndarray, points: np.ndarray) -> np.ndarray:
    joints = np.rint(points[:, :2]).astype(int).tolist()
    for start, end in BONES:
        cv2.line(crop, joints[start], joints[end], _PAPER_BONE, 2)
    for joint in joints:
        cv2.circle(crop, joint, 3, _PAPER_BONE, 2)
        cv2.circle(crop, joint, 2, _PAPER_JOINT, 2)
    return cv2.rectangle(cv2.resize(crop, (SIZE, SIZE)), (0, 0), (SIZE - 1, SIZE - 1), _PAPER_FRAME, 8)


def _coloured(crop: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The photo dimmed to one level in any light, under a skeleton of fixed width, far bones first."""
    crop = cv2.convertScaleAbs(crop, alpha=_DIMMED_PEAK / max(light.brightest(light.middle(crop)), 16))
    joints = np.rint(points[:, :2]).astype(int).tolist()
    for bone in np.argsort(-points[_BONES, 2].sum(axis=1)).tolist():
        start, end = BONES[bone]
        cv2.line(crop, joints[start], joints[end], _BONE_COLOURS[bone], 2)
    return crop
