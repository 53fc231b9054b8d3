"""A change that is killed, or races another, leaves the old state or the new one, whole."""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.station.settings import load_settings
from tests.station.networks import reference_model


def state(home):
    """All that a station starting now would use. It fails on anything that is not whole."""
    settings = load_settings(home.settings)
    opened = ModelStore(home.models).open(settings.alphabet, lambda model: model)
    assert not opened.fault
    return settings, opened.value.network


def start(home, *arguments):
    command = [sys.executable, "-m", "appliance", *map(str, arguments)]
    environment = {**os.environ, "FINGERSPELL_HOME": str(home.folder)}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, start_new_session=True)


def finish(process):
    process.communicate(timeout=120)
    return process.returncode


@pytest.fixture
def home(tmp_path):
    home = Home.at(tmp_path / "home")
    ModelStore(home.models).add(reference_model(), "old")
    home.settings.write_text("# Room 4\nrotation = 90\n")
    return home


@pytest.mark.parametrize(
    "command",
    ["model install asl.tflite", "model use shipped-lsm", "model rollback", "settings set rotation 180"],
)
def test_a_kill_at_each_line_that_writes(home, tmp_path, command):
    (tmp_path / "asl.tflite").write_bytes(reference_model("asl").to_bytes())
    killer = Path(__file__).with_name("killer.py")
    subprocess.run(
        [sys.executable, killer, home.folder, "copies", *command.split()], cwd=tmp_path, check=True
    )
    copies = sorted((tmp_path / "copies").iterdir(), key=lambda path: int(path.name))
    states = [state(Home.at(copy)) for copy in copies]
    old, new = state(home), states[-1]
    switch = states.index(new)
    assert switch > 20
    assert states == [old] * switch + [new] * (len(states) - switch)


def test_the_next_install_clears_what_a_killed_one_left(home, tmp_path):
    (home.models / ".abc.unfinished").write_bytes(b"half")
    assert finish(start(home, "model", "use", "old")) == 0
    assert [path.name for path in home.models.iterdir()] == ["lsm.1.old.tflite"]


def test_installs_at_once_are_all_kept_and_one_of_them_wins(home, tmp_path):
    models = [reference_model("lsm", 21), reference_model("lsm", 22), reference_model("asl", 23)]
    for number, model in enumerate(models):
        (tmp_path / str(number)).write_bytes(model.to_bytes())
    store = ModelStore(home.models)
    # Held back until each has passed its trial, so that they do meet.
    with store.changing():
        installs = [start(home, "model", "install", tmp_path / str(n), "--name", "new") for n in range(3)]
        for install in installs:
            install.stdout.readline()
    assert [finish(install) for install in installs] == [0, 0, 0]
    kept = [store.find(name).path.read_bytes() for name in ("new", "new-2", "new-3")]
    assert sorted(kept) == sorted(model.to_bytes() for model in models)
    assert kept[-1].startswith(state(home)[1])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["model", "settings"])
def test_200_kills_at_random_moments(home, tmp_path, kind):
    chance, outcomes, path = random.Random(5), Counter(), tmp_path / "new.tflite"
    # Most of a command's time goes on starting. So that kills fall on both sides of its write, and within
    # it, the next is later after one that came too early, and earlier after one that came too late.
    seconds = 0.05
    while outcomes["killed"] < 200:
        settings, network = old = state(home)
        if kind == "model":
            model = reference_model(sharpness=chance.uniform(20, 40))
            path.write_bytes(replace(model, attachments={"padding": chance.randbytes(500_000)}).to_bytes())
            process, new = start(home, "model", "install", path), (settings, model.network)
            if chance.random() < 0.8:
                process.stdout.readline()  # the trial has ended
        else:
            idle = settings.idle_seconds + 1
            process = start(home, "settings", "set", "idle_seconds", idle)
            new = (replace(settings, idle_seconds=idle), network)
        time.sleep(seconds * chance.uniform(0.5, 1.5))
        os.killpg(process.pid, signal.SIGKILL)
        outcomes["killed"] += finish(process) == -signal.SIGKILL
        assert state(home) in (old, new)
        outcomes["old" if state(home) == old else "new"] += 1
        seconds *= 1.1 if state(home) == old else 0.85
    print(dict(outcomes))
    assert min(outcomes["old"], outcomes["new"]) >= 20
    assert home.settings.read_text().startswith("# Room 4\n")
