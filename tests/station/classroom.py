"""A whole station on fake hardware, with the real networks, drivers and screens."""

import functools
import os
import threading
import time
import types
from dataclasses import replace

import cv2
import gpiozero
import numpy as np
from gpiozero.pins.mock import MockFactory

from appliance.alphabets import shipped_alphabet
from appliance.devices.cameras import webcam
from appliance.drawn.performance import Performance
from appliance.drawn.signer import DrawnSigner
from appliance.frame import Frame
from appliance.reading.model import load_model, shipped_model
from appliance.screens import small
from appliance.screens.large import LargeScreen
from appliance.station import daemon
from appliance.station.daemon import Station
from appliance.station.equipment import Equipment
from appliance.station.home import Home
from appliance.station.link import LinkServer
from appliance.station.model_store import ModelStore
from appliance.station.settings import LiveSettings
from appliance.station.settings_file import change_settings
from appliance.station.status import StatusServer, read_status
from tests.devices.fakes import Panel, Ribbon, Screen, retry_quickly, wait_for

PINS = (17, 27, 22)
FULL, READ_ONLY = {"f_bavail": 0}, {"f_flag": os.ST_RDONLY}


@functools.cache
def signing(letter):
    """A camera's picture of the drawn hand holding a letter, or of the empty room."""
    performance = Performance(shipped_alphabet("lsm"), letter or "L")
    seconds = performance.formed[0].seconds + 0.1 if letter else performance.duration + 1
    return DrawnSigner(performance).frame_at(seconds).pixels


def film(path, frames, fps):
    """Save frames as a video."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (640, 480))
    for frame in frames:
        writer.write(frame.pixels)
    writer.release()
    return path


class Classroom:
    def __init__(self, monkeypatch, folder):
        retry_quickly(monkeypatch)
        monkeypatch.setattr(daemon, "TEND_SECONDS", 0.02)
        monkeypatch.setattr(webcam, "BY_ID", folder / "no-webcams")
        monkeypatch.setenv("FINGERSPELL_HOME", str(folder / "home"))
        self.home = Home.find()
        self.store = ModelStore(self.home.models)
        self.panel, self.screen = Panel(monkeypatch), Screen(monkeypatch, folder / "fb0")
        self.ribbon = Ribbon(monkeypatch)
        self.ribbon.film = self._film
        self.pins = MockFactory()
        monkeypatch.setattr(gpiozero.Device, "pin_factory", self.pins)
        self.card = {}
        """What `os.statvfs` says in place of the truth: FULL or READ_ONLY."""
        monkeypatch.setattr(os, "statvfs", functools.partial(self._statvfs, os.statvfs))
        self.letter, self._sway = "", 0
        self.station = self._error = None
        self.set(displays="oled,hdmi", framebuffer=str(self.screen.path), buttons=PINS)

    def set(self, **values):
        change_settings(self.home, values)

    def install(self, name, alphabet="lsm"):
        """A copy of the shipped LSM model, under another name and perhaps another alphabet."""
        model = replace(
            load_model(shipped_model("lsm")), alphabet=alphabet, card={"name": name}, attachments={}
        )
        with self.store.changing():
            return self.store.add(model, name)

    def start(self):
        self.station = Station(self.home, LiveSettings(self.home.settings), self.store, Equipment(self.home))
        self._server = StatusServer(self.home, self.station.status)
        self._link = LinkServer(self.home, self.station)
        self.station.listeners.append(self._link.tell)
        self._thread = threading.Thread(target=self._run)
        self._thread.start()
        return self

    def stop(self):
        if station := self.station:
            self.station = None
            self.ribbon.closes.set()
            self.panel.responsive.set()
            station.stop()
            self._thread.join()
            self._server.close()
            self._link.close()
            assert station.close()
            assert not self._error
        self.pins.reset()

    def until(self, condition):
        """Wait for a condition, failing at once if the daemon has crashed."""
        result = wait_for(lambda: self._error or condition())
        if self._error:
            raise self._error
        return result

    @property
    def status(self):
        return read_status(self.home)

    @property
    def view(self):
        return self.station.view

    def sign(self, letter):
        self.letter = letter
        self.until(lambda: self.view.letter == letter and self.view.word.endswith(letter))
        # Hold it as a person would: a first letter that is let go at once was only the hand arriving.
        held = self.station.status().frames + 3
        self.until(lambda: self.station.status().frames >= held)

    def press(self, button):
        self.until(lambda: self.status.devices["buttons"].startswith("GPIO"))
        self.pins.pin(PINS[button - 1]).drive_low()
        self.pins.pin(PINS[button - 1]).drive_high()

    def oled_is_current(self):
        return np.array_equal(self.panel.picture, np.asarray(small.draw(self.view)))

    def hdmi_is_current(self):
        return shows(self.screen.picture, self.view)

    def _statvfs(self, real, path):
        truth = real(path)
        return types.SimpleNamespace(
            **{name: getattr(truth, name) for name in dir(truth) if name[:2] == "f_"} | self.card
        )

    def _film(self):
        time.sleep(0.07)
        self._sway ^= 1  # or the tracker would take the hand for a picture of one
        return np.roll(signing(self.letter), self._sway, 1)

    def _run(self):
        try:
            self.station.run()
        except Exception as error:
            self._error = error


def shows(picture, view, shape=(480, 640, 3)):
    """Whether a framebuffer's picture is the view's, everywhere but in the mirror."""
    dark, light = (LargeScreen(picture.shape[1::-1]) for _ in range(2))
    dark.draw(view, Frame(np.zeros(shape, np.uint8), 0))
    light.draw(view, Frame(np.full(shape, 255, np.uint8), 0))
    outside = (dark.canvas == light.canvas).all(axis=2)
    return cv2.absdiff(picture, dark.canvas)[outside].max() <= 7
