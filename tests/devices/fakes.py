"""Stand-ins for a Pi's hardware. Each sits below the real driver, and refuses what the part would."""

import errno
import fcntl
import os
import struct
import sys
import threading
import time
import types

import cv2
import numpy as np
import smbus2

from appliance.devices import device
from appliance.devices.cameras import feed, webcam
from tests.devices.sensors import RIBBON_ID, SENSORS, WEBCAM_ID


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def retry_quickly(monkeypatch):
    monkeypatch.setattr(device, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(feed, "RETRY_SECONDS", 0.05)


class Panel:
    """An OLED controller on /dev/i2c-1, from its data sheet: it turns the bytes on the bus into pixels."""

    # How many bytes follow each command that takes any.
    ARGUMENTS = {0x81: 1, 0xA8: 1, 0xD3: 1, 0xD5: 1, 0xD9: 1, 0xDA: 1, 0xDB: 1}  # noqa: RUF012
    SSD1306_ARGUMENTS = {0x20: 1, 0x21: 2, 0x22: 2, 0x8D: 1}  # noqa: RUF012

    def __init__(self, monkeypatch, controller="ssd1306", address=0x3C):
        self.controller, self.address = controller, address
        self.bus_error = None
        self.bytes_until_failure = None
        self.open_buses = self.frames = 0
        self.when_shown = lambda picture: None
        self.responsive = threading.Event()
        self.responsive.set()
        self.plug()
        monkeypatch.setattr(smbus2, "SMBus", self._open)

    def plug(self):
        """Power comes on: dark, with noise in memory, until it is set up."""
        self._memory = np.random.default_rng(0).integers(0, 256, (8, 132), np.uint8)
        self.lit = self._set_up = False
        self._page = self._column = 0
        self.plugged = True

    def unplug(self):
        self.plugged = self.lit = False

    @property
    def picture(self):
        """64 × 128 booleans: what a person sees."""
        first = 2 if self.controller == "sh1106" else 0
        bits = np.unpackbits(self._memory[:, None, first : first + 128], axis=1, bitorder="little")
        return bits.reshape(64, 128).astype(bool) & (self.lit and self._set_up)

    def _open(self, port):
        if code := self.bus_error or (port != 1 and errno.ENOENT):
            raise OSError(code, "cannot open", f"/dev/i2c-{port}")
        self.open_buses += 1
        return self

    def close(self):
        self.open_buses -= 1

    def i2c_rdwr(self, message):
        control, *data = bytes(message)
        self._receive(message.addr, control, data)

    def write_i2c_block_data(self, address, control, data):
        assert len(data) <= 32
        self._receive(address, control, data)

    def _receive(self, address, control, data):
        self.responsive.wait()
        if not self.plugged or address != self.address:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        if control == 0x40:
            self._store(data)
        else:
            self._obey(list(data))

    def _obey(self, data):
        counts = self.ARGUMENTS | (self.SSD1306_ARGUMENTS if self.controller == "ssd1306" else {})
        while data:
            command = data.pop(0)
            arguments = [data.pop(0) for _ in range(counts.get(command, 0))]
            if command in (0xAE, 0xAF):
                self.lit = command == 0xAF
                self.when_shown(self.picture)
            elif command == 0xA8:
                self._set_up = True
            elif command == 0x21 and arguments:
                self._column = arguments[0]
            elif command == 0x22 and arguments:
                self._page = arguments[0]
            elif self.controller == "sh1106" and 0xB0 <= command <= 0xB7:
                self._page = command & 7
            elif self.controller == "sh1106" and command < 0x20:
                high = command >= 0x10
                self._column = self._column & (0x0F if high else 0xF0) | (command & 15) << 4 * high

    def _store(self, data):
        for byte in data:
            if self.bytes_until_failure is not None:
                self.bytes_until_failure -= 1
                if self.bytes_until_failure < 0:
                    self.bytes_until_failure = None
                    self.unplug()
                    raise OSError(errno.EREMOTEIO, "Remote I/O error")
            self._memory[self._page, self._column % 132] = byte
            self._column += 1
            if self.controller == "ssd1306" and self._column == 128:
                self._page, self._column = (self._page + 1) % 8, 0
        self.frames += 1


class Screen:
    """A framebuffer device: a file that answers the kernel's two ioctls, with padding after each row."""

    PADDING = 0xA5

    def __init__(self, monkeypatch, path, size=(800, 480), bits=16, red_bit=None):
        self.path = path
        self.console_modes = []
        self._real_ioctl = fcntl.ioctl
        monkeypatch.setattr(fcntl, "ioctl", self._ioctl)
        self.plug(size, bits, red_bit)

    def plug(self, size=(800, 480), bits=16, red_bit=None):
        self.size, self.bits = size, bits
        self.red_bit = (11 if bits == 16 else 16) if red_bit is None else red_bit
        self.stride = size[0] * bits // 8 + 64
        new = self.path.with_suffix(".new")
        new.write_bytes(bytes([self.PADDING]) * self.stride * size[1])
        new.replace(self.path)

    def unplug(self):
        self.path.unlink()

    @property
    def rows(self):
        return np.fromfile(self.path, np.uint8).reshape(self.size[1], self.stride)

    @property
    def picture(self):
        """What a person sees, in B, G, R order."""
        words = self.rows[:, :-64].copy().view("<u2" if self.bits == 16 else "<u4")
        if self.bits == 16:
            fields = [(words & 31) << 3, (words >> 5 & 63) << 2, (words >> 11) << 3]
        else:
            fields = [words & 255, words >> 8 & 255, words >> 16 & 255]
        return np.dstack(fields if self.red_bit else fields[::-1]).astype(np.uint8)

    def _ioctl(self, descriptor, request, argument=0, *rest):
        if request == 0x4B3A:
            return self.console_modes.append(argument)
        if request == 0x4600:
            assert len(argument) == 160
            return struct.pack("9I", *self.size, *self.size, 0, 0, self.bits, 0, self.red_bit).ljust(
                160, b"\0"
            )
        if request == 0x4602:
            assert len(argument) == 80
            return (bytes(48) + struct.pack("I", self.stride)).ljust(80, b"\0")
        return self._real_ioctl(descriptor, request, argument, *rest)


class Ribbon:
    """The picamera2 package, with a webcam listed first and then one ribbon camera that films `film()`.

    It is for the tests that run everywhere. test_picamera2.py holds the adapter to the real package.
    """

    def __init__(self, monkeypatch, sensor="imx219"):
        self.sensor = sensor
        self.plugged, self.busy, self.stalled = True, False, False
        self.held = False
        self.configuration = None
        self.sensor_lead_seconds = 0.0
        """How long before its arrival each picture was taken."""
        self.closes = threading.Event()
        self.closes.set()
        self.film = self._film_a_wall
        module = types.SimpleNamespace(Picamera2=type("Picamera2", (_Picamera2,), {"ribbon": self}))
        monkeypatch.setitem(sys.modules, "picamera2", module)
        monkeypatch.setitem(sys.modules, "libcamera", self._libcamera())

    @property
    def cameras(self):
        return [types.SimpleNamespace(id=name) for name in (WEBCAM_ID, RIBBON_ID)[: 1 + self.plugged]]

    def _libcamera(self):
        space = types.SimpleNamespace
        controls = space(AfModeEnum=space(Manual=0), AeExposureModeEnum=space(Short=1))
        return space(controls=controls, CameraManager=space(singleton=lambda: self))

    def _film_a_wall(self):
        time.sleep(0.1)
        return np.full((480, 640, 3), (150, 120, 90), np.uint8)


class _Picamera2:
    ribbon: Ribbon

    _cm = types.SimpleNamespace(cameras={})
    _started = _queued = is_open = False

    @classmethod
    def global_camera_info(cls):
        return [{"Id": camera.id} for camera in cls.ribbon.cameras]

    def __init__(self, index=0):
        assert index == 1, "that is the webcam"
        notifyme_r, self.notifyme_w = os.pipe()
        self.notifymeread = os.fdopen(notifyme_r, "rb")
        if self.ribbon.busy or self.ribbon.held:
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        self.ribbon.held = self.is_open = True
        focus = ["AfMode", "LensPosition"] if self.ribbon.sensor == "imx708" else []
        self.camera_controls = dict.fromkeys(["FrameDurationLimits", "AeExposureMode", *focus])

    @property
    def sensor_modes(self):
        assert not self._started, "listing the modes reconfigures the camera"
        return SENSORS[self.ribbon.sensor]

    def create_video_configuration(self, main, sensor, buffer_count, controls):
        return {"main": main, "sensor": sensor, "controls": controls}

    def configure(self, configuration):
        if unknown := set(configuration["controls"]) - set(self.camera_controls):
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        self.ribbon.configuration = configuration

    def start(self):
        self._started = True

    def capture_arrays(self, names, wait):
        assert self._started
        if self.ribbon.stalled or not self.ribbon.plugged:
            self._queued = True
            raise TimeoutError
        main = self.ribbon.configuration["main"]
        pixels = self.ribbon.film()
        assert pixels.shape[1::-1] == main["size"]
        taken = time.monotonic() - self.ribbon.sensor_lead_seconds
        arrays = {"main": {"RGB888": pixels, "BGR888": pixels[..., ::-1]}[main["format"]].copy()}
        return [arrays[name] for name in names], {"SensorTimestamp": round(1e9 * taken)}

    def cancel_all_and_flush(self):
        self._queued = False

    def stop(self):
        assert not self._queued, "this would wait for ever behind the capture that timed out"
        self._started = False

    def close(self):
        if self.is_open:
            self.ribbon.closes.wait()
            self.ribbon.held = False
            self.notifymeread.close()
            os.close(self.notifyme_w)


class Capture:
    """OpenCV's V4L2 backend with one webcam."""

    def __init__(self, monkeypatch, formats=("YUYV", "MJPG")):
        self.formats = [cv2.VideoWriter.fourcc(*name) for name in formats]
        self.values = {cv2.CAP_PROP_FOURCC: self.formats[-1], cv2.CAP_PROP_FRAME_HEIGHT: 1080}
        self.plugged, self.flat, self.released = True, False, False
        self.reads_to_wake = 0
        """How many reads time out after each opening."""
        monkeypatch.setattr(cv2, "VideoCapture", self._open)

    def _open(self, path, backend):
        assert backend == cv2.CAP_V4L2
        self.path, self._asleep = path, self.reads_to_wake
        return self

    def isOpened(self):
        return self.plugged

    def set(self, name, value):
        if name != cv2.CAP_PROP_FOURCC or value in self.formats:
            self.values[name] = value
        return True

    def get(self, name):
        return float(self.values[name])

    def read(self):
        if not self.plugged:
            return False, None
        if self._asleep:
            self._asleep -= 1
            time.sleep(webcam.STALL_SECONDS)
            return False, None
        self.values[cv2.CAP_PROP_POS_MSEC] = 1000 * time.monotonic() - 20  # a frame takes time to arrive
        pixels = np.zeros(
            (self.values[cv2.CAP_PROP_FRAME_HEIGHT], self.values[cv2.CAP_PROP_FRAME_WIDTH], 3), np.uint8
        )
        return True, pixels.reshape(1, -1) if self.flat else pixels

    def release(self):
        self.released = True
