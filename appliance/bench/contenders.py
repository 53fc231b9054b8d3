"""The pipelines that the benchmark compares, each timing its own stages."""

import collections
import contextlib
import time
from collections.abc import Iterator

import cv2

from appliance.activities.runner import ActivityRunner
from appliance.bench.scenes import empty_room
from appliance.frame import Frame
from appliance.reading.model import Model, load_model, shipped_model
from appliance.reading.pipeline import Pipeline, Reading
from appliance.screens.large import LargeScreen
from appliance.spelling.events import Transcript
from appliance.vision import annotate
from appliance.vision.choice import Signing
from appliance.vision.hand import Hand
from appliance.vision.mediapipe_tracker import open_hands
from appliance.vision.network import Network, without_native_messages
from appliance.vision.tracker import LiteTracker

SCREEN = (1920, 1080)
PAPER_MODEL = "lsm-paper"
PAPER_SETTINGS = {
    "paper, MediaPipe's fastest": {"max_num_hands": 1, "model_complexity": 0},
    "paper, MediaPipe's defaults": {},
}


class Contender:
    def __init__(self, name: str) -> None:
        self.name = name
        self.start()

    def start(self) -> None:
        """Begin a new scene."""
        self.cpu_seconds = 0.0
        """In all threads, for all stages but the screen, which the paper's pipeline lacks."""
        self.stage_seconds: dict[str, list[float]] = collections.defaultdict(list)
        """On the clock, for each frame."""
        self.hand_frames = 0
        self.transcript = Transcript()

    def step(self, frame: Frame) -> None:
        raise NotImplementedError

    def show(self, frames: list[Frame]) -> None:
        """Draw the screens for the frames just stepped through."""

    def finish(self) -> None:
        """End the scene."""

    @contextlib.contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.stage_seconds[name].append(time.perf_counter() - started)


class Ours(Contender):
    def __init__(self, name: str, model: Model, threads: int, skip_unchanged: bool = True) -> None:
        super().__init__(name)
        tracker = _TimedTracker(self, threads, skip_unchanged)
        self.pipeline = Pipeline(model, tracker, threads, skip_unchanged=skip_unchanged)
        self._runner, self._screen = ActivityRunner(self.pipeline.observer.classifier), LargeScreen(SCREEN)
        self._screen.draw(self._runner.view)
        self._readings: list[Reading] = []

    def step(self, frame: Frame) -> None:
        with self.stage("classify"):
            sighting = self.pipeline.observer.watch(frame)
        self.stage_seconds["classify"][-1] -= self.stage_seconds["track"][-1]
        with self.stage("spell"):
            self._readings.append(Reading(sighting, self.pipeline.speller.step(sighting)))

    def show(self, frames: list[Frame]) -> None:
        for frame, reading in zip(frames, self._readings, strict=True):
            self.hand_frames += reading.sighting.hand is not None
            self.transcript.apply(reading.spelling.events)
            with self.stage("screen"):
                self._screen.draw(self._runner.step(reading), frame, reading.sighting.hand)
        self._readings.clear()

    def finish(self) -> None:
        self.transcript.apply(self.pipeline.finish().spelling.events)
        self._runner = ActivityRunner(self.pipeline.observer.classifier)


class _TimedTracker(LiteTracker):
    def __init__(self, contender: Contender, threads: int, skip_unchanged: bool) -> None:
        super().__init__(threads, skip_unchanged=skip_unchanged)
        self._contender = contender

    def follow(self, frame: Frame, signing: Signing | None = None, quick: bool = False) -> Hand | None:
        with self._contender.stage("track"):
            return super().follow(frame, signing, quick)


class Paper(Contender):
    """The mediapipe package, its own drawing, and the float Architecture 5 on the first hand's crop."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        with without_native_messages():
            self._hands = open_hands(**PAPER_SETTINGS[name])
            self.finish()
        from mediapipe.python.solutions import drawing_utils, hands

        self._draw, self._connections = drawing_utils.draw_landmarks, hands.HAND_CONNECTIONS
        self._network = Network(load_model(shipped_model(PAPER_MODEL)).network)

    def step(self, frame: Frame) -> None:
        with self.stage("track"):
            pixels = cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2RGB)
            found = self._hands.process(pixels).multi_hand_landmarks
        with self.stage("classify"):
            if found:
                self.hand_frames += 1
                self._draw(pixels, found[0], self._connections)
                height, width = pixels.shape[:2]
                xs = [min(max(round(point.x * width), 0), width - 1) for point in found[0].landmark]
                ys = [min(max(round(point.y * height), 0), height - 1) for point in found[0].landmark]
                crop = pixels[min(ys) : max(ys) + 1, min(xs) : max(xs) + 1]
                self._network.run(cv2.resize(crop, (annotate.SIZE, annotate.SIZE)))

    def finish(self) -> None:
        """Its graph loads on the first frame, which must not be a timed one."""
        with without_native_messages():
            self._hands.process(cv2.cvtColor(next(empty_room()).pixels, cv2.COLOR_BGR2RGB))
