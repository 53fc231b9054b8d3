"""What the whole daemon costs, with a 1080p screen and the OLED: `python -m studies.daemon_cost CLIP`.

The screen is a file in place of /dev/fb0, and the OLED is luma's driver on a bus that leads nowhere.
Linux only. The method is in docs/measurements.md.
"""

import argparse
import contextlib
import dataclasses
import itertools
import json
import pickle
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from appliance.bench.machine import peak_memory_mb
from appliance.bench.scenes import as_from_a_camera
from appliance.devices.cameras.camera import Camera
from appliance.devices.cameras.playback import Playback
from appliance.devices.device import Scene
from appliance.devices.displays.framebuffer import Framebuffer, Geometry
from appliance.devices.displays.oled import Oled
from appliance.errors import FingerspellError
from appliance.frame import Frame
from appliance.media import video_frames
from appliance.reading.model import Model, load_model, shipped_model
from appliance.reading.pipeline import Pipeline
from appliance.spelling.events import Transcript
from appliance.station.daemon import Station
from appliance.station.equipment import Equipment
from appliance.station.heap import share_one_heap
from appliance.station.home import Home
from appliance.station.live_pipeline import OneModel
from appliance.station.settings import LiveSettings
from appliance.vision.tracker import open_tracker

HDMI = Geometry(1920, 1080, bits=16, red_bit=11, stride_bytes=3840)  # a Pi's default
MOST_FRAMES = 450  # they are held in memory, at about 1 MB each
IDLE_FROM_SECONDS = 86400.0  # long after any clip
SLICE_SECONDS = 0.001  # between the pauses of a slowed process: a small part of a frame's work
PI_FRAME_SECONDS = 1 / 14  # the best published pace of MediaPipe's hands on a Pi 4


@dataclass(frozen=True)
class DaemonCost:
    frames: int
    bare_cpu_ms: float
    daemon_cpu_ms: float
    """For each frame, in all threads."""
    cpu_ratio: float
    first_frame_seconds: float
    peak_memory_mb: float
    video_peak_memory_mb: float
    """When the daemon itself decodes the clip, which loads FFmpeg."""
    slowdown: float
    slowed_fps: float
    slowed_delay_ms: tuple[float, ...]
    """From capture to the screen: the median in each third of the clip."""
    text: str
    slowed_text: str


def measure_daemon(clip: Path, model_file: Path, rounds: int = 3) -> DaemonCost:
    """Takes twice the clip's length for each round. Call it on the main thread."""
    model = load_model(model_file)
    frames = list(as_from_a_camera(itertools.islice(video_frames(clip), MOST_FRAMES)))
    turns = [(_bare(model, frames), _daemon_cpu_ms(model, frames)) for _ in range(rounds)]
    daemon_ms = statistics.median(cpu_ms for _, cpu_ms in turns)
    slowdown = max(1000 * PI_FRAME_SECONDS / daemon_ms, 1.0)
    with _station(model, lambda: Playback(str(clip), frames, live=True)) as (station, equipment, screen):
        station.step()
        with _slowed(slowdown):
            station.run()
    delays = np.add(screen.delays_seconds, station.shift_seconds)
    thirds = [part for part in np.array_split(delays, 3) if len(part)]
    return DaemonCost(
        len(frames),
        round(statistics.median(bare[0] for bare, _ in turns), 2),
        round(daemon_ms, 2),
        round(statistics.median(cpu_ms / bare[0] for bare, cpu_ms in turns), 2),
        *_fresh_process(clip, model_file, frames),
        _fresh_process(clip, model_file)[1],
        round(slowdown, 1),
        round(station.status().frames / max(frames[-1].seconds - frames[0].seconds, 1e-3), 1),
        tuple(round(1000 * float(np.median(part))) for part in thirds),
        turns[0][0][1],
        " ".join(equipment.words),
    )


def live_peak_memory_mb(model: Model, open_camera: Callable[[], Camera], frames: int) -> float | None:
    """This process's, once a station has read that many frames. Call it first thing in a fresh process."""
    share_one_heap()
    with _station(model, open_camera) as (station, equipment, _):
        while station.status().frames < frames:
            station.step()
            for message in equipment.feed.faults.values():
                raise FingerspellError(message)
    return peak_memory_mb()


class _Screen(Framebuffer):
    def __init__(self, path: Path) -> None:
        path.write_bytes(bytes(HDMI.stride_bytes * HDMI.height))
        super().__init__(str(path), lambda descriptor: HDMI)
        self.delays_seconds: list[float] = []

    def show(self, scene: Scene) -> None:
        super().show(scene)
        if scene.frame:
            self.delays_seconds.append(time.monotonic() - scene.frame.seconds)


class _NoBus:
    def write_i2c_block_data(self, address: int, register: int, data: list[int]) -> None:
        pass


