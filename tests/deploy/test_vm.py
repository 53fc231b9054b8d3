"""One station's life, from install to purge, in a Debian virtual machine. The tests run in order."""

import json
import os
import subprocess

import pytest

from tests.deploy.tools import (
    PROJECT,
    bundle,
    free_port,
    need,
    playbook,
    run,
    save_letter,
    ssh_config,
    system_root,
    wait_for,
)
from tests.station.networks import reference_model

pytestmark = pytest.mark.slow
SLOW_SECONDS = 3600
INSTALL_OFFLINE = "sudo unshare --net bash bundle/deploy/install.sh --wheels bundle/wheels"
# The emulated processor is far slower than a Pi's.
PATIENT = "[Service]\nTimeoutStartSec=600\nTimeoutStopSec=120\nWatchdogSec=300\n"
DROP_IN = "/etc/systemd/system/fingerspell.service.d/patient.conf"


class Machine:
    def __init__(self, config):
        self.config = config

    def __call__(self, command, user="teacher", check=True, **options):
        ssh = ["ssh", "-F", self.config, "-o", "ConnectTimeout=60", "-o", "ServerAliveInterval=20"]
        return run(*ssh, f"{user}@pi", command, check=check, timeout=SLOW_SECONDS, **options).stdout.strip()

    def refuses(self, command, **options):
        return self(f"! {command}", **options)

    def send(self, *paths, to=""):
        run("scp", "-F", self.config, "-r", *paths, f"teacher@pi:{to}")

    def deploy(self, path, user="teacher"):
        return run(PROJECT / "deploy/deploy.sh", "-F", self.config, path, f"{user}@pi", check=False).stdout

    def show(self, name):
        return self(f"systemctl show --value -p {name} fingerspell")

    def status(self):
        return json.loads(self("fingerspell status --json 2>/dev/null || echo {}"))

    def wait(self, condition):
        return wait_for(condition, SLOW_SECONDS / 4, pause=5)

    def wait_for_boot(self):
        self.wait(lambda: self("systemctl is-active multi-user.target", check=False) == "active")

    def stored(self):
        return self("cd /var/lib/fingerspell && find . -type f | sort | xargs sha256sum")


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    root = system_root("vm", os.environ.get("FINGERSPELL_SYSTEM", "trixie"))
    folder, port = tmp_path_factory.mktemp("vm"), free_port()
    machine = Machine(
        ssh_config(folder / "config", {"pi": port}, root / "key", root / "etc/ssh/ssh_host_ed25519_key.pub")
    )
    options = "-accel tcg -cpu Nehalem -m 1024 -display none -monitor none -snapshot".split()  # noqa: SIM905
    options += ["-drive", f"file={root}/disk.img,format=raw,if=virtio", "-serial", f"file:{folder}/boot.log"]
    options += ["-kernel", *root.glob("boot/vmlinuz-*"), "-initrd", *root.glob("boot/initrd.img-*")]
    options += ["-append", "root=/dev/vda rw console=ttyS0 systemd.default_timeout_start_sec=600"]
    options += ["-nic", f"user,model=virtio,ipv6=off,hostfwd=tcp:127.0.0.1:{port}-:22"]
    qemu = subprocess.Popen([need("qemu-system-x86_64"), *options])
    try:
        bundle(folder / "bundle", "x86_64")
        files = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=PROJECT).stdout
        run("tar", "-cf", folder / "source.tar", "--ignore-failed-read", "-T", "-", input=files, cwd=PROJECT)
        machine.wait_for_boot()
        machine.send(folder / "bundle", folder / "source.tar", save_letter(folder / "l.png", "L"))
        machine("mkdir source && tar -xf source.tar -C source")
        machine(f"sudo install -D -m 644 /dev/stdin {DROP_IN}", input=PATIENT)
        yield machine
    finally:
        qemu.kill()
        qemu.wait()


def model_file(path, sharpness=20):
    path.write_bytes(reference_model(sharpness=sharpness).to_bytes())
    return path


def test_a_refusal_changes_nothing(pi):
    assert "run it with sudo" in pi.refuses("source/deploy/install.sh")
    pi("install -D /dev/stdin armhf/dpkg", input="#!/bin/sh\necho armhf\n")
    assert "no 32-bit build" in pi.refuses("sudo env PATH=$PWD/armhf:$PATH source/deploy/install.sh")
    assert "no such user" in pi.refuses("sudo source/deploy/install.sh --teacher ana")
    pi("! id fingerspell && ! test -e /opt/fingerspell")


def test_one_command_takes_a_fresh_system_to_a_running_service(pi):
    assert "Fingerspell is running" in pi("cd source && sudo deploy/install.sh")
    assert pi("find source ! -user teacher") == ""
    assert (pi.show("ActiveState"), pi.show("UnitFileState")) == ("active", "enabled")
    assert pi.status()["model"] == "shipped-lsm"
    assert json.loads(pi("fingerspell read --json l.png"))["text"] == "L"


def test_it_has_no_privileges_and_still_reaches_the_screen_and_a_camera(pi):
    process = pi(f"cat /proc/{pi.show('MainPID')}/status").replace("\t", " ").splitlines()
    assert {"CapBnd: 0000000000000000", "NoNewPrivs: 1", "Seccomp: 2"} <= set(process)
    assert pi(f"ps -o user:20= {pi.show('MainPID')}") == "fingerspell"
    assert pi("systemctl is-active getty@tty1", check=False) == "inactive"
    assert "camera" in pi.status()["faults"]
    assert int(pi("tr -d '\\0' </dev/fb0 | wc -c")) > 1_000_000, "the fault must be on the screen"

    pi("sudo modprobe vivid && sudo udevadm settle && fingerspell settings set camera /dev/video0")
    pi.wait(lambda: pi.status()["frames"] > 1)
    assert not {"camera", "hdmi"} & set(pi.status()["faults"])
    pi("fingerspell settings reset camera")
    assert "camera" in pi("sudo journalctl -u fingerspell -o cat")


