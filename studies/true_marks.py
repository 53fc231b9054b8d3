"""How lessons mark real clips and strokes: when their own letter is asked, and when its twin is.

python -m studies.true_marks DATA [--half tune]

A twin is a still letter that a moving one starts from, or whose fingers it shares.
"""

import argparse
import collections
import random
from collections.abc import Iterator
from pathlib import Path

from appliance.activities.courses import Course
from appliance.activities.events import Marked, Output
from appliance.activities.lesson import Lesson
from appliance.activities.sitting import Sitting
from appliance.activities.twins import twins
from appliance.classroom.class_files import ClassFiles
from appliance.classroom.progress import Outcome, Standing
from appliance.media import video_frames
from appliance.reading.classifier import Classifier
from appliance.reading.model import load_model, shipped_model
from appliance.reading.pipeline import Pipeline, Reading
from appliance.sighting import Sighting
from appliance.spelling.events import Spelling
from appliance.vision.tracker import open_tracker
from studies.words.halves import HALVES, clips_in, strokes_in
from training.sources import find_sources
from training.strokes import load_strokes

FPS = 15
AFTER_SECONDS = (1, 2)


def marks(classifier: Classifier, asked: str, readings: list[Reading]) -> list[Marked]:
    """Those of a lesson that asks for a letter just before the readings begin."""
    outputs: list[Output] = []
    sitting = Sitting(classifier, ClassFiles(), None, Standing(), outputs, random.Random(0))
    start, end = readings[0].sighting.seconds, readings[-1].sighting.seconds
    lesson = Lesson("quiz", sitting, Course([asked]), start - 0.5)
    for reading in (*readings, *(Reading(Sighting(end + later), Spelling()) for later in AFTER_SECONDS)):
        if not lesson.finished:
            lesson.step(reading)
    return [output for output in outputs if isinstance(output, Marked)]


def passes(classifier: Classifier, asked: str, readings: list[Reading]) -> bool:
    """At any try."""
    return any(mark.outcome is Outcome.RIGHT for mark in marks(classifier, asked, readings))


def _recordings(folder: Path, half: str, pipeline: Pipeline) -> Iterator[tuple[str, str, str, list[Reading]]]:
    letters = pipeline.model.manual_alphabet.letters
    for source in clips_in(half, find_sources([folder / "clips"])):
        if source.label in letters:
            yield "clips", str(source.path), source.label, list(pipeline.read(video_frames(source.path, FPS)))
    for path in sorted(folder.glob("strokes/*.npz")):
        for stroke in (each for each in strokes_in(half, load_strokes(path)) if each.label in letters):
            seen = list(stroke.sightings(pipeline.observer.classifier))
            readings = [Reading(sighting, pipeline.speller.step(sighting)) for sighting in seen]
            readings.append(Reading(Sighting(seen[-1].seconds), pipeline.speller.finish(seen[-1].seconds)))
            yield "strokes", stroke.name, stroke.label, readings


def _trials(classifier: Classifier, label: str, readings: list[Reading]) -> Iterator[tuple[str, str, bool]]:
    """What was measured, the letter that was asked, and whether it holds."""
    alphabet = classifier.model.manual_alphabet
    kind = "moving" if label in alphabet.movements else "still"
    first = [mark.outcome for mark in marks(classifier, label, readings)[:1]]
    yield f"a {kind} letter is right at the first try", label, first == [Outcome.RIGHT]
    for moving, still in sorted(twins(alphabet)):
        if label == moving:
            yield "a moving letter fails its twin", still, not passes(classifier, still, readings)
        elif label == still:
            yield "a still twin fails the moving letter", moving, not passes(classifier, moving, readings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="report")
    args = parser.parse_args()
    for name in ("lsm", "asl"):
        pipeline = Pipeline(load_model(shipped_model(name)), open_tracker())
        results = collections.defaultdict(list)
        for kind, recording, label, readings in _recordings(args.data / name, args.half, pipeline):
            for what, asked, holds in _trials(pipeline.observer.classifier, label, readings):
                results[kind, what].append(holds)
                if args.half == "tune" and kind == "clips" and not holds:
                    print(f"  not so, asking {asked} of {recording}: {what}")
        for (kind, what), held in sorted(results.items()):
            print(f"{name} {kind}: {what}: {sum(held)} of {len(held)} ({sum(held) / len(held):.1%})")


if __name__ == "__main__":
    main()