class _Listening(Equipment):
    words: tuple[str, ...] = ()

    def say(self, word: str, language: str) -> None:
        self.words += (word,)


@contextlib.contextmanager
def _station(
    model: Model, open_camera: Callable[[], Camera]
) -> Iterator[tuple[Station, _Listening, _Screen]]:
    with tempfile.TemporaryDirectory() as folder:
        home, screen = Home.at(Path(folder)), _Screen(Path(folder, "fb0"))
        equipment = _Listening(home, open_camera, [screen, Oled(bus=_NoBus())])
        settings = LiveSettings(home.settings, {"alphabet": model.alphabet, "displays": "none"})
        station = Station(home, settings, OneModel(model), equipment)
        try:
            yield station, equipment, screen
        finally:
            station.close()
        for keeper in equipment.keepers:
            if keeper.fault:
                raise FingerspellError(keeper.fault)


def _bare(model: Model, frames: list[Frame]) -> tuple[float, str]:
    """CPU for each frame, and the text. Paced like the daemon, since a processor that rests runs colder."""
    pipeline, transcript = Pipeline(model, open_tracker()), Transcript()
    readings = pipeline.read(iter(Playback("", frames).read, None))
    next(readings)
    started = time.process_time()
    for reading in readings:
        transcript.apply(reading.spelling.events)
    return 1000 * (time.process_time() - started) / max(len(frames) - 1, 1), transcript.text


def _daemon_cpu_ms(model: Model, frames: list[Frame]) -> float:
    with _station(model, lambda: Playback("", frames)) as (station, equipment, screen):
        # Opening the devices and painting the whole screen happen once a day, not once a clip.
        while not (screen.delays_seconds and all(keeper.description for keeper in equipment.keepers)):
            if not station.step():
                break
        before, started = station.status().frames, time.process_time()
        station.run()
        return 1000 * (time.process_time() - started) / max(station.status().frames - before, 1)


@contextlib.contextmanager
def _slowed(factor: float) -> Iterator[None]:
    """Make the loop pay `factor` times over for the CPU that any thread uses, as one slow core would."""
    paid = time.process_time()

    def pay(*_: object) -> None:
        nonlocal paid
        used = time.process_time()
        time.sleep((used - paid) * (factor - 1))
        paid = used
        signal.setitimer(signal.ITIMER_REAL, SLICE_SECONDS)

    before = signal.signal(signal.SIGALRM, pay)
    signal.setitimer(signal.ITIMER_REAL, SLICE_SECONDS)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _fresh_process(clip: Path, model_file: Path, frames: list[Frame] | None = None) -> tuple[float, float]:
    """Seconds from starting Python until the first frame has been read, and the peak memory in MB.

    Given `frames`, they arrive ready-made as a camera's do, and end in an idle spell with its drawn hand.
    """
    command = [sys.executable, "-m", "studies.daemon_cost", "--model", str(model_file)]
    command += ["--once", "piped" if frames else "decoded", "--", str(clip)]
    started = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin
        if frames:
            wall = np.full_like(frames[0].pixels, 128)
            idle = (Frame(wall, IDLE_FROM_SECONDS + count / 10) for count in range(50))
            for frame in (*frames, *idle, None):
                pickle.dump(frame, child.stdin)
        first_frame_at, peak_mb = json.loads(child.communicate()[0])
    return round(first_frame_at - started, 2), peak_mb


def _once(clip: Path, model: Model, piped: bool) -> tuple[float, float | None]:
    share_one_heap()
    decoded = itertools.islice(video_frames(clip), MOST_FRAMES)
    frames = iter(lambda: pickle.load(sys.stdin.buffer), None) if piped else decoded
    with _station(model, lambda: Playback(str(clip), frames, fast=True)) as (station, _, _):
        while station.step() and not station.status().frames:
            pass
        first_frame_at = time.monotonic()
        while station.step():
            time.sleep(0.02)  # for the screens to keep up
    return first_frame_at, peak_memory_mb()


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the daemon with a 1080p screen and the OLED.")
    parser.add_argument("clip", type=Path)
    parser.add_argument("--alphabet", default="lsm")
    parser.add_argument("--model", type=Path, help="in place of the alphabet's shipped one")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--once", choices=("piped", "decoded"), help=argparse.SUPPRESS)
    args = parser.parse_args()
    model_file = args.model or shipped_model(args.alphabet)
    try:
        if args.once:
            print(json.dumps(_once(args.clip, load_model(model_file), args.once == "piped")))
        else:
            cost = measure_daemon(args.clip, model_file, max(args.rounds, 1))
            print(json.dumps(dataclasses.asdict(cost), ensure_ascii=False))
    except FingerspellError as error:
        sys.exit(f"fingerspell: {error}")


if __name__ == "__main__":
    main()
