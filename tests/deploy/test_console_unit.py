"""The console's real unit under a real systemd, in a network of its own. Its user needs test_upgrade.py."""

import os
import subprocess
import sys
from pathlib import Path

from appliance.console.password import set_password
from appliance.station.home import Home
from tests.deploy.tools import PROJECT, need, own_cgroup, run, wait_for

UNIT = PROJECT / "systemd/fingerspell-console.service"
OVERRIDES = """[Service]
ExecStart=
ExecStart={python} -m appliance console --network
Environment=FINGERSPELL_HOME={folder}/home PYTHONPATH={project}
User=
Group=
SupplementaryGroups=
ProtectHome=no
ProtectSystem=no
PrivateTmp=no
RestartSec=0
"""


def test_it_serves_tls_with_one_certificate_comes_back_after_a_kill_and_stops_cleanly(tmp_path):
    def inside(*command, check=True):
        spaces = (f"--pid=/proc/{manager.pid}/ns/pid_for_children", f"--net=/proc/{manager.pid}/ns/net")
        environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path / "run")}
        return run("nsenter", *spaces, *command, env=environment, check=check).stdout.strip()

    def systemctl(*arguments):
        return inside("systemctl", "--user", *arguments, UNIT.name)

    def signs_in():
        options = ("-s", "--noproxy", "*", "--cacert", home.console / "certificate.pem", "-w", "%{http_code}")
        form = ("-d", "password=una+clave", "https://localhost:8443/sign-in")
        return inside(need("curl"), *options, *form, check=False).endswith("303")

    need("systemd")
    set_password(home := Home.at(tmp_path / "home"), "una clave")
    (drop_in := tmp_path / f"units/{UNIT.name}.d").mkdir(parents=True)
    (drop_in / "test.conf").write_text(
        OVERRIDES.format(python=sys.executable, folder=tmp_path, project=PROJECT)
    )
    (tmp_path / "units" / UNIT.name).write_text(UNIT.read_text())
    with (
        own_cgroup() as cgroup,
        subprocess.Popen([Path(__file__).with_name("user_systemd.sh"), cgroup, tmp_path]) as manager,
    ):
        try:
            wait_for((tmp_path / "run/systemd/private").exists)
            inside(need("ip"), "link", "set", "lo", "up")
            systemctl("start")
            wait_for(signs_in, pause=0.3)
            certificate = (home.console / "certificate.pem").read_bytes()
            systemctl("kill", "--signal", "KILL")
            wait_for(lambda: systemctl("show", "--value", "-p", "NRestarts") == "1" and signs_in(), pause=0.3)
            assert (home.console / "certificate.pem").read_bytes() == certificate
            systemctl("stop")
            assert systemctl("show", "--value", "-p", "Result") == "success"
        finally:
            manager.kill()
