"""Tracker and classifier together: from a picture to a sighting."""

import numpy as np

from appliance.frame import Frame
from appliance.reading.advice import advise
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.reading.sighting import Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker


class Observer:
    def __init__(self, model: Model, tracker: Tracker, threads: int = 1) -> None:
        self.model = model
        self.classifier = Classifier(model, threads)
        self.tracker = tracker
        self._last = Sighting(0.0)

    def watch(self, frame: Frame) -> Sighting:
        """The next frame of a stream."""
        hand = self.tracker.follow(frame, signing=bool(self._last.shown(self.model.threshold)))
        self._last = self.judge(frame, hand, self._last.scores if hand and hand.repeated else None)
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
        self._last = Sighting(0.0)
