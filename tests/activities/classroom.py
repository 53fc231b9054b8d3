"""The daemon with no buttons, and the drawn hand for a camera. Run it to play one scene and be killed."""

import itertools
import sys
import time

import numpy as np

from appliance.activities.view import CORNER_AREA, Action, Mark, Say
from appliance.alphabets import shipped_alphabet
from appliance.classroom.progress import Progress
from appliance.devices.cameras.playback import Playback
from appliance.devices.device import Device
from appliance.drawn.performance import Performance
from appliance.drawn.rendering import draw_hand
from appliance.drawn.signer import FILMED, DrawnSigner
from appliance.frame import Frame
from appliance.screens import texts
from appliance.screens.large import LargeScreen
from appliance.station.daemon import Station
from appliance.station.equipment import Equipment
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.station.settings import LiveSettings
from tests.activities.pupil import card_with
from tools.screenshots import pointing_at

FPS = 8
LSM = shipped_alphabet("lsm")
EMPTY = DrawnSigner(Performance(LSM, "")).frame_at(0).pixels


class Screen(Device):
    is_large = True
    screen = LargeScreen((400, 240))

    def open(self):
        return "a screen"

    def show(self, scene):
        self.screen.draw(scene.view, scene.frame, scene.hand)


class Classroom:
    def __init__(self):
        self.pictures = itertools.repeat(EMPTY)
        self.home = home = Home.find()
        equipment = Equipment(home, lambda: Playback("drawn", self._frames(), fast=True), [Screen()])
        self.station = Station(
            home, LiveSettings(home.settings, {"displays": "none"}), ModelStore(home.models), equipment
        )
        self.until(lambda view: view.say is Say.WHO)

    def _frames(self):
        """A living hand sways."""
        return (Frame(np.roll(next(self.pictures), count % 2, 1), count / FPS) for count in itertools.count())

    def until(self, condition):
        for _ in range(60 * FPS):
            if condition(self.station.view):
                assert not (self.station.view.faults or self.station.view.has_buttons)
                return self.station.view
            self.station.step()
        raise AssertionError(self.station.view)

    def show(self, *pictures):
        self.pictures = itertools.chain(pictures, itertools.repeat(pictures[-1]))

    def point_at(self, entry):
        board = self.station.view.board
        left, top, width, height = card_with(board, entry)[1] if board else CORNER_AREA
        pictures = [EMPTY.copy() for _ in range(5)]
        for below, pixels in enumerate(reversed(pictures)):
            tip = left + width / 2, top + height / 2 + 0.05 * below
            draw_hand(pixels, pointing_at(LSM, tip, (640, 480), 90), look=FILMED)
        self.show(*pictures)
        self.until(lambda view: view.board != board and (view.board or view.letter))

    def sign(self, letter, mark):
        self.lower(lambda view: view.mark is Mark.UNSEEN)
        self.show(DrawnSigner(Performance(LSM, letter, enters=False), palm_px=110).frame_at(0).pixels)
        print(texts.describe(self.until(lambda view: view.mark is mark)))

    def lower(self, condition):
        self.show(EMPTY)
        return self.until(condition)


def first_sitting(room):
    room.point_at("Ana")
    room.sign("L", Mark.NOT_YET)
    room.sign("A", Mark.RIGHT)
    room.sign("B", Mark.RIGHT)
    print(texts.describe(room.lower(lambda view: view.summary)))
    room.lower(lambda view: view.board)
    room.point_at(Action.SOMEONE_ELSE)
    room.point_at("Íñigo")
    room.sign("A", Mark.RIGHT)


def second_sitting(room):
    room.point_at("Íñigo")
    room.sign("B", Mark.RIGHT)


if __name__ == "__main__":
    room = Classroom()
    scene, letter = {"first": (first_sitting, "A"), "second": (second_sitting, "B")}[sys.argv[1]]
    scene(room)
    while letter not in Progress(room.home.progress).tallies("Íñigo").get("lsm", {}):
        time.sleep(0.05)
    print("done", flush=True)
    time.sleep(600)
