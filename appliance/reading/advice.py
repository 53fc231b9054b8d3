"""Why a hand may be hard to read, so that the screens can say what to do."""

import dataclasses
import math
from collections.abc import Callable

import cv2
import numpy as np

from appliance.frame import Frame
from appliance.sighting import Advice
from appliance.vision import light
from appliance.vision.choice import is_low
from appliance.vision.hand import MIDDLE_KNUCKLE, WRIST, Hand
from appliance.vision.region import Region

SMALL_PALM_PX = 30  # a finger is then about 6 pixels wide
UNREAD_SECONDS = 0.6  # longer than the way from one letter to the next
BLURRING_PALMS_A_SECOND = 2  # a long exposure then smears a finger over its own width
SIDEWAYS_LETTERS = 2  # one could be a G or an H made badly

_GLARE = 235  # of 255: the camera has given up on what is behind the signer
_GLARE_SHARE = 0.3
_LIT = 120  # in such a room, skin would show its colour
_UNSKINLIKE = 0.7  # red against blue or green, with the room's own colour taken out
_PINK = 1.25  # times the green, in both red and blue
_FLICKER = 0.06  # of the level, from one frame to the next
_SMEARED = 0.95  # presence: a sharp hand has more, however fast
_SCENE_SECONDS = 0.5
_LOST_SECONDS = 1.0
_UPRIGHT_SECONDS = 0.25
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def advise(pixels: np.ndarray, hand: Hand | None) -> Advice | None:
    """What one picture alone gives away."""
    scene = _scene(pixels)
    if hand is None:
        return _scene_advice(scene)
    height, width = pixels.shape[:2]
    left, top, right, bottom = (round(edge) for edge in hand.box)
    if left < 0 or top < 0 or right >= width or bottom >= height:
        return Advice.CUT_OFF
    if light.brightest(pixels[top:bottom, left:right]) < light.DARK:
        return Advice.BACKLIGHT if _glares(scene) else Advice.MORE_LIGHT
    if hand.palm_px < SMALL_PALM_PX:
        return Advice.CLOSER
    tone = light.palm_tone(Region.of_landmarks(hand.points).cut(pixels, 32))
    if tone.mean() < light.SHADOW and _glares(scene):
        return Advice.BACKLIGHT
    if _is_pink(scene) and _is_pink(tone[None]):
        return Advice.PINK_CAST
    return Advice.GLOVES if _is_gloved(tone, scene) else None


class Adviser:
    """Adds what only a stream shows: flicker, blur, a sideways camera, and a hand that stays unread."""

    def __init__(self, letter_of: Callable[[np.ndarray, Hand], str]) -> None:
        self._letter_of = letter_of
        self._frame: Frame | None = None
        self._seen: tuple[Hand, float] | None = None
        self._read = self._fast = self._looked = self._turned = -math.inf
        self._room: Advice | None = None
        self._flickers = 0
        self._upright_letters: set[str] = set()

    def step(self, frame: Frame, hand: Hand | None, readable: bool, motionless: bool) -> Advice | None:
        """`motionless`: a near hand is being passed over as a picture."""
        now, previous, self._frame = frame.seconds, self._frame, frame
        if hand:
            self._follow(frame, hand, readable)
        if readable:
            return None
        if now - self._looked >= _SCENE_SECONDS or self._flickers == 1:
            self._looked, self._room = now, _scene_advice(_scene(frame.pixels))
            flickers = previous is not None and _flickers(previous.pixels, frame.pixels)
            self._flickers = self._flickers + 1 if flickers else 0
        if hand is None and self._room is Advice.MORE_LIGHT:
            return self._room
        if (
            len(self._upright_letters) >= SIDEWAYS_LETTERS
            and self._seen
            and now - self._seen[1] < _LOST_SECONDS
        ):
            return Advice.SIDEWAYS
        if cause := advise(frame.pixels, hand) if hand else self._room:
            return cause
        if self._flickers > 1:
            return Advice.FLICKER
        if hand is None:
            return (
                Advice.TURN_HAND if motionless else Advice.BLUR if now - self._fast < _LOST_SECONDS else None
            )
        if self._fast == now and hand.presence < _SMEARED:
            return Advice.BLUR
        unread = now - self._read >= UNREAD_SECONDS
        return Advice.TURN_HAND if unread and not is_low(hand, frame.pixels) else None

    def _follow(self, frame: Frame, hand: Hand, readable: bool) -> None:
        now, last, self._seen = frame.seconds, self._seen, (hand, frame.seconds)
        if readable or last is None or last[0].track != hand.track:
            self._read = now
        if last and last[0].track == hand.track:
            fast = hand.distance_px(last[0]) > BLURRING_PALMS_A_SECOND * hand.palm_px * (now - last[1])
            self._fast = now if fast and not _is_leaving(hand, last[0], frame.pixels) else -math.inf
        across, down = (hand.points[MIDDLE_KNUCKLE] - hand.points[WRIST])[:2].tolist()
        quarters = round(math.atan2(across, -down) / (math.pi / 2)) % 4
        if quarters == 0 and readable:
            self._upright_letters.clear()
        elif quarters and not readable and now - self._turned >= _UPRIGHT_SECONDS and now - self._read > 0.1:
            self._turned = now
            self._upright_letters |= set(
                filter(None, [self._letter_of(*_upright(frame.pixels, hand, quarters))])
            )


