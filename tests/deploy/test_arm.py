"""The built wheel, with the installer's pins and Debian's packages, on an emulated Pi 4 processor."""

import json
import re
import sys
from pathlib import Path

import pytest
from ai_edge_litert.interpreter import OpResolverType

from tests.deploy.tools import bundle, need, pins, run, save_letter, system_root
from tests.deploy.undelegated import shipped_networks, undelegated

PI_4_FEATURES = 0x883  # fp, asimd, crc32 and cpuid, as getauxval(AT_HWCAP) gives them


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    return bundle(tmp_path_factory.mktemp("bundle"), "aarch64") / "wheels"


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    """A copy of QEMU whose Cortex-A72 lacks AES and SHA, as a Pi 4's does: it clears them in ID_AA64ISAR0."""
    content = Path(need("qemu-aarch64-static")).read_bytes()
    path = tmp_path_factory.mktemp("qemu") / "qemu-pi4"
    path.write_bytes(re.sub(rb"(?s)(?<=\x48\xc7\x80....)\x20\x11\x01\x00", b"\x00\x00\x01\x00", content))
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module", params=pins("SYSTEMS"))
def python(request, wheels, emulator, tmp_path_factory):
    """Run the system's ARM Python; returns the last line that it prints."""
    system, version = request.param.split(":")
    root, site = system_root("arm", system), tmp_path_factory.mktemp("site")
    options = f"--no-deps --no-index --only-binary :all: --python-version {version}".split()
    options += [f"--platform={platform}_aarch64" for platform in pins("WHEEL_PLATFORMS")]
    packages = [*pins("WHEELS"), *wheels.glob("fingerspell-*.whl")]
    run(sys.executable, "-m", "pip", "install", *options, "--find-links", wheels, "--target", site, *packages)
    libraries = root / "usr/lib/aarch64-linux-gnu"
    command = [emulator, "-cpu", "cortex-a72", "-L", root, "-E", f"PYTHONPATH={site}"]
    command += ["-E", f"LD_LIBRARY_PATH={libraries}/blas:{libraries}/lapack", root / "usr/bin/python3"]

    def call(*arguments):
        return run(*command, *arguments, cwd=site, timeout=3600).stdout.splitlines()[-1]

    probe = "import ctypes, sys; print(ctypes.CDLL(None).getauxval(16), *sys.version_info[:2])"
    assert call("-c", probe).split() == [str(PI_4_FEATURES), *version.split(".")]
    return call


@pytest.mark.slow
def test_it_reads_a_letter(python, tmp_path):
    reading = json.loads(python("-m", "appliance", "read", "--json", save_letter(tmp_path / "l.png", "L")))
    assert reading["text"] == "L"


@pytest.mark.slow
def test_the_daemon_and_every_other_command_load(python):
    script = """if True:
        import importlib, systemd.daemon, appliance.station.model_trial, appliance.station.settings_file
        from appliance.commands import STATION_COMMANDS
        print(all(importlib.import_module(f"appliance.commands.{name}").run for name in STATION_COMMANDS))"""
    assert python("-c", script) == "True"


@pytest.mark.slow
def test_xnnpack_takes_every_operator_of_every_network(python):
    left_over = json.loads(python(Path(__file__).with_name("undelegated.py")))
    assert left_over == {path.name: [] for path in shipped_networks()}


@pytest.mark.parametrize("path", shipped_networks(), ids=lambda path: path.name)
def test_it_does_on_this_processor_too_and_the_check_would_tell(path):
    assert undelegated(path) == []
    assert undelegated(path, experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES)
