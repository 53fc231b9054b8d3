"""A USB or built-in webcam, through OpenCV."""

import os
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from appliance.devices.cameras.camera import SIZE, STALL_SECONDS, SensorClock
from appliance.errors import DeviceError
from appliance.frame import Frame
from appliance.translation import _

BY_ID = Path("/dev/v4l/by-id")
FIRST_FRAME_SECONDS = 10.0  # OpenCV's own patience: some webcams take seconds to wake
_LINUX = sys.platform == "linux"


def webcams() -> list[str]:
    """Their names for `Webcam`. A Pi has a dozen /dev/video nodes that are no webcam; `by-id` omits them."""
    return [str(path) for path in sorted(BY_ID.glob("*-video-index0"))] if _LINUX else ["0"]


class Webcam:
    live = True

    def __init__(self, device: str) -> None:
        """`device` is a path under /dev, or the webcam's number."""
        if _LINUX and device.isdecimal():
            device = f"/dev/video{device}"
        self.name = f"webcam {device}"
        if _LINUX and not Path(device).exists():
            raise DeviceError(_("{name}: not found; plug it in", name=self.name))
        if _LINUX and not os.access(device, os.R_OK | os.W_OK):
            raise DeviceError(
                _("{name}: permission denied; add this user to the group video", name=self.name)
            )
        # OpenCV otherwise waits 10 s for a stalled camera.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(round(STALL_SECONDS)))
        self._capture = cv2.VideoCapture(device, cv2.CAP_V4L2) if _LINUX else cv2.VideoCapture(int(device))
        if not self._capture.isOpened():
            raise DeviceError(
                _("{name}: it will not open; close any other program that uses it", name=self.name)
            )
        # YUYV needs no decoding, and USB 2 carries it at this size. set() succeeds whatever the device has.
        for name in ("YUYV", "MJPG"):
            code = cv2.VideoWriter.fourcc(*name)
            self._capture.set(cv2.CAP_PROP_FOURCC, code)
            if self._capture.get(cv2.CAP_PROP_FOURCC) == code:
                break
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)  # with one, the driver drops every other frame
        self._clock = SensorClock()
        self._wait_for_a_picture()

    def read(self) -> Frame:
        if (pixels := self._picture()) is None:
            raise self._no_pictures()
        return Frame(pixels, self._clock.stamp(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000))

    def close(self) -> None:
        self._capture.release()

    def _wait_for_a_picture(self) -> None:
        """Opening it again would start its waking all over. A read that fails at once will never succeed."""
        opened = asked = time.monotonic()
        while self._picture() is None:
            now = time.monotonic()
            if now - asked < STALL_SECONDS / 2 or now - opened > FIRST_FRAME_SECONDS:
                self.close()
                raise self._no_pictures()
            asked = now

    def _picture(self) -> np.ndarray | None:
        try:
            taken, pixels = self._capture.read()
            if taken and pixels.ndim != 3:  # a BGR3 device gives one flat row
                pixels = pixels.reshape(int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)), -1, 3)
        except (cv2.error, ValueError):
            return None
        return pixels if taken else None

    def _no_pictures(self) -> DeviceError:
        return DeviceError(
            _(
                "{name}: it sends no pictures; replug it, and close any other program that uses it",
                name=self.name,
            )
        )
