import contextlib
import io
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from appliance.classroom.progress import Progress
from appliance.classroom.years import archives
from appliance.station import backup_file
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.station.settings import load_settings
from appliance.teacher import backups, pupils
from appliance.teacher.receipt import recover
from tests.classroom.practice import practise
from tests.station.networks import reference_model

KILLER = Path(__file__).parents[1] / "station/killer.py"


def furnish(home, name, tries=3):
    progress = Progress(home.progress)
    progress.add([f"{name} last year"])
    pupils.start_year(home)
    progress.add([name])
    practise(progress, name, "A", "+" * tries)
    ModelStore(home.models).add(reference_model(sharpness=20 + len(name)), name)
    home.settings.write_text(f"# {name}\nidle_seconds = {len(name)}\n")
    return home


def state(home):
    """All that a station starting now would use."""
    assert recover(home) == ""
    years = [Progress(home.progress), *archives(home.progress).values()]
    for year in years:
        year.check()
    return {
        "pupils": [{name: year.tallies(name) for name in year.pupils()} for year in years],
        "settings": load_settings(home.settings),
        "words": home.words.exists() and home.words.read_text(),
        "models": {path.name: path.read_bytes() for path in home.models.iterdir()},
    }


@pytest.fixture
def home():
    home = furnish(Home.find(), "Ana")
    home.words.write_text("SOL\n")
    return home


@pytest.fixture
def other(tmp_path):
    other = furnish(Home.at(tmp_path / "other"), "Leonor")
    backups.save_backup(other, tmp_path / "other.zip")
    return other


def test_a_restore_brings_back_everything_and_nothing_else(fingerspell, home, other, tmp_path, monkeypatch):
    before = state(home)
    assert fingerspell("backup", tmp_path / "home.zip")[0] == 0
    assert (tmp_path / "home.zip").stat().st_mode & 0o777 == 0o600
    assert fingerspell("restore", tmp_path / "other.zip")[0] == 0
    assert state(home) == state(other)
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path / "new card"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "home.zip").read_bytes())))
    assert fingerspell("restore", "-")[0] == 0
    assert state(Home.find()) == before
    assert not Progress(Home.find().progress).path.stat().st_mode & 0o077


def test_a_backup_of_format_1_opens_whole(fingerspell):
    assert fingerspell("restore", Path(__file__).with_name("fixtures") / "backup-1.zip")[0] == 0
    shown = [
        fingerspell(*command.split())[1] for command in ("pupils", "settings get rotation", "words show")
    ]
    assert shown == ["Ángel Ruiz\nZoe\n", "90\n", "NIÑO\n"]
    assert ModelStore(Home.find().models).active("lse").name == "vowels"


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_killed_writers_journal_cannot_corrupt_what_is_restored(
    fingerspell, home, other, tmp_path, is_damaged
):
    path = Progress(home.progress).path
    journal = path.with_name(f"{path.name}-journal")
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA synchronous = OFF")  # so that the journal is complete at once
        connection.execute("DELETE FROM names")
        stale = journal.read_bytes()
    journal.write_bytes(stale)
    if is_damaged:
        path.write_bytes(b"junk" * 5000)
    assert fingerspell("restore", tmp_path / "other.zip")[0] == 0
    assert state(home) == state(other)


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def described(members, version=1):
    return zipped(**{backup_file.DESCRIPTION: json.dumps({"format": version, "whole": True}), **members})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a station's backup"),
        (zipped(notes="x"), "not a station's backup"),
        (described({})[:-9], "cut short"),
        (described({}, version=2), "upgrade Fingerspell"),
        (described({"../outside": "x"}), "damaged"),
        (described({"words.txt": "MAR", backup_file.PROGRESS: "junk" * 999}), "damaged"),
        (described({"words.txt": "MAR"}).replace(b"MAR", b"MAL"), "damaged"),
        (described({"words.txt": "x" * 200_001}), "more than a station can"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_backup_is_named_and_changes_nothing(fingerspell, home, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(backup_file, "LARGEST_BYTES", 200_000)
    before = state(home)
    (tmp_path / "bad.zip").write_bytes(content)
    status, _, error = fingerspell("restore", tmp_path / "bad.zip")
    assert (status, error.startswith(f"fingerspell: {tmp_path}/bad.zip: "), cause in error) == (1, True, True)
    assert (state(home), home.unpacked.exists()) == (before, False)


def test_a_backup_never_replaces_another_kind_of_file_or_holds_a_damaged_class(fingerspell, home, tmp_path):
    assert "something else has that name" in fingerspell("backup", home.words)[2]
    assert [fingerspell("backup", tmp_path / "a.zip")[0] for _ in range(2)] == [0, 0]
    sound = (tmp_path / "a.zip").read_bytes()
    with Progress(home.progress).path.open("r+b") as file:
        file.seek(4096 * 3)
        file.write(b"junk" * 1024)
    assert f"{home.progress}/progress.sqlite: it is damaged" in fingerspell("backup", tmp_path / "a.zip")[2]
    assert (tmp_path / "a.zip").read_bytes() == sound


@pytest.mark.parametrize(
    ("command", "stride"),
    [
        ("restore other.zip", 41),
        ("merge other.zip", 29),
        *(pytest.param(each, 1, marks=pytest.mark.slow) for each in ("restore other.zip", "merge other.zip")),
    ],
)
def test_a_kill_at_any_line_leaves_the_old_state_or_the_new(home, other, tmp_path, command, stride):
    subprocess.run(
        [sys.executable, KILLER, home.folder, "copies", *command.split()],
        cwd=tmp_path,
        env=os.environ | {"KILL_STRIDE": str(stride)},
        check=True,
    )
    copies = sorted((tmp_path / "copies").iterdir(), key=lambda path: int(path.name))
    states = [state(Home.at(copy)) for copy in copies]
    old, new = state(home), states[-1]
    switch = states.index(new)
    assert switch > 3
    assert states == [old] * switch + [new] * (len(states) - switch)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["restore", "merge"])
def test_60_kills_at_random_moments(home, tmp_path, command):
    """These also fall inside SQLite's own writing."""
    backups.save_backup(furnish(Home.at(tmp_path / "big"), "Leonor", tries=100_000), tmp_path / "big.zip")

    def start():
        shutil.rmtree(copy := tmp_path / "copy", ignore_errors=True)
        environment = os.environ | {"FINGERSPELL_HOME": str(shutil.copytree(home.folder, copy))}
        arguments = [sys.executable, "-m", "appliance", command, tmp_path / "big.zip"]
        return subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL), Home.at(copy)

    began = time.monotonic()
    process, copy = start()
    assert process.wait() == 0
    seconds, old, new = time.monotonic() - began, state(home), state(copy)
    chance, kills = random.Random(0), 0
    while kills < 60:
        process, copy = start()
        time.sleep(seconds * chance.uniform(0.5, 1.1))
        process.kill()
        kills += process.wait() == -signal.SIGKILL
        assert state(copy) in (old, new)
        seconds *= 1.05 if state(copy) == old else 0.95
