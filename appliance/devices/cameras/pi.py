"""The ribbon camera, through picamera2."""

import contextlib
import gc
import logging
import os
import sys
import types
from typing import Any

from appliance.devices.cameras.camera import SIZE, STALL_SECONDS, SensorClock
from appliance.errors import DeviceError
from appliance.frame import Frame
from appliance.translation import _

FPS = 30
BUFFERS = 4  # the least that keeps the sensor running while one picture is copied out
FOCUS_DIOPTRES = 1.6
"""62 cm. By Camera Module 3's lens (4.7 mm, f/1.8), blur stays under two of our pixels from 31 cm on.

Autofocus would look at the middle of the picture, which is often the wall, and hunt as a hand crosses it.
"""


class NoRibbonCameraError(DeviceError):
    """There is none, or no library for one, so a webcam may stand in."""

    def __init__(self, message: str, is_broken: bool = False) -> None:
        super().__init__(message)
        self.is_broken = is_broken
        """Whether a library is installed but fails, which no cable will mend."""


class PiCamera:
    name = "Pi camera"
    live = True

    def __init__(self) -> None:
        if not _has_ribbon_camera():
            raise NoRibbonCameraError(_("Pi camera: not found; {advice}", advice=_reseat()))
        picamera2 = _import_picamera2()
        self._clock = SensorClock()
        # Made in two steps, so that one whose constructor fails can still be released.
        self._camera = picamera2.__new__(picamera2)
        try:
            ribbons = [_is_ribbon(info["Id"]) for info in picamera2.global_camera_info()]
            self._camera.__init__(ribbons.index(True))
            self._start()
        except Exception as error:
            self.close()
            cause = _first_cause(error)
            raise DeviceError(
                _("Pi camera: it will not start ({cause}); {advice}", cause=cause, advice=_advice(cause))
            ) from error

    def _start(self) -> None:
        from libcamera import controls

        camera = self._camera
        mode = _full_view_mode(camera.sensor_modes)
        # Another aspect ratio than the mode's would be cropped.
        height = round(SIZE[0] * mode["size"][1] / mode["size"][0] / 8) * 8
        wanted = {
            "FrameDurationLimits": (1_000_000 // FPS,) * 2,
            "AeExposureMode": controls.AeExposureModeEnum.Short,  # halves the blur of a moving hand indoors
            "AfMode": controls.AfModeEnum.Manual,
            "LensPosition": FOCUS_DIOPTRES,
        }
        camera.configure(
            camera.create_video_configuration(
                main={"format": "RGB888", "size": (SIZE[0], height)},  # libcamera's name for B, G, R bytes
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                buffer_count=BUFFERS,
                controls={name: value for name, value in wanted.items() if name in camera.camera_controls},
            )
        )
        camera.start()

    def read(self) -> Frame:
        try:
            (pixels,), metadata = self._camera.capture_arrays(["main"], wait=STALL_SECONDS)
        except (TimeoutError, RuntimeError) as error:
            message = _("Pi camera: it stopped sending pictures; {advice}", advice=_reseat())
            raise DeviceError(message) from error
        return Frame(pixels, self._clock.stamp(metadata.get("SensorTimestamp", 0) / 1e9))

    def close(self) -> None:
        camera = self._camera
        # A capture that timed out stays queued, and stop() would wait behind it for ever.
        for step in (camera.cancel_all_and_flush, camera.stop, camera.close):
            with contextlib.suppress(Exception):
                step()
        # Unless it had opened fully, picamera2 still holds a pipe, its thread and libcamera's list.
        camera.is_open = False
        if hasattr(camera, "notifymeread") and not camera.notifymeread.closed:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        for number in list(camera._cm.cameras):
            camera._cm.cleanup(number)
        camera._cm._cms = None


def _has_ribbon_camera() -> bool:
    """Asks libcamera itself, so that a station with a webcam never loads picamera2."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")  # or each retry would add to the journal
    if "picamera2" in sys.modules:
        gc.collect()  # libcamera looks for cameras again only when nothing holds its last list
    try:
        import libcamera

        return any(_is_ribbon(camera.id) for camera in libcamera.CameraManager.singleton().cameras)
    except Exception as error:
        raise _cannot_load(error) from error


def _import_picamera2() -> Any:
    """The class. Before 0.3.34 the package also loads PyAV, 44 MB of video encoders that we never use."""
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)  # we tell of its failures, and only once
    placeholder = types.ModuleType("av")
    sys.modules.setdefault("av", placeholder)
    try:
        from picamera2 import Picamera2
    except Exception as error:  # one built for another numpy raises ValueError
        raise _cannot_load(error) from error
    finally:
        if sys.modules["av"] is placeholder:
            del sys.modules["av"]
    return Picamera2


def _is_ribbon(identifier: str) -> bool:
    """libcamera lists webcams too."""
    return "/usb" not in identifier


def _cannot_load(error: Exception) -> NoRibbonCameraError:
    message = _(
        "Pi camera: its library does not load ({cause}); run: sudo apt install --reinstall python3-picamera2",
        cause=_first_cause(error),
    )
    is_absent = isinstance(error, ModuleNotFoundError) and error.name == "libcamera"
    return NoRibbonCameraError(message, is_broken=not is_absent)


def _first_cause(error: BaseException) -> str:
    """picamera2 wraps every failure to open in one message that says nothing."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return " ".join(str(error).split()) or type(error).__name__


def _advice(cause: str) -> str:
    if "busy" in cause:
        return _("stop any other program that uses it")
    if "Permission denied" in cause:
        return _("add this user to the group video")
    return _reseat()


def _reseat() -> str:
    return _("switch off, reseat both ends of its ribbon cable, and switch on")


def _full_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The smallest mode that sees the most of the sensor at our frame rate: small ones often zoom in."""

    def view(mode: dict[str, Any]) -> int:
        return mode["crop_limits"][2] * mode["crop_limits"][3]

    fast = [mode for mode in modes if mode["fps"] >= FPS] or modes
    # Binned modes of one sensor differ by a few rows of margin.
    wide = [mode for mode in fast if view(mode) >= 0.99 * max(map(view, fast))]
    return min(wide, key=lambda mode: (mode["size"][0] * mode["size"][1], -mode["bit_depth"]))
