"""The computer's own health: its temperature, and a Raspberry Pi's power and throttling flags."""

import subprocess
from pathlib import Path

THERMAL_ZONE = Path("/sys/class/thermal/thermal_zone0/temp")
# Raspberry Pi's bit table for `vcgencmd get_throttled`. The same bit plus 16 means "since boot".
_FLAGS = {0: "under-voltage", 1: "speed capped", 2: "throttled", 3: "at the soft temperature limit"}


def temperature_celsius() -> float | None:
    """The processor's, or None where the system does not tell."""
    try:
        return round(int(THERMAL_ZONE.read_text()) / 1000, 1)
    except (OSError, ValueError):
        return None


def throttling() -> list[str] | None:
    """What holds or has held a Pi back, such as "under-voltage now". None on any other computer."""
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=2)
        bits = int(answer.stdout.partition("=")[2], 16)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return [
        f"{name} {'now' if bits >> bit & 1 else 'since boot'}"
        for bit, name in _FLAGS.items()
        if bits >> bit & 0x10001
    ]
