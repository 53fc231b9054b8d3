"""The figures for words and moving letters, as Markdown: `python -m studies.words DATA --models FOLDER`."""

import argparse
import collections
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

from tqdm import tqdm

from appliance.reading.model import Model, load_model
from appliance.reading.pipeline import Pipeline
from appliance.vision.tracker import open_tracker
from studies.words.halves import ALPHABETS, HALVES, clips_in, kind_of, strokes_in
from training.evaluation.scoring import OUTCOMES, Trial, summarize, try_clip, try_stroke
from training.sources import Source, find_sources
from training.strokes import load_strokes

SLOW_FPS = 10.0

Trials = dict[tuple[str, str, float | None], list[Trial]]
"""By kind, then where they are from, then frame rate; None is the rate as recorded."""


def measure(model: Model, sources: Sequence[Source], half: str, trials: Trials) -> None:
    pipeline, alphabet = Pipeline(model, open_tracker()), model.manual_alphabet

    def add(source: Source, fps: float | None, trial: Trial) -> str:
        kind = kind_of(alphabet, trial.expected)
        trials.setdefault((kind, f"{alphabet.name.upper()} `{source.signer}`", fps), []).append(trial)
        return kind

    for source in tqdm(clips_in(half, sources), alphabet.name, disable=None):
        if add(source, None, try_clip(pipeline, source)) in ("moving", "words"):
            add(source, SLOW_FPS, try_clip(pipeline, source, SLOW_FPS))
    for source in (source for source in sources if source.kind == "strokes"):
        for stroke in strokes_in(half, load_strokes(source.path)):
            if add(source, None, try_stroke(pipeline.observer.classifier, stroke)) in ("moving", "words"):
                add(source, SLOW_FPS, try_stroke(pipeline.observer.classifier, stroke, SLOW_FPS))


def print_report(trials: Trials) -> None:
    def origins(kind: str) -> list[tuple[str, list[Trial], list[Trial]]]:
        keys = [origin for its, origin, fps in trials if its == kind and fps is None]
        return [(at, trials[kind, at, None], trials.get((kind, at, SLOW_FPS), [])) for at in keys]

    def pooled(kind: str, start: str) -> tuple[str, list[Trial], list[Trial]]:
        _, own, slow = zip(*(row for row in origins(kind) if row[0].startswith(start)), strict=True)
        return f"All {start}".strip(), [t for some in own for t in some], [t for some in slow for t in some]

    _table(
        ["One still letter", "Clips", "Right", "Wrong", "Silent"],
        ([at, len(own), *_shares(own, *OUTCOMES)] for at, own, _ in [*origins("still"), pooled("still", "")]),
    )
    moving = [*origins("moving"), *(pooled("moving", name.upper()) for name in ALPHABETS)]
    _table(
        ["Moving letters", "Right", "Mean over letters", "At 10 frames a second"],
        ([at, _tally(own), _letter_mean(own), _letter_mean(slow)] for at, own, slow in moving),
    )
    _table(
        ["Words", "Words", "Letters", "Character errors", "At 10 frames a second", "On screen", "Settled"],
        (
            [at, len(own), sum(len(trial.expected) for trial in own)]
            + [share for some in (own, slow) for share in _shares(some, "character_error_rate")]
            + [f"{summarize(own)[f'{when}_delay_seconds']:.2f} s" for when in ("shown", "typed")]
            for at, own, slow in origins("words")
        ),
    )
    _table(
        ["Nothing spelled", "Clips", "Stray letters"],
        ([at, len(own), sum(trial.strays for trial in own)] for at, own, _ in origins("nothing")),
    )


def _shares(trials: Sequence[Trial], *keys: str) -> list[str]:
    summary = summarize(trials)
    return [f"{summary[key]:.1%}" for key in keys]


def _tally(trials: Sequence[Trial]) -> str:
    clips = collections.Counter(trial.expected for trial in trials)
    right = collections.Counter(trial.expected for trial in trials if trial.outcome == "right")
    return ", ".join(f"{text} {right[text]}/{clips[text]}" for text in sorted(clips))


def _letter_mean(trials: Sequence[Trial]) -> str:
    return f"{statistics.fmean(shares['right'] for shares in summarize(trials)['by_text'].values()):.1%}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the reading of real clips and strokes.")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--models", type=Path, required=True, help="a folder with lsm.tflite and asl.tflite")
    parser.add_argument("--half", choices=HALVES, default="report", help="tune also lists what was misread")
    args = parser.parse_args()
    trials: Trials = {}
    for name in ALPHABETS:
        sources = find_sources([args.data / name, args.data / "other"])
        measure(load_model(args.models / f"{name}.tflite"), sources, args.half, trials)
    print_report(trials)
    for (_, origin, fps), some in trials.items() if args.half == "tune" else ():
        for trial in (trial for trial in some if fps is None and trial.outcome != "right"):
            print(f"{origin} {trial.name}: {trial.expected!r} read as {trial.text!r}")


if __name__ == "__main__":
    main()
