"""Every fault that a station must outlast: how to cause it, and how to take the cause away."""

import contextlib

from appliance.activities.view import Fault
from tests.station.classroom import FULL, READ_ONLY


@contextlib.contextmanager
def camera_absent(room):
    room.ribbon.plugged = False
    yield Fault.CAMERA
    room.ribbon.plugged = True


@contextlib.contextmanager
def camera_stalls(room):
    room.ribbon.stalled = True
    yield Fault.CAMERA_STALLED
    room.ribbon.stalled = False


@contextlib.contextmanager
def camera_hangs_on_close(room):
    room.ribbon.closes.clear()
    room.ribbon.stalled = True
    yield Fault.CAMERA_STALLED
    room.ribbon.stalled = False
    room.ribbon.closes.set()


@contextlib.contextmanager
def oled_absent(room):
    room.panel.unplug()
    yield Fault.OLED
    room.panel.plug()


@contextlib.contextmanager
def oled_fails_mid_frame(room):
    room.panel.bytes_until_failure = 500
    room.letter = "W"
    yield Fault.OLED
    room.panel.plug()


@contextlib.contextmanager
def hdmi_absent(room):
    room.screen.unplug()
    yield Fault.HDMI
    room.screen.plug(room.screen.size, room.screen.bits)


@contextlib.contextmanager
def model_damaged(room):
    path = room.install("damaged").path
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])
    yield Fault.MODEL
    path.write_bytes(content)


@contextlib.contextmanager
def no_model(room):
    room.set(alphabet="bsl")
    yield Fault.NO_MODEL
    room.set(alphabet="lsm")


@contextlib.contextmanager
def settings_damaged(room):
    content = room.home.settings.read_bytes()
    damaged = room.home.settings.with_suffix(".new")
    damaged.write_bytes(content + b"rotation = 45\n")
    damaged.replace(room.home.settings)
    yield Fault.SETTINGS
    damaged.write_bytes(content)
    damaged.replace(room.home.settings)


@contextlib.contextmanager
def card_full(room):
    room.card = FULL
    yield Fault.CARD_FULL
    room.card = {}


@contextlib.contextmanager
def card_read_only(room):
    room.card = READ_ONLY
    yield Fault.CARD_READ_ONLY
    room.card = {}


FAULTS = [
    camera_absent,
    camera_stalls,
    camera_hangs_on_close,
    oled_absent,
    oled_fails_mid_frame,
    hdmi_absent,
    model_damaged,
    no_model,
    settings_damaged,
    card_full,
    card_read_only,
]
