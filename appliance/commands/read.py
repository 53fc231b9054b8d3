"""`fingerspell read`"""

import argparse
import collections
import json
import math
import os
import queue
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from appliance.commands.options import add_model_options, chosen_model
from appliance.errors import MediaError
from appliance.media import is_picture, list_media, load_picture, video_frames
from appliance.reading.pipeline import Pipeline
from appliance.spelling.events import Transcript, Typed
from appliance.vision.tracker import TRACKERS, open_tracker

ADVISED_SECONDS = 0.3  # a hand is briefly cut off, or blurred, in any video
MOST_THREADS = 4  # each holds its own networks, about 25 MB


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="pictures, videos, or folders of them")
    add_model_options(parser)
    parser.add_argument("--fps", type=_rate, metavar="N", help="thin a video to N frames a second")
    parser.add_argument("--gestures", action="store_true", help="obey the SPACE and DELETE gestures")
    parser.add_argument("--tracker", choices=TRACKERS, default=TRACKERS[0])
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")


def run(args: argparse.Namespace) -> int:
    model = chosen_model(args, args.model)
    idle: queue.SimpleQueue[Pipeline] = queue.SimpleQueue()

    def new_pipeline() -> Pipeline:
        return Pipeline(model, open_tracker(args.tracker), gestures=args.gestures)

    def read(path: Path, videos: bool = False) -> dict[str, Any] | None:
        try:
            pipeline = idle.get_nowait()
        except queue.Empty:
            pipeline = new_pipeline()
        try:
            if is_picture(path):
                return _picture(path, pipeline)
            return _video(path, pipeline, args.fps) if videos else None
        except MediaError as error:
            return {"error": str(error).removeprefix(f"{path}: ")}
        finally:
            idle.put(pipeline)

    idle.put(new_pipeline())  # a bad model or tracker is reported before any file
    files = [(given, path) for given in args.files for path in list_media([Path(given)])]
    failed = False
    # Pictures are read ahead on every core. A video stays on this thread, where Ctrl-C can stop it.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    try:
        for (given, path), ahead in zip(files, pool.map(read, (path for _, path in files)), strict=True):
            result = ahead or read(path, videos=True) or {}
            failed |= "error" in result
            _print(given if path == Path(given) else str(path), result, args.json)
    finally:
        pool.shutdown(cancel_futures=True)
    return int(failed)


def _picture(path: Path, pipeline: Pipeline) -> dict[str, Any]:
    sighting = pipeline.observer.look(load_picture(path))
    text = sighting.shown(pipeline.model.threshold)
    letters = [_letter(Typed(text, sighting.scores[text], 0.0))] if text else []
    advice = [sighting.advice.value] if sighting.advice else []
    return {
        "hand": sighting.hand is not None,
        "text": text,
        "best": sighting.best,
        "letters": letters,
        "advice": advice,
    }


def _video(path: Path, pipeline: Pipeline, fps: float | None) -> dict[str, Any]:
    transcript, hand, seconds = Transcript(), False, 0.0
    advised: dict[str, float] = collections.defaultdict(float)
    for reading in pipeline.read(video_frames(path, fps)):
        transcript.apply(reading.spelling.events)
        sighting = reading.sighting
        hand |= sighting.hand is not None
        if sighting.advice and not reading.spelling.letter:
            advised[sighting.advice.value] += sighting.seconds - seconds
        seconds = sighting.seconds
    lasting = (advice for advice in advised if advised[advice] >= ADVISED_SECONDS)
    return {
        "hand": hand,
        "text": transcript.text,
        "letters": [_letter(typed) for typed in transcript.letters],
        "advice": sorted(lasting, key=lambda advice: -advised[advice]),
    }


def _letter(typed: Typed) -> dict[str, Any]:
    return {
        "letter": typed.letter,
        "confidence": round(typed.confidence, 3),
        "seconds": round(typed.seconds, 3),
    }


def _print(name: str, result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"file": name, **result}), flush=True)
        return
    if "error" in result:
        print(f"fingerspell: {name}: {result['error']}", file=sys.stderr)
        return
    unsure = f"(unsure; perhaps {result['best']})" if result.get("best") else "(no letter)"
    print(f"{name}: {result['text'] or (unsure if result['hand'] else '(no hand)')}", flush=True)
    if result["advice"]:
        print(f"fingerspell: {name}: hard to read: {', '.join(result['advice'])}", file=sys.stderr)


def _rate(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("give a number of frames a second above 0")
    return float(text)
