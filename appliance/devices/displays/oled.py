"""A 128 × 64 OLED on I2C, through luma.oled."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image

from appliance.activities.view import Fault, View
from appliance.devices.device import Device, Scene
from appliance.errors import DeviceError
from appliance.screens import small
from appliance.translation import _

# From the controllers' command tables. A page is a band of 8 rows, with a byte for each column.
_NO_OPERATION = 0xE3
_SSD1306_WHOLE_PANEL = (0x21, 0, 127, 0x22, 0, 7)
_SH1106_PAGE, _SH1106_FIRST_COLUMN = 0xB0, (0x02, 0x10)  # the panel sits in the middle of its 132 columns


class _Tape:
    """Stands between luma's driver and its bus, and holds what the driver sends until it is played.

    Each luma driver stays in memory for good, held by an exit hook, and a loose wire may need a fresh start
    every few seconds. So there is one driver, whose start-up commands are played to each new connection.
    """

    def __init__(self) -> None:
        self.messages: list[tuple[str, tuple[Any, ...]]] = []

    def command(self, *command: int) -> None:
        self.messages.append(("command", command))

    def data(self, data: list[int]) -> None:
        self.messages.append(("data", (list(data),)))

    def cleanup(self) -> None:
        self.messages = []


def _driver_class(controller: str) -> type:
    """luma's, with the pixels packed by numpy. Its own loop needs `Image.getdata`, which Pillow 14 lacks."""
    import luma.oled.device

    def display(driver: Any, image: Image.Image) -> None:
        rows = np.asarray(driver.preprocess(image))
        pages = np.packbits(rows, axis=0, bitorder="little")
        if controller == "ssd1306":
            driver.command(*_SSD1306_WHOLE_PANEL)
            driver.data(pages.ravel().tolist())
            return
        for number, page in enumerate(pages):
            driver.command(_SH1106_PAGE + number, *_SH1106_FIRST_COLUMN)
            driver.data(page.tolist())

    return type(controller, (getattr(luma.oled.device, controller),), {"display": display})


class Oled(Device):
    name = "oled"
    fault_kind = Fault.OLED

    def __init__(
        self,
        controller: str = "ssd1306",
        port: int = 1,
        address: int = 0x3C,
        rotation: int = 0,
        bus: Any = None,
    ) -> None:
        """`bus` is an open SMBus to use in place of /dev/i2c-`port`."""
        self._controller, self._rotation = controller, rotation
        self._port, self._address, self._bus = port, address, bus
        self._place = {"address": f"0x{address:02X}", "path": f"/dev/i2c-{port}"}
        self._tape = _Tape()
        self._start_up = self._tape.messages
        self._driver: Any = None
        self._serial: Any = None
        self._view: View | None = None
        self._picture = b""

    def open(self) -> str:
        description = self.find()
        if self._driver is None:
            self._driver = _driver_class(self._controller)(self._tape, rotate=self._rotation // 90)
        self._tape.messages = list(self._start_up)
        self._view, self._picture = None, b""
        self._play()
        return description

    def find(self) -> str:
        """Connect, and see that the panel answers, without changing what it shows."""
        try:
            from luma.core.error import DeviceNotFoundError, DevicePermissionError
            from luma.core.interface.serial import i2c
        except ImportError as error:
            raise DeviceError(
                _("oled: {error}; run: sudo apt install python3-luma.oled", error=error)
            ) from error
        path = self._place["path"]
        try:
            self._serial = i2c(self._bus, self._port, self._address)
        except DeviceNotFoundError as error:
            raise DeviceError(
                _("oled: no {path}; run `sudo raspi-config nonint do_i2c 0` and reboot", path=path)
            ) from error
        except DevicePermissionError as error:
            raise DeviceError(
                _("oled: {path}: permission denied; add this user to the group i2c", path=path)
            ) from error
        self.check()
        return _("{controller} at {address} on {path}", controller=self._controller, **self._place)

    def show(self, scene: Scene) -> None:
        if scene.view == self._view:
            return
        self._view = scene.view
        image = small.draw(scene.view)
        if (picture := image.tobytes()) == self._picture:
            return
        self._picture = picture
        self._driver.display(image)
        (self._driver.show if any(picture) else self._driver.hide)()
        self._play()

    def check(self) -> None:
        with self._explained():
            self._serial.command(_NO_OPERATION)

    def close(self) -> None:
        try:
            if self._serial and self._driver:
                self._driver.hide()
                self._driver.clear()
                self._play()
        finally:
            serial, self._serial = self._serial, None
            if serial:
                serial.cleanup()

    def _play(self) -> None:
        messages, self._tape.messages = self._tape.messages, []
        with self._explained():
            for method, arguments in messages:
                getattr(self._serial, method)(*arguments)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        from luma.core.error import Error

        try:
            yield
        except (Error, OSError) as error:  # luma explains a failed command, but not failed pixel data
            message = _(
                "oled: no answer at {address} on {path}; check its four wires, and the setting oled_address",
                **self._place,
            )
            raise DeviceError(message) from error
