"""Reading photos and landmark rows with each model."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from appliance.errors import ModelError
from appliance.frame import Frame
from appliance.media import load_picture
from appliance.reading.model import Model
from appliance.reading.observer import Observer
from appliance.sighting import Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker
from training.evaluation import conditions
from training.evaluation.selection import Selection
from training.sources import Source
from training.tables import load_table


@dataclass(frozen=True, slots=True)
class Sample:
    """One photo or row, as one model read it."""

    source: Source
    label: str
    signer: str
    sighting: Sighting
    shown: str
    row: int | None = None
    traits: conditions.Traits | None = None
    built: dict[str, "Sample"] = field(default_factory=dict)
    """The same photo under each built condition."""

    @property
    def name(self) -> str:
        return str(self.source.path) if self.row is None else f"{self.source.path}#{self.row}"


class LivePipeline:
    """Gives a sample for each model, in their order. A picture is tracked once, however many there are."""

    def __init__(self, models: Sequence[Model], tracker: Tracker, build: bool = False) -> None:
        self._tracker = tracker
        self._observers = [Observer(model, tracker) for model in models]
        self._builders = conditions.BUILT if build else {}

    def photo(self, source: Source) -> list[Sample]:
        pixels = load_picture(source.path)
        samples = self._look(source, pixels)
        hand = samples[0].sighting.hand
        random = np.random.default_rng(zlib.crc32(pixels.tobytes()) if self._builders else 0)
        for name, builder in self._builders.items():
            for sample, built in zip(samples, self._look(source, builder(pixels, hand, random)), strict=True):
                sample.built[name] = built
        traits = conditions.measure(pixels, hand)
        return [replace(sample, traits=traits) for sample in samples]

    def table(self, source: Source, selection: Selection) -> Iterator[list[Sample]]:
        table = load_table(source.path)
        for row, (points, label, signer) in enumerate(
            zip(table.points, table.labels, table.signers, strict=True)
        ):
            if not (selection.takes_signer(signer) and selection.takes_label(label)):
                continue
            hand = Hand(points, left=False) if np.isfinite(points).all() else None
            try:
                scores = [
                    observer.classifier.score_pose(hand.pose) if hand else {} for observer in self._observers
                ]
            except ModelError:
                selection.skip("landmark rows, since a model reads pictures only")
                continue
            yield self._samples(source, label, signer, [Sighting(0.0, hand, each) for each in scores], row)

    def _look(self, source: Source, pixels: np.ndarray) -> list[Sample]:
        frame, hand = Frame(pixels, 0.0), self._tracker.find(pixels)
        sightings = [observer.judge(frame, hand) for observer in self._observers]
        return self._samples(source, source.label, source.signer, sightings)

    def _samples(
        self, source: Source, label: str, signer: str, sightings: list[Sighting], row: int | None = None
    ) -> list[Sample]:
        samples = []
        for observer, sighting in zip(self._observers, sightings, strict=True):
            light = replace(sighting, hand=sighting.hand and replace(sighting.hand, features=None))
            samples.append(
                Sample(source, label, signer, light, sighting.shown(observer.model.threshold), row)
            )
        return samples
