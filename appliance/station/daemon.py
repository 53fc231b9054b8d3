"""The daemon's loop: newest frame, pipeline, runner, displays. Nothing in it waits for a device."""

import logging
import os
import time
from dataclasses import replace

from appliance.activities.runner import ActivityRunner, Options
from appliance.activities.view import Fault, View
from appliance.alphabets import load_alphabet
from appliance.devices import board
from appliance.devices.cameras.feed import Feed
from appliance.devices.device import Scene
from appliance.devices.fault import Faults
from appliance.errors import DeviceError
from appliance.frame import Frame
from appliance.reading.pipeline import Pipeline, Reading
from appliance.spelling.events import Transcript
from appliance.station import systemd
from appliance.station.equipment import NOT_READY, Equipment
from appliance.station.home import Home
from appliance.station.live_pipeline import LivePipeline, Models
from appliance.station.meter import Meter
from appliance.station.settings import LiveSettings, Settings
from appliance.station.status import Status

TEND_SECONDS = 0.25
"""Between looks at the settings, the models and the devices. With a model's load, a swap takes under 1 s."""
WAIT_SECONDS = 0.1  # for a frame, before the buttons and screens get their turn without one
RESTART_SECONDS = 5.0  # to read that the camera's driver hangs, before a restart blanks the screens

log = logging.getLogger(__name__)


