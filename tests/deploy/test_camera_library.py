"""The devices' tests and the daemon on Trixie's Python, libcamera and luma, with the real picamera2."""

import sys

import pytest

from tests.deploy.tools import PROJECT, pins, run, system_root

pytestmark = pytest.mark.slow
PICAMERA2_VERSIONS = ("0.3.31", "0.3.38")  # Bookworm's last, and Trixie's
MOST_MEMORY_MB = 200
DAEMON = """if True:
    from tests.devices import simulated_libcamera
    simulated_libcamera.install()
    from appliance.devices.cameras import open_camera
    from appliance.devices.cameras.playback import drawn_frames
    from appliance.reading.model import load_model, shipped_model
    from studies.daemon_cost import live_peak_memory_mb
    word = drawn_frames("lsm", forever=True)
    simulated_libcamera.board.film = lambda size: next(word).pixels
    print(live_peak_memory_mb(load_model(shipped_model("lsm")), lambda: open_camera("auto"), frames=200))"""


@pytest.fixture(scope="module", params=PICAMERA2_VERSIONS)
def python(request, tmp_path_factory):
    """A script that starts the system's Python with its own loader and libraries."""
    root, site = system_root("camera", "trixie"), tmp_path_factory.mktemp("site")
    options = ["--no-deps", "--no-compile", "--python-version", "3.13", "--target", site]
    packages = [*pins("WHEELS"), f"picamera2=={request.param}", "videodev2", "simplejpeg", "pidng"]
    run(sys.executable, "-m", "pip", "install", *options, *packages)
    libraries = root / "usr/lib/x86_64-linux-gnu"
    path = ":".join(str(libraries / name) for name in ("", "blas", "lapack", "pulseaudio"))
    (script := root / "usr/bin/python").write_text(
        f"#!/bin/sh\nPYTHONPATH={site}:{PROJECT} exec {libraries}/ld-linux-x86-64.so.2 "
        f'--library-path {path} --argv0 {script} {root}/usr/bin/python3.13 "$@"\n'
    )
    script.chmod(0o755)
    return script


def test_the_cameras_and_the_oled_pass_their_tests(python):
    tests = [f"tests/devices/test_{name}.py" for name in ("picamera2", "displays")]
    said = run(python, "-m", "pytest", "-p", "no:cacheprovider", "-rs", *tests, cwd=PROJECT).stdout
    assert "libcamera" not in said, "they were skipped"


def test_the_daemon_with_picamera2_fits_in_its_memory(python):
    peak_mb = float(run(python, "-c", DAEMON, cwd=PROJECT).stdout.splitlines()[-1])
    print(f"\npeak memory with picamera2: {peak_mb} MB")
    assert peak_mb < MOST_MEMORY_MB
