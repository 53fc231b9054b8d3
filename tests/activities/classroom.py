"""The daemon, with the drawn hand for a camera and mock buttons. Run it to play one scene and be killed."""

import itertools
import sys
import time

import gpiozero
from gpiozero.pins.mock import MockFactory

from appliance.activities.view import Mark, Say
from appliance.alphabets import load_alphabet
from appliance.devices.cameras.playback import Playback
from appliance.devices.device import Device
from appliance.drawn.performance import Performance
from appliance.drawn.signer import DrawnSigner
from appliance.frame import Frame
from appliance.screens import texts
from appliance.screens.large import LargeScreen
from appliance.station.daemon import Station
from appliance.station.equipment import Equipment
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.station.settings import LiveSettings

FPS = 10
PINS = (17, 27, 22)


class Screen(Device):
    is_large = True
    screen = LargeScreen((800, 480))

    def open(self):
        return "a screen"

    def show(self, scene):
        self.screen.draw(scene.view, scene.frame, scene.hand)


class Classroom:
    def __init__(self):
        gpiozero.Device.pin_factory = self.pins = MockFactory()
        self.signer = self._signer("")
        home = Home.find()
        self.equipment = Equipment(home, lambda: Playback("drawn", self._frames(), fast=True), [Screen()])
        settings = LiveSettings(home.settings, {"displays": "none", "buttons": ",".join(map(str, PINS))})
        self.station = Station(home, settings, ModelStore(home.models), self.equipment)
        # Frames come as fast as they are read: take none yet, or the menu would close before the pins open.
        deadline = time.monotonic() + 60
        while not self.station.status().devices["buttons"].startswith("GPIO"):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        self.until(lambda view: view.say is Say.WHO and self.station.status().frames)

    @staticmethod
    def _signer(letter):
        return DrawnSigner(Performance(load_alphabet("lsm"), letter, enters=False), palm_px=110)

    def _frames(self):
        return (Frame(self.signer.frame_at(0).pixels, count / FPS) for count in itertools.count())

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition(self.station.view):
            assert time.monotonic() < deadline, self.station.view
            self.station.step()
        assert not self.station.view.faults
        return self.station.view

    def sign(self, letter, mark):
        self.signer = self._signer(letter)
        view = self.until(lambda view: view.mark is mark)
        print(texts.describe(view))
        if mark is Mark.RIGHT:
            self.signer = self._signer("")
            self.until(lambda next_view: next_view.letter != view.letter)

    def press(self, button):
        pin = self.pins.pin(PINS[button - 1])
        pin.drive_low()
        pin.drive_high()
        self.station.step()

    def skip(self):
        letter = self.station.view.letter
        self.press(1)
        self.until(lambda view: view.letter != letter)


def first_sitting(room):
    room.press(1)
    room.sign("L", Mark.NOT_YET)
    room.sign("A", Mark.RIGHT)
    room.skip()
    room.press(2)
    room.press(2)
    room.sign("A", Mark.RIGHT)
    room.sign("B", Mark.RIGHT)


def second_sitting(room):
    room.press(1)
    room.sign("C", Mark.RIGHT)


if __name__ == "__main__":
    {"first": first_sitting, "second": second_sitting}[sys.argv[1]](Classroom())
    print("done", flush=True)
    time.sleep(600)
