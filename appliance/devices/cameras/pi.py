"""The ribbon camera, through picamera2."""

import contextlib
import os
import time
from typing import Any

from appliance.devices.cameras.camera import SIZE, STALL_SECONDS
from appliance.errors import DeviceError
from appliance.frame import Frame

FPS = 30
BUFFERS = 4  # the least that keeps the sensor running while one picture is copied out
_RESEAT = "switch off, reseat both ends of its ribbon cable, and switch on"


def ribbon_cameras() -> list[int]:
    """Their positions in libcamera's list, which also holds webcams. Empty without picamera2."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")  # or each retry would add to the journal
    try:
        from picamera2 import Picamera2
    except ImportError:
        return []
    return [index for index, info in enumerate(Picamera2.global_camera_info()) if "/usb" not in info["Id"]]


class PiCamera:
    name = "Pi camera"
    live = True

    def __init__(self) -> None:
        try:
            from picamera2 import Picamera2
        except ImportError as error:
            raise DeviceError(f"{self.name}: {error}; run: sudo apt install python3-picamera2") from error
        if not (found := ribbon_cameras()):
            raise DeviceError(f"{self.name}: not found; {_RESEAT}")
        try:
            self._camera = Picamera2(found[0])
        except (RuntimeError, IndexError) as error:
            raise DeviceError(f"{self.name}: {error}; stop any other program that uses it") from error
        try:
            self._start()
        except (RuntimeError, OSError) as error:
            self.close()
            raise DeviceError(f"{self.name}: it will not start ({error}); {_RESEAT}") from error

    def _start(self) -> None:
        camera = self._camera
        mode = _full_view_mode(camera.sensor_modes)
        # Another aspect ratio than the mode's would be cropped.
        height = round(SIZE[0] * mode["size"][1] / mode["size"][0] / 8) * 8
        controls: dict[str, object] = {"FrameDurationLimits": (1_000_000 // FPS,) * 2}
        if "AfMode" in camera.camera_controls:
            from libcamera import controls as libcamera_controls

            controls["AfMode"] = libcamera_controls.AfModeEnum.Continuous
        camera.configure(
            camera.create_video_configuration(
                main={"format": "RGB888", "size": (SIZE[0], height)},  # libcamera's name for B, G, R bytes
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                buffer_count=BUFFERS,
                controls=controls,
            )
        )
        camera.start()

    def read(self) -> Frame:
        try:
            pixels = self._camera.capture_array("main", wait=STALL_SECONDS)
        except (TimeoutError, RuntimeError) as error:
            raise DeviceError(f"{self.name}: it stopped sending pictures; {_RESEAT}") from error
        return Frame(pixels, time.monotonic())

    def close(self) -> None:
        # A capture that timed out stays queued, and stop() would wait behind it for ever.
        for step in (self._camera.cancel_all_and_flush, self._camera.stop, self._camera.close):
            with contextlib.suppress(RuntimeError, OSError):
                step()


def _full_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The smallest mode that sees the most of the sensor at our frame rate: small ones often zoom in."""

    def view(mode: dict[str, Any]) -> int:
        return mode["crop_limits"][2] * mode["crop_limits"][3]

    fast = [mode for mode in modes if mode["fps"] >= FPS] or modes
    # Binned modes of one sensor differ by a few rows of margin.
    wide = [mode for mode in fast if view(mode) >= 0.99 * max(map(view, fast))]
    return min(wide, key=lambda mode: (mode["size"][0] * mode["size"][1], -mode["bit_depth"]))
