"""What every camera offers."""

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

        A live camera stamps its frames with `time.monotonic()`.
        """

    def close(self) -> None:
        """Release the device. A failed driver may never return from this."""
