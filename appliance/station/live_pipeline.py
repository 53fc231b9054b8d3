"""The pipeline that the settings and the model store call for, rebuilt as they change."""

import time
from collections.abc import Callable
from typing import Protocol

from appliance.activities.view import Fault
from appliance.devices.fault import Faults
from appliance.errors import FingerspellError, ModelError
from appliance.reading.model import Model
from appliance.reading.pipeline import Pipeline
from appliance.station.model_store import Built, Opened
from appliance.station.settings import Settings
from appliance.vision.tracker import Tracker, open_tracker

RETRY_SECONDS = 10.0  # a card that failed to read may recover with no change to any file


class Models(Protocol):
    """The part of `ModelStore` that the daemon uses."""

    def alphabets(self) -> list[str]: ...

    def stamp(self, alphabet: str) -> object: ...

    def open(self, alphabet: str, build: Callable[[Model], Built]) -> Opened[Built]: ...


class OneModel:
    """In place of the store: one model, whatever the settings say."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def alphabets(self) -> list[str]:
        return [self._model.alphabet]

    def stamp(self, alphabet: str) -> object:
        return None

    def open(self, alphabet: str, build: Callable[[Model], Built]) -> Opened[Built]:
        return Opened(build(self._model), self._model.name, "")


class LivePipeline:
    def __init__(self, models: Models) -> None:
        self.pipeline: Pipeline | None = None
        """None while no model of the wanted alphabet works."""
        self.faults: Faults = {}
        self._models = models
        self._wanted: object = None
        self._retry_at = 0.0
        self._tracking: tuple[tuple[str, int], Tracker, Faults] | None = None
        self._built_with: object = None

    def alphabet_after(self, alphabet: str) -> str:
        alphabets = self._models.alphabets()
        return alphabets[(alphabets.index(alphabet) + 1) % len(alphabets) if alphabet in alphabets else 0]

    def refresh(self, alphabet: str, settings: Settings) -> None:
        """Cheap while nothing changes. `pipeline` stays the same object unless it has to differ."""
        options = (settings.tracker, settings.threads, settings.gestures)
        wanted = (alphabet, options, self._models.stamp(alphabet))
        if wanted == self._wanted and not (self.faults and time.monotonic() > self._retry_at):
            return
        self._wanted, self._retry_at = wanted, time.monotonic() + RETRY_SECONDS
        tracker, faults = self._tracker(settings)

        def build(model: Model) -> Pipeline:
            if self.pipeline and (self.pipeline.model, self._built_with) == (model, options):
                return self.pipeline
            return Pipeline(model, tracker, settings.threads, settings.gestures)

        try:
            opened = self._models.open(alphabet, build)
            self.pipeline, self._built_with, message = opened.value, options, opened.fault
        except ModelError as error:
            message = str(error)
            if self.pipeline and self.pipeline.model.alphabet != alphabet:
                self.pipeline = None  # otherwise the copy in memory goes on working
        self.faults = faults | (
            {Fault.MODEL if self.pipeline else Fault.NO_MODEL: message} if message else {}
        )

    def _tracker(self, settings: Settings) -> tuple[Tracker, Faults]:
        wanted = (settings.tracker, settings.threads)
        if self._tracking is None or self._tracking[0] != wanted:
            try:
                self._tracking = wanted, open_tracker(*wanted), {}
            except FingerspellError as error:
                self._tracking = wanted, open_tracker(threads=settings.threads), {Fault.SETTINGS: str(error)}
        return self._tracking[1:]
