"""Tracker and classifier together: from a picture to a sighting."""

import numpy as np

from appliance.frame import Frame
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.reading.sighting import Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker


class Observer:
    def __init__(self, model: Model, tracker: Tracker, threads: int = 1) -> None:
        self.model = model
        self.classifier = Classifier(model, threads)
        self._tracker = tracker

    def watch(self, frame: Frame) -> Sighting:
        """The next frame of a stream."""
        return self._sighting(frame, self._tracker.follow(frame))

    def look(self, pixels: np.ndarray) -> Sighting:
        """A lone photo."""
        return self._sighting(Frame(pixels, 0.0), self._tracker.find(pixels))

    def reset(self) -> None:
        self._tracker.reset()

    def _sighting(self, frame: Frame, hand: Hand | None) -> Sighting:
        return Sighting(frame.seconds, hand, self.classifier.score(frame.pixels, hand) if hand else {})
