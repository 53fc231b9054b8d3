"""Which frames of one letter are worth keeping: sharp, well tracked, of one handshape, and varied."""

from collections.abc import Sequence

import cv2
import numpy as np

from appliance.activities.view import Say
from appliance.frame import Frame
from appliance.reading.advice import advise
from appliance.sighting import Advice
from appliance.vision.hand import BONES, Hand
from appliance.vision.tracker import Tracker
from training.recording.cutout import crop_round, cut_out
from training.recording.prompts import Prompt

# Lengths are in palms, and are the landmarks' mean unless they say otherwise.
LEAST_PRESENCE = 0.75
LEAST_PALM_PX = 40  # a finger is then 8 pixels wide
MOST_PALMS_A_SECOND = 2.0  # blurs a third of a finger's width in a 1/30 s exposure
LEAST_CHANGE = 0.055  # from every kept picture; the tracker's jitter on a still hand reaches 0.05
MOST_SHAPE_CHANGE = 0.45  # of any fingertip; opening or closing a finger makes about 1
MOST_RETRACKING_ERROR = 0.12  # one finger in the wrong place makes about 0.15
GAP_SECONDS = 0.15  # between kept pictures, so that a letter takes long enough to vary
JPEG_QUALITY = 92
_SPOILING = (
    Advice.CLOSER,
    Advice.MORE_LIGHT,
    Advice.CUT_OFF,
)  # a hand in odd light or colour is worth having
_BONES_PALMS = 7.4  # the length of all the bones of an open hand


class Take:
    """`kept` are the poses of the letter's earlier pictures. Without `one_shape` any handshape will do."""

    def __init__(self, tracker: Tracker, kept: Sequence[np.ndarray] = (), one_shape: bool = True) -> None:
        self._tracker, self._one_shape = tracker, one_shape
        self._kept = list(kept)
        self._tried_seconds = -np.inf

    def consider(self, frame: Frame, hand: Hand) -> bytes | Prompt:
        """For a hand without a `flaw`: the JPEG to keep, or what the signer should do."""
        pose = hand.pose
        if self._one_shape and self._kept and shape_change(pose, *self._kept) > MOST_SHAPE_CHANGE:
            return Prompt.SAME_SHAPE
        if frame.seconds - self._tried_seconds < GAP_SECONDS:
            return Prompt.VARY
        if any(_apart(pose, kept) < LEAST_CHANGE for kept in self._kept):
            return Prompt.VARY
        self._tried_seconds = frame.seconds
        crop, cropped = crop_round(frame.pixels, hand)
        jpeg = cv2.imencode(".jpg", cut_out(crop, cropped), (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1]
        # A fresh search must agree twice: with the scene, in case the tracker has slid onto a face, and with
        # the file, which is all that training has.
        for picture in (crop, cv2.imdecode(jpeg, cv2.IMREAD_COLOR)):
            again = None if picture is None else self._tracker.find(picture)
            if again is None or _apart(again.points, cropped.points) > MOST_RETRACKING_ERROR * again.palm_px:
                return Prompt.VARY
        self._kept.append(pose)
        return jpeg.tobytes()


def flaw(frame: Frame, hand: Hand | None, before: Hand | None, gap_seconds: float) -> Say | Prompt | None:
    """Why the frame is of no use, if so. `before` is the hand `gap_seconds` earlier."""
    advice = advise(frame.pixels, hand)
    if hand is None or hand.presence < LEAST_PRESENCE or advice in _SPOILING:
        return Say[advice.name] if advice else Say.UNSEEN
    if hand.palm_px < LEAST_PALM_PX:
        return Say.CLOSER
    if (
        before is None
        or _apart(hand.points, before.points) > MOST_PALMS_A_SECOND * hand.palm_px * gap_seconds
    ):
        return Prompt.SLOWER
    return None


def shape_change(pose: np.ndarray, *others: np.ndarray) -> float:
    """How far the handshape is from the others' usual one, however the hand is turned."""
    return float(np.abs(_reaches(pose[None])[0] - np.median(_reaches(np.array(others)), axis=0)).max())


def _reaches(poses: np.ndarray) -> np.ndarray:
    """From each fingertip to the wrist, from the thumb across the palm, and between the first two fingers."""
    reaches = np.linalg.norm(poses[:, [8, 12, 16, 20, 4, 8]] - poses[:, [0, 0, 0, 0, 17, 12]], axis=2)
    # The tracker shortens a palm that points at the camera. All the bones together are a steadier ruler.
    starts, ends = np.array(BONES).T
    return (
        reaches
        * _BONES_PALMS
        / np.linalg.norm(poses[:, ends] - poses[:, starts], axis=2).sum(axis=1)[:, None]
    )


def _apart(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.linalg.norm((first - second)[:, :2], axis=1).mean())
