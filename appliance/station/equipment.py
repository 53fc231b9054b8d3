"""The devices that the settings call for, opened and closed as the settings change."""

import collections
import functools
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from appliance.activities.events import Input, Press
from appliance.activities.view import Button, Fault
from appliance.alphabets import Alphabet
from appliance.devices.buttons import Buttons
from appliance.devices.cameras import is_drawn, open_camera
from appliance.devices.cameras.camera import Camera
from appliance.devices.cameras.feed import Feed
from appliance.devices.device import HUNG_SECONDS, Device, Keeper, Scene
from appliance.devices.displays.framebuffer import Framebuffer
from appliance.devices.displays.oled import Oled
from appliance.devices.displays.view_logs import Terminal
from appliance.devices.fault import Faults
from appliance.devices.speech import Speaker
from appliance.station import systemd
from appliance.station.home import Home
from appliance.station.settings import Settings

SCREENS = ("oled", "hdmi")
ABSENT_SECONDS = 30.0
"""How long the screen that works tells of one that `auto` has never found. Many stations have only one."""
NOT_READY = STARTING, ABSENT, BROKEN = "starting", "absent", "not working"
MOST_INPUTS = 32  # waiting for the next frame
STALE_SECONDS = 3.0  # a press that has waited longer was meant for a screen that stood still


def displays_of(settings: Settings, home: Home) -> list[str]:
    """The setting, with `auto` spelled out."""
    automatic = SCREENS if home.is_installed or systemd.is_service() else ("page", "terminal")
    names = (name for chosen in settings.displays for name in (automatic if chosen == "auto" else [chosen]))
    return list(dict.fromkeys(names))


def page_address(settings: Settings, home: Home) -> int | Path:
    return home.runtime / "page.sock" if systemd.is_service() else settings.page_port


class Equipment:
    """None of its methods waits for a device, but `close`."""

    def __init__(
        self,
        home: Home,
        camera: Callable[[], Camera] | None = None,
        extra: Iterable[Device] = (),
        fast: bool = False,
        terminal: bool = True,
    ) -> None:
        """`camera` takes the place of the setting, and `extra` devices run beside those of the settings.

        Without `terminal`, standard output is left alone whatever the settings say.
        """
        self.feed: Feed
        self._inputs: collections.deque[tuple[float, Input]] = collections.deque(maxlen=MOST_INPUTS)
        self._terminal = terminal
        self._home, self._camera, self._fast = home, camera, fast
        self._extra = [Keeper(device) for device in extra]
        self._kept: dict[str, Keeper] = {}
        self._retired: dict[str, Keeper] = {}
        self._old_feeds: list[Feed] = []
        self._speaker: Speaker | None = None
        self._recipes: dict[str, object] = {}
        self._optional: set[str] = set()
        self._started = time.monotonic()

    @property
    def keepers(self) -> list[Keeper]:
        return [*self._kept.values(), *self._extra]

    def configure(self, settings: Settings, alphabet: Alphabet | str) -> None:
        """Only the devices whose own settings have changed are opened again."""
        self._configure_camera(settings, alphabet)
        displays = displays_of(settings, self._home)
        self._optional = set(SCREENS) - set(settings.displays)
        oled = (settings.oled_controller, settings.oled_bus, settings.oled_address, settings.oled_rotation)
        self._keep("oled", "oled" in displays, Oled, *oled)
        self._keep("hdmi", "hdmi" in displays, Framebuffer, settings.framebuffer)
        self._keep("page", "page" in displays, self._page, page_address(settings, self._home))
        self._keep("terminal", "terminal" in displays and self._terminal, Terminal)
        self._keep("buttons", bool(settings.buttons), Buttons, settings.buttons, self._pressed)
        if self._differs("speech", (settings.speech, settings.speech_device)):
            if self._speaker:
                self._speaker.close()
            self._speaker = Speaker(settings.speech_device) if settings.speech else None

    def inputs(self) -> Iterator[Input]:
        """What was pressed, tapped or typed since the last call."""
        while self._inputs:
            given_at, given = self._inputs.popleft()
            if time.monotonic() - given_at < STALE_SECONDS:
                yield given

    def show(self, scene: Scene) -> None:
        for keeper in self.keepers:
            keeper.offer(scene)

    def say(self, word: str, language: str) -> None:
        if self._speaker:
            self._speaker.say(word, language)

    def faults(self) -> Faults:
        # A video that fails ends the run instead.
        faults = dict(self.feed.faults) if self.feed.live else {}
        for keeper in self.keepers:
            if keeper.device.fault_kind and (fault := keeper.fault) and not self._is_excused(keeper):
                faults[keeper.device.fault_kind] = fault
        if self._speaker and self._speaker.fault:
            faults[Fault.SPEECH] = self._speaker.fault
        return faults

    def describe(self) -> dict[str, str]:
        """Each device: what it is, or that it does not work."""
        devices = {"camera": BROKEN if self.feed.faults else self.feed.name or STARTING}
        for keeper in self.keepers:
            trouble = BROKEN if keeper.description else ABSENT
            devices[keeper.device.name] = trouble if keeper.fault else keeper.description or STARTING
        if speaker := self._speaker:
            devices["speech"] = BROKEN if speaker.fault else "on"
        return devices

    def close(self) -> bool:
        """Blank and release everything. False means that a driver hangs, and that a normal exit would too."""
        keepers = [*self.keepers, *self._retired.values()]
        for keeper in keepers:
            keeper.stop()
        if self._speaker:
            self._speaker.close()
        deadline = time.monotonic() + HUNG_SECONDS
        closed = [feed.close() for feed in (self.feed, *self._old_feeds)]
        closed += [keeper.join(max(deadline - time.monotonic(), 0)) for keeper in keepers]
        return all(closed)

    def _configure_camera(self, settings: Settings, alphabet: Alphabet | str) -> None:
        started = "camera" in self._recipes
        if self._differs("camera", self._camera or (settings.camera, is_drawn(settings.camera) and alphabet)):
            if started:
                self.feed.stop()
                self._old_feeds = [feed for feed in (self.feed, *self._old_feeds) if not feed.closed]
            opener = self._camera or functools.partial(open_camera, settings.camera, alphabet, self._fast)
            self.feed = Feed(opener, after=self.feed if started else None)
        self.feed.rotation = settings.rotation

    def _keep(self, name: str, wanted: bool, make: Callable[..., Device], *arguments: object) -> None:
        if not self._differs(name, wanted and (make, arguments)):
            return
        kept = dict(self._kept)  # a copy, since the status thread reads it
        if old := kept.pop(name, None):
            old.stop()
            self._retired[name] = old
        if wanted:
            kept[name] = Keeper(make(*arguments), after=self._retired.pop(name, None))
        self._kept = kept

    def _differs(self, name: str, recipe: object) -> bool:
        differs = self._recipes.get(name) != recipe
        self._recipes[name] = recipe
        return differs

    def _page(self, address: int | Path) -> Device:
        from appliance.devices.displays.page import Page  # http.server is slow to import, and seldom wanted

        return Page(address, self._pressed, self._given)

    def _pressed(self, button: Button, long: bool) -> None:
        self._given(Press(button, long))

    def _given(self, given: Input) -> None:
        self._inputs.append((time.monotonic(), given))

    def _is_excused(self, keeper: Keeper) -> bool:
        """Whether it is only the second screen that this station never had."""
        return (
            keeper.device.name in self._optional
            and not keeper.description
            and time.monotonic() - self._started > ABSENT_SECONDS
            and any(not other.fault for other in self.keepers if other.device.name in SCREENS)
        )
