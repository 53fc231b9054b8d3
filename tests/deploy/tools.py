"""What the tests on other machines share."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from appliance.alphabets import shipped_alphabet
from appliance.drawn.rendering import draw_hand, place
from appliance.drawn.signer import WALL

PROJECT = Path(__file__).parents[2]
PATIENCE_SECONDS = 120


def need(program):
    """The program's path. Without it the test is skipped, but in CI, which must run them all, it fails."""
    folders = [Path(sys.executable).parent, os.environ["PATH"], "/usr/sbin", "/lib/systemd"]
    return shutil.which(program, path=os.pathsep.join(map(str, folders))) or missing(program)


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def run(*command, check=True, timeout=600, **options):
    """Standard output and error come back together, as `.stdout`."""
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    result = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=timeout,
        **options,
    )
    assert result.returncode == 0 or not check, result.stdout
    return result


def wait_for(condition, seconds=PATIENCE_SECONDS, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(pause)
    return value


@contextlib.contextmanager
def own_cgroup():
    """For a systemd, which rearranges the one that it starts in."""
    mounts = run(need("findmnt"), "-nt", "cgroup2", "-o", "TARGET", check=False).stdout.split()
    if os.geteuid() or not mounts:
        missing("root and cgroup2")
    own = Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip()
    (path := Path(mounts[0], own, f"fingerspell-test-{os.getpid()}")).mkdir()
    try:
        yield path
    finally:
        wait_for(lambda: "populated 0" in (path / "cgroup.events").read_text())
        for folder, _, _ in os.walk(path, topdown=False):
            Path(folder).rmdir()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def ssh_config(path, ports, key, host_key):
    """Write a client's configuration that knows each named host as a port on loopback."""
    known = path.with_name("known_hosts")
    known.write_text(f"station {host_key.read_text()}")
    hosts = "".join(f"Host {name}\nPort {port}\n" for name, port in ports.items())
    path.write_text(
        f"{hosts}Host *\nHostName 127.0.0.1\nHostKeyAlias station\nUserKnownHostsFile {known}\n"
        f"IdentityFile {key}\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"
    )
    return path


def playbook(inventory, config, *arguments, timeout=600):
    """Run the real playbook, with Ansible's own files kept beside the inventory."""
    environment = os.environ | {
        "ANSIBLE_HOME": str(inventory.parent / "ansible"),
        "ANSIBLE_SSH_ARGS": f"-F {config}",
        "ANSIBLE_TIMEOUT": str(PATIENCE_SECONDS),
        "LC_ALL": "C.UTF-8",
    }
    command = [need("ansible-playbook"), "-i", inventory, PROJECT / "deploy/stations.yml", *arguments]
    return run(*command, check=False, env=environment, timeout=timeout)


def pins(name):
    """One of the lists in deploy/pins.sh."""
    return run("bash", "-c", f'source deploy/pins.sh; echo "${{{name}[@]}}"', cwd=PROJECT).stdout.split()


def system_root(kind, system):
    """A Debian system from make_root.sh. It is kept until that script or the pins change."""
    need("mmdebstrap")
    if os.geteuid():
        missing("root")
    script = Path(__file__).with_name("make_root.sh")
    root = Path(os.environ.get("FINGERSPELL_ROOTS", PROJECT / "build/roots"), f"{kind}-{system}")
    recipe = script.read_text() + (PROJECT / "deploy/pins.sh").read_text()
    if not (root / "recipe").exists() or (root / "recipe").read_text() != recipe:
        root.parent.mkdir(parents=True, exist_ok=True)
        run(script, kind, system, root, timeout=3600)
        (root / "recipe").write_text(recipe)
    return root


def bundle(folder, processor):
    run(PROJECT / "deploy/bundle.sh", folder, processor, env=os.environ | {"PYTHON": sys.executable})
    return folder


def save_letter(path, letter):
    """A picture of the drawn hand as it holds an LSM letter."""
    pixels = np.full((480, 640, 3), WALL, np.uint8)
    draw_hand(pixels, place(shipped_alphabet("lsm").poses[letter], (320, 380), 110))
    Image.fromarray(pixels[..., ::-1]).save(path)
    return path


def find_python(version):
    """An interpreter such as 3.13, from the search path or from pyenv."""
    candidates = [shutil.which(f"python{version}")]
    if shutil.which("pyenv"):
        candidates += Path(run("pyenv", "root").stdout.strip()).glob(f"versions/{version}.*/bin/python")
    # A pyenv shim is on the path even when it leads nowhere, and Debian's Python may lack venv's pip.
    working = (
        path
        for path in candidates
        if path and not run(path, "-m", "ensurepip", "--version", check=False).returncode
    )
    return next(working, None) or missing(f"Python {version}")
