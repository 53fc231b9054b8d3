"""The child process of `model_check`: it runs the model on standard input, and prints what it saw as JSON."""

import contextlib
import dataclasses
import json
import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np

from appliance.alphabets import DEFAULT_ALPHABET, REST, shipped_alphabet
from appliance.devices.board import peak_memory_bytes
from appliance.drawn.rendering import draw_hand, place
from appliance.drawn.signer import WALL
from appliance.errors import ModelError
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model, parse_model
from appliance.station.model_check import SLOWEST_MS, Trial
from appliance.translation import _, speaking
from appliance.vision.hand import Hand

PALM_PX = 80  # a pupil at a desk, in a 640 × 480 picture
SURE = 0.5  # more than every other label together


def run_trial(model: Model) -> Trial:
    classifier = Classifier(model)
    poses = model.manual_alphabet.poses
    references = {label: poses[label] for label in model.labels if label in poses}
    # Any hand will do to time the network and see that it gives probabilities.
    any_hand = _picture(shipped_alphabet(DEFAULT_ALPHABET).poses[REST])
    times = []
    for _repeat in range(3):
        start = time.process_time()
        _probabilities(classifier, *any_hand)
        times.append(1000 * (time.process_time() - start))
    milliseconds = statistics.median(times)
    readings: dict[str, str | None] = {}
    if milliseconds <= SLOWEST_MS:
        readings = {letter: _reading(classifier, pose) for letter, pose in references.items()}
    return Trial(milliseconds, (peak_memory_bytes() or 0) / 2**20, readings)


def _reading(classifier: Classifier, pose: np.ndarray) -> str | None:
    scores = _probabilities(classifier, *_picture(pose))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > SURE else None


def _picture(pose: np.ndarray) -> tuple[np.ndarray, Hand]:
    side = 5 * PALM_PX
    pixels = np.full((side, side, 3), WALL, np.uint8)
    middle = (pose.min(axis=0) + pose.max(axis=0)) / 2
    points = place(pose - middle, (side / 2, side / 2), PALM_PX)
    draw_hand(pixels, points)
    return pixels, Hand(points, left=False)


def _probabilities(classifier: Classifier, pixels: np.ndarray, hand: Hand) -> dict[str, float]:
    scores = classifier.score(pixels, hand)
    # Each output of a quantized network is rounded to 1/256.
    if not (min(scores.values()) >= 0 and abs(sum(scores.values()) - 1) < 0.02 + len(scores) / 512):
        raise ModelError(
            _(
                "{name}: its outputs are not probabilities; end the network with a softmax",
                name=classifier.model.name,
            )
        )
    return scores


def _give_way() -> None:
    """The station runs beside us: it comes first for the processor, and last for the memory killer."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(5)
        with contextlib.suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")


def main() -> None:
    _give_way()
    try:
        with speaking(sys.argv[2]):
            report = dataclasses.asdict(run_trial(parse_model(sys.stdin.buffer.read(), sys.argv[1])))
    except ModelError as error:
        report = {"error": str(error)}
    print(json.dumps(report))


if __name__ == "__main__":
    main()
