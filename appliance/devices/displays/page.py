"""A browser page that shows the large screen. What looks like a button on it can be tapped."""

import re
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from appliance.activities.events import Answer, Input, Press, Tap
from appliance.activities.view import Button, Fault, View
from appliance.devices.device import Device, Scene
from appliance.devices.displays.page_server import SHAPES, PageServer
from appliance.screens import texts
from appliance.screens.controls import Control
from appliance.screens.large import LargeScreen
from appliance.translation import translate

SIZES = {"wide": (1280, 720), "upright": (780, 1440)}
JPEG_QUALITY = 80  # text stays crisp, at about 60 KB a picture
LONGEST_ANSWER = 60
FAREWELL_SECONDS = 1.0  # for a browser to fetch the last page


class Page(Device):
    """Draws only while a browser watches. Its callbacks run on the server's threads."""

    name = "page"
    fault_kind = Fault.PAGE
    is_large = has_buttons = True

    def __init__(
        self,
        address: int | Path,
        when_pressed: Callable[[Button, bool], None] = lambda button, long: None,
        when_chosen: Callable[[Tap | Answer], None] = lambda given: None,
    ) -> None:
        self._address = address
        self._when_pressed, self._when_chosen = when_pressed, when_chosen
        self._server: PageServer | None = None
        self._screens: dict[str, LargeScreen] = {}
        self._scene: Scene | None = None
        self._inputs: dict[str, Input] = {}
        """What each control on the screen gives, by the name under which the page has it."""

    @property
    def wants_frames(self) -> bool:
        server = self._server
        return server is not None and bool(server.watched)

    def open(self) -> str:
        self._server = PageServer(self._address, self._posted)
        return self._server.url

    def show(self, scene: Scene) -> None:
        if not self._server:
            return
        if scene is not self._scene:
            self._scene = scene
            self._server.note_alive()
        self._screens = {
            shape: self._screens.get(shape) or LargeScreen(SIZES[shape]) for shape in self._server.watched
        }
        changed = [
            shape
            for shape, screen in self._screens.items()
            if screen.draw(scene.view, scene.frame, scene.hand)
        ]
        self._inputs = {
            _name(each): each.given for screen in self._screens.values() for each in screen.tappable
        }
        for shape in changed:
            screen = self._screens[shape]
            jpeg = cv2.imencode(".jpg", screen.canvas, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
            self._server.publish(shape, jpeg, _about(scene.view, screen))

    def finish(self, text: str) -> None:
        """Leave the browser on a last page that says `text`, in place of waiting for the station."""
        if self._server:
            for shape in SHAPES:
                self._server.publish(shape, b"", {"finished": text})
            if self._server.watched:
                time.sleep(FAREWELL_SECONDS)

    def close(self) -> None:
        server, self._server, self._screens = self._server, None, {}
        if server:
            server.close()

    def _posted(self, path: str, text: str) -> bool:
        given: Input | None = None
        if key := re.fullmatch(r"/(press|hold)/([123])", path):
            given = Press(Button(int(key[2])), key[1] == "hold")
        elif control := re.fullmatch(r"/(press|hold)/(\w+)", path):
            given = self._inputs.get(control[2])
            if isinstance(given, Press) and control[1] == "hold":
                given = Press(given.button, long=True)
        elif path == "/answer":
            given = Answer(text[:LONGEST_ANSWER])
        if isinstance(given, Press):
            self._when_pressed(given.button, given.long)
        elif given:
            self._when_chosen(given)
        return given is not None


def _name(control: Control) -> str:
    """It changes with the control's meaning, so a tap that was meant for an earlier screen does nothing."""
    return f"c{abs(hash((control.name, control.given))):x}"


def _about(view: View, screen: LargeScreen) -> dict[str, object]:
    width, height = screen.size
    controls = [
        {
            "id": _name(control),
            "name": control.name,
            "key": control.given.button.value if isinstance(control.given, Press) else 0,
            "area": [
                round(100 * px / whole, 2)
                for px, whole in zip(control.rect, (width, height) * 2, strict=True)
            ],
        }
        for control in screen.tappable
    ]
    typing = [translate("Type what you saw", view.language), translate("Check", view.language)]
    return {
        "language": view.language,
        "words": texts.describe(view),
        "controls": controls,
        "typing": view.typing and typing,
    }
