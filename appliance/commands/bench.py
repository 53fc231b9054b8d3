"""`fingerspell bench`"""

import argparse
import contextlib
import importlib.util
import itertools
import json
import os
import shlex
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from appliance.alphabets import Alphabet
from appliance.bench import machine, scenes
from appliance.bench.contenders import PAPER_SETTINGS, Contender, Ours, Paper
from appliance.bench.delays import signer_delays
from appliance.bench.live import live_run
from appliance.bench.race import Clips, race
from appliance.bench.table import as_markdown
from appliance.commands.options import add_model_options, chosen_model
from appliance.devices import board
from appliance.devices.cameras import CAMERA_NAMES, camera_frames, is_video
from appliance.errors import FingerspellError
from appliance.frame import Frame
from appliance.media import list_media
from appliance.reading.model import Model
from appliance.reading.pipeline import Pipeline
from appliance.station.settings import Settings
from appliance.vision.tracker import open_tracker

MOST_REPEATS = 100
MOST_MINUTES = 24 * 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no clip or camera it uses the drawn hand and an empty room."
    add = parser.add_argument
    add("clips", nargs="*", type=Path, metavar="CLIP", help="videos, pictures or folders, measured together")
    add("--camera", help=f"measure on a live camera: {CAMERA_NAMES}")
    add_model_options(parser, several=True)
    add("--threads", type=_counts, metavar="N[,N...]", help="thread counts to compare (default: 1)")
    add("--frames", type=int, default=600, metavar="N", help="the most to take from each clip or the camera")
    add("--repeats", type=int, default=3, metavar="N", help="how often to measure each scene (default: 3)")
    add("--sustain", type=float, default=0, metavar="MINUTES", help="then run live, and watch the heat")
    add("--json", action="store_true", help="print JSON in place of the Markdown tables")


def run(args: argparse.Namespace) -> int:
    if args.frames < 1:
        raise FingerspellError("--frames: give a number from 1 up")
    if not 1 <= args.repeats <= MOST_REPEATS:
        raise FingerspellError(f"--repeats: give a number from 1 to {MOST_REPEATS}")
    if not 0 <= args.sustain <= MOST_MINUTES:
        raise FingerspellError(f"--sustain: give minutes, up to {MOST_MINUTES}")
    models = [chosen_model(args, path) for path in args.model or [None]]
    alphabet = models[0].manual_alphabet
    counts = args.threads or [1]
    contenders: list[Contender] = [_ours(*pair) for pair in itertools.product(models, counts)]
    contenders.append(Ours(f"{contenders[0].name}, no skipping", models[0], counts[0], False))
    if importlib.util.find_spec("mediapipe"):
        contenders += [Paper(name) for name in PAPER_SETTINGS]

    station_threads = counts[0] if args.threads else Settings().threads
    live = contenders[0] if station_threads == counts[0] else _ours(models[0], station_threads)

    if sys.stderr.isatty():
        print("Measuring. On a Pi this takes minutes; --repeats 1 is quicker.", file=sys.stderr)
    first_temperature = board.temperature_celsius()
    results = {
        "command": shlex.join(["fingerspell", *sys.argv[1:]]),
        "machine": machine.details(),
        "repeats": args.repeats,
        "scenes": {name: race(contenders, clips, args.repeats) for name, clips in _scenes(args, alphabet)},
        "models": [
            {
                "name": Path(model.name).name,
                **signer_delays(Pipeline(model, open_tracker())),
                **machine.fresh_process(model),
            }
            for model in models
        ],
        "live_name": live.name,
        "live": _live(args, live, alphabet),
        "temperature_celsius": [first_temperature, board.temperature_celsius()],
        "throttling": board.throttling(),
    }
    print(json.dumps(results, ensure_ascii=False) if args.json else as_markdown(results))
    return 0


def _ours(model: Model, threads: int) -> Ours:
    return Ours(f"{Path(model.name).name}, {threads} thread{'s' * (threads > 1)}", model, threads)


def _scenes(args: argparse.Namespace, alphabet: Alphabet) -> Iterator[tuple[str, Clips]]:
    def filmed(frames: Iterator[Frame]) -> Iterator[Frame]:
        return scenes.as_from_a_camera(itertools.islice(frames, args.frames))

    def from_the_camera() -> Iterator[Iterator[Frame]]:
        with contextlib.closing(camera_frames(args.camera, alphabet=alphabet)) as frames:
            yield itertools.islice(frames, args.frames)

    if args.clips:
        paths = list(list_media(args.clips))
        yield "clips", lambda: (filmed(scenes.recording(path)) for path in paths)
    if args.camera:
        yield "camera", from_the_camera
    if not (args.clips or args.camera):
        yield "drawn hand", lambda: [filmed(scenes.drawn_signer(alphabet).frames(scenes.FPS))]
        yield "empty room", lambda: [filmed(scenes.empty_room())]


def _live(args: argparse.Namespace, contender: Contender, alphabet: Alphabet) -> list[dict[str, Any]]:
    """A live camera is always run live, for as long as it takes to give `--frames`."""
    frames: Generator[Frame, None, None]
    if args.camera and not is_video(args.camera):
        frames = camera_frames(args.camera, alphabet=alphabet)
    elif args.sustain:
        clips = next(_scenes(args, alphabet))[1]
        frames = scenes.on_a_loop(itertools.chain.from_iterable(clips()))
    else:
        return []
    with contextlib.closing(frames):
        return live_run(contender, frames, 60 * args.sustain or args.frames / scenes.FPS)


def _counts(text: str) -> list[int]:
    most = 4 * (os.cpu_count() or 1)
    if not all(part.strip().isdecimal() and 1 <= int(part) <= most for part in text.split(",")):
        raise argparse.ArgumentTypeError(f"give numbers from 1 to {most}, such as 1,2,4")
    return [int(part) for part in text.split(",")]
