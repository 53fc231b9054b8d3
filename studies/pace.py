"""What speed costs in accuracy: `python -m studies.pace DATA --models FOLDER`.

It reads the reported clips with the full landmark network alone, with the small one following, and as slowly
as a Pi 4 is estimated to be. The method is in docs/measurements.md.
"""

import argparse
import dataclasses
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from appliance.frame import Frame
from appliance.media import video_frames
from appliance.reading.model import FIRST_TRACKER, Model, load_model
from appliance.reading.pipeline import Pipeline
from appliance.vision import landmarks
from appliance.vision.network import NETWORKS_FOLDER, Network
from appliance.vision.tracker import open_tracker
from studies.words.halves import ALPHABETS, HALVES, clips_in, kind_of
from training.evaluation.scoring import Trial, expected_text, judge
from training.sources import find_sources

PI_CORE_SECONDS = 4 * 0.017  # XNNPACK's int8 MobileNet v2, which is the full network's size, on four cores
KINDS = ("words", "still", "moving")


def network_seconds() -> float:
    network = Network((NETWORKS_FOLDER / landmarks.INT8_NETWORK).read_bytes())
    times = []
    for _ in range(50):
        started = time.thread_time()
        network.run(np.zeros((landmarks.SIZE, landmarks.SIZE, 3), np.uint8))
        times.append(time.thread_time() - started)
    return float(np.median(times))


def as_they_come(frames: Sequence[Frame], slowdown: float, taken: list[bool]) -> Iterator[Frame]:
    """Only the newest frame waits, for a reader whose work takes `slowdown` times its CPU time here."""
    free = frames[0].seconds
    for frame, following in zip(frames, [*frames[1:], None], strict=True):
        taken.append(following is None or following.seconds > free)
        if taken[-1]:
            started = time.thread_time()
            yield frame
            free = max(free, frame.seconds) + slowdown * (time.thread_time() - started)


def measure(models: Sequence[Model], data: Path, half: str) -> Iterator[str]:
    slowdown = PI_CORE_SECONDS / network_seconds()
    ways = {
        "The full network alone": (True, 0.0),
        "As shipped": (False, 0.0),
        f"Three cores of a Pi 4, estimated: {slowdown / 3:.1f} times slower": (False, slowdown / 3),
        f"One core of a Pi 4, estimated: {slowdown:.1f} times slower": (False, slowdown),
    }
    trials: dict[tuple[str, str], list[Trial]] = {(way, kind): [] for way in ways for kind in KINDS}
    taken: dict[str, list[bool]] = {way: [] for way in ways}
    for model in models:
        full = dataclasses.replace(model, tracker=FIRST_TRACKER)
        pipelines = [Pipeline(each, open_tracker()) for each in (model, full)]
        for clip in clips_in(half, find_sources([data / model.alphabet])):
            frames, text = list(video_frames(clip.path)), expected_text(clip.label, model)
            for way, (alone, slower) in ways.items():
                readings = pipelines[alone].read(as_they_come(frames, slower, taken[way]))
                trials[way, kind_of(model.manual_alphabet, text)].append(judge("", "", text, readings))
    yield "| Reading | Frames read | Errors in words | Still clips right | Moving clips right |"
    yield "|---|---|---|---|---|"
    for way in ways:
        words, *letters = (trials[way, kind] for kind in KINDS)
        errors = f"{sum(t.errors for t in words)} in {sum(len(t.expected) for t in words)} letters"
        right = (f"{sum(t.outcome == 'right' for t in some)} of {len(some)}" for some in letters)
        yield f"| {way} | {np.mean(taken[way]):.0%} | {errors} | {' | '.join(right)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--models", type=Path, required=True, help="a folder with lsm.tflite and asl.tflite")
    parser.add_argument("--half", choices=HALVES, default="report")
    args = parser.parse_args()
    models = [load_model(args.models / f"{name}.tflite") for name in ALPHABETS]
    print(*measure(models, args.data, args.half), sep="\n")


if __name__ == "__main__":
    main()
