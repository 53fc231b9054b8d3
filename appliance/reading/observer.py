"""Tracker and classifier together: from a picture to a sighting."""

import numpy as np

from appliance.frame import Frame
from appliance.reading.advice import advise
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.sighting import Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker

SAME_SHAPE_PALMS = 0.05  # for the joint that moved most: about the int8 landmark network's own jitter
SAME_SHAPE_SECONDS = 0.09  # then the pixels are read again, since a thumb can move unseen by the landmarks


class Observer:
    def __init__(self, model: Model, tracker: Tracker, threads: int = 1, skip_unchanged: bool = True) -> None:
        self.model = model
        self.classifier = Classifier(model, threads)
        self.tracker = tracker
        self._skip_unchanged = skip_unchanged
        self._last = self._scored = Sighting(0.0)

    def watch(self, frame: Frame) -> Sighting:
        """The next frame of a stream."""
        hand = self.tracker.follow(frame, signing=bool(self._last.shown(self.model.threshold)))
        same = self._skip_unchanged and hand is not None and _same_shape(hand, frame, self._scored)
        self._last = self.judge(frame, hand, self._scored.scores if same else None)
        if not same:
            self._scored = self._last
        return self._last

    def look(self, pixels: np.ndarray) -> Sighting:
        """A lone photo."""
        return self.judge(Frame(pixels, 0.0), self.tracker.find(pixels))

    def judge(self, frame: Frame, hand: Hand | None, scores: dict[str, float] | None = None) -> Sighting:
        """The sighting of a hand that has been found already."""
        scores = scores or (self.classifier.score(frame.pixels, hand) if hand else {})
        sighting = Sighting(frame.seconds, hand, scores)
        if sighting.shown(self.model.threshold):
            return sighting
        return Sighting(frame.seconds, hand, scores, advise(frame.pixels, hand))

    def reset(self) -> None:
        self.tracker.reset()
        self._last = self._scored = Sighting(0.0)


def _same_shape(hand: Hand, frame: Frame, scored: Sighting) -> bool:
    """Whether the classifier would only repeat what it said of `scored`."""
    if scored.hand is None or scored.hand.track != hand.track:
        return False
    return hand.repeated or (
        frame.seconds - scored.seconds < SAME_SHAPE_SECONDS
        and float(np.abs(hand.pose - scored.hand.pose)[:, :2].max()) < SAME_SHAPE_PALMS
    )
