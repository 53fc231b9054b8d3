import dataclasses
import itertools
import os
import queue
import sys
import threading
import time

import cv2
import numpy as np
import pytest

from appliance.activities.view import Fault
from appliance.alphabets import Alphabet, shipped_alphabet
from appliance.devices.cameras import camera_frames, feed, is_video, open_camera, webcam
from appliance.devices.cameras.camera import SensorClock
from appliance.devices.cameras.feed import Feed
from appliance.devices.cameras.playback import Playback
from appliance.errors import DeviceError
from appliance.frame import Frame
from tests.devices.fakes import Capture, Ribbon, retry_quickly, wait_for
from tests.devices.sensors import FULL_VIEWS


@pytest.fixture(autouse=True)
def by_id(monkeypatch, tmp_path):
    retry_quickly(monkeypatch)
    monkeypatch.setattr(webcam, "BY_ID", tmp_path)
    return tmp_path


def numbered(count):
    return (Frame(np.full((4, 6, 3), number, np.uint8), number / 30) for number in range(count))


@pytest.mark.parametrize("sensor", FULL_VIEWS)
def test_each_pi_camera_sees_the_whole_room_at_30_frames_a_second(monkeypatch, sensor):
    mode, size = FULL_VIEWS[sensor]
    ribbon = Ribbon(monkeypatch, sensor)
    open_camera("pi").close()
    assert ribbon.configuration["sensor"]["output_size"] == mode
    assert ribbon.configuration["sensor"]["bit_depth"] >= 10
    assert ribbon.configuration["main"]["size"] == size
    assert ribbon.configuration["controls"]["FrameDurationLimits"] == (33333, 33333)
    assert ("AfMode" in ribbon.configuration["controls"]) == (sensor == "imx708")


def test_the_pi_camera_gives_blue_green_red_and_is_released(monkeypatch):
    ribbon = Ribbon(monkeypatch)
    frames = camera_frames()
    assert next(frames).pixels[0, 0].tolist() == [150, 120, 90]
    frames.close()
    assert not ribbon.held


@pytest.mark.parametrize(
    ("state", "value", "advice"),
    [
        ("plugged", False, "ribbon cable"),
        ("busy", True, "other program"),
        ("stalled", True, "stopped sending"),
    ],
)
def test_a_failed_pi_camera_is_explained_and_released(monkeypatch, state, value, advice):
    ribbon = Ribbon(monkeypatch)
    setattr(ribbon, state, value)
    descriptors = set(os.listdir("/dev/fd"))  # noqa: PTH208
    with pytest.raises(DeviceError, match=advice):
        next(camera_frames("pi"))
    assert not ribbon.held
    assert len(os.listdir("/dev/fd")) <= len(descriptors)  # noqa: PTH208