def _scene(pixels: np.ndarray) -> np.ndarray:
    return cv2.resize(pixels, (20, 15), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)


def _scene_advice(scene: np.ndarray) -> Advice | None:
    if scene.max() < light.DARK:
        return Advice.MORE_LIGHT
    if _glares(scene) and np.mean(scene.max(axis=1) < light.DARK) > 0.08:
        return Advice.BACKLIGHT
    return Advice.PINK_CAST if _is_pink(scene) else None


def _glares(scene: np.ndarray) -> bool:
    return bool(np.mean(scene.min(axis=1) >= _GLARE) >= _GLARE_SHARE)


def _is_pink(colours: np.ndarray) -> bool:
    """Nearly everything is, as when a camera without an infrared filter sees daylight."""
    return bool(np.mean(colours[:, ::2].min(axis=1) > _PINK * colours[:, 1]) > 0.75)


def _is_gloved(tone: np.ndarray, scene: np.ndarray) -> bool:
    """The palm is far from any colour of skin, in a room whose light does not explain it."""
    room = scene.mean(axis=0) + 1
    blue, green, red = tone / room
    black = light.is_black(tone) and room.mean() > _LIT
    return bool(black or (not light.is_skin(tone) and red < _UNSKINLIKE * max(blue, green)))


def _flickers(before: np.ndarray, now: np.ndarray) -> bool:
    """Most of a row, or of the picture, changes its level at once: only light does that."""
    if before.shape != now.shape:
        return False
    old, new = (
        cv2.resize(each, (16, 24), interpolation=cv2.INTER_NEAREST).sum(axis=2) + 30.0
        for each in (before, now)
    )
    low, high = np.sort(np.log(new / old), axis=1)[:, (3, -4)].T
    return bool(np.mean((low > _FLICKER) | (high < -_FLICKER)) > 0.3)


def _is_leaving(hand: Hand, last: Hand, pixels: np.ndarray) -> bool:
    """Whether two more such steps would take it out of the picture, or it is being put down."""
    x, y, _ = 3 * hand.points[MIDDLE_KNUCKLE] - 2 * last.points[MIDDLE_KNUCKLE]
    return not (0 < x < pixels.shape[1] and 0 < y < 0.85 * len(pixels))


def _upright(pixels: np.ndarray, hand: Hand, quarters: int) -> tuple[np.ndarray, Hand]:
    """The picture and the hand, turned counterclockwise by quarters."""
    points, (height, width) = hand.points.copy(), pixels.shape[:2]
    for _ in range(quarters):
        points[:, :2] = np.column_stack([points[:, 1], width - points[:, 0]])
        height, width = width, height
    return cv2.rotate(pixels, _TURNS[quarters]), dataclasses.replace(hand, points=points)
