"""Reading a camera on a thread of its own, so that it can neither delay nor hang its reader."""

import contextvars
import logging
import threading
import time
from collections.abc import Callable

import cv2

from appliance.activities.view import Fault
from appliance.alphabets import CannotSpellError
from appliance.devices.cameras.camera import STALL_SECONDS, Camera
from appliance.devices.fault import RETRY_SECONDS, Faults, explain
from appliance.frame import Frame
from appliance.translation import _

STUCK_SECONDS = 3 * STALL_SECONDS
"""A read and a close that take this long will not return."""
OPENING_SECONDS = 30.0  # at boot, picamera2 loads from a cold card and then tries each of the sensor's modes
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}

log = logging.getLogger(__name__)


class Feed:
    """Holds a live camera's newest frame, or a video's next one, turned upright.

    With `retry`, a camera that is absent or fails is opened again until it works; without, the feed ends.
    """

    def __init__(
        self,
        open_camera: Callable[[], Camera],
        rotation: int = 0,
        retry: bool = True,
        after: "Feed | None" = None,
    ) -> None:
        """`after` is a stopped feed, perhaps of the same camera, which must let go first."""
        self.name = ""
        self.live = True
        self.rotation = rotation
        self._open_camera = open_camera
        self._retry = retry
        self._after = after
        self._faults: Faults = {}
        self._opened = self._streaming = False
        self._frame: Frame | None = None
        self._finished = False
        self._busy_since: float | None = None
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        in_our_language = contextvars.copy_context().run
        self._thread = threading.Thread(target=in_our_language, args=[self._run], name="camera", daemon=True)
        self._thread.start()

    @property
    def ended(self) -> bool:
        """Whether the last frame has been taken."""
        return self._finished and self._frame is None

    @property
    def closed(self) -> bool:
        return not self._thread.is_alive()

    @property
    def stuck(self) -> bool:
        """Whether the driver has hung. Only a new process can then open the camera."""
        return self._busy_for(STUCK_SECONDS if self._opened else OPENING_SECONDS)

    @property
    def faults(self) -> Faults:
        """Empty, or the one thing that is wrong."""
        name = self.name or _("camera")
        if self.stuck:
            hangs = _("{name}: its driver hangs; if this repeats, unplug the power for 10 seconds", name=name)
            return {Fault.CAMERA_STUCK: hangs}
        if self._streaming and self._busy_for(STALL_SECONDS + 1):  # past the driver's own time limit
            return {
                Fault.CAMERA_STALLED: _("{name}: it stopped sending pictures; check its cable", name=name)
            }
        if self._busy_for(STUCK_SECONDS):
            return {Fault.CAMERA: _("camera: it is slow to open; if that lasts, check its cable")}
        return self._faults

    def take(self, timeout_seconds: float) -> Frame | None:
        """A frame that has not been taken yet, or None when none comes in time."""
        with self._changed:
            self._changed.wait_for(lambda: self._frame is not None or self._finished, timeout_seconds)
            frame, self._frame = self._frame, None
            self._changed.notify_all()
        if frame and self.rotation:
            return Frame(cv2.rotate(frame.pixels, _TURNS[self.rotation]), frame.seconds)
        return frame

    def stop(self) -> None:
        """Ask for the camera to be closed, without waiting."""
        self._stopping.set()
        with self._changed:
            self._changed.notify_all()

    def close(self) -> bool:
        """Stop and wait a little. False means that the driver hangs, and that a normal exit would too."""
        self.stop()
        self._thread.join(STALL_SECONDS + 1)
        return self.closed

    def _busy_for(self, seconds: float) -> bool:
        since = self._busy_since
        return since is not None and time.monotonic() - since > seconds

    def _run(self) -> None:
        while self._after and not (self._after.closed or self._after.stuck):
            self._after._thread.join(RETRY_SECONDS)
        self._after = None
        while not self._stopping.is_set() and self._stream() and self._retry:
            self._stopping.wait(RETRY_SECONDS)
        with self._changed:
            self._finished = True
            self._changed.notify_all()

    def _stream(self) -> bool:
        """Open, read and close the camera once. Returns whether it failed in a way that may pass."""
        camera = None
        try:
            self._busy_since, self._opened = time.monotonic(), False
            camera = self._open_camera()
            self._busy_since, self._opened = time.monotonic(), True
            self.name, self.live = camera.name, camera.live
            while not self._stopping.is_set() and (frame := camera.read()):
                self._faults, self._streaming, self._busy_since = {}, True, None
                self._offer(frame)
                self._busy_since = time.monotonic() if self.live else None
            return False
        except Exception as error:  # the top of this thread, and drivers raise what they like
            kind = Fault.CAMERA_STALLED if camera else Fault.CAMERA
            kind = Fault.DRAWN_WORD if isinstance(error, CannotSpellError) else kind
            self._faults = {kind: explain(_("camera"), error)}
            return self.live
        finally:
            self._streaming = False
            self._release(camera)

    def _offer(self, frame: Frame) -> None:
        with self._changed:
            if not self.live:
                self._changed.wait_for(lambda: self._frame is None or self._stopping.is_set())
            self._frame = frame
            self._changed.notify_all()

    def _release(self, camera: Camera | None) -> None:
        try:
            if camera:
                camera.close()
        except Exception as error:
            log.warning("%s", explain("camera", error))
        self._busy_since = None
