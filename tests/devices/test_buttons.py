import gpiozero
import pytest
from gpiozero.pins.mock import MockFactory

from appliance.activities.view import Button
from appliance.devices import buttons
from appliance.devices.buttons import Buttons
from appliance.errors import DeviceError
from tests.devices.fakes import wait_for

PINS = (17, 27, 22)


@pytest.fixture
def factory(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(gpiozero.Device, "pin_factory", factory)
    yield factory
    factory.reset()


@pytest.mark.parametrize("long", [False, True])
def test_each_press_is_reported_once(monkeypatch, factory, long):
    monkeypatch.setattr(buttons, "HOLD_SECONDS", 0.01 if long else 600)
    presses = []
    row = Buttons(PINS, lambda *press: presses.append(press))
    assert row.open() == "GPIO 17, 27, 22"
    for count, pin in enumerate(PINS, 1):
        factory.pin(pin).drive_low()
        wait_for(lambda count=count: len(presses) == count - (not long))
        factory.pin(pin).drive_high()
    row.close()
    assert presses == [(button, long) for button in Button]


def test_a_pin_in_use_is_explained_and_the_others_are_freed(factory):
    row = Buttons(PINS, print)
    with gpiozero.LED(22), pytest.raises(DeviceError, match="nothing else uses those pins"):
        row.open()
    row.close()
    assert row.open()
    row.close()
