"""Three push buttons, each from a GPIO pin to ground, through gpiozero."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from appliance.activities.view import Button, Fault
from appliance.devices.device import Device
from appliance.errors import DeviceError
from appliance.translation import _

HOLD_SECONDS = 1.0  # gpiozero's default, and long enough for a small child's short press
BOUNCE_SECONDS = 0.02  # tactile switches settle within 10 ms; lgpio drops any press shorter than this


class Buttons(Device):
    """Calls `when_pressed(button, long)` once for each press, on one of gpiozero's threads."""

    name = "buttons"
    fault_kind = Fault.BUTTONS
    has_buttons = True

    def __init__(self, pins: Sequence[int], when_pressed: Callable[[Button, bool], None]) -> None:
        self._pins = pins
        self._when_pressed = when_pressed
        self._switches: list[Any] = []
        self._down: set[Button] = set()

    def open(self) -> str:
        # Left to itself, gpiozero falls back to RPi.GPIO, which misses every press on current kernels.
        os.environ.setdefault("GPIOZERO_PIN_FACTORY", "lgpio")
        pins = ", ".join(map(str, self._pins))
        try:
            import gpiozero

            for button, pin in zip(Button, self._pins, strict=True):
                self._switches.append(
                    gpiozero.Button(pin, bounce_time=BOUNCE_SECONDS, hold_time=HOLD_SECONDS)
                )
                self._listen(button, self._switches[-1])
        except ImportError as error:
            raise DeviceError(
                _("buttons: {error}; run: sudo apt install python3-gpiozero python3-lgpio", error=error)
            ) from error
        except Exception as error:  # lgpio's errors share no base with gpiozero's
            advice = _("add this user to the group gpio, and see that nothing else uses those pins")
            raise DeviceError(f"buttons: GPIO {pins}: {error}; {advice}") from error
        return f"GPIO {pins}"

    def close(self) -> None:
        while self._switches:
            self._switches.pop().close()

    def _listen(self, button: Button, switch: Any) -> None:
        switch.when_pressed = lambda: self._down.add(button)
        switch.when_held = lambda: self._report(button, long=True)
        switch.when_released = lambda: self._report(button, long=False)

    def _report(self, button: Button, long: bool) -> None:
        """A long press is held and then released: whichever comes first counts."""
        try:
            self._down.remove(button)
        except KeyError:
            return
        self._when_pressed(button, long)
