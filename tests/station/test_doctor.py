import errno
import json

import pytest

from appliance.classroom.progress import Progress
from appliance.devices import board
from tests.station import faults


@pytest.fixture
def doctor(fingerspell, monkeypatch):
    monkeypatch.setattr(board, "temperature_celsius", lambda: 50.0)

    def run():
        status, out, error = fingerspell("doctor", "--json")
        findings = [json.loads(line) for line in out.splitlines()]
        faulty = {found["part"]: found["message"] for found in findings if found["verdict"] == "fault"}
        assert status == bool(faulty)
        assert all(part in error for part in faulty)
        return faulty

    return run


def test_a_sound_station_passes_and_is_left_as_it_was(room, fingerspell):
    before = room.screen.rows
    status, out, _ = fingerspell("doctor")
    verdicts = {line[6:18].strip(): line[:6].strip() for line in out.splitlines()}
    assert status == 0
    for part in ("settings", "card", "permission", "tracker", "model", "camera", "oled", "hdmi", "buttons"):
        assert verdicts[part] == "ok"
    assert (room.screen.rows == before).all()
    assert (room.panel.frames, room.panel.open_buses, room.ribbon.held) == (0, 0, False)


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize(
    ("fault", "part", "advice"),
    [
        (faults.camera_absent, "camera", "ribbon cable"),
        (faults.camera_stalls, "camera", "ribbon cable"),
        (faults.oled_absent, "oled", "four wires"),
        (faults.hdmi_absent, "hdmi", "plug the screen in"),
        (faults.model_damaged, "model", "shipped-lsm is used meanwhile"),
        (faults.no_model, "model", "model install"),
        (faults.settings_damaged, "settings", "0, 90, 180, 270"),
        (faults.card_full, "card", "delete files"),
        (faults.card_read_only, "card", "replace the card"),
    ],
)
def test_each_fault_is_found_alone_with_its_remedy(room, doctor, fault, part, advice, running):
    with fault(room) as kind:
        if running:
            room.start().until(
                lambda: room.view.faults == (kind,) and "starting" not in room.status.devices.values()
            )
        faulty = doctor()
    assert list(faulty) == [part]
    assert advice in faulty[part]


def test_a_running_stations_screens_are_not_disturbed(room, doctor):
    room.start().sign("L")
    room.until(room.oled_is_current)
    assert doctor() == {}
    assert room.panel.lit
    assert room.status.faults == {}


def test_a_missing_group_is_named(room, doctor):
    room.panel.bus_error = errno.EACCES
    assert "group i2c" in doctor()["oled"]


def test_one_screen_is_enough_unless_both_were_asked_for(room, doctor, monkeypatch):
    monkeypatch.setattr(type(room.home), "is_installed", True)
    room.set(displays="auto")
    room.screen.unplug()
    assert list(doctor()) == ["station"]
    room.panel.unplug()
    assert list(doctor()) == ["station", "oled", "hdmi"]


def test_weak_power_and_heat_are_faults(room, doctor, monkeypatch):
    monkeypatch.setattr(board, "temperature_celsius", lambda: 83.0)
    monkeypatch.setattr(board, "throttling", lambda: ["under-voltage now"])
    faulty = doctor()
    assert "heat sink" in faulty["temperature"]
    assert "3 A supply" in faulty["power"]


@pytest.mark.parametrize("offset", [0, 4096 * 3, -4096])
def test_damage_anywhere_in_the_progress_file_is_a_fault(room, doctor, offset):
    (progress := Progress(room.home.progress)).add(["Ana"])
    with progress.path.open("r+b") as file:
        file.seek(offset, 2 * (offset < 0))
        file.write(b"junk" * 1024)
    assert "restore a backup" in doctor()["progress"]
