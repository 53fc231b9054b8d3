"""`fingerspell bench`"""

import argparse
import importlib.util
import itertools
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from appliance.bench import machine, scenes
from appliance.bench.contenders import PAPER_SETTINGS, Contender, Ours, Paper
from appliance.bench.delays import signer_delays
from appliance.bench.race import race
from appliance.bench.table import as_table
from appliance.commands.options import add_model_options, chosen_model
from appliance.devices import board
from appliance.devices.cameras import CAMERA_NAMES, camera_frames
from appliance.errors import FingerspellError
from appliance.frame import Frame
from appliance.media import list_media
from appliance.reading.pipeline import Pipeline
from appliance.vision.tracker import open_tracker


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no clip or camera it uses the drawn hand and an empty room."
    add = parser.add_argument
    add("clips", nargs="*", type=Path, metavar="CLIP", help="videos, pictures or folders, measured together")
    add("--camera", help=f"measure on a live camera: {CAMERA_NAMES}")
    add_model_options(parser, several=True)
    add("--threads", type=_counts, default=[1], metavar="N[,N...]", help="thread counts to compare")
    add("--frames", type=int, default=600, metavar="N", help="the most to take from each clip or the camera")
    add("--json", action="store_true", help="print JSON in place of the table")


def run(args: argparse.Namespace) -> int:
    if args.frames < 1:
        raise FingerspellError("--frames: give a number from 1 up")
    models = [chosen_model(args, path) for path in args.model or [None]]
    contenders: list[Contender] = [
        Ours(f"{Path(model.name).name}, {threads} thread{'s' * (threads > 1)}", model, threads)
        for model, threads in itertools.product(models, args.threads)
    ]
    contenders.append(Ours(f"{contenders[0].name}, no skipping", models[0], args.threads[0], False))
    if importlib.util.find_spec("mediapipe"):
        contenders += [Paper(name) for name in PAPER_SETTINGS]

    first_temperature = board.temperature_celsius()
    results = {
        "machine": machine.details(),
        "scenes": {
            name: race(contenders, (itertools.islice(clip, args.frames) for clip in clips))
            for name, clips in _scenes(args, models[0].alphabet)
        },
        "models": [
            {
                "name": Path(model.name).name,
                **signer_delays(Pipeline(model, open_tracker())),
                **machine.fresh_process(model),
            }
            for model in models
        ],
        "temperature_celsius": [first_temperature, board.temperature_celsius()],
        "throttling": board.throttling(),
    }
    print(json.dumps(results, ensure_ascii=False) if args.json else as_table(results))
    return 0


def _scenes(args: argparse.Namespace, alphabet: str) -> Iterator[tuple[str, Iterable[Iterable[Frame]]]]:
    if args.clips:
        yield "clips", (scenes.as_from_a_camera(scenes.recording(path)) for path in list_media(args.clips))
    if args.camera:
        yield "camera", [camera_frames(args.camera, alphabet=alphabet)]
    if not (args.clips or args.camera):
        yield "drawn hand", [scenes.as_from_a_camera(scenes.drawn_signer(alphabet).frames(scenes.FPS))]
        yield "empty room", [scenes.as_from_a_camera(scenes.empty_room())]


def _counts(text: str) -> list[int]:
    most = 4 * (os.cpu_count() or 1)
    if not all(part.strip().isdecimal() and 1 <= int(part) <= most for part in text.split(",")):
        raise argparse.ArgumentTypeError(f"give numbers from 1 to {most}, such as 1,2,4")
    return [int(part) for part in text.split(",")]
