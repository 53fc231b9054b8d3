"""The time of day, when it can be believed."""

import ctypes
import sys
import time
from pathlib import Path

BOARD = Path("/proc/device-tree")  # a Pi and its like have one, and a PC has none
BATTERY_CLOCK = Path("/sys/class/rtc/rtc0/hctosys")
EARLIEST_SECONDS = 1_767_225_600  # 2026: a clock that shows less has lost its battery
_UNSYNCHRONISED = 5  # adjtimex's TIME_ERROR


def trusted_time() -> float | None:
    """Seconds since 1970, or None. A Pi has no battery: until a network sets its clock, it runs behind."""
    now = time.time()
    is_kept = not BOARD.exists() or _has_battery_clock() or _is_synchronised()
    return now if is_kept and now >= EARLIEST_SECONDS else None


def _has_battery_clock() -> bool:
    """A Pi 5 has such a clock even with no battery in it; it then starts from 1970."""
    try:
        seconds = int(BATTERY_CLOCK.with_name("since_epoch").read_text())
        return BATTERY_CLOCK.read_text().strip() == "1" and seconds >= EARLIEST_SECONDS
    except (OSError, ValueError):
        return False


def _is_synchronised() -> bool:
    """The kernel's word, whichever program sets the clock. A request of all zeros only asks."""
    request = ctypes.create_string_buffer(512)
    return sys.platform == "linux" and 0 <= ctypes.CDLL(None).adjtimex(request) < _UNSYNCHRONISED