def test_a_teacher_swaps_models_and_a_pupil_cannot(pi, tmp_path):
    process = pi.show("MainPID")
    assert "The station is reading with it." in pi.deploy(model_file(tmp_path / "spring.tflite"))
    assert "only the group fingerspell may change" in pi.deploy(tmp_path / "spring.tflite", "pupil")
    assert "only the group fingerspell" in pi.refuses("fingerspell settings set alphabet asl", user="pupil")
    pi("umask 077 && fingerspell settings set language en && fingerspell pupils add Ana")
    assert "Permission denied" in pi.refuses("ls /var/lib/fingerspell/progress", user="pupil")
    assert pi("find /var/lib/fingerspell ! -group fingerspell -o ! -perm -g=rw") == ""
    assert (pi.status()["model"], pi.show("MainPID")) == ("spring", process)


def test_an_upgrade_needs_no_network_and_keeps_what_is_stored(pi):
    stored, release = pi.stored(), pi("realpath /opt/fingerspell/current")
    pi("cp /var/cache/apt/archives/*.deb bundle/wheels")
    pi("sudo dpkg --purge python3-luma.oled python3-luma.core")
    pi("sudo sh -c 'rm -r /var/cache/apt/archives/*.deb /var/cache/apt/*.bin /var/lib/apt/lists/*'")
    assert "Fingerspell is running" in pi(INSTALL_OFFLINE)
    assert pi("realpath /opt/fingerspell/current") != release
    assert (pi.stored(), pi.status()["model"]) == (stored, "spring")


def test_a_failed_upgrade_leaves_the_old_version_running(pi):
    installed = "ls /opt/fingerspell/releases; realpath /opt/fingerspell/current; systemctl cat fingerspell"
    before, process = pi(installed), pi.show("MainPID")
    install = INSTALL_OFFLINE.replace("bundle/", "broken/")

    pi("cp -r bundle broken && truncate -s 1000 broken/wheels/tomlkit*")
    assert "a wheel is missing or damaged" in pi.refuses(install)
    assert (pi(installed), pi.show("MainPID")) == (before, process)

    pi("cp bundle/wheels/tomlkit* broken/wheels")
    pi("sed -i '/^ExecStart=/s/$/ --broken/' broken/systemd/fingerspell.service")
    assert pi.refuses(install).endswith("The upgrade failed. The old version is still in place.")
    assert (pi(installed), pi.show("ActiveState"), pi.status()["model"]) == (before, "active", "spring")


def test_it_outlasts_a_full_card_a_read_only_card_and_a_power_cut(pi, tmp_path):
    model, stored = model_file(tmp_path / "autumn.tflite", 30), pi.stored()
    pi("fallocate -l 4G filler; sync; cat /dev/zero >>filler; true")
    assert "the card is full" in pi.deploy(model)
    pi("rm filler && sync && echo u | sudo tee /proc/sysrq-trigger")
    pi.wait(lambda: "Read-only" in pi("touch probe", check=False))
    assert "the card is read-only" in pi.deploy(model)
    pi("sudo systemctl restart fingerspell")
    assert pi.status()["model"] == "spring"

    pi("echo b | sudo tee /proc/sysrq-trigger", check=False)
    pi.wait_for_boot()
    assert (pi.stored(), pi.status()["model"]) == (stored, "spring")
    assert pi("systemctl is-active getty@tty1", check=False) == "inactive"


def test_uninstalling_keeps_what_is_stored_until_it_is_purged(pi):
    stored = pi.stored()
    pi("sudo source/deploy/install.sh --uninstall")
    pi("! test -e /opt/fingerspell && ! test -L /usr/local/bin/fingerspell && ! pgrep -u fingerspell")
    assert (pi.stored(), pi.show("LoadState"), pi(f"cat {DROP_IN}")) == (stored, "not-found", PATIENT.strip())
    pi.wait(lambda: pi("systemctl is-active getty@tty1", check=False) == "active")
    pi("sudo source/deploy/install.sh --uninstall --purge")
    pi("! test -e /var/lib/fingerspell && ! id fingerspell && ! getent group fingerspell")


def test_the_playbook_installs_and_configures_and_then_changes_nothing(pi, tmp_path):
    variables = {
        "ansible_user": "teacher",
        "ansible_python_interpreter": "/usr/bin/python3",
        "fingerspell_bundle": str(pi.config.with_name("bundle")),
        "fingerspell_install_options": ["--no-hdmi"],
        "fingerspell_model": model_file(tmp_path / "summer.tflite").name,
        "fingerspell_settings": {"activity": "learn", "displays": ["oled"]},
    }
    (inventory := tmp_path / "room.json").write_text(json.dumps({"stations": {"hosts": {"pi": variables}}}))
    for is_first in (True, False):
        result = playbook(inventory, pi.config, timeout=SLOW_SECONDS)
        assert result.returncode == 0 and ("changed=0" in result.stdout) != is_first, result.stdout
    assert (pi.status()["model"], pi.status()["activity"]) == ("summer", "learn")
    assert pi("systemctl is-active getty@tty1") == "active"
