"""Tracker and classifier together: from a picture to a sighting."""

import dataclasses
import math

import numpy as np

from appliance.frame import Frame
from appliance.reading.advice import Adviser, advise
from appliance.reading.classifier import Classifier
from appliance.reading.model import QUICK_TRACKER, Model
from appliance.sighting import Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker

SAME_SHAPE_PALMS = 0.08  # for the joint that moved most: about the landmark networks' own jitter
SAME_SHAPE_SECONDS = 0.22  # then it is scored again, since a thumb can move unseen by the landmarks
DECISIVE = 0.9  # on the tuning words, the crop never overturned a score of 0.8 from the landmarks
TRUST_SECONDS = 0.5  # the crop is read at least this often


class Observer:
    def __init__(self, model: Model, tracker: Tracker, threads: int = 1, skip_unchanged: bool = True) -> None:
        self.model = model
        self.classifier = Classifier(model, threads)
        self.tracker = tracker
        self._skip_unchanged, self._quick = skip_unchanged, model.tracker == QUICK_TRACKER
        self._forget()

    def _forget(self) -> None:
        self._last = self._scored = Sighting(0.0)
        self._adviser, self._trusted = Adviser(self._letter_of), -math.inf

    def watch(self, frame: Frame) -> Sighting:
        """The next frame of a stream."""
        if self._quick:
            self.classifier.prepare_for_poses()
        hand = self.tracker.follow(frame, lambda hand: self._signing(frame, hand), self._quick)
        if hand and not (self._skip_unchanged and _same_shape(hand, frame, self._scored)):
            self._scored = Sighting(frame.seconds, hand, self._scores(frame, hand))
        scores = self._scored.scores if hand else {}
        readable = bool(hand and self._scored.shown(self.model.threshold))
        motionless = hand is None and self.tracker.sees_motionless_hand(frame)
        self._last = Sighting(
            frame.seconds, hand, scores, self._adviser.step(frame, hand, readable, motionless)
        )
        return self._last

    def look(self, pixels: np.ndarray) -> Sighting:
        """A lone photo."""
        return self.judge(Frame(pixels, 0.0), self.tracker.find(pixels))

    def judge(self, frame: Frame, hand: Hand | None) -> Sighting:
        """The sighting of a lone picture, whose hand has been found already."""
        sighting = Sighting(frame.seconds, hand, self.classifier.score(frame.pixels, hand) if hand else {})
        if sighting.shown(self.model.threshold):
            return sighting
        return dataclasses.replace(sighting, advice=advise(frame.pixels, hand))

    def reset(self) -> None:
        self.tracker.reset()
        self._forget()

    def _scores(self, frame: Frame, hand: Hand) -> dict[str, float]:
        """The crop is most of the work. It is read when the landmarks hesitate, and to check on them."""
        if not (self._quick and "crop" in self.classifier.inputs and "pose" in self.classifier.inputs):
            return self.classifier.score(frame.pixels, hand)
        alone = self.classifier.score_pose(hand.pose)
        label = max(alone, key=alone.__getitem__)
        decisive = alone[label] >= max(DECISIVE, self.model.threshold)
        if decisive and frame.seconds < self._trusted:
            return alone
        scores = self.classifier.score(frame.pixels, hand)
        overturned = decisive and scores[label] < self.model.threshold
        self._trusted = frame.seconds + (0 if overturned else TRUST_SECONDS)
        return scores

    def _signing(self, frame: Frame, hand: Hand) -> bool:
        """For the hand being followed, the last frame's answer is good enough."""
        if self._last.hand and self._last.hand.track == hand.track:
            return bool(self._last.shown(self.model.threshold))
        return bool(self._letter_of(frame.pixels, hand))

    def _letter_of(self, pixels: np.ndarray, hand: Hand) -> str:
        return Sighting(0.0, hand, self.classifier.score(pixels, hand)).shown(self.model.threshold)


def _same_shape(hand: Hand, frame: Frame, scored: Sighting) -> bool:
    """Whether the classifier would only repeat what it said of `scored`."""
    if scored.hand is None or scored.hand.track != hand.track:
        return False
    return hand.repeated or (
        frame.seconds - scored.seconds < SAME_SHAPE_SECONDS
        and float(np.abs(hand.pose - scored.hand.pose)[:, :2].max()) < SAME_SHAPE_PALMS
    )
