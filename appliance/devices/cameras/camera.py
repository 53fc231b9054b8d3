"""What every camera offers."""

import time
from typing import Protocol

from appliance.frame import Frame

SIZE = (640, 480)
"""What a camera is asked for. The networks see at most 224 px of a hand, so more would only cost time."""
STALL_SECONDS = 2.0
"""No picture for this long is a stall. Cameras give at least 5 a second, even in the dark."""


class Camera(Protocol):
    name: str
    """What to call it in a message."""
    live: bool
    """Whether frames that nobody has time for may be dropped. A video file's may not."""

    def read(self) -> Frame | None:
        """Wait for the next frame; None at the end of a video. Raises FingerspellError when it fails.

        A live camera stamps its frames on the clock of `time.monotonic()`.
        """

    def close(self) -> None:
        """Release the device. A failed driver may never return from this."""


class SensorClock:
    """When each frame was taken. The sensor's own time is free of the jitter of drivers and threads."""

    def __init__(self) -> None:
        self._last = 0.0

    def stamp(self, sensor_seconds: float) -> float:
        """A time that runs backwards, or that is on another clock than ours, gives way to the arrival's."""
        now = time.monotonic()
        is_sound = max(self._last, now - STALL_SECONDS) < sensor_seconds <= now
        self._last = sensor_seconds if is_sound else max(self._last, now)
        return self._last
