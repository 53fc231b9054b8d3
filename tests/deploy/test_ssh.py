"""deploy.sh and the playbook, through a real sshd to a running daemon."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from appliance.station.home import Home
from appliance.station.settings import load_settings
from appliance.station.status import read_status
from tests.deploy.tools import PROJECT, free_port, need, playbook, run, ssh_config, wait_for
from tests.station.networks import picture_network, reference_model


@pytest.fixture
def station(tmp_path):
    """A daemon that the host `pi` reaches. Nothing answers for the host `off`."""
    sshd, ports = need("sshd"), {"pi": free_port(), "off": free_port()}
    for key in ("host", "id"):
        run(need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    config = ssh_config(tmp_path / "config", ports, tmp_path / "id", tmp_path / "host.pub")
    with tempfile.TemporaryDirectory() as folder:  # short enough for a socket's path
        home = Home.at(Path(folder))
        home.settings.write_text(f'camera = "{folder}/no-camera"\ndisplays = []\n')
        path = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        (tmp_path / "sshd").write_text(
            f"ListenAddress 127.0.0.1:{ports['pi']}\nHostKey {tmp_path}/host\nPidFile none\n"
            f"AuthorizedKeysFile {tmp_path}/id.pub\nStrictModes no\nAuthenticationMethods publickey\n"
            f"Subsystem sftp internal-sftp\nSetEnv FINGERSPELL_HOME={folder} HOME={tmp_path} PATH={path}\n"
        )
        server = subprocess.Popen([sshd, "-D", "-f", tmp_path / "sshd", "-E", tmp_path / "sshd.log"])
        daemon = subprocess.Popen(
            [sys.executable, "-m", "appliance", "run"], env=os.environ | {"FINGERSPELL_HOME": folder}
        )
        try:
            wait_for(lambda: run("ssh", "-F", config, "pi", "true", check=False).returncode == 0)
            wait_for(lambda: (status := read_status(home)) and status.model == "shipped-lsm")
            yield SimpleNamespace(home=home, config=config, model=lambda: read_status(home).model)
            assert read_status(home).pid == daemon.pid, "the daemon must not have restarted"
        finally:
            for process in (server, daemon):
                process.terminate()
                process.wait(60)


def deploy(station, *arguments):
    return run(PROJECT / "deploy/deploy.sh", "-F", station.config, *arguments, check=False)


def test_a_model_reaches_each_station_that_answers_and_a_bad_one_changes_nothing(station, tmp_path):
    good, bad = tmp_path / "Ana's $(class); 2.tflite", tmp_path / "bad.tflite"
    good.write_bytes(reference_model().to_bytes())
    result = deploy(station, good, "off", "pi")
    outcomes = [line for line in result.stdout.splitlines() if not line.startswith(" ")]
    assert outcomes == [
        "off: FAILED: no connection; try: ssh off",
        "pi: ok",
        f"deploy.sh: {good} was not installed on: off",
    ]
    assert (result.returncode, station.model()) == (1, "ana-s-class-2")

    model = reference_model(sharpness=30)
    for content in (model.to_bytes()[:3000], replace(model, labels=model.labels[::-1]).to_bytes()):
        bad.write_bytes(content)
        result = deploy(station, bad, "pi")
        assert result.returncode == 1 and "pi: FAILED\n    fingerspell: bad.tflite: " in result.stdout
        assert station.model() == "ana-s-class-2"
    assert (deploy(station, bad, "pi", "--force").returncode, station.model()) == (0, "bad")

    run("ssh", "-F", station.config, "pi", "fingerspell model rollback")
    assert station.model() == "ana-s-class-2"


def test_a_plain_model_brings_its_alphabet_and_so_do_the_lines_for_windows(station, tmp_path):
    (plain := tmp_path / "plain.tflite").write_bytes(picture_network())
    result = deploy(station, "--labels", "A E Ñ", "--alphabet=lse", "--name", "vowels", plain, "pi")
    assert result.returncode == 0 and "The station is reading with it." in result.stdout
    assert (station.model(), read_status(station.home).alphabet) == ("vowels", "lse")

    (tmp_path / "asl.tflite").write_bytes(reference_model("asl").to_bytes())
    run("scp", "-F", station.config, tmp_path / "asl.tflite", f"pi:{tmp_path}/spring.tflite")
    run("ssh", "-F", station.config, "pi", "fingerspell", "model", "install", tmp_path / "spring.tflite")
    assert (station.model(), read_status(station.home).alphabet) == ("spring", "asl")


@pytest.mark.slow
def test_the_playbook_sets_model_and_settings_and_then_changes_nothing(station, tmp_path):
    (tmp_path / "spring.tflite").write_bytes(reference_model("asl").to_bytes())
    variables = {
        "ansible_python_interpreter": sys.executable,
        "ansible_remote_tmp": str(tmp_path / "remote"),
        "fingerspell_model": "spring.tflite",
        "fingerspell_settings": {"alphabet": "asl", "gestures": True, "rotation": 90, "displays": []},
    }
    hosts = {"pi": {"fingerspell_own_settings": {"rotation": 180, "displays": ["terminal"]}}}
    (inventory := tmp_path / "room.json").write_text(
        json.dumps({"stations": {"hosts": hosts, "vars": variables}})
    )

    for changes in (2, 0):
        result = playbook(inventory, station.config, "--tags", "configure")
        assert result.returncode == 0 and f"changed={changes} " in result.stdout, result.stdout
    settings = load_settings(station.home.settings)
    assert (settings.gestures, settings.rotation, settings.displays) == (True, 180, ("terminal",))
    wait_for(lambda: station.model() == "spring")
