"""Sensors for the real libcamera and picamera2, which keep their own value types, controls and logic.

As in libcamera, the manager looks for cameras only as it starts, and lives for as long as anything holds it
or one of its cameras.
"""

import collections
import mmap
import os
import sys
import threading
import time
import types
import weakref

import libcamera
import numpy as np
from libcamera import PixelFormat, Rectangle, Size, controls, properties

from tests.devices.sensors import RIBBON_ID, SENSORS, WEBCAM_ID

EXPOSURE_SECONDS = 0.02
WALL = (150, 120, 90)  # in memory order, which is B, G, R for libcamera's RGB888


class Board:
    """What is plugged in, and how it behaves. Tests change its attributes."""

    def __init__(self):
        self.sensor = "imx219"
        self.plugged, self.busy, self.stalled, self.held = True, False, False, False
        self.heap_error = self.start_error = None
        self.film = lambda size: np.full((*size[::-1], 3), WALL, np.uint8)
        self.mode = self.format = self.controls = None
        self.taken_ns = []


board = Board()


def install():
    """Call it before picamera2 is imported."""
    libcamera.CameraManager, libcamera.FrameBuffer = _Manager, _FrameBuffer
    for name in ("ExposureTimeMode", "AnalogueGainMode"):  # Debian's libcamera is older than Raspberry Pi's
        if not hasattr(controls, name):
            setattr(controls, name, object())
    # Raspberry Pi's archive has the real one, which only picamera2's preview window uses.
    formats = type("Formats", (), {"__getattr__": lambda self, name: name})()
    sys.modules["kms"] = sys.modules["pykms"] = types.SimpleNamespace(PixelFormat=formats)
    real_open = os.open

    def open_heap(path, *arguments, **options):
        if not str(path).startswith("/dev/dma_heap/"):
            return real_open(path, *arguments, **options)
        if board.heap_error:
            raise board.heap_error
        return os.memfd_create("heap")

    os.open = open_heap


def _allocate_in_ordinary_memory():
    from picamera2 import dma_heap
    from picamera2.allocators import dmaallocator

    def allocate(heap, name, size):
        os.ftruncate(descriptor := os.memfd_create(name), size)
        return dma_heap.UniqueFD(descriptor)

    dma_heap.DmaHeap.alloc = allocate
    dmaallocator.fcntl = types.SimpleNamespace(ioctl=lambda *_: 0)


class _Manager:
    _current = staticmethod(lambda: None)

    @classmethod
    def singleton(cls):
        if not (manager := cls._current()):
            cls._current = staticmethod(weakref.ref(manager := cls()))
        return manager

    def __init__(self):
        self._names = [WEBCAM_ID, RIBBON_ID][: 1 + board.plugged]
        self._ready = collections.deque()
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK)
        weakref.finalize(self, os.close, self.event_fd)

    @property
    def cameras(self):
        return [_Camera(self, name) for name in self._names]

    def complete(self, request):
        self._ready.append(request)
        os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        try:
            return [self._ready.popleft() for _ in range(os.eventfd_read(self.event_fd))]
        except BlockingIOError:
            return []


class _Camera:
    def __init__(self, manager, name):
        self.id, self._manager = name, manager
        self._modes = SENSORS[board.sensor]
        self._mode = self._modes[0]
        self.properties = {properties.Model: board.sensor, properties.draft.ColorFilterArrangement: 0}

    def __eq__(self, other):
        return self.id == other.id

    @property
    def controls(self):
        limits = {
            controls.FrameDurationLimits: (round(1e6 / self._mode["fps"]), 1_000_000),
            controls.ScalerCrop: (Rectangle(0, 0, 64, 64), Rectangle(*self._mode["crop_limits"])),
            controls.ExposureTime: (20, 66_666),
            controls.AeExposureMode: (0, 3),
            controls.draft.NoiseReductionMode: (0, 4),
        }
        if board.sensor == "imx708":
            limits |= {controls.AfMode: (0, 2), controls.LensPosition: (0.0, 32.0)}
        return {
            name: types.SimpleNamespace(min=least, max=most, default=least)
            for name, (least, most) in limits.items()
        }

    def acquire(self):
        assert self.id == RIBBON_ID, "that is the webcam"
        if board.busy or board.held:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        board.held = True
        _allocate_in_ordinary_memory()

    def release(self):
        board.held = False

    def generate_configuration(self, roles):
        return _Configuration(_Stream(self._modes) for _ in roles)

    def configure(self, configuration):
        wanted = configuration.sensor_config
        size = wanted.output_size.width, wanted.output_size.height
        (self._mode,) = (m for m in self._modes if (m["size"], m["bit_depth"]) == (size, wanted.bit_depth))
        self._main = configuration.at(0)
        board.mode, board.format = self._mode, str(self._main.pixel_format)

    def create_request(self, cookie):
        return _Request(cookie)

    def start(self, wanted):
        if board.start_error:
            raise board.start_error
        board.controls = {name.name: value for name, value in wanted.items()}
        self._queued, self._stopping = collections.deque(), threading.Event()
        self._sensor = threading.Thread(target=self._film, daemon=True)
        self._sensor.start()

    def queue_request(self, request):
        self._queued.append(request)

    def stop(self):
        self._stopping.set()
        self._sensor.join()

    def _film(self):
        while not self._stopping.wait(1 / 30):
            if self._queued and not board.stalled:
                request = self._queued.popleft()
                with mmap.mmap(request.buffers[self._main.stream].planes[0].fd, 0) as memory:
                    memory[:] = board.film((self._main.size.width, self._main.size.height)).tobytes()
                board.taken_ns.append(time.monotonic_ns() - round(1e9 * EXPOSURE_SECONDS))
                request.metadata = {controls.SensorTimestamp: board.taken_ns[-1]}
                self._manager.complete(request)


class _Configuration(list):
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for stream in self:
            depth = {"RGB888": 3, "XBGR8888": 4}.get(str(stream.pixel_format), 2)
            stream.stride = depth * stream.size.width
            stream.frame_size = stream.stride * stream.size.height
        return libcamera.CameraConfiguration.Status.Valid


class _Stream:
    """A stream's configuration, and its `formats`."""

    def __init__(self, modes):
        self.stream, self.formats = object(), self
        self._sizes = collections.defaultdict(list)
        for mode in modes:
            name = "SRGGB8" if mode["bit_depth"] == 8 else f"SRGGB{mode['bit_depth']}_CSI2P"
            self._sizes[name].append(Size(*mode["size"]))
        self.pixel_formats = [PixelFormat(name) for name in self._sizes]

    def sizes(self, pixel_format):
        return self._sizes[str(pixel_format)]


class _Request:
    status = libcamera.Request.Status.Complete

    def __init__(self, cookie):
        self.cookie, self.buffers, self.metadata = cookie, {}, {}

    def add_buffer(self, stream, buffer):
        self.buffers[stream] = buffer

    def reuse(self):
        self.metadata = {}


class _Plane:
    """It keeps its own copy of the descriptor that it is given."""

    @property
    def fd(self):
        return self._descriptor

    @fd.setter
    def fd(self, descriptor):
        self._descriptor = os.dup(descriptor)
        weakref.finalize(self, os.close, self._descriptor)


class _FrameBuffer:
    Plane = _Plane
    metadata = types.SimpleNamespace(status=libcamera.FrameMetadata.Status.Success)

    def __init__(self, planes):
        self.planes = list(planes)