class Station:
    """Call `run`, then `close`. Other threads and signal handlers may call `status` and `stop`."""

    def __init__(self, home: Home, settings: LiveSettings, models: Models, equipment: Equipment) -> None:
        self.transcript = Transcript()
        """All that a video has spelled. Nothing is kept of a live camera."""
        self._home, self._settings, self._equipment = home, settings, equipment
        self._notifier = systemd.Notifier()
        self._live_pipeline = LivePipeline(models)
        self._meter = Meter()
        self._runner = ActivityRunner(None, None, home.words, home.progress, self._say, self._switch_alphabet)
        self._scene = Scene(self._runner.view)
        self._pipeline: Pipeline | None = None
        self._applied: tuple[Settings, str] = (settings.current, "")
        self._pupils_alphabet = ""
        self._faults: Faults = {}
        self._devices: dict[str, str] = {}
        self._stopping = False
        self._started = self._stepped_at = self._tend_at = self._unstuck_at = time.monotonic()
        # The runner's clock is the frames', joined up across changes of camera and the gaps between them.
        self._seconds = self._shift_seconds = 0.0
        self._stream: Feed | None = None
        self._configure()  # now, so that the camera opens while the networks load

    @property
    def view(self) -> View:
        """What the screens have last been given."""
        return self._scene.view

    def run(self) -> None:
        """Until `stop`, or the end of a video. Raises when the video is damaged, or a restart is the cure."""
        while not self._stopping and self.step():
            pass

    def step(self) -> bool:
        """One turn of the loop. Returns False once a video has ended."""
        if time.monotonic() >= self._tend_at:
            self._tend()
        feed = self._equipment.feed
        if ended := feed.ended:
            self._end_stream()
        elif frame := feed.take(WAIT_SECONDS):
            self._read(feed, frame)
        elif feed.live and feed.faults:
            self._end_stream()
            self._seconds += time.monotonic() - self._stepped_at
            self._scene = Scene(self._runner.wait(self._seconds))
        self._stepped_at = time.monotonic()
        while self._equipment.presses:
            self._scene = replace(self._scene, view=self._runner.press(*self._equipment.presses.popleft()))
        if ended and feed.faults:
            raise DeviceError(*feed.faults.values())
        if self._meter.frames or self._faults:  # until then, there is nothing true to show
            self._equipment.show(self._scene)
        return not ended

    def stop(self) -> None:
        self._stopping = True

    def close(self) -> bool:
        """Blank the screens and release the devices. False means that a driver hangs."""
        self._notifier.stopping()
        return self._equipment.close()

    def status(self) -> Status:
        now, pipeline, view = time.monotonic(), self._pipeline, self.view
        return Status(
            os.getpid(),
            round(now - self._started, 1),
            pipeline.model.name if pipeline else "",
            pipeline.model.alphabet if pipeline else self._alphabet,
            view.activity,
            view.idle,
            self._meter.frames,
            *self._meter.read(now),
            self._equipment.describe(),
            {kind.name.lower(): message for kind, message in self._faults.items()},
        )

    @property
    def _alphabet(self) -> str:
        return self._pupils_alphabet or self._settings.current.alphabet

    def _read(self, feed: Feed, frame: Frame) -> None:
        taken = frame.seconds
        if self._stream is not feed:
            self._end_stream()
            self._stream, self._shift_seconds = feed, self._seconds - taken if self._seconds else 0.0
        self._seconds = taken + self._shift_seconds
        frame = Frame(frame.pixels, self._seconds)
        if self._pipeline:
            self._hand_over(self._pipeline.step(frame), frame)
        else:
            self._scene = Scene(self._runner.wait(frame.seconds), frame)
        now = time.monotonic()
        self._meter.note(now, now - taken if feed.live else None)

    def _hand_over(self, reading: Reading, frame: Frame | None) -> None:
        if self._stream and not self._stream.live:
            self.transcript.apply(reading.spelling.events)
        self._scene = Scene(self._runner.step(reading), frame, reading.sighting.hand)

    def _end_stream(self) -> None:
        """As if the hand had left."""
        if self._stream and self._pipeline:
            self._hand_over(self._pipeline.finish(), self._scene.frame)
        self._stream = None

    def _tend(self) -> None:
        """Follow the settings and the models, and tell everyone how the station is doing."""
        self._settings.refresh()
        self._configure()
        self._live_pipeline.refresh(self._alphabet, self._settings.current)
        if (pipeline := self._live_pipeline.pipeline) is not self._pipeline:
            self._end_stream()
            self._pipeline = pipeline
            self._runner.set_classifier(pipeline.observer.classifier if pipeline else None)
            if pipeline:
                log.info("model: %s (%s)", pipeline.model.name, pipeline.model.alphabet)
        self._runner.configure(self._options())
        self._report()
        self._scene = replace(self._scene, view=self._runner.view)
        now = time.monotonic()
        if Fault.CAMERA_STUCK not in self._faults:
            self._unstuck_at = now
        elif systemd.is_service() and now - self._unstuck_at > RESTART_SECONDS:
            raise DeviceError(self._faults[Fault.CAMERA_STUCK])
        self._tend_at = now + TEND_SECONDS

    def _configure(self) -> None:
        settings = self._settings.current
        if self.view.idle or settings.alphabet != self._applied[0].alphabet:
            self._pupils_alphabet = ""
        if (settings, self._alphabet) == self._applied:
            return
        self._applied = settings, self._alphabet
        self._equipment.configure(settings, self._alphabet)

    def _options(self) -> Options:
        """A display that has failed can show no drawn hand, and buttons that have failed get no legend."""
        settings = self._settings.current
        working = [keeper.device for keeper in self._equipment.keepers if not keeper.fault]
        return Options(
            language="" if settings.language == "auto" else settings.language,
            activity=settings.activity,
            buttons=any(device.has_buttons for device in working),
            large_screen=any(device.is_large for device in working),
            idle_seconds=settings.idle_seconds,
        )

    def _report(self) -> None:
        faults = self._equipment.faults() | self._live_pipeline.faults | board.card_faults(self._home.folder)
        if self._settings.problems:
            faults[Fault.SETTINGS] = self._settings.problems[0]
        self._runner.faults = tuple(kind for kind in Fault if kind in faults)
        if self._runner.storage_fault:
            faults[Fault.STORAGE] = self._runner.storage_fault
        for kind, message in faults.items():
            if message != self._faults.get(kind):
                log.warning("%s", message)
        devices = self._equipment.describe()
        for name, description in devices.items():
            if description not in (self._devices.get(name), *NOT_READY):
                log.info("%s: %s", name, description)
        self._faults, self._devices = faults, devices
        reading = [f"reading with {self._pipeline.model.name}"] if self._pipeline else []
        summary = "; ".join(faults.values() or reading)
        self._notifier.alive(time.monotonic(), summary, ready=self._pipeline is not None)

    def _say(self, word: str) -> None:
        """In the alphabet's language, which need not be the screens'."""
        self._equipment.say(word, load_alphabet(self.view.alphabet).language or self.view.language)

    def _switch_alphabet(self) -> None:
        self._pupils_alphabet = self._live_pipeline.alphabet_after(self._alphabet)
        self._tend_at = 0.0
