"""How the station is doing, in a teacher's words, and showing where the console is."""

import json
import os
import subprocess
import sys

from appliance.classroom.clock import trusted_time
from appliance.classroom.progress import Progress
from appliance.devices import board
from appliance.errors import FingerspellError
from appliance.station import link
from appliance.station.findings import Finding, check_power, in_plain_words
from appliance.station.home import OVERLAY_WARNING, Home, is_overlaid
from appliance.station.settings import salvage_settings
from appliance.station.status import read_status
from appliance.teacher.receipt import Receipt
from appliance.teacher.results import unsaved_warning
from appliance.translation import _, spoken_language

CHECK_SECONDS = 120
SLOWEST_FPS = 5  # a fluent letter lasts about a fifth of a second


def health(home: Home) -> list[Finding]:
    """What can be told at once, without opening any device. Faults come first."""
    findings = _running(home)
    findings += [Finding("settings", "fault", problem) for problem in salvage_settings(home.settings)[1]]
    findings += [Finding("card", "fault", fault) for fault in board.card_faults(home.folder).values()]
    findings += [finding for finding in check_power() if finding.verdict != "ok"]
    try:
        Progress(home.progress).roster()
    except FingerspellError as error:
        findings.append(Finding("progress", "fault", str(error)))
    notes = (
        unsaved_warning(home),
        _(OVERLAY_WARNING) if is_overlaid() else "",
        ""
        if trusted_time()
        else _(
            "The station does not know the date, so results are kept without one. "
            "It learns it from the internet."
        ),
    )
    findings += [Finding("station", "note", note) for note in notes if note]
    return sorted(findings, key=lambda finding: ("fault", "note", "ok").index(finding.verdict))


def full_check(home: Home) -> list[Finding]:
    """`doctor`, in a process of its own, so that its drivers and networks do not stay in our memory."""
    environment = os.environ | {"FINGERSPELL_LANGUAGE": spoken_language()}
    if home != Home.find():
        environment["FINGERSPELL_HOME"] = str(home.folder)
    command = [sys.executable, "-P", "-m", "appliance", "doctor", "--json"]
    try:
        done = subprocess.run(command, env=environment, capture_output=True, timeout=CHECK_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise FingerspellError(_("The check did not end. Switch the station off and on.")) from error
    findings = [Finding(**json.loads(line)) for line in done.stdout.splitlines()]
    if done.returncode and not any(finding.verdict == "fault" for finding in findings):
        findings.append(Finding("station", "fault", done.stderr.decode(errors="replace").strip()[-300:]))
    return findings


def show_address(home: Home, address: str) -> Receipt:
    if not link.show_address(home, address):
        raise FingerspellError(_("the station is not running, so it cannot show {address}", address=address))
    return Receipt([_("The station's screen is showing {address} as a QR code.", address=address)])


def _running(home: Home) -> list[Finding]:
    try:
        status = read_status(home)
    except FingerspellError:
        return [
            Finding(
                "station", "fault", _("The station does not answer. If it stays so, switch it off and on.")
            )
        ]
    if status is None and home.is_installed:
        return [Finding("station", "fault", _("The station is not running. Switch it off and on."))]
    if status is None:
        return [Finding("station", "note", _("not running; start it with: fingerspell run"))]
    if not status.faults and not status.idle and 0 < status.fps < SLOWEST_FPS:
        return [Finding("station", "note", _("The station is reading slowly, and may miss quick letters."))]
    if not status.faults:
        message = _(
            "All is well. It reads {alphabet} with the model {model}.",
            alphabet=status.alphabet.upper(),
            model=status.model,
        )
        return [Finding("station", "ok", message)]
    return [Finding(kind, "fault", in_plain_words(kind) or detail) for kind, detail in status.faults.items()]
