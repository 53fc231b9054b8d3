"""What a display or the buttons offer, and the thread that keeps one working."""

import collections
import contextlib
import math
import threading
import time
from dataclasses import dataclass

from appliance.activities.view import Fault, View
from appliance.devices.fault import RETRY_SECONDS, explain
from appliance.frame import Frame
from appliance.vision.hand import Hand

MIRROR_SECONDS = 0.075
"""Between pictures of an unchanged view: 10 to 13 a second, which aims a hand well and costs little."""
HUNG_SECONDS = 5.0  # the slowest call, an OLED frame on a 100 kHz bus, takes 0.1


@dataclass(frozen=True, slots=True)
class Scene:
    view: View
    frame: Frame | None = None
    hand: Hand | None = None


class Device:
    """Its methods run on one thread, and raise when the device fails. It is then closed and reopened."""

    name = "device"
    fault_kind: Fault | None = None
    """What the other screens say when it fails."""
    is_large = False
    """Whether it has room for the drawn hand."""
    has_buttons = False
    backlog = 1
    """How many views may wait. A screen wants only the newest; a record of them wants each."""

    @property
    def wants_frames(self) -> bool:
        """Whether it shows the camera, and so needs scenes even while the view stays the same."""
        return False

    def open(self) -> str:
        """Returns what was opened, in words."""
        raise NotImplementedError

    def show(self, scene: Scene) -> None:
        """It may be given the same scene again."""

    def check(self) -> None:
        """Called every few seconds, to notice a device that has gone while there was nothing to show."""

    def close(self) -> None:
        """Leave it blank and release it. Also called after `open` fails."""


class Keeper:
    """Runs a device on a thread of its own, so that it can fail, dawdle or hang and delay nobody."""

    def __init__(self, device: Device, after: "Keeper | None" = None) -> None:
        """`after` is a stopped keeper of the same hardware, which must let go first."""
        self.device = device
        self.description = ""
        """Empty until the device has opened once."""
        self._fault = ""
        self._after = after
        self._waiting: collections.deque[Scene] = collections.deque(maxlen=device.backlog)
        self._view: View | None = None
        self._shown: Scene | None = None
        self._frame_seconds = -math.inf
        self._busy_since: float | None = None
        self._stopping = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name=device.name, daemon=True)
        self._thread.start()

    @property
    def fault(self) -> str:
        """What is wrong and the next step, or "" while it works."""
        since = self._busy_since
        if since is not None and time.monotonic() - since > HUNG_SECONDS:
            return self._fault or f"{self.device.name}: it does not respond; check what it is connected to"
        return self._fault

    def offer(self, scene: Scene) -> None:
        """Never waits for the device."""
        seconds = scene.frame.seconds if scene.frame else time.monotonic()
        too_soon = 0 <= seconds - self._frame_seconds < MIRROR_SECONDS
        if scene.view == self._view and (too_soon or not self.device.wants_frames):
            return
        self._view, self._frame_seconds = scene.view, seconds
        with self._changed:
            self._waiting.append(scene)
            if not self._fault:
                self._changed.notify()

    def stop(self) -> None:
        """Ask it to show what waits and then close the device."""
        with self._changed:
            self._stopping = True
            self._changed.notify()

    def join(self, timeout_seconds: float = HUNG_SECONDS) -> bool:
        """Wait after `stop`. False means that the device hangs."""
        self._thread.join(timeout_seconds)
        return not self._thread.is_alive()

    def _run(self) -> None:
        if self._after:
            self._after.join()
            self._after = None
        while True:
            try:
                self._busy_since = time.monotonic()
                self.description = self.device.open()
                self._serve()
            except Exception as error:  # the top of this thread, and drivers raise what they like
                self._fault = explain(self.device.name, error)
            with contextlib.suppress(Exception):  # a device that has failed cannot be blanked either
                self.device.close()
            self._busy_since = None
            with self._changed:
                if self._changed.wait_for(lambda: self._stopping, RETRY_SECONDS):
                    return

    def _serve(self) -> None:
        check_at = time.monotonic() + RETRY_SECONDS
        while True:
            with self._changed:
                scene = self._waiting.popleft() if self._waiting else self._shown
            self._shown = scene
            if scene:
                self.device.show(scene)
            self._fault, self._busy_since = "", None
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._stopping, check_at - time.monotonic())
                if self._stopping and not self._waiting:
                    return
            self._busy_since = now = time.monotonic()
            if now >= check_at:
                check_at = now + RETRY_SECONDS
                self.device.check()
