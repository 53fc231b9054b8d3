"""The console's Station tab, beside a running station on fake hardware."""

import pytest

pytest.importorskip("flask")

from tests.console.browser import Browser
from tests.station import faults


def test_it_tells_the_health_shows_the_picture_and_puts_its_address_on_the_screen(room, monkeypatch):
    monkeypatch.setattr("appliance.console.address._own_number", lambda: "192.168.1.7")
    monkeypatch.setattr("appliance.teacher.station.SLOWEST_FPS", 0)
    browser = Browser(room.home)
    assert browser.client.get("/station/picture.jpg").status_code == 404
    room.start().until(lambda: browser.client.get("/station/picture.jpg").data.startswith(b"\xff\xd8"))
    room.until(lambda: "All is well. It reads LSM" in browser.text("/station"))
    browser.send("/station", "address")
    room.until(lambda: "192.168.1.7" in str(room.view.address))
    browser.client.get("/language/es")
    with faults.oled_absent(room):
        room.press(1)
        room.until(lambda: "Sin pantalla OLED. Revisa el cable." in browser.text("/station"))
