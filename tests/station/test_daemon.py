import json
import os
import socket

import numpy as np
import pytest

from appliance.activities.view import Fault, Say
from appliance.devices import board, buttons
from appliance.station.meter import Meter
from tests.station.classroom import PINS


def card_state(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in (folder, *folder.rglob("*"))}


def test_a_letter_reaches_both_screens_and_a_stop_blanks_them(room):
    room.start().sign("L")
    room.until(lambda: room.oled_is_current() and room.hdmi_is_current())
    assert room.panel.picture.any()
    room.stop()
    assert not room.panel.lit
    assert not room.screen.picture.any()
    assert not room.ribbon.held
    assert room.status is None


def test_a_model_is_swapped_without_touching_the_devices(room):
    room.start().sign("L")
    configuration = room.ribbon.configuration
    room.install("room-3")
    room.until(lambda: room.status.model == "room-3")
    room.sign("Y")
    assert room.ribbon.configuration is configuration
    assert room.screen.console_modes == [1]


def test_removing_an_unused_model_does_not_disturb_the_word(room):
    old = room.install("old")
    room.install("new")
    room.start().sign("L")
    room.store.remove(old)
    room.sign("Y")
    assert room.view.word == "LY"


def test_settings_apply_while_it_runs(room, fingerspell):
    room.start().sign("L")
    fingerspell("settings", "set", "language", "en")
    room.until(lambda: room.view.language == "en")
    assert room.view.word == "L"
    fingerspell("settings", "set", "alphabet", "asl")
    room.until(lambda: room.status.model == "shipped-asl")
    fingerspell("settings", "set", "activity", "quiz")
    room.until(lambda: room.status.activity == "quiz")
    fingerspell("settings", "set", "displays", "hdmi")
    room.until(lambda: not room.panel.lit)
    fingerspell("settings", "set", "displays", "oled")
    room.until(lambda: room.panel.lit and not room.screen.picture.any())


def test_a_camera_mounted_upside_down_is_turned_by_a_setting(room):
    film = room.ribbon.film
    room.ribbon.film = lambda: np.rot90(film(), 2)
    room.start().until(lambda: room.status.frames)
    room.set(rotation=180)
    room.sign("L")


def test_the_camera_can_be_changed_while_it_runs(room):
    room.start().until(lambda: room.status.frames)
    room.set(camera="drawn:Y")
    room.until(lambda: room.view.letter == "Y" and not room.ribbon.held)
    room.set(camera="pi")
    room.sign("L")


def test_a_camera_is_not_opened_under_its_new_name_before_it_has_let_go(room, caplog):
    room.start().until(lambda: room.status.frames)
    for name in ("pi", "auto"):
        old = room.station._equipment.feed
        room.set(camera=name)
        room.until(lambda old=old: old.closed and room.station._equipment.feed.name)
    room.sign("L")
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_a_drawn_word_that_cannot_be_spelled_blames_the_model_and_no_cable(room):
    room.set(camera="drawn:R2D2")
    room.start().until(lambda: room.view.stopped_by is Fault.DRAWN_WORD)
    assert "no sign for '2'" in room.status.faults["drawn_word"]


def test_the_buttons_delete_clear_and_switch_alphabet(room):
    room.install("bsl-1", "bsl")
    room.start()
    for letter in "LYW":
        room.sign(letter)
    room.press(1)
    room.until(lambda: room.view.word == "LY")
    room.press(2)
    room.until(lambda: room.view.word == "")
    for alphabet in ("asl", "asl-numbers", "bsl", "lsm"):
        room.press(3)
        room.until(lambda alphabet=alphabet: room.view.alphabet == alphabet)


def test_a_long_press_reaches_the_activities(room, monkeypatch):
    monkeypatch.setattr(buttons, "HOLD_SECONDS", 0.01)
    room.start().until(lambda: room.status.devices["buttons"].startswith("GPIO") and room.status.frames)
    room.pins.pin(PINS[2]).drive_low()
    room.until(lambda: room.view.say is Say.WHICH)
    assert room.view.alphabet == "lsm"


