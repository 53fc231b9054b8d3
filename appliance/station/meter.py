"""The frame rate and delay that `status` reports."""

import collections
import statistics

WINDOW_SECONDS = 3.0


class Meter:
    """One thread notes frames, and any may read."""

    def __init__(self) -> None:
        self.frames = 0
        self._recent: collections.deque[tuple[float, float | None]] = collections.deque(maxlen=128)

    def note(self, now: float, delay_seconds: float | None) -> None:
        """A video's frames have no delay, since they were not taken just now."""
        self.frames += 1
        self._recent.append((now, delay_seconds))

    def read(self, now: float) -> tuple[float, float | None]:
        """Frames a second, and the median delay in milliseconds."""
        recent = [note for note in self._recent.copy() if now - note[0] < WINDOW_SECONDS]
        span = recent[-1][0] - recent[0][0] if recent else 0.0
        delays = [delay for _, delay in recent if delay is not None]
        fps = round((len(recent) - 1) / span, 1) if span else 0.0
        return fps, round(1000 * statistics.median(delays), 1) if delays else None
