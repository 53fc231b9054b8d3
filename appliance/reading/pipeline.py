"""From frames to letters. The daemon, `read`, `evaluate` and `bench` all go through here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from appliance.frame import Frame
from appliance.reading.model import Model
from appliance.reading.observer import Observer
from appliance.sighting import Sighting
from appliance.spelling.events import Spelling
from appliance.spelling.speller import Speller
from appliance.vision.tracker import Tracker


@dataclass(frozen=True, slots=True)
class Reading:
    sighting: Sighting
    spelling: Spelling


def speller_for(model: Model, gestures: bool = False) -> Speller:
    return Speller(model.manual_alphabet, model.labels, model.threshold, gestures)


class Pipeline:
    """To change the model, make a new pipeline around the same tracker."""

    def __init__(
        self,
        model: Model,
        tracker: Tracker,
        threads: int = 1,
        gestures: bool = False,
        skip_unchanged: bool = True,
    ) -> None:
        self.model = model
        self.observer = Observer(model, tracker, threads, skip_unchanged)
        self.speller = speller_for(model, gestures)
        self._seconds = 0.0

    def step(self, frame: Frame) -> Reading:
        self._seconds = frame.seconds
        sighting = self.observer.watch(frame)
        return Reading(sighting, self.speller.step(sighting))

    def finish(self) -> Reading:
        """End the stream, as if the hand had left. The next frame may start another."""
        self.observer.reset()
        return Reading(Sighting(self._seconds), self.speller.finish(self._seconds))

    def read(self, frames: Iterable[Frame]) -> Iterator[Reading]:
        """A whole stream: a reading for each frame, and one for its end."""
        try:
            for frame in frames:
                yield self.step(frame)
        finally:
            last = self.finish()
        yield last