def test_an_idle_station_goes_dark_returns_to_the_teachers_alphabet_writes_nothing_and_wakes(room):
    room.start().sign("L")
    before = card_state(room.home.folder)
    room.press(3)
    room.until(lambda: room.view.alphabet == "asl")
    assert card_state(room.home.folder) == before
    room.set(idle_seconds=1)
    before = card_state(room.home.folder)
    room.letter = ""
    room.until(lambda: room.status.idle and room.status.alphabet == "lsm" and not room.panel.lit)
    frames = room.status.frames
    room.until(lambda: room.status.frames > frames + 20)
    assert card_state(room.home.folder) == before
    assert not room.panel.lit
    room.letter = "Y"
    room.until(lambda: room.view.activity == "greeting" and room.panel.lit and room.oled_is_current())


def test_a_finished_word_is_spoken_and_a_missing_sound_card_costs_only_the_sound(room, monkeypatch, tmp_path):
    for name, script in {"espeak-ng": f'echo "$2 $(cat)" > {tmp_path}/said', "aplay": "exit 1"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    room.set(speech=True, language="en")
    room.start().sign("Y")
    room.sign("A")
    room.letter = ""
    room.until(lambda: "aplay -L" in room.status.faults.get("speech", ""))
    assert (tmp_path / "said").read_text() == "es-419 ya\n"
    room.sign("L")
    room.set(speech=False)
    room.until(lambda: Fault.SPEECH not in room.view.faults)


def test_systemd_hears_ready_pings_faults_and_the_stop(room, monkeypatch):
    pytest.importorskip("systemd.daemon")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(path := str(room.home.folder.parent / "notify"))
        systemd.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", path)
        monkeypatch.setenv("WATCHDOG_USEC", "400000")

        def hear(line):
            while line not in systemd.recv(4096).decode():
                pass

        room.ribbon.plugged = False
        room.set(displays="auto,page")
        room.start()
        for line in ("READY=1", "WATCHDOG=1", "WATCHDOG=1"):
            hear(line)
        room.ribbon.plugged = True
        room.ribbon.stalled = True
        hear("STATUS=Pi camera: it stopped sending pictures")
        room.ribbon.stalled = False
        hear("STATUS=reading with shipped-lsm")
        devices = room.status.devices
        assert list(devices) == [
            "camera",
            "oled",
            "hdmi",
            "page",
            "buttons",
        ]  # pupils' words stay out of the journal
        assert devices["page"] == str(room.home.runtime / "page.sock")
        room.stop()
        hear("STOPPING=1")


def test_status_tells_the_model_speed_devices_and_faults(room, fingerspell, monkeypatch):
    assert "not running" in fingerspell("status")[2]
    monkeypatch.setattr(board, "temperature_celsius", lambda: 61.3)
    monkeypatch.setattr(board, "throttling", lambda: ["under-voltage now"])
    room.screen.unplug()
    room.start().until(lambda: room.status.fps and "hdmi" in room.status.faults)
    status, out, _ = fingerspell("status")
    rows = {line[:12].strip(): line[13:] for line in out.splitlines()}
    assert status == 0
    assert rows["model"] == "shipped-lsm (lsm)"
    assert (rows["camera"], rows["oled"], rows["hdmi"]) == (
        "Pi camera",
        "ssd1306 at 0x3C on /dev/i2c-1",
        "absent",
    )
    assert (rows["temperature"], rows["throttling"]) == ("61 °C", "under-voltage now")
    assert "plug the screen in" in rows["FAULT"]
    assert {"frame rate", "delay"} <= set(rows)
    told = json.loads(fingerspell("status", "--json")[1])
    assert (told["pid"], told["temperature_celsius"], list(told["faults"])) == (os.getpid(), 61.3, ["hdmi"])


def test_the_meter_reports_the_last_few_seconds():
    meter = Meter()
    for count in range(100):
        meter.note(count / 10, 0.5 if count < 50 else 0.02)
    assert meter.read(10) == (10, 20)
    assert meter.read(20) == (0, None)
