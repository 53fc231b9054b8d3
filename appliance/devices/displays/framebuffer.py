"""HDMI, through the kernel's framebuffer. The numbers are those of linux/fb.h and linux/kd.h."""

import contextlib
import mmap
import os
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from appliance.activities.view import Fault
from appliance.devices.device import Device, Scene
from appliance.errors import DeviceError
from appliance.screens.large import LargeScreen
from appliance.translation import _

_GET_VARIABLE_INFO, _GET_FIXED_INFO = 0x4600, 0x4602
_SET_CONSOLE_MODE, _TEXT, _GRAPHICS = 0x4B3A, 0, 1
# From B, G, R, by bits a pixel and the bit at which red starts.
_CONVERSIONS = {
    (16, 11): cv2.COLOR_BGR2BGR565,
    (16, 0): cv2.COLOR_RGB2BGR565,
    (32, 16): cv2.COLOR_BGR2BGRA,
    (32, 0): cv2.COLOR_BGR2RGBA,
}


@dataclass(frozen=True)
class Geometry:
    width: int
    height: int
    bits: int
    red_bit: int
    stride_bytes: int
    start_bytes: int = 0
    """Where the visible part begins in a console that has scrolled by panning."""

    def __str__(self) -> str:
        return f"{self.width} × {self.height}, {self.bits} bits"


def read_geometry(descriptor: int) -> Geometry:
    import fcntl

    variable = struct.unpack("40I", fcntl.ioctl(descriptor, _GET_VARIABLE_INFO, bytes(160)))
    width, height, x, y, bits, red_bit = (variable[index] for index in (0, 1, 4, 5, 6, 8))
    stride = struct.unpack_from("16sL4I3HI", fcntl.ioctl(descriptor, _GET_FIXED_INFO, bytes(80)))[-1]
    return Geometry(width, height, bits, red_bit, stride, y * stride + x * bits // 8)


class Framebuffer(Device):
    name = "hdmi"
    fault_kind = Fault.HDMI
    is_large = True

    def __init__(self, path: str = "/dev/fb0", measure: Callable[[int], Geometry] = read_geometry) -> None:
        self._path = path
        self._measure = measure
        self._mapped: tuple[Geometry, int] | None = None
        self._output: tuple[LargeScreen, np.ndarray, int] | None = None

    @property
    def wants_frames(self) -> bool:
        return self._output is not None

    def open(self) -> str:
        self.check()
        _set_console(_GRAPHICS)
        return self.find()

    def find(self) -> str:
        """See that it can be used, without changing what it shows."""
        with self._opened() as (_descriptor, geometry):
            return f"{self._path}, {geometry}"

    def check(self) -> None:
        """A screen that is plugged in may change the size, and at boot one driver replaces another."""
        with self._opened() as (descriptor, geometry):
            if self._mapped == (mapped := (geometry, os.fstat(descriptor).st_ino)):
                return
            self._output = None
            memory = mmap.mmap(descriptor, geometry.start_bytes + geometry.stride_bytes * geometry.height)
        depth = geometry.bits // 8
        shape, strides = (geometry.height, geometry.width, depth), (geometry.stride_bytes, depth, 1)
        pixels: np.ndarray = np.ndarray(shape, np.uint8, memory, geometry.start_bytes, strides)
        screen = LargeScreen((geometry.width, geometry.height))
        self._output, self._mapped = (screen, pixels, _CONVERSIONS[geometry.bits, geometry.red_bit]), mapped

    def show(self, scene: Scene) -> None:
        assert self._output
        screen, pixels, conversion = self._output
        for rect in screen.draw(scene.view, scene.frame, scene.hand):
            if (part := screen.canvas[rect.slices]).size:
                cv2.cvtColor(part, conversion, dst=pixels[rect.slices])

    def close(self) -> None:
        if self._output:
            self._output[1][:] = 0  # or the last person's picture would stay on the wall
            _set_console(_TEXT)
        self._output = self._mapped = None  # which unmaps the memory

    @contextlib.contextmanager
    def _opened(self) -> Iterator[tuple[int, Geometry]]:
        try:
            with open(self._path, "r+b", buffering=0) as file:  # noqa: PTH123
                geometry = self._measure(file.fileno())
                if (geometry.bits, geometry.red_bit) not in _CONVERSIONS:
                    raise DeviceError(
                        _(
                            "hdmi: {path} is {geometry}; ask for 16 or 32 bits, "
                            "as in video=HDMI-A-1:1280x720-16@60 in cmdline.txt",
                            path=self._path,
                            geometry=geometry,
                        )
                    )
                yield file.fileno(), geometry
        except FileNotFoundError as error:
            raise DeviceError(
                _("hdmi: no {path}; plug the screen in and switch it on", path=self._path)
            ) from error
        except PermissionError as error:
            raise DeviceError(
                _("hdmi: {path}: permission denied; add this user to the group video", path=self._path)
            ) from error
        except (OSError, ValueError) as error:
            raise DeviceError(
                _("hdmi: {path} is no working framebuffer; check that setting", path=self._path)
            ) from error


def _set_console(mode: int) -> None:
    """Keep the text console from drawing over the picture, if it is our standard input."""
    import fcntl

    with contextlib.suppress(OSError):
        fcntl.ioctl(0, _SET_CONSOLE_MODE, mode)
