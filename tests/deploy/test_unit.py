"""The real unit and daemon under a real systemd. The service's user and sandbox need test_vm.py."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.deploy.tools import PROJECT, need, own_cgroup, run, wait_for

UNIT = PROJECT / "systemd/fingerspell.service"
# The program and its files are elsewhere here, and a user's systemd can neither change user nor hide /home.
OVERRIDES = """[Service]
ExecStart=
ExecStart={python} -m appliance run
Environment=FINGERSPELL_HOME={folder}/home
User=
Group=
SupplementaryGroups=
ProtectHome=no
ProtectSystem=no
PrivateTmp=no
WatchdogSec=8
"""


@pytest.fixture
def cgroup():
    with own_cgroup() as path:
        yield path


@pytest.fixture
def systemctl(cgroup):
    need("systemd")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "home").mkdir()
        (folder / "home/settings.toml").write_text(f'camera = "{folder}/no-camera"\ndisplays = []\n')
        (drop_in := folder / "units/fingerspell.service.d").mkdir(parents=True)
        (drop_in / "test.conf").write_text(OVERRIDES.format(python=sys.executable, folder=folder))
        (folder / "units" / UNIT.name).write_text(UNIT.read_text())
        manager = subprocess.Popen([Path(__file__).with_name("user_systemd.sh"), cgroup, folder])

        def control(*arguments):
            inside = ["nsenter", f"--pid=/proc/{manager.pid}/ns/pid_for_children"]
            environment = os.environ | {"XDG_RUNTIME_DIR": str(folder / "run")}
            return run(
                *inside, "systemctl", "--user", *arguments, "fingerspell", env=environment
            ).stdout.strip()

        try:
            wait_for((folder / "run/systemd/private").exists)
            yield control
        finally:
            manager.kill()
            manager.wait()


def test_it_reports_ready_without_a_camera_is_restarted_when_frozen_and_stops_cleanly(systemctl):
    def show(name):
        return systemctl("show", "--value", "-p", name)

    systemctl("start")
    first, ping = show("MainPID"), show("WatchdogTimestampMonotonic")
    wait_for(lambda: "no-camera" in show("StatusText"))
    wait_for(lambda: show("WatchdogTimestampMonotonic") != ping, pause=0.3)
    assert (show("ActiveState"), show("NRestarts")) == ("active", "0")

    systemctl("kill", "--signal", "STOP")
    wait_for(lambda: show("MainPID") not in (first, "0") and show("ActiveState") == "active", pause=0.2)
    assert show("NRestarts") == "1"

    systemctl("stop")
    assert (show("Result"), show("ExecMainStatus")) == ("success", "0")
