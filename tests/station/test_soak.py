"""A long day of one daemon, with the console beside it. Only the hardware and the camera's clock are fake."""

import collections
import gc
import itertools
import json
import os
import threading
import time
import urllib.request
from pathlib import Path

import numpy as np
import pytest

from appliance.alphabets import shipped_alphabet
from appliance.bench.scenes import as_from_a_camera
from appliance.devices.cameras import pi
from appliance.drawn.performance import Performance
from appliance.drawn.signer import DrawnSigner
from appliance.frame import Frame
from appliance.station import daemon
from appliance.station.meter import Meter
from appliance.teacher import pupils
from tests.console.serving import console
from tests.station.classroom import PINS, signing
from tests.station.faults import FAULTS

FRAMES = 200_000
SWAPS = 50
FPS = 30
LESSONS = ("learn", "quiz", "words", "read", "free")
CONSOLE_PAGES = ("results", "results/csv", "station", "station/picture.jpg")
JPEG = b"\xff\xd8"
FLAT_MB = 4  # what the allocator's own rise and fall needs; a leak of 40 bytes a frame exceeds it


def resident_mb(process):
    gc.collect()
    return int(Path(f"/proc/{process}/status").read_text().partition("RssAnon:")[2].split()[0]) / 1000


def open_files(process):
    """The fewest of several looks, since the devices open a file for a moment to check it."""
    counts = []
    for _ in range(10):
        counts.append([len(list(Path(f"/proc/{process}/{name}").iterdir())) for name in ("fd", "task")])
        time.sleep(0.05)
    return tuple(map(min, zip(*counts, strict=True)))


def spell_freely(room):
    """With a hand already up, since one that wakes a free station is first led through the greeting."""
    room.letter = "W"
    room.until(lambda: not room.view.idle)
    for activity in ("words", "free"):
        room.set(activity=activity)
        room.until(lambda activity=activity: room.view.activity == activity)


@pytest.fixture
def teacher(room):
    """The console's process and address, and a function that fetches a page as a browser would."""
    pupils.add(room.home, ["Ana", "Leo"])
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )

    def fetch(address, **headers):
        with browser.open(urllib.request.Request(address, headers=headers)) as answer:
            return answer.read()

    with console(room.home) as address:
        fetch(address)
        (process,) = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
        yield process, address.partition("?")[0], fetch


@pytest.mark.slow
def test_200_000_frames_of_lessons_faults_and_swaps_leave_memory_and_files_flat(room, teacher, monkeypatch):
    console_process, console_address, fetch = teacher
    signer = DrawnSigner(Performance(shipped_alphabet("lsm"), "NIÑO"))
    word = [frame.pixels for frame in as_from_a_camera(signer.frames(FPS))]
    nobody = [frame.pixels for frame in as_from_a_camera([Frame(signing(""), 0)] * 10)]
    day = itertools.cycle(word + nobody * (len(word) * 3 // 10))  # a hand for a quarter of the time
    clock, turn = itertools.count(), threading.Semaphore()
    sway, counts = itertools.cycle((0, 1)), collections.Counter()

    def film():
        """As fast as the station reads, and no faster."""
        turn.acquire(timeout=0.5)
        return np.roll(signing(room.letter), next(sway), 1) if room.letter else next(day)

    def note(meter, *arguments, real=Meter.note):
        real(meter, *arguments)
        if view := room.station and room.station.view:
            counts["idle" if view.idle else "letter" if view.letter else "awake"] += 1
            if view.board and not room.letter and meter.frames % 10 == 0:  # a pupil takes the first card
                room.pins.pin(PINS[0]).drive_low()
                room.pins.pin(PINS[0]).drive_high()
        turn.release()

    monkeypatch.setattr(pi.SensorClock, "stamp", lambda *_: next(clock) / FPS)
    monkeypatch.setattr(Meter, "note", note)
    monkeypatch.setattr(daemon, "TEND_SECONDS", 0.25)
    room.ribbon.film = film
    room.set(displays="oled,hdmi,page", page_port=0, idle_seconds=8)
    room.start()
    room.station.listeners.append(lambda line: counts.update([json.loads(line)["event"] + " events"]))
    memory, files = [], []
    for swap, fault, lesson in zip(range(1, SWAPS + 1), itertools.cycle(FAULTS), itertools.cycle(LESSONS)):
        spell_freely(room)
        model = room.install(f"swap-{swap}")
        room.until(lambda model=model: room.status.model == model.name)
        room.sign("L")
        with fault(room) as kind:
            room.until(lambda kind=kind: kind in room.view.faults)
        room.until(lambda: not room.view.faults)
        spell_freely(room)  # it may have fallen asleep while it could read nobody
        room.sign("Y")
        room.press(2)
        assert fetch(room.status.devices["page"] + "screen?after=0", **{"X-Fingerspell": "1"})[:2] == JPEG
        room.set(activity=lesson)
        room.letter = ""
        assert [fetch(console_address + page) for page in CONSOLE_PAGES][-1][:2] == JPEG
        while (frames := room.status.frames) < FRAMES * swap // SWAPS:
            room.until(lambda frames=frames: room.status.frames > frames)
            time.sleep(0.5)
        memory.append([resident_mb(process) for process in ("self", console_process)])
        files.append([open_files(process) for process in ("self", console_process)])
        print(f"{room.status.frames} frames, {dict(counts)}: {memory[-1]} MB; files and threads {files[-1]}")

    # By the end of the second round of faults, every cache has been filled.
    settled = 2 * len(FAULTS)
    assert (np.max(memory[settled:], 0) - np.max(memory[:settled], 0) < FLAT_MB).all()
    assert files[-1] == files[settled]
    assert min(counts["letter"], counts["idle"]) > FRAMES // 50
    assert counts["mark events"] > SWAPS and b"Ana" in fetch(console_address + "results/csv")
    assert not room.status.unsaved
