"""A USB or built-in webcam, through OpenCV."""

import os
import sys
import time
from pathlib import Path

import cv2

from appliance.devices.cameras.camera import SIZE, STALL_SECONDS
from appliance.errors import DeviceError
from appliance.frame import Frame

BY_ID = Path("/dev/v4l/by-id")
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
            raise DeviceError(f"{self.name}: not found; plug it in")
        if _LINUX and not os.access(device, os.R_OK | os.W_OK):
            raise DeviceError(f"{self.name}: permission denied; add this user to the group video")
        # OpenCV otherwise waits 10 s for a stalled camera.
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(round(STALL_SECONDS)))
        self._capture = cv2.VideoCapture(device, cv2.CAP_V4L2) if _LINUX else cv2.VideoCapture(int(device))
        if not self._capture.isOpened():
            raise DeviceError(f"{self.name}: it will not open; close any other program that uses it")
        # YUYV needs no decoding, and USB 2 carries it at this size. set() succeeds whatever the device has.
        for name in ("YUYV", "MJPG"):
            code = cv2.VideoWriter.fourcc(*name)
            self._capture.set(cv2.CAP_PROP_FOURCC, code)
            if self._capture.get(cv2.CAP_PROP_FOURCC) == code:
                break
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)  # with one, the driver drops every other frame

    def read(self) -> Frame:
        try:
            taken, pixels = self._capture.read()
            if taken and pixels.ndim != 3:  # a BGR3 device gives one flat row
                pixels = pixels.reshape(int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)), -1, 3)
        except (cv2.error, ValueError):
            taken = False
        if not taken:
            raise DeviceError(
                f"{self.name}: it sends no pictures; replug it, and close any other program that uses it"
            )
        return Frame(pixels, time.monotonic())

    def close(self) -> None:
        self._capture.release()
