"""Telling systemd that the daemon is ready, alive and how it is doing. Silent when run by hand."""

import contextlib
import math
import os

from appliance.errors import FingerspellError


def is_service() -> bool:
    """Whether systemd started this process, and will start it again if it ends."""
    return "NOTIFY_SOCKET" in os.environ


class Notifier:
    def __init__(self) -> None:
        self._notify = None
        self._said = ""
        self._ready = False
        self._pinged_at = -math.inf
        # systemd asks for a ping within half of its limit.
        self._ping_seconds = float(os.environ.get("WATCHDOG_USEC", math.inf)) / 4e6
        if is_service():
            try:
                from systemd.daemon import notify
            except ImportError as error:
                raise FingerspellError(f"{error}; run: sudo apt install python3-systemd") from error
            self._notify = notify

    def alive(self, now: float, summary: str, ready: bool) -> None:
        """Call it from the main loop, whose freezing is what the watchdog is for."""
        lines = []
        if summary != self._said:
            self._said = summary
            lines.append(f"STATUS={' '.join(summary.split())}")
        if ready and not self._ready:
            self._ready = True
            lines.append("READY=1")
        if now - self._pinged_at > self._ping_seconds:
            self._pinged_at = now
            lines.append("WATCHDOG=1")
        self._send(lines)

    def stopping(self) -> None:
        self._send(["STOPPING=1"])

    def _send(self, lines: list[str]) -> None:
        if lines and self._notify:
            with contextlib.suppress(OSError):  # nobody listens, which is no reason to stop reading
                self._notify("\n".join(lines))
