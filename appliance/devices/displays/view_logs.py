"""Displays that leave a record of each view: lines in a terminal, and PNG files."""

import re
import sys
from pathlib import Path

import cv2
import numpy as np

from appliance.activities.view import Fault, View
from appliance.devices.device import Device, Scene
from appliance.errors import DeviceError
from appliance.frame import Frame
from appliance.screens import small, texts
from appliance.screens.large import LargeScreen

PNG_SIZE = (1280, 720)
_NO_PICTURE = 48  # a dark grey, on which the skeleton shows well


class _Record(Device):
    """Records a view when its words differ from the last one's. An idle spell, however long, is one view."""

    backlog = 32  # a word's worth; each holds a camera frame in memory
    _last: object = None

    def show(self, scene: Scene) -> None:
        view = scene.view
        gist = (
            (view.faults, view.address) if view.idle else (texts.describe(view), view.alphabet, view.activity)
        )
        if gist != self._last:
            self._record(scene)
            self._last = gist

    def _record(self, scene: Scene) -> None:
        raise NotImplementedError


class Terminal(_Record):
    name = "terminal"

    def open(self) -> str:
        return "standard output"

    def _record(self, scene: Scene) -> None:
        if line := texts.describe(scene.view):
            try:
                sys.stdout.write(line + "\n")
                sys.stdout.flush()
            except OSError as error:
                raise DeviceError(f"terminal: {error.strerror}; turn this display off") from error


class PngFolder(_Record):
    """Saves both screens as `0001-screen.png` and `0001-oled.png`, numbered on from those already there.

    The mirror shows only the skeleton, unless `with_camera`.
    """

    name = "png"
    fault_kind = Fault.PNG
    is_large = True

    def __init__(self, folder: Path, with_camera: bool = False) -> None:
        self._folder = folder
        self._with_camera = with_camera
        self._screen = LargeScreen(PNG_SIZE)
        self._number = 0

    def open(self) -> str:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            names = [path.name for path in self._folder.iterdir()]
        except OSError as error:
            raise self._failure(error) from error
        numbers = (re.fullmatch(r"([0-9]+)-(screen|oled)\.png", name) for name in names)
        self._number = max((int(found[1]) for found in numbers if found), default=0)
        return str(self._folder)

    def _record(self, scene: Scene) -> None:
        frame = scene.frame
        if frame and not self._with_camera:
            frame = Frame(np.full_like(frame.pixels, _NO_PICTURE), frame.seconds)
        self._screen.draw(scene.view, frame, scene.hand)
        self._number += 1
        self._save(self._screen.canvas, scene.view)

    def _save(self, canvas: np.ndarray, view: View) -> None:
        paths = [self._folder / f"{self._number:04}-{kind}.png" for kind in ("screen", "oled")]
        try:
            paths[0].write_bytes(cv2.imencode(".png", canvas)[1].tobytes())
            small.draw(view).save(paths[1])
        except OSError as error:
            for path in paths:
                path.unlink(missing_ok=True)
            raise self._failure(error) from error

    def _failure(self, error: OSError) -> DeviceError:
        return DeviceError(f"png: {self._folder}: {error.strerror}; give a folder that can be written to")
