"""Cameras by name: `auto`, `pi`, `usb`, a webcam's number or /dev path, `drawn[:WORD]` or a video file."""

import atexit
import os
import sys
from collections.abc import Generator
from pathlib import Path

from appliance.alphabets import DEFAULT_ALPHABET, Alphabet
from appliance.devices.cameras.camera import STALL_SECONDS, Camera
from appliance.devices.cameras.feed import Feed
from appliance.devices.cameras.pi import NoRibbonCameraError, PiCamera
from appliance.devices.cameras.playback import Playback, drawn_frames
from appliance.devices.cameras.webcam import Webcam, webcams
from appliance.errors import DeviceError
from appliance.frame import Frame
from appliance.translation import _

CAMERA_NAMES = "auto, pi, usb, a webcam's number or /dev path, drawn, drawn:WORD or a video file"


def is_drawn(name: str) -> bool:
    return name.partition(":")[0].lower() == "drawn"


def is_video(name: str) -> bool:
    """Whether the name is a file's, and so neither a device's nor the drawn hand's."""
    is_device = (
        name.lower() in ("auto", "pi", "usb")
        or name.isdecimal()
        or name.startswith(("/dev/video", "/dev/v4l/"))
    )
    return not (is_device or is_drawn(name))


def video_path(name: str) -> Path:
    """The file that the name stands for. One that does not exist may as well be a mistyped camera."""
    if not Path(name).exists():
        raise DeviceError(
            _(
                "{name}: no such camera or file; give auto, pi, usb, a webcam's number or /dev path, drawn, "
                "drawn:WORD or a video file",
                name=name,
            )
        )
    return Path(name).absolute()


def open_camera(
    name: str = "auto", alphabet: Alphabet | str = DEFAULT_ALPHABET, fast: bool = False
) -> Camera:
    """`auto` is the ribbon camera, else the first webcam, and never the drawn hand.

    The drawn hand signs in `alphabet`: a model's own, or the name of a shipped one. With `fast`, a video does
    not wait for its frames' times.
    """
    if is_video(name):
        from appliance.media import video_frames

        return Playback(name, video_frames(video_path(name)), fast)
    if is_drawn(name):
        return Playback("drawn hand", drawn_frames(alphabet, name.partition(":")[2], forever=True), live=True)
    kind = name.lower()
    if kind == "pi":
        return PiCamera()
    if kind not in ("auto", "usb"):
        return Webcam(name)
    if kind == "auto":
        try:
            return PiCamera()
        except NoRibbonCameraError as error:
            if error.is_broken and not webcams():
                raise
    if not (found := webcams()):
        raise DeviceError(
            _("camera: none found; plug in a USB webcam, or switch off and reseat the ribbon cable")
        )
    return Webcam(found[0])


def camera_frames(
    name: str = "auto", rotation: int = 0, alphabet: Alphabet | str = DEFAULT_ALPHABET
) -> Generator[Frame, None, None]:
    """A live camera's newest frame at each step, or all of a video's without waiting.

    Raises DeviceError when the camera is absent or fails. Closing the iterator closes the camera.
    """
    feed = Feed(lambda: open_camera(name, alphabet, fast=True), rotation, retry=False)
    try:
        while not (feed.ended or feed.stuck):
            if frame := feed.take(STALL_SECONDS):
                yield frame
        for message in feed.faults.values():
            raise DeviceError(message)
    finally:
        if not feed.close():
            atexit.register(_leave_at_once)  # hooks run last first, and picamera2's would wait for ever


def _leave_at_once() -> None:
    sys.stdout.flush()
    os._exit(1)
