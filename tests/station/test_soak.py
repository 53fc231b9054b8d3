"""A long day in one process. Only the hardware and the camera's clock are fake."""

import gc
import itertools
import threading
import time
import types
import urllib.request
from pathlib import Path

import pytest

from appliance.alphabets import load_alphabet
from appliance.bench.scenes import as_from_a_camera
from appliance.devices.cameras import pi
from appliance.drawn.performance import Performance
from appliance.drawn.signer import DrawnSigner
from appliance.frame import Frame
from appliance.station import daemon
from appliance.station.meter import Meter
from tests.station.classroom import signing
from tests.station.faults import FAULTS

FRAMES = 200_000
SWAPS = 50
FPS = 30
FLAT_MB = 4  # what the allocator's own rise and fall needs; a leak of 40 bytes a frame exceeds it


def resident_mb():
    gc.collect()
    return int(Path("/proc/self/status").read_text().partition("RssAnon:")[2].split()[0]) / 1000


def open_files():
    """The fewest of several looks, since the devices open a file for a moment to check it."""
    counts = []
    for _ in range(10):
        counts.append((len(list(Path("/proc/self/fd").iterdir())), threading.active_count()))
        time.sleep(0.05)
    return tuple(map(min, zip(*counts, strict=True)))


@pytest.mark.slow
def test_200_000_frames_with_every_fault_and_50_swaps_leave_memory_and_files_flat(room, monkeypatch):
    signer = DrawnSigner(Performance(load_alphabet("lsm"), "NIÑO"))
    word = [frame.pixels for frame in as_from_a_camera(signer.frames(FPS))]
    nobody = [frame.pixels for frame in as_from_a_camera([Frame(signing(""), 0)] * 10)]
    day = itertools.cycle(word + nobody * (len(word) * 3 // 10))  # a hand for a quarter of the time
    clock, turn = itertools.count(), threading.Semaphore()
    counts = {"hand": 0, "idle": 0}

    def film():
        """As fast as the station reads, and no faster."""
        turn.acquire(timeout=0.5)
        return signing(room.letter) if room.letter else next(day)

    def note(meter, *arguments, real=Meter.note):
        real(meter, *arguments)
        counts["hand"] += bool(room.station and room.station.view.letter and not room.station.view.idle)
        counts["idle"] += bool(room.station and room.station.view.idle)
        turn.release()

    monkeypatch.setattr(pi, "time", types.SimpleNamespace(monotonic=lambda: next(clock) / FPS))
    monkeypatch.setattr(Meter, "note", note)
    monkeypatch.setattr(daemon, "TEND_SECONDS", 0.25)
    room.ribbon.film = film
    room.set(displays="oled,hdmi,page", page_port=0, idle_seconds=8)
    room.start()
    memory, files = [], []
    for swap, fault in zip(range(1, SWAPS + 1), itertools.cycle(FAULTS)):
        model = room.install(f"swap-{swap}")
        room.until(lambda model=model: room.status.model == model.name)
        room.sign("L")
        with fault(room) as kind:
            room.until(lambda kind=kind: kind in room.view.faults)
        room.until(lambda: not room.view.faults)
        room.sign("Y")
        room.press(2)
        page = urllib.request.Request(
            room.status.devices["page"] + "screen?after=0", headers={"X-Fingerspell": "1"}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(page) as answer:
            assert answer.read().startswith(b"\xff\xd8")
        room.letter = ""
        while (frames := room.status.frames) < FRAMES * swap // SWAPS:
            room.until(lambda frames=frames: room.status.frames > frames)
            time.sleep(0.5)
        memory.append(resident_mb())
        files.append(open_files())
        print(f"{room.status.frames} frames, {counts}: {memory[-1]:.1f} MB; files and threads {files[-1]}")

    # By the end of the second round of faults, every cache has been filled.
    settled = 2 * len(FAULTS)
    assert max(memory[settled:]) - max(memory[:settled]) < FLAT_MB
    assert files[-1] == files[0]
    assert min(counts.values()) > FRAMES // 20
