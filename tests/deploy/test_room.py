"""`fingerspell room`, through a real sshd for each station."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from appliance.classroom.progress import Progress
from appliance.station.home import Home
from tests.classroom.practice import practise
from tests.deploy.tools import PROJECT, free_port, need, run, ssh_config, wait_for


@pytest.fixture
def config(tmp_path):
    """The hosts `one` and `two` are stations, and nothing answers for `off`."""
    sshd, ports = need("sshd"), {name: free_port() for name in ("one", "two", "off")}
    for key in ("host", "id"):
        run(need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    path, servers = ssh_config(tmp_path / "config", ports, tmp_path / "id", tmp_path / "host.pub"), []
    variables = f"HOME={tmp_path} PYTHONPATH={PROJECT} PATH={Path(sys.executable).parent}:/usr/bin:/bin"
    try:
        for name in ("one", "two"):
            (settings := tmp_path / f"{name}.sshd").write_text(
                f"ListenAddress 127.0.0.1:{ports[name]}\nHostKey {tmp_path}/host\nPidFile none\n"
                f"StrictModes no\nAuthorizedKeysFile {tmp_path}/id.pub\n"
                f"SetEnv FINGERSPELL_HOME={tmp_path}/{name} {variables}\n"
            )
            servers.append(subprocess.Popen([sshd, "-D", "-f", settings, "-E", tmp_path / "sshd.log"]))
            wait_for(lambda name=name: run("ssh", "-F", path, name, "true", check=False).returncode == 0)
        yield path
    finally:
        for server in servers:
            server.terminate()
            server.wait(60)


def test_each_station_that_answers_gets_the_whole_class(fingerspell, config, tmp_path):
    one, two = (Progress(Home.at(tmp_path / name).progress) for name in ("one", "two"))
    for progress, names in ((one, ["Ana"]), (two, ["Ana", "Leo"])):
        progress.add(names)
        practise(progress, "Ana", "A", "+")
    status, output, error = fingerspell(
        "room", "-F", config, "one", "off", "two", "--save", tmp_path / "all.zip"
    )
    outcomes = [line for line in output.splitlines() if not line.startswith(" ")]
    assert outcomes == ["off: FAILED: no connection; try: ssh off", "one: ok", "two: ok"]
    assert (status, "not merged: off" in error, Home.find().folder.exists()) == (1, True, False)
    fingerspell("restore", tmp_path / "all.zip")
    for progress in (one, two, Progress(Home.find().progress)):
        assert (progress.pupils(), progress.tallies("Ana")["lsm"]["A"].right) == (["Ana", "Leo"], 2)
