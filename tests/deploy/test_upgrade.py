"""A station of the first release, upgraded offline under a real systemd in a container. They run in order."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deploy.tools import PROJECT, bundle, need, own_cgroup, run, system_root, wait_for

pytestmark = pytest.mark.slow
FIRST_RELEASE = "b8f2c35"
FIRST_COLUMNS = 6  # of the report: who, which letter, and the three counts
PROGRESS = "/var/lib/fingerspell/progress/progress.sqlite"
CONSOLE = "fingerspell-console"
ASK_THE_CONSOLE = """python3 -c 'if True:
    import ssl, urllib.request as web
    page = web.urlopen("https://127.0.0.1:8443/", context=ssl._create_unverified_context())
    print(page.read().decode())'"""


class Container:
    def __init__(self, process):
        self._process = process

    def __call__(self, command, check=True, **options):
        inside = ["nsenter", "--all", "--root", "--wd", f"--target={self._process}"]
        environment = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "FINGERSPELL_LANGUAGE": "en"}
        return run(*inside, "bash", "-c", command, check=check, env=environment, **options).stdout.strip()

    def install(self, folder, arguments="", **options):
        return self(
            f"bash /mnt/{folder}/deploy/install.sh --wheels /mnt/{folder}/wheels {arguments}", **options
        )

    def teach(self, arguments, **options):
        return self(f"runuser -u teacher -- fingerspell {arguments}", **options)

    def state(self, unit):
        return self(f"systemctl is-active {unit}", check=False)

    def stored(self):
        """What a teacher sees of it."""
        rows = csv.reader(self.teach("report --csv --language en").splitlines())
        return {
            "results": sorted(row[:FIRST_COLUMNS] for row in rows),
            "pupils": self.teach("pupils").splitlines(),
            "words": json.loads(self.teach("words show --json")),
            "settings": self("cat /var/lib/fingerspell/settings.toml"),
            "model": json.loads(self.teach("status --json"))["model"],
        }


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Bundles of the first release, of this tree, and of this tree with a service that will not start."""
    folder, source = tmp_path_factory.mktemp("shared"), tmp_path_factory.mktemp("first")
    run("bash", "-o", "pipefail", "-c", f"git archive {FIRST_RELEASE} | tar -xC {source}", cwd=PROJECT)
    run(source / "deploy/bundle.sh", folder / "first", "x86_64", env=os.environ | {"PYTHON": sys.executable})
    shutil.copy(source / "models/lsm.tflite", folder / "spring.tflite")
    shutil.copy(PROJECT / "tests/classroom/fixtures/progress-1.sqlite", folder)
    shutil.copytree(bundle(folder / "new", "x86_64"), folder / "broken")
    with (folder / "broken/systemd/fingerspell.service").open("a") as unit:  # it converts the progress first
        unit.write(
            "[Service]\nExecStartPre=/usr/local/bin/fingerspell pupils add Late\nExecStartPre=/bin/false\n"
        )
    run("chmod", "-R", "a+rX", folder)
    return folder


@pytest.fixture(scope="module")
def station(shared):
    need("systemd-nspawn")
    root = system_root("container", "bookworm")
    with own_cgroup() as cgroup:
        manager = subprocess.Popen([Path(__file__).with_name("container.sh"), cgroup, root, shared])
        try:
            listed = cgroup / "payload/init.scope/cgroup.procs"
            container = Container(wait_for(lambda: listed.exists() and listed.read_text().split())[0])
            wait_for(lambda: container.state("multi-user.target") == "active", pause=0.5)
            yield container
        finally:
            manager.kill()
            manager.wait()


@pytest.fixture(scope="module")
def before(station):
    station("useradd teacher")
    station.install("first", "--teacher teacher --no-hdmi")
    station(f"install -o fingerspell -g fingerspell -m 660 /mnt/progress-1.sqlite {PROGRESS}")
    station.teach("model install /mnt/spring.tflite")
    station.teach("words set -", input="niño\ncasa\n")
    station.teach("settings set camera drawn:LA")
    stored = station.stored()
    assert len(stored["results"]) > 1 and stored["model"] == "spring"
    return stored


def test_a_failed_upgrade_leaves_the_first_release_with_its_own_progress(station, before):
    assert station.install("broken", check=False).endswith("The old version is still in place.")
    assert station.stored() == before


def test_an_upgrade_keeps_all_that_was_stored_and_reads_with_the_old_model(station, before):
    assert "Fingerspell is running" in station.install("new")
    assert station.stored() == before
    events = station.teach("watch | grep --max-count 1 '\"word\"'", check=False, timeout=300)
    assert json.loads(events.splitlines()[0])["text"].endswith("A")
    assert set(json.loads(station.teach("status --json"))["faults"]) <= {"oled", "hdmi"}  # it has neither
    station("! test -e /etc/systemd/system/fingerspell.service.d/hdmi.conf")
    assert station.state(CONSOLE) == "inactive"


def test_the_console_needs_a_password_and_then_runs_beside_the_station(station, before):
    assert "needs a password" in station.install("new", "--console", check=False)
    assert station.state(CONSOLE) == "inactive"
    assert ".local:8443/" in station.install("new", "--console", input="una clave larga\n")
    assert 'type="password"' in station(ASK_THE_CONSOLE)
    process = station(f"systemctl show --value -p MainPID {CONSOLE}")
    assert station(f"stat -c %U /proc/{process}") == "fingerspell"

    station.install("new")
    assert station(f"systemctl show --value -p MainPID {CONSOLE}") not in ("0", process)
    station.install("new", "--no-console")
    assert (station.state(CONSOLE), station.state("fingerspell")) == ("inactive", "active")
    assert station.stored() == before
