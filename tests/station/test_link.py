import json
import stat
import subprocess
import sys

import cv2
import numpy as np

from appliance.classroom.progress import Progress
from appliance.station import link
from appliance.station.home import Home
from tests.devices.fakes import wait_for


def test_watch_follows_a_running_station_until_it_stops(room, fingerspell):
    status, out, error = fingerspell("watch")
    assert (status, out, "no station" in error) == (1, "", True)
    room.start()
    with subprocess.Popen([sys.executable, "-m", "appliance", "watch"], stdout=subprocess.PIPE) as watch:
        room.until(lambda: room._link._watchers)
        room.sign("L")
        room.letter = ""
        letter, word = (json.loads(watch.stdout.readline()) for _ in range(2))
        room.stop()
        assert (watch.wait(60), watch.stdout.read()) == (0, b"")
    assert (letter["event"], letter["letter"], word["event"], word["text"]) == ("letter", "L", "word", "L")
    assert 0 <= letter["seconds"] <= word["seconds"] < 300


def test_the_console_gets_the_picture_and_shows_its_address_until_a_press(room):
    assert (link.camera_picture(room.home), link.show_address(room.home, "https://pi:8443/")) == (None, False)
    room.start().sign("L")
    assert stat.S_IMODE((room.home.runtime / "link.sock").stat().st_mode) == 0o600
    assert cv2.imdecode(np.frombuffer(link.camera_picture(room.home), np.uint8), 1).shape == (480, 640, 3)
    assert link.show_address(room.home, "https://pi:8443/")
    room.until(lambda: room.view.address and room.oled_is_current() and room.hdmi_is_current())
    room.press(2)
    room.until(lambda: not room.view.address)
    assert room.view.word == "L"


def test_a_watcher_that_falls_behind_delays_nobody_and_is_told(fingerspell, monkeypatch):
    monkeypatch.setattr(link, "MOST_WAITING_LINES", 10)
    server = link.LinkServer(Home.find(), None)
    with link._asking(Home.find(), ask="events") as answer:
        for _ in range(1000):
            server.tell("x" * 10_000)
        lines = answer.readlines()
    wait_for(lambda: not server._watchers)
    server.close()
    assert 10 <= len(lines) < 1000
    assert lines[-1] == b"behind\n"


def test_results_that_wait_are_reported_and_their_loss_is_told_at_a_stop(room):
    progress = Progress(room.home.progress)
    progress.add(["Ana"])
    room.set(activity="learn")
    room.start().until(lambda: room.view.board and room.view.has_buttons)
    room.press(1)
    room.until(lambda: room.view.letter == "A")
    progress.path.write_bytes(b"junk" * 1000)
    room.letter = "A"
    room.until(lambda: room.status.unsaved == 1 and "wait in memory" in room.status.faults.get("storage", ""))
    station = room.station
    room.stop()
    assert station.lost_results == 1