def test_a_broken_library_is_named_unless_a_webcam_can_stand_in(monkeypatch, by_id):
    Ribbon(monkeypatch)
    monkeypatch.delitem(sys.modules, "picamera2")
    (by_id / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(by_id)
    with pytest.raises(DeviceError, match=r"library does not load \(numpy.dtype size changed\)"):
        open_camera("auto")
    Capture(monkeypatch)
    (by_id / "usb-C270-video-index0").touch()
    assert open_camera("auto").name.startswith("webcam")


def test_a_feed_waits_until_the_one_before_it_has_let_go_of_the_camera(monkeypatch):
    ribbon = Ribbon(monkeypatch)
    old = Feed(lambda: open_camera("auto"))
    assert old.take(60)
    ribbon.closes.clear()
    old.stop()
    skipped = Feed(lambda: open_camera("usb"), after=old)
    skipped.stop()
    new = Feed(lambda: open_camera("pi"), retry=False, after=skipped)
    assert new.take(0.3) is None and not new.faults
    ribbon.closes.set()
    assert new.take(60)
    assert new.close()


def test_no_camera_is_an_error_and_never_the_drawn_hand(monkeypatch):
    monkeypatch.setitem(sys.modules, "libcamera", None)
    with pytest.raises(DeviceError, match="none found"):
        next(camera_frames())
    with pytest.raises(DeviceError, match="apt install --reinstall python3-picamera2"):
        open_camera("pi")


@pytest.mark.parametrize(("formats", "chosen"), [(("YUYV", "MJPG"), "YUYV"), (("MJPG", "H264"), "MJPG")])
@pytest.mark.parametrize("flat", [False, True])
def test_a_webcam_is_found_by_id_and_gives_640_by_480(monkeypatch, by_id, formats, chosen, flat):
    Ribbon(monkeypatch).plugged = False
    capture = Capture(monkeypatch, formats)
    capture.flat = flat
    (by_id / "usb-C270-video-index1").touch()  # its metadata node
    (by_id / "usb-C270-video-index0").touch()
    camera = open_camera()
    assert camera.read().pixels.shape == (480, 640, 3)
    assert capture.path.endswith("index0")
    assert capture.values[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*chosen)
    capture.plugged = False
    with pytest.raises(DeviceError, match="sends no pictures"):
        camera.read()
    camera.close()
    assert capture.released


def test_a_webcam_is_given_time_to_wake_and_its_frames_carry_the_sensors_time(monkeypatch, by_id):
    monkeypatch.setattr(webcam, "STALL_SECONDS", 0.02)
    capture = Capture(monkeypatch)
    capture.reads_to_wake = 3
    (by_id / "usb-C270-video-index0").touch()
    assert open_camera("usb").read().seconds == capture.values[cv2.CAP_PROP_POS_MSEC] / 1000
    monkeypatch.setattr(webcam, "FIRST_FRAME_SECONDS", 0.03)
    with pytest.raises(DeviceError, match="sends no pictures"):
        open_camera("usb")
    assert capture.released


def test_a_sensors_time_that_cannot_be_true_gives_way_to_the_arrivals():
    clock, started = SensorClock(), time.monotonic()
    stamps = [clock.stamp(seconds) for seconds in (0, started - 0.5, time.time(), float("nan"))]
    assert started <= stamps[0] and stamps == sorted(stamps) and stamps[-1] <= time.monotonic()


def test_real_opencv_refuses_a_file_that_is_no_webcam(by_id):
    (by_id / "usb-x-video-index0").touch()
    with pytest.raises(DeviceError, match="will not open"):
        open_camera("usb")


@pytest.mark.parametrize("name", ["auto", "PI", "usb", "0", "/dev/video2", "/dev/v4l/by-id/x", "drawn:HOLA"])
def test_devices_are_not_videos(name):
    assert not is_video(name)


@pytest.mark.parametrize(
    "name", ["clip.mp4", "pi.mov", "0.mp4", "drawn.mp4", "/dev/shm/clip.mp4", r"C:\a.mp4"]
)
def test_files_are_videos(name):
    assert is_video(name)


def test_a_mistyped_camera_lists_the_real_names():
    with pytest.raises(DeviceError, match="picam: no such camera or file; give auto, pi, usb"):
        open_camera("picam")


def test_a_slow_reader_of_a_live_camera_gets_only_the_newest_frame():
    live = Feed(lambda: Playback("live", numbered(50), fast=True, live=True))
    wait_for(lambda: live.closed)
    assert live.take(0).pixels[0, 0, 0] == 49
    assert live.take(0) is None


def test_a_slow_reader_of_a_video_gets_every_frame():
    video = Feed(lambda: Playback("video", numbered(50), fast=True))
    assert [video.take(60).seconds for _ in range(50)] == [frame.seconds for frame in numbered(50)]
    wait_for(lambda: video.ended)
    assert not video.faults


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_rotation_turns_clockwise(rotation):
    pixels = np.arange(72, dtype=np.uint8).reshape(4, 6, 3)
    turned = Feed(lambda: Playback("video", [Frame(pixels, 0)]), rotation).take(60)
    assert np.array_equal(turned.pixels, np.rot90(pixels, -rotation // 90))


def test_a_driver_that_hangs_in_a_read_is_stalled_then_stuck_and_may_still_recover(monkeypatch):
    monkeypatch.setattr(feed, "STALL_SECONDS", -0.95)
    frames = queue.SimpleQueue()
    frames.put(next(numbered(1)))
    live = Feed(lambda: Playback("webcam", iter(frames.get, None), fast=True, live=True))
    wait_for(lambda: Fault.CAMERA_STALLED in live.faults)
    monkeypatch.setattr(feed, "STUCK_SECONDS", 0.01)
    assert "unplug the power" in live.faults[Fault.CAMERA_STUCK]
    assert not live.close()
    frames.put(next(numbered(1)))
    wait_for(lambda: live.closed)
    assert not live.faults


def test_a_camera_that_hangs_while_opening_is_said_long_before_it_is_given_up(monkeypatch):
    monkeypatch.setattr(feed, "STUCK_SECONDS", 0.01)
    cameras = queue.SimpleQueue()
    live = Feed(cameras.get)
    assert "slow to open" in wait_for(lambda: live.faults)[Fault.CAMERA]
    monkeypatch.setattr(feed, "OPENING_SECONDS", 0.01)
    assert list(live.faults) == [Fault.CAMERA_STUCK]
    cameras.put(Playback("live", numbered(1), live=True))
    assert live.take(60)


def test_an_error_that_no_adapter_foresaw_is_reported_and_retried():
    tries, go_on = itertools.count(), threading.Event()

    def open_badly():
        if next(tries) == 0:
            raise KeyError("two\nlines")
        go_on.wait()
        return Playback("live", numbered(1), live=True)

    live = Feed(open_badly)
    assert "KeyError" in wait_for(lambda: live.faults)[Fault.CAMERA]
    go_on.set()
    assert live.take(60)
    assert not live.faults


def test_the_drawn_hand_is_a_live_camera_and_refuses_what_it_cannot_spell():
    camera = open_camera("drawn:niño")
    first, second = camera.read(), camera.read()
    assert camera.live
    assert first.seconds < second.seconds
    with pytest.raises(DeviceError, match="Ñ"):
        next(camera_frames("drawn:niño", alphabet="asl"))


def test_the_drawn_hand_spells_in_a_models_own_alphabet():
    poses = shipped_alphabet("lsm").poses
    own = dataclasses.replace(Alphabet.bare("ru", "ГУ"), poses={**poses, "Г": poses["L"], "У": poses["Y"]})
    assert open_camera("drawn:угу", own).read() and open_camera("drawn", own).read()


@pytest.mark.parametrize(("name", "alphabet"), [("drawn:niño", "asl"), ("drawn", Alphabet.bare("lse", "AB"))])
def test_what_the_drawn_hand_cannot_spell_is_no_fault_of_a_cable(name, alphabet):
    drawn = Feed(lambda: open_camera(name, alphabet))
    assert "cable" not in wait_for(lambda: drawn.faults)[Fault.DRAWN_WORD]
    assert drawn.close()
