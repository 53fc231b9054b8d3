"""The ribbon camera's adapter with the real picamera2. `make test-picamera2` runs these where it loads."""

import gc
import subprocess
import sys
import threading
from pathlib import Path

import pytest

libcamera = pytest.importorskip("libcamera")

from appliance.devices.cameras import camera_frames, open_camera, pi, webcam  # noqa: E402
from appliance.devices.cameras.feed import Feed  # noqa: E402
from appliance.errors import DeviceError  # noqa: E402
from tests.devices import simulated_libcamera  # noqa: E402
from tests.devices.fakes import retry_quickly, wait_for  # noqa: E402
from tests.devices.sensors import FULL_VIEWS  # noqa: E402

simulated_libcamera.install()
FAILURES = {
    "busy": (True, r"\(Failed to acquire camera: Device or resource busy\); stop any other program"),
    "heap_error": (PermissionError(13, "Permission denied"), r"Permission denied\); add this user"),
    "start_error": (RuntimeError("Failed to start camera: Broken pipe"), r"Broken pipe\); switch off"),
    "stalled": (True, "stopped sending pictures"),
    "plugged": (False, "not found"),
}


@pytest.fixture(autouse=True)
def board(monkeypatch, tmp_path):
    retry_quickly(monkeypatch)
    monkeypatch.setattr(webcam, "BY_ID", tmp_path)
    simulated_libcamera.board.__init__()
    return simulated_libcamera.board


def in_use():
    gc.collect()
    return len(list(Path("/proc/self/fd").iterdir())), threading.active_count()


def read_once():
    camera = open_camera("pi")
    try:
        return camera.read()
    finally:
        camera.close()


@pytest.mark.parametrize("sensor", FULL_VIEWS)
def test_each_sensor_sees_the_whole_room_sharply_and_stamps_its_own_time(board, sensor):
    board.sensor = sensor
    frame = read_once()
    assert (board.mode["size"], frame.pixels.shape[1::-1]) == FULL_VIEWS[sensor]
    assert (board.format, tuple(frame.pixels[0, 0])) == ("RGB888", simulated_libcamera.WALL)
    assert frame.seconds in [nanoseconds / 1e9 for nanoseconds in board.taken_ns]
    assert board.controls["FrameDurationLimits"] == (33333, 33333)
    assert board.controls["AeExposureMode"] == libcamera.controls.AeExposureModeEnum.Short
    assert board.controls.get("LensPosition") == (pi.FOCUS_DIOPTRES if sensor == "imx708" else None)
    assert not board.held


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_is_named_leaks_nothing_however_often_and_passes(board, monkeypatch, failure):
    read_once()
    before, healthy = in_use(), getattr(board, failure)
    value, message = FAILURES[failure]
    with monkeypatch.context() as patch:
        patch.setattr(pi, "STALL_SECONDS", 0.05)
        for _ in range(5):
            setattr(board, failure, copy_of(value))
            with pytest.raises(DeviceError, match=message):
                read_once()
    setattr(board, failure, healthy)
    assert (in_use(), board.held) == (before, False)
    assert read_once()


def copy_of(value):
    """An error that is raised twice would keep its first traceback alive."""
    return type(value)(*value.args) if isinstance(value, Exception) else value


@pytest.mark.parametrize("earlier", ["busy", "start_error"])
def test_a_camera_that_comes_late_is_found(board, earlier):
    healthy = getattr(board, earlier)
    setattr(board, earlier, copy_of(FAILURES[earlier][0]))
    feed = Feed(lambda: open_camera("auto"))
    wait_for(lambda: "will not start" in str(feed.faults))
    board.plugged = False
    setattr(board, earlier, healthy)
    wait_for(lambda: "none found" in str(feed.faults) or feed.take(0))
    board.plugged = True
    assert feed.take(60)
    assert feed.close()


def test_the_next_feed_gets_the_camera_at_its_first_try():
    old = Feed(lambda: open_camera("auto"))
    assert old.take(60)
    old.stop()
    new = Feed(lambda: open_camera("pi"), retry=False, after=old)
    assert new.take(60)
    assert new.close()


def test_a_slow_reader_gets_frames_in_order():
    frames = camera_frames("pi")
    seconds = [next(frames).seconds for _ in range(10)]
    frames.close()
    assert seconds == sorted(set(seconds))


@pytest.mark.parametrize(("plugged", "loaded"), [(False, "[]"), (True, "['picamera2']")])
def test_only_a_ribbon_camera_loads_picamera2_and_nothing_loads_the_video_encoders(plugged, loaded):
    script = f"""if True:
        import contextlib, sys
        from appliance.devices.cameras import pi
        from tests.devices import simulated_libcamera
        simulated_libcamera.install()
        simulated_libcamera.board.plugged = {plugged}
        with contextlib.suppress(pi.NoRibbonCameraError):
            pi.PiCamera().close()
        print([name for name in ("av", "picamera2") if name in sys.modules])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == loaded
