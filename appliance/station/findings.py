"""What a check of the station finds, and the checks that open no device."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from appliance.activities.view import Fault
from appliance.devices import board
from appliance.screens import texts
from appliance.translation import N_, _, spoken_language

HOT_CELSIUS = 80  # where a Pi 4 starts to slow itself
_PARTS = (
    N_("settings"),
    N_("card"),
    N_("permission"),
    N_("progress"),
    N_("tracker"),
    N_("model"),
    N_("station"),
    N_("camera"),
    N_("page"),
    N_("buttons"),
    N_("speech"),
    N_("temperature"),
    N_("power"),
)


@dataclass(frozen=True)
class Finding:
    part: str
    verdict: Literal["ok", "note", "fault"]
    message: str
    """What was found or, if not ok, what is wrong and how to mend it."""


def part_name(part: str) -> str:
    return _(part) if part in _PARTS else part


def in_plain_words(kind: str) -> str:
    """A running station's fault as its screens put it, or "" if their advice is only to run a command."""
    fault, language = Fault.__members__.get(kind.upper()), spoken_language()
    if fault is None or "fingerspell" in (remedy := texts.remedy(fault, language)):
        return ""
    return f"{texts.fault(fault, language)}. {remedy}."


def check_power() -> Iterator[Finding]:
    if (celsius := board.temperature_celsius()) is not None:
        hot = celsius >= HOT_CELSIUS
        advice = "; " + _("add a heat sink or a fan, and keep it out of the sun") if hot else ""
        yield Finding("temperature", "fault" if hot else "ok", f"{celsius:.0f} °C{advice}")
    if flags := board.throttling():
        weak = any(flag.startswith("under-voltage") for flag in flags)
        advice = _("use a 5.1 V, 3 A supply with its own cable") if weak else _("add a heat sink or a fan")
        now = any(flag.endswith("now") for flag in flags)
        yield Finding("power", "fault" if now else "note", f"{', '.join(map(_, flags))}; {advice}")
    elif flags is not None:
        yield Finding("power", "ok", _("never throttled"))
