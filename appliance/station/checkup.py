"""Checking each part of a station. It changes nothing, and may run beside the daemon."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from appliance.classroom.progress import Progress
from appliance.classroom.years import archives
from appliance.devices import board, speech
from appliance.devices.buttons import Buttons
from appliance.devices.cameras import camera_frames
from appliance.devices.displays.framebuffer import Framebuffer
from appliance.devices.displays.oled import Oled
from appliance.devices.displays.page import Page
from appliance.devices.fault import explain
from appliance.errors import DeviceError, FingerspellError
from appliance.reading.classifier import Classifier
from appliance.station.equipment import NOT_READY, SCREENS, displays_of
from appliance.station.findings import Finding, check_power, in_plain_words
from appliance.station.home import OVERLAY_WARNING, Home, is_overlaid
from appliance.station.model_store import ModelStore
from appliance.station.settings import Settings, salvage_settings
from appliance.station.status import Status, read_status
from appliance.translation import _, ngettext, spoken_language
from appliance.vision.tracker import open_tracker


def check_station(home: Home) -> Iterator[Finding]:
    settings, problems = salvage_settings(home.settings)
    yield from (Finding("settings", "fault", problem) for problem in problems)
    if not problems:
        yield Finding("settings", "ok", str(home.settings) if home.settings.exists() else _("the defaults"))
    yield from _card(home)
    yield _try("progress", lambda: _progress(home))
    yield _try("tracker", lambda: _tracker(settings))
    store = ModelStore(home.models)
    for alphabet in dict.fromkeys([settings.alphabet, *store.alphabets()]):
        yield _try("model", functools.partial(_model, store, alphabet))
    status, finding = _daemon(home)
    yield finding
    yield from _devices(home, settings, status)
    yield from check_power()


def _try(part: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(part, "ok", check())
    except Exception as error:  # drivers raise what they like, and the other parts still need their check
        return Finding(part, "fault", explain(part, error).removeprefix(f"{part}: "))


def _card(home: Home) -> Iterator[Finding]:
    if faults := board.card_faults(home.folder):
        yield Finding("card", "fault", *faults.values())
    elif is_overlaid():
        yield Finding("card", "note", _(OVERLAY_WARNING))
    else:
        yield Finding("card", "ok", _("it has room"))
    if home.folder.exists() and not faults:
        yield _try("permission", lambda: _permission(home))


def _permission(home: Home) -> str:
    home.require_writable()
    return _("this user may change {folder}", folder=home.folder)


def _progress(home: Home) -> str:
    progress = Progress(home.progress)
    for year in (progress, *archives(home.progress).values()):
        if year.exists:
            year.check()
    return ngettext("{count} pupil", "{count} pupils", len(progress.roster()))


def _tracker(settings: Settings) -> str:
    open_tracker(settings.tracker)
    return settings.tracker


def _model(store: ModelStore, alphabet: str) -> str:
    opened = store.open(alphabet, Classifier)
    if opened.fault:
        raise FingerspellError(_("{fault} ({name} is used meanwhile)", fault=opened.fault, name=opened.name))
    return f"{opened.name} ({alphabet})"


def _daemon(home: Home) -> tuple[Status | None, Finding]:
    try:
        status = read_status(home)
    except FingerspellError as error:
        return None, Finding("station", "fault", str(error))
    if status and "storage" in status.faults:
        return status, Finding("station", "fault", status.faults["storage"])
    if status:
        return status, Finding("station", "ok", _("running, at {fps:.0f} frames a second", fps=status.fps))
    if home.is_installed:
        message = _(
            "not running; run `sudo systemctl start fingerspell`; "
            "`journalctl -u fingerspell` says why it stopped"
        )
        return None, Finding("station", "fault", message)
    return None, Finding("station", "note", _("not running; start it with: fingerspell run"))


def _devices(home: Home, settings: Settings, status: Status | None) -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "camera": lambda: _camera(home, settings),
        "oled": lambda: _oled(settings),
        "hdmi": Framebuffer(settings.framebuffer).find,
        "page": lambda: _opened(Page(settings.page_port)),
        "buttons": lambda: _opened(Buttons(settings.buttons, lambda button, long: None)),
        "speech": lambda: _speech(settings),
    }
    extras = ["buttons"] * bool(settings.buttons) + ["speech"] * settings.speech
    wanted = status.devices if status else ["camera", *displays_of(settings, home), *extras]
    found = {name: _told(name, status) or _try(name, checks[name]) for name in checks if name in wanted}
    has_screen = any(found[name].verdict == "ok" for name in SCREENS if name in found)
    for name, finding in found.items():
        if finding.verdict == "fault" and name in SCREENS and name not in settings.displays and has_screen:
            yield Finding(name, "note", _("if the station should have one: {fault}", fault=finding.message))
        else:
            yield finding


def _told(name: str, status: Status | None) -> Finding | None:
    """The daemon holds its devices, and has its own permissions, so its word counts for them."""
    if status is None:
        return None
    for kind, message in status.faults.items():
        if kind.partition("_")[0] == name:
            # The daemon speaks the language that it started in, which is English unless it was told.
            summary = in_plain_words(kind) if spoken_language() != "en" else ""
            return Finding(name, "fault", f"{summary} {message.removeprefix(f'{name}: ')}".lstrip())
    if name == "speech" or (name in SCREENS and status.devices[name] in NOT_READY):
        return None  # it has not tried yet, or has stopped saying why
    return Finding(name, "ok", status.devices[name])


def _camera(home: Home, settings: Settings) -> str:
    alphabet = ModelStore(home.models).alphabet(settings.alphabet)
    with contextlib.closing(camera_frames(settings.camera, settings.rotation, alphabet)) as frames:
        height, width = next(frames).pixels.shape[:2]
    return f"{settings.camera}, {width} × {height}"


def _oled(settings: Settings) -> str:
    with contextlib.closing(Oled(settings.oled_controller, settings.oled_bus, settings.oled_address)) as oled:
        return oled.find()


def _opened(device: Page | Buttons) -> str:
    with contextlib.closing(device):
        return device.open()


def _speech(settings: Settings) -> str:
    if fault := speech.check(settings.speech_device):
        raise DeviceError(fault)
    return settings.speech_device
