import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from appliance.activities.view import Fault
from appliance.devices.cameras import feed
from appliance.screens import small, texts
from appliance.station import equipment
from tests.station.classroom import shows
from tests.station.faults import FAULTS, camera_hangs_on_close


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("from_the_start", [True, False], ids=["at-boot", "in-use"])
def test_each_fault_is_said_on_the_other_screens_and_in_status_and_then_passes(room, fault, from_the_start):
    if not from_the_start:
        room.start().sign("L")
    with fault(room) as kind:
        if from_the_start:
            room.start()
        room.until(lambda: room.view.faults == (kind,) and list(room.status.faults) == [kind.name.lower()])
        if kind is not Fault.OLED:
            room.until(room.oled_is_current)
            assert not np.array_equal(room.panel.picture, small.draw(replace(room.view, faults=())))
        if kind is not Fault.HDMI:
            room.until(room.hdmi_is_current)
            assert not shows(room.screen.picture, replace(room.view, faults=()))
        if not room.view.stopped_by:
            room.sign("A")
    room.sign("Y")
    room.until(lambda: not (room.view.faults or room.status.faults))
    room.until(lambda: room.oled_is_current() and room.hdmi_is_current())


def test_a_camera_that_fails_clears_its_letter_and_its_last_picture(room):
    room.start().sign("L")
    room.ribbon.stalled = True
    room.until(lambda: room.view.stopped_by and not room.view.letter)
    wall = np.array(room.ribbon.film()[0, 0], int)
    room.until(lambda: (abs(room.screen.picture - wall).max(axis=2) <= 7).mean() < 0.01)


def test_a_driver_that_never_returns_asks_for_a_power_cut(room, monkeypatch):
    room.start().sign("L")
    with camera_hangs_on_close(room):
        room.until(lambda: room.view.faults)
        with monkeypatch.context() as patch:
            patch.setattr(feed, "STUCK_SECONDS", 0.05)
            room.until(lambda: "unplug the power" in room.status.faults.get("camera_stuck", ""))
    room.sign("Y")


def test_a_hung_oled_does_not_stop_hdmi(room):
    room.start().sign("L")
    room.panel.responsive.clear()
    room.sign("Y")
    room.until(room.hdmi_is_current)


def test_a_ruined_settings_file_leaves_a_running_station_as_it_was(room):
    room.set(alphabet="asl")
    room.start().sign("L")
    (ruined := room.home.folder / "ruined").write_bytes(bytes(200))
    ruined.replace(room.home.settings)
    room.until(lambda: "settings.toml" in room.status.faults.get("settings", ""))
    room.sign("Y")
    assert (room.status.alphabet, room.view.word) == ("asl", "LY")


def test_the_only_model_of_an_alphabet_goes_on_working_from_memory(room):
    path = room.install("bsl-1", "bsl").path
    room.set(alphabet="bsl")
    room.start().sign("L")
    path.write_bytes(b"")
    room.until(lambda: room.view.faults == (Fault.MODEL,))
    room.sign("Y")


def test_a_tracker_that_is_not_installed_is_said_and_the_usual_one_reads(room, monkeypatch):
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    room.set(tracker="mediapipe")
    room.start().sign("L")
    assert "mediapipe" in room.status.faults["settings"]


@pytest.mark.parametrize(("displays", "excused"), [("auto", True), ("oled,hdmi", False)])
def test_a_station_with_one_screen_stops_asking_for_the_other(room, monkeypatch, displays, excused):
    monkeypatch.setattr(type(room.home), "is_installed", True)
    room.set(displays=displays)
    room.screen.unplug()
    room.start().until(lambda: room.view.faults == (Fault.HDMI,))
    monkeypatch.setattr(equipment, "ABSENT_SECONDS", 0)
    room.sign("L")
    assert room.view.faults == (() if excused else (Fault.HDMI,))
    assert room.status.devices["hdmi"] == "absent"
    room.panel.unplug()
    room.until(lambda: set(room.status.faults) == {"oled", "hdmi"})


@pytest.mark.parametrize("kind", Fault)
def test_the_manual_explains_each_fault_in_the_screens_own_words(kind):
    manual = (Path(__file__).parents[2] / "docs" / "troubleshooting.md").read_text()
    assert f"| {texts.fault(kind, 'es')} | {texts.fault(kind, 'en')} |" in manual
