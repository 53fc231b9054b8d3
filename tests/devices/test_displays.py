import atexit
import errno
import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from appliance.activities.view import Fault, View
from appliance.devices import device
from appliance.devices.device import Device, Keeper, Scene
from appliance.devices.displays.framebuffer import Framebuffer
from appliance.devices.displays.oled import Oled
from appliance.devices.displays.view_logs import PngFolder, Terminal
from appliance.errors import DeviceError
from appliance.frame import Frame
from appliance.screens import small
from appliance.screens.large import LargeScreen
from tests.devices.fakes import Panel, Screen, retry_quickly, wait_for

VIEW = View(letter="Ñ", word="NIÑ")
MAGENTA = (250, 10, 240)
FRAME = Frame(np.full((480, 640, 3), MAGENTA, np.uint8), 0.0)


@pytest.fixture
def keep(monkeypatch):
    retry_quickly(monkeypatch)
    keepers = []

    def keep(thing):
        keepers.append(Keeper(thing))
        return keepers[-1]

    yield keep
    for keeper in keepers:
        keeper.stop()
        assert keeper.join(60)


def shows(panel, view):
    return np.array_equal(panel.picture, np.asarray(small.draw(view)))


@pytest.mark.parametrize("controller", ["ssd1306", "sh1106"])
@pytest.mark.parametrize("rotation", [0, 180])
def test_the_oled_shows_the_view_and_is_left_dark(monkeypatch, controller, rotation):
    monkeypatch.delattr(Image.Image, "getdata", raising=False)  # as in Pillow 14
    panel = Panel(monkeypatch, controller)
    oled = Oled(controller, rotation=rotation)
    assert oled.open() == f"{controller} at 0x3C on /dev/i2c-1"
    oled.show(Scene(VIEW))
    assert np.array_equal(panel.picture, np.asarray(small.draw(VIEW).rotate(rotation)))
    oled.close()
    assert not panel.lit
    assert panel.open_buses == 0


def test_the_oled_is_sent_only_new_pictures_and_is_switched_off_when_idle(monkeypatch):
    panel, oled = Panel(monkeypatch), Oled()
    oled.open()
    oled.show(Scene(replace(VIEW, idle=True)))
    frames = panel.frames
    oled.show(Scene(replace(VIEW, idle=True, letter="O")))
    assert (panel.lit, panel.frames) == (False, frames)
    oled.show(Scene(VIEW))
    assert shows(panel, VIEW)


@pytest.mark.parametrize(
    ("bus_error", "address", "advice"),
    [(errno.ENOENT, 0x3C, "raspi-config"), (errno.EACCES, 0x3C, "group i2c"), (None, 0x3D, "four wires")],
)
def test_each_way_to_lack_an_oled_has_its_own_advice(monkeypatch, bus_error, address, advice):
    Panel(monkeypatch, address=address).bus_error = bus_error
    with pytest.raises(DeviceError, match=advice):
        Oled().open()


@pytest.mark.parametrize("controller", ["ssd1306", "sh1106"])
def test_an_oled_that_fails_mid_frame_is_set_up_again_and_leaks_nothing(monkeypatch, keep, controller):
    panel = Panel(monkeypatch, controller)
    keeper = keep(Oled(controller))
    wait_for(lambda: keeper.description)
    hooks = atexit._ncallbacks()
    for letter in "ABC":
        panel.bytes_until_failure = 300
        keeper.offer(Scene(view := replace(VIEW, letter=letter)))
        assert "no answer" in wait_for(lambda: keeper.fault)
        panel.plug()
        wait_for(lambda view=view: shows(panel, view) and not keeper.fault)
    assert (atexit._ncallbacks(), panel.open_buses) == (hooks, 1)


def test_an_oled_pulled_out_while_nothing_changes_is_noticed(monkeypatch, keep):
    panel = Panel(monkeypatch)
    keeper = keep(Oled())
    keeper.offer(Scene(VIEW))
    wait_for(lambda: shows(panel, VIEW))
    panel.unplug()
    wait_for(lambda: keeper.fault)
    panel.plug()
    wait_for(lambda: shows(panel, VIEW))


def test_a_hung_display_delays_nobody_and_then_shows_only_the_newest_view(monkeypatch, keep):
    panel = Panel(monkeypatch)
    keeper = keep(Oled())
    wait_for(lambda: keeper.description)
    panel.responsive.clear()
    frames = panel.frames
    for number in range(1000):
        keeper.offer(Scene(View(word=str(number))))
    monkeypatch.setattr(device, "HUNG_SECONDS", 0.01)
    assert "does not respond" in wait_for(lambda: keeper.fault)
    panel.responsive.set()
    wait_for(lambda: shows(panel, View(word="999")) and not keeper.fault)
    assert panel.frames - frames <= 2


