"""The daemon's loop: newest frame, pipeline, runner, displays. Nothing in it waits for a device."""

import logging
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

import cv2

from appliance.activities.events import NextAlphabet, Spoken
from appliance.activities.runner import ActivityRunner, Options
from appliance.activities.view import Fault, View
from appliance.classroom.class_files import ClassFiles
from appliance.devices import board
from appliance.devices.cameras.feed import Feed
from appliance.devices.device import Scene
from appliance.devices.fault import Faults
from appliance.errors import DeviceError
from appliance.frame import Frame
from appliance.reading.pipeline import Pipeline, Reading
from appliance.spelling.events import Transcript
from appliance.station import systemd
from appliance.station.equipment import NOT_READY, SCREENS, Equipment
from appliance.station.event_lines import EventLines
from appliance.station.home import Home
from appliance.station.live_pipeline import LivePipeline, Models
from appliance.station.meter import Meter
from appliance.station.settings import LiveSettings, Settings
from appliance.station.status import Status
from appliance.vision.hand import Hand

TEND_SECONDS = 0.25
"""Between looks at the settings, the models and the devices. With a model's load, a swap takes under 1 s."""
WAIT_SECONDS = 0.1  # for a frame, before the buttons and screens get their turn without one
RESTART_SECONDS = 5.0  # to read that the camera's driver hangs, before a restart blanks the screens

log = logging.getLogger(__name__)


class Station:
    """Call `run`, then `close`. Other threads may call `status`, `picture`, `show_address` and `stop`."""

    def __init__(self, home: Home, settings: LiveSettings, models: Models, equipment: Equipment) -> None:
        self.transcript = Transcript()
        """All that a video has spelled. Nothing is kept of a live camera."""
        self.listeners: list[Callable[[str], None]] = []
        """Each gets every event, as a line of JSON."""
        self.lost_results = 0
        """How many could not be saved by the time that it closed."""
        self._home, self._settings, self._equipment = home, settings, equipment
        self._notifier = systemd.Notifier()
        self._live_pipeline = LivePipeline(models)
        self._meter = Meter()
        self._class_files = ClassFiles(home.words, home.progress)
        self._runner = ActivityRunner(None, None, self._class_files)
        self._event_lines = EventLines()
        self._scene = Scene(self._runner.view)
        self._frame: Frame | None = None
        self._hand: Hand | None = None
        self._address = ("", 0.0)
        """One to show as a QR code, and until when."""
        self._pipeline: Pipeline | None = None
        self._applied: tuple[Settings, object] = (settings.current, "")
        self._pupils_alphabet = ""
        self._faults: Faults = {}
        self._devices: dict[str, str] = {}
        self._stopping = False
        self._started = self._stepped_at = self._tend_at = self._unstuck_at = time.monotonic()
        # The runner's clock is the frames', joined up across changes of camera and the gaps between them.
        self._seconds = 0.0
        self.shift_seconds = 0.0
        """From the camera's clock to the station's, which is that of the frames that it shows."""
        self._stream: Feed | None = None
        self._configure()  # now, so that the camera opens while the networks load

    @property
    def view(self) -> View:
        """What the screens have last been given."""
        return self._scene.view

    @property
    def storage_fault(self) -> str:
        return self._class_files.fault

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
            self._frame = self._hand = None
            self._runner.wait(self._seconds)
        self._stepped_at = time.monotonic()
        for given in self._equipment.inputs():
            if self._shown_address:
                self._address = ("", 0.0)
            else:
                self._runner.handle(given)
        self._pass_on_outputs()
        faults = tuple(kind for kind in Fault if kind in self._faults) if self._faults else ()
        view = replace(self._runner.view, faults=faults, address=self._shown_address)
        self._scene = Scene(view, self._frame, self._hand)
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
        self.lost_results = self._class_files.close()
        return self._equipment.close()

    def picture(self) -> bytes:
        """The newest frame as a JPEG; empty while the camera gives none."""
        frame = self._scene.frame
        return cv2.imencode(".jpg", frame.pixels)[1].tobytes() if frame else b""

    def show_address(self, address: str, seconds: float) -> None:
        self._address = address, time.monotonic() + seconds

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
            self._class_files.unsaved,
        )

    @property
    def _shown_address(self) -> str:
        address, until = self._address
        return address if time.monotonic() < until else ""

    @property
    def _alphabet(self) -> str:
        return self._pupils_alphabet or self._settings.current.alphabet

    def _read(self, feed: Feed, frame: Frame) -> None:
        taken = frame.seconds
        if self._stream is not feed:
            self._end_stream()
            self._stream, self.shift_seconds = (
                feed,
                self._seconds - taken if self._seconds or feed.live else 0.0,
            )
        self._seconds = taken + self.shift_seconds
        self._frame, self._hand = Frame(frame.pixels, self._seconds), None
        if self._pipeline:
            self._hand_over(self._pipeline.step(self._frame))
        else:
            self._runner.wait(self._seconds)
        now = time.monotonic()
        self._meter.note(now, now - taken if feed.live else None)

    def _hand_over(self, reading: Reading) -> None:
        if self._stream and not self._stream.live:
            self.transcript.apply(reading.spelling.events)
        assert self._frame
        self._hand = reading.sighting.hand
        self._tell(self._event_lines.of_spelling(reading.spelling.events, self._seconds))
        if self._shown_address:  # the hands in view are a teacher's, holding a phone
            self._runner.wait(self._seconds)
        else:
            self._runner.step(reading, self._frame.pixels.shape[1::-1])

    def _pass_on_outputs(self) -> None:
        for output in self._runner.outputs():
            self._tell(self._event_lines.of_output(output))
            if isinstance(output, Spoken):
                # In the alphabet's language, which need not be the screens'.
                language = self._pipeline and self._pipeline.model.manual_alphabet.language
                self._equipment.say(output.word, language or self.view.language)
            elif isinstance(output, NextAlphabet):
                self._pupils_alphabet = self._live_pipeline.alphabet_after(self._alphabet)
                self._tend_at = 0.0

    def _tell(self, lines: Iterable[str]) -> None:
        for line in lines:
            for listener in self.listeners:
                listener(line)

    def _end_stream(self) -> None:
        """As if the hand had left."""
        if self._stream and self._pipeline:
            self._hand_over(self._pipeline.finish())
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
            self._configure()
        self._runner.configure(self._options())
        self._report()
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
        alphabet = self._pipeline.model.manual_alphabet if self._pipeline else self._alphabet
        if (settings, alphabet) != self._applied:
            self._applied = settings, alphabet
            self._equipment.configure(settings, alphabet)

    def _options(self) -> Options:
        """A display that has failed can show no drawn hand, and buttons that have failed get no legend."""
        settings = self._settings.current
        working = [keeper.device for keeper in self._equipment.keepers if not keeper.fault]
        return Options(
            language="" if settings.language == "auto" else settings.language,
            activity=settings.activity,
            buttons=any(device.has_buttons for device in working),
            screen=any(device.is_large or device.name in SCREENS for device in working),
            large_screen=any(device.is_large for device in working),
            idle_seconds=settings.idle_seconds,
            skin=settings.skin,
        )

    def _report(self) -> None:
        faults = self._equipment.faults() | self._live_pipeline.faults | board.card_faults(self._home.folder)
        if self._settings.problems:
            faults[Fault.SETTINGS] = self._settings.problems[0]
        if self.storage_fault:
            waiting = (
                "; results wait in memory, and a stop would lose them" if self._class_files.unsaved else ""
            )
            faults[Fault.STORAGE] = self.storage_fault + waiting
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
