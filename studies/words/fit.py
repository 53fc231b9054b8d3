"""Fits the decoder's numbers on the tuning half: `python -m studies.words.fit DATA --models FOLDER`.

It moves one number at a time, keeps what lowers the errors, and prints the values to copy into the code.
No fluent signer tunes, so the learners' words are also played faster and slower.
"""

import argparse
import collections
import dataclasses
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from appliance.media import video_frames
from appliance.reading.model import Model, load_model
from appliance.reading.pipeline import Pipeline, speller_for
from appliance.sighting import Sighting
from appliance.spelling import decoder, evidence
from appliance.vision.tracker import open_tracker
from studies.words.halves import ALPHABETS, clips_in, kind_of, strokes_in
from training.evaluation.scoring import expected_text, judge, spell
from training.sources import find_sources
from training.strokes import load_strokes

NUMBERS = {
    **dict.fromkeys(["DOUBT", "SPEED_COST", "DOUBLE_ODDS"], evidence),
    **dict.fromkeys(["LETTER_COST", "MOVEMENT_COST", "DOUBLE_COST", "BRIEF_SHARE", "HASTE_SHARE"], decoder),
    **dict.fromkeys(["NEAR_COST", "UNSURE_COST"], decoder),
    **dict.fromkeys(["FIRST_SHARE", "END_SHARE", "USUAL_PACE", "UNMOVED_PALMS", "RELAXED_PALMS"], decoder),
}
STEP = 1.3
LEAST_GAIN = 0.005  # about one error; a smaller gain is chance
TAKES = 8  # of one text from one source, since more are much alike
PACES = {"slow words": 0.5, "words": 1.0, "fast words": 2.5}
WEIGHTS = {"slow words": 0.3, "words": 1.5, "fast words": 2.0, "still": 1.0, "moving": 0.5, "nothing": 0.15}


class Recording(NamedTuple):
    model: Model
    source: str
    text: str
    sightings: Sequence[Sighting]


def recordings(model: Model, data: Path) -> Iterator[Recording]:
    pipeline = Pipeline(model, open_tracker())
    sources = find_sources([data / model.alphabet, data / "other"])
    for source in clips_in("tune", sources):
        sightings = [reading.sighting for reading in pipeline.read(video_frames(source.path))][:-1]
        yield Recording(model, "clips", expected_text(source.label, model), sightings)
    for source in (source for source in sources if source.kind == "strokes"):
        takes: collections.Counter[str] = collections.Counter()
        for stroke in strokes_in("tune", load_strokes(source.path)):
            takes[stroke.label] += 1
            if takes[stroke.label] <= TAKES:
                sightings = list(stroke.sightings(pipeline.observer.classifier))
                yield Recording(model, "strokes", expected_text(stroke.label, model), sightings)


def grouped(found: Sequence[Recording]) -> dict[tuple[str, str], list[Recording]]:
    """By kind and source, with each word at each pace and at most 30 frames a second."""
    groups = collections.defaultdict(list)
    for recording in found:
        kind = kind_of(recording.model.manual_alphabet, recording.text)
        for name, pace in PACES.items() if kind == "words" else [(kind, 1.0)]:
            timed = (dataclasses.replace(each, seconds=each.seconds / pace) for each in recording.sightings)
            thinned = {round(each.seconds * 30): each for each in timed}
            groups[name, recording.source].append(recording._replace(sightings=[*thinned.values()]))
    return groups


def errors(groups: dict[tuple[str, str], list[Recording]]) -> float:
    total = 0.0
    for (kind, _), group in groups.items():
        trials = [judge("", "", one.text, spell(speller_for(one.model), one.sightings)) for one in group]
        if kind in PACES:
            share = sum(trial.errors for trial in trials) / sum(len(trial.expected) for trial in trials)
        else:
            share = statistics.fmean(trial.outcome != "right" for trial in trials)
        total += WEIGHTS[kind] * share
    return total


def fit(groups: dict[tuple[str, str], list[Recording]], names: Sequence[str]) -> None:
    least = errors(groups)
    print(f"weighted errors {least:.3f}", flush=True)
    for name in names:
        first = best = getattr(NUMBERS[name], name)
        for step in (STEP, 1 / STEP):
            while step > 1 or best <= first:
                setattr(NUMBERS[name], name, best * step)
                if (tried := errors(groups)) > least - LEAST_GAIN:
                    break
                least, best = tried, best * step
        setattr(NUMBERS[name], name, best)
        print(f"{name} = {best:.3g}  # {least:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the decoder's numbers on the tuning half.")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--models", type=Path, required=True, help="a folder with lsm.tflite and asl.tflite")
    parser.add_argument("--number", action="append", choices=NUMBERS, help="fit only this one")
    args = parser.parse_args()
    models = [load_model(args.models / f"{name}.tflite") for name in ALPHABETS]
    fit(grouped([one for model in models for one in recordings(model, args.data)]), args.number or [*NUMBERS])


if __name__ == "__main__":
    main()