def test_a_new_keeper_waits_until_the_old_one_has_blanked_the_device(keep):
    events, go_on = [], threading.Event()

    class Slow(Device):
        def open(self):
            events.append("open")
            return "slow"

        def close(self):
            go_on.wait()
            events.append("close")

    old = keep(Slow())
    old.stop()
    new = Keeper(Slow(), after=old)
    threading.Timer(0.05, go_on.set).start()
    new.stop()
    assert new.join(60)
    assert events == ["open", "close", "open", "close"]


@pytest.mark.parametrize(("bits", "red_bit"), [(16, 11), (16, 0), (32, 16), (32, 0)])
@pytest.mark.parametrize("size", [(800, 480), (1366, 768), (480, 800)])
def test_the_framebuffer_holds_the_screen_after_partial_updates(monkeypatch, tmp_path, bits, red_bit, size):
    screen = Screen(monkeypatch, tmp_path / "fb0", size, bits, red_bit)
    hdmi = Framebuffer(str(screen.path))
    hdmi.open()
    hdmi.show(Scene(View(), Frame(FRAME.pixels // 2, -1.0)))
    hdmi.show(Scene(VIEW, FRAME))
    wanted = LargeScreen(size)
    wanted.draw(VIEW, FRAME)
    assert cv2.absdiff(screen.picture, wanted.canvas).max() <= (7 if bits == 16 else 0)
    assert (screen.rows[:, -64:] == Screen.PADDING).all()
    hdmi.close()
    assert not screen.picture.any()
    assert screen.console_modes == [1, 0]


def test_a_screen_that_comes_late_or_changes_size_is_filled(monkeypatch, tmp_path, keep):
    screen = Screen(monkeypatch, tmp_path / "fb0")
    screen.unplug()
    keeper = keep(Framebuffer(str(screen.path)))
    keeper.offer(Scene(VIEW))
    assert "plug the screen in" in wait_for(lambda: keeper.fault)
    for size in ((800, 480), (1024, 600)):
        wanted = LargeScreen(size)
        wanted.draw(VIEW)
        screen.plug(size, 32)
        wait_for(lambda wanted=wanted: np.array_equal(screen.picture, wanted.canvas) and not keeper.fault)


def test_a_file_that_is_no_framebuffer_is_refused_untouched(tmp_path):
    (path := tmp_path / "notes").write_text("precious")
    with pytest.raises(DeviceError, match="no working framebuffer"):
        Framebuffer(str(path)).open()
    assert path.read_text() == "precious"


def test_an_unknown_depth_is_named(monkeypatch, tmp_path):
    screen = Screen(monkeypatch, tmp_path / "fb0", bits=8)
    with pytest.raises(DeviceError, match="8 bits; ask for 16 or 32"):
        Framebuffer(str(screen.path)).open()


def test_the_terminal_prints_each_change_once_and_an_idle_spell_as_one(capsys):
    terminal = Terminal()
    idle = [View(letter=letter, idle=True) for letter in "HOLA"]
    for view in (VIEW, VIEW, replace(VIEW, minute=1), *idle, View(faults=(Fault.CAMERA,), language="en")):
        terminal.show(Scene(view))
    first, _, last = capsys.readouterr().out.splitlines()
    assert first == "Ñ | NIÑ"
    assert "No camera" in last


@pytest.mark.parametrize("with_camera", [False, True])
def test_png_files_hold_the_cameras_picture_only_when_asked(tmp_path, with_camera):
    folder = PngFolder(tmp_path, with_camera)
    folder.open()
    folder.show(Scene(VIEW, FRAME))
    saved = cv2.imread(str(tmp_path / "0001-screen.png"))
    assert (saved == MAGENTA).all(axis=2).any() == with_camera
    assert np.array_equal(cv2.imread(str(tmp_path / "0001-oled.png"), 0) > 0, np.asarray(small.draw(VIEW)))


def test_png_files_never_overwrite_an_earlier_run(tmp_path):
    (tmp_path / "0007-screen.png").write_text("earlier")
    folder = PngFolder(tmp_path)
    folder.open()
    folder.show(Scene(VIEW))
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "0007-screen.png",
        "0008-oled.png",
        "0008-screen.png",
    ]
