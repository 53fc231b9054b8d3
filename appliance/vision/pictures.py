"""Telling a live hand from a picture of one, such as an alphabet poster: a live hand moves."""

import collections
import math
from dataclasses import dataclass

import numpy as np

from appliance.frame import Frame
from appliance.vision import light
from appliance.vision.change import differ
from appliance.vision.hand import Hand
from appliance.vision.landmarks import PRESENT, Fix, Landmarker
from appliance.vision.region import Region
from appliance.vision.snapshot import Snapshot

WATCH_SECONDS = 5.0  # a new hand is checked in every frame for this long, and then only by searches
FORGET_SECONDS = 30.0  # a picture that stays hidden for longer has to be recognised again
MOST_PICTURES = 40  # more than a poster has
NEAR_PALM = 1 / 6  # of the frame's height: no wall is so close
_MOST_WATCHED = 3
_EARLIER_SECONDS = 0.6  # searches find a hand sooner than this after it comes
_PROVEN_SECONDS = 0.5  # few live hands keep still for so long
_UNHIDDEN = 0.9  # presence: half of a hand seldom has as much
_SAME_PALMS = 0.25
_SAME_SIDES = 0.15


@dataclass(eq=False)
class _Picture:
    fix: Fix
    snapshot: Snapshot
    since: float
    matched: float
    """When it was last seen unmoved."""
    came: bool = False
    """It was found in the last frame, and was not there a moment before."""
    watched: bool = True

    @property
    def proven(self) -> bool:
        return self.matched - self.since >= _PROVEN_SECONDS

    def shows(self, hand: Hand) -> bool:
        return hand.distance_px(self.fix.hand) < _SAME_PALMS * self.fix.hand.palm_px

    def is_in(self, frame: Frame) -> bool:
        near = self.fix.hand.palm_px >= NEAR_PALM * len(frame.pixels)
        if self.snapshot.matches(frame.pixels) or (not near and self.snapshot.matches_shaken(frame.pixels)):
            self.matched = frame.seconds
            return True
        return False


class Pictures:
    """The hands that have not been seen to move. Each new hand is one, usually for a single frame."""

    def __init__(self, landmarker: Landmarker) -> None:
        self._landmarker = landmarker
        self._pictures: collections.deque[_Picture] = collections.deque(maxlen=MOST_PICTURES)
        self._earlier: collections.deque[Frame] = collections.deque(maxlen=2)
        self._previous: np.ndarray | None = None
        self._tidied = -math.inf

    def add(self, fix: Fix, frame: Frame) -> None:
        snapshot, earlier = Snapshot(frame.pixels, fix.hand), self._earlier[0].pixels
        came = light.brightest(earlier) >= light.DARK and not snapshot.matches(earlier)
        self._pictures.append(_Picture(fix, snapshot, frame.seconds, frame.seconds, came))

    def come_alive(self, frame: Frame) -> list[Fix]:
        """The new hands that show life in this frame. Call it first, for every frame."""
        previous = frame.pixels if self._previous is None else self._previous
        self._previous = frame.pixels
        if not self._earlier or frame.seconds - self._earlier[-1].seconds >= _EARLIER_SECONDS:
            self._earlier.append(frame)
        if frame.seconds - self._tidied > FORGET_SECONDS / 3:
            self._tidied = frame.seconds
            for picture in [each for each in self._pictures if not each.is_in(frame)]:
                if frame.seconds - picture.matched > FORGET_SECONDS:
                    self._pictures.remove(picture)
        fixes = [self._alive(picture, frame, previous) for picture in self._watched(frame)]
        return [fix for fix in fixes if fix]

    def one_fills(self, region: Region, frame: Frame) -> bool:
        """Whether this region frames a known picture."""
        return any(
            region.distance(picture.fix.region) < _SAME_SIDES and picture.is_in(frame)
            for picture in self._pictures
        )

    def one_shows(self, hand: Hand, frame: Frame) -> bool:
        return any(picture.shows(hand) and picture.is_in(frame) for picture in self._pictures)

    def was_there(self, hand: Hand, frame: Frame) -> bool:
        """Whether this hand has not moved in the last second or so."""
        return Snapshot(frame.pixels, hand).matches(self._earlier[0].pixels)

    def one_waits_near(self, frame: Frame) -> bool:
        """Whether a hand has been waiting at a pupil's distance, motionless, as if to be read."""
        return any(
            picture.proven and picture.fix.hand.palm_px >= NEAR_PALM * len(frame.pixels)
            for picture in self._watched(frame)
        )

    def _watched(self, frame: Frame) -> list[_Picture]:
        new = [each for each in self._pictures if each.watched and frame.seconds - each.since < WATCH_SECONDS]
        return sorted(new, key=lambda picture: picture.fix.hand.palm_px)[-_MOST_WATCHED:]

    def _alive(self, picture: _Picture, frame: Frame, previous: np.ndarray) -> Fix | None:
        came, picture.came = picture.came, False
        drawn = previous is frame.pixels  # the drawn hand repeats one array while it holds; no camera does
        # A picture cannot come by itself: whoever uncovers it is still moving a frame later.
        if picture.is_in(frame) and not (drawn or (came and not differ(previous, frame.pixels))):
            return None
        fix = self._landmarker.follow(frame.pixels, picture.fix.region)
        present = fix.hand.presence >= PRESENT
        if picture.proven and not (present and picture.shows(fix.hand)):
            picture.watched = False  # something has come in front of it
            return None
        unsure = min(fix.hand.presence, picture.fix.hand.presence) < _UNHIDDEN
        # What moved may be the edge of someone who half hides a picture.
        half_hidden = present and unsure and differ(previous, frame.pixels, ignoring=fix.region)
        if half_hidden and picture.proven:
            return None
        self._pictures.remove(picture)
        if not present or self.one_shows(fix.hand, frame):
            return None
        if half_hidden and frame.seconds - picture.since < _PROVEN_SECONDS:
            self._pictures.append(
                _Picture(fix, Snapshot(frame.pixels, fix.hand), picture.since, picture.since)
            )
            return None
        return fix


class Stillness:
    """How long the hand being followed has been as still as a picture."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        self._since = -math.inf

    def frozen_seconds(self, hand: Hand, frame: Frame, moved: float) -> float:
        """`moved`: when its landmarks last moved. Pixels are only compared once those have come to rest."""
        now = frame.seconds
        if now - moved < _PROVEN_SECONDS or (self._snapshot and not self._snapshot.matches(frame.pixels)):
            self._snapshot = None
        elif self._snapshot is None and now - self._since >= _PROVEN_SECONDS:
            self._snapshot, self._since = Snapshot(frame.pixels, hand), now
        return now - self._since if self._snapshot and now - self._since >= _PROVEN_SECONDS else 0.0
