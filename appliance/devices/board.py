"""The computer's own health: its temperature, its card, and a Raspberry Pi's power and throttling."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from appliance.activities.view import Fault
from appliance.devices.fault import Faults
from appliance.translation import N_, _

LEAST_FREE_BYTES = 2**20  # a change of progress or settings needs a few pages; with less, one soon fails
THERMAL_ZONE = Path("/sys/class/thermal/thermal_zone0/temp")
FREQUENCY = Path("/sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq")
CARD_FULL_ADVICE = N_("the card is full; delete files or old models (fingerspell model remove)")
CARD_READ_ONLY_ADVICE = N_("the card is read-only; reboot, and if it stays so, replace the card")
# Raspberry Pi's bit table for `vcgencmd get_throttled`. The same bit plus 16 means "since boot".
_FLAGS = {
    0: (N_("under-voltage since boot"), N_("under-voltage now")),
    1: (N_("speed capped since boot"), N_("speed capped now")),
    2: (N_("throttled since boot"), N_("throttled now")),
    3: (N_("at the soft temperature limit since boot"), N_("at the soft temperature limit now")),
}


def temperature_celsius() -> float | None:
    """The processor's, or None where the system does not tell."""
    try:
        return round(int(THERMAL_ZONE.read_text()) / 1000, 1)
    except (OSError, ValueError):
        return None


def processor_mhz() -> int | None:
    """Its speed now. A Pi's firmware slows it behind the kernel's back, so the firmware is asked first."""
    try:
        return round(int(_ask_firmware("measure_clock", "arm") or 1000 * int(FREQUENCY.read_text())) / 1e6)
    except (OSError, ValueError):
        return None


def peak_memory_bytes() -> int | None:
    """This process's, on Linux. Not from getrusage, whose peak is inherited from the parent."""
    if sys.platform != "linux":
        return None
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def throttling() -> list[str] | None:
    """What holds or has held a Pi back, such as "under-voltage now", for `_`. None on other computers."""
    try:
        bits = int(_ask_firmware("get_throttled"), 16)
    except ValueError:
        return None
    return [texts[bits >> bit & 1] for bit, texts in _FLAGS.items() if bits >> bit & 0x10001]


def card_faults(folder: Path) -> Faults:
    """Why nothing could be saved in `folder`, if that is so. It writes nothing to find out."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))  # noqa: PTH110
    try:
        if hasattr(os, "statvfs") and os.statvfs(existing).f_flag & os.ST_RDONLY:
            return {Fault.CARD_READ_ONLY: f"{folder}: {_(CARD_READ_ONLY_ADVICE)}"}
        if shutil.disk_usage(existing).free < LEAST_FREE_BYTES:
            return {Fault.CARD_FULL: f"{folder}: {_(CARD_FULL_ADVICE)}"}
    except OSError as error:
        advice = _("reboot, and if it stays so, replace the card")
        return {Fault.STORAGE: f"{folder}: {error.strerror}; {advice}"}
    return {}


def _ask_firmware(*question: str) -> str:
    """What follows the = in a Pi's answer; empty on any other computer."""
    try:
        answer = subprocess.run(["vcgencmd", *question], capture_output=True, text=True, timeout=2)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return answer.stdout.partition("=")[2]
