"""Every figure in docs/words.md, as Markdown: `python -m studies.words DATA --models FOLDER`."""

import argparse
import collections
import statistics
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from tqdm import tqdm

from appliance.media import video_frames
from appliance.reading.model import SHIPPED_ALPHABETS, Model, load_model
from appliance.reading.pipeline import Pipeline, speller_for
from appliance.vision.tracker import open_tracker
from studies.words.halves import HALVES, clips_in, strokes_in
from studies.words.trials import built_clips
from training.evaluation.scoring import OUTCOMES, Trial, judge, spell, summarize, try_clip, try_stroke
from training.sources import Source, find_sources, left_out
from training.strokes import load_strokes

RATES = (None, 10.0, 5.0)
NO_SIGNING = ("BOTTLES", "NO-HANDS", "VISITORS")
UNFIT_PHOTOS = "kaggle/s01"  # neighbouring frames, with five letters that are not textbook


class Measurements:
    """Trials by kind, then by where they are from, then by frame rate; None is the rate as recorded."""

    def __init__(self) -> None:
        self.trials: dict[str, dict[str, dict[float | None, list[Trial]]]] = collections.defaultdict(
            lambda: collections.defaultdict(lambda: collections.defaultdict(list))
        )
        self.step_seconds: list[float] = []

    def take_real(self, model: Model, sources: Sequence[Source], half: str) -> None:
        pipeline, name = Pipeline(model, open_tracker()), model.alphabet.upper()
        for source in tqdm(clips_in(half, sources), f"{name} clips", disable=None):
            if source.gesture:
                kind = "no signing" if source.gesture in NO_SIGNING else "whole-word signs"
                self.trials["nothing"][f"{name}, {kind}"][None].append(try_clip(pipeline, source))
                continue
            for fps in RATES:
                self._add(model, f"{name} clips, `{source.signer}`", fps, try_clip(pipeline, source, fps))
            self._time(model, pipeline, source)
        for source in (source for source in sources if source.kind == "strokes"):
            for stroke in strokes_in(half, load_strokes(source.path)):
                for fps in RATES:
                    trial = try_stroke(pipeline.observer.classifier, stroke, fps)
                    self._add(model, f"{name} strokes, `{source.signer}`", fps, trial)

    def take_built(self, model: Model, sources: Sequence[Source], half: str) -> None:
        tracker, name = open_tracker(), model.alphabet.upper()
        signers = set(left_out(model.alphabet, "tune" if half == "tune" else "test")) - {UNFIT_PHOTOS}
        photos = [source for source in sources if source.kind == "photo" and source.signer in signers]
        pipeline = Pipeline(model, tracker)
        for clip in tqdm(built_clips(model.manual_alphabet, photos, tracker), f"{name} built", disable=None):
            # A photo is a whole handshape even on its way in, so only a clip that opens on it can time it.
            performance = clip.performance
            trial = judge(
                performance.text,
                clip.signer,
                performance.text,
                pipeline.read(clip.frames()),
                performance.formed,
            )
            self._add(model, f"{name} built", None, trial)
            if performance.formed[0].seconds == 0:
                self.trials["delay"][f"{name} built, from the first frame"][None].append(trial)

    def _add(self, model: Model, origin: str, fps: float | None, trial: Trial) -> None:
        if trial.expected in model.manual_alphabet.movements:
            kind = "moving"
        else:
            kind = "words" if len(trial.expected) > 1 else "still" if trial.expected else "nothing"
        self.trials[kind][origin][fps].append(trial)

    def _time(self, model: Model, pipeline: Pipeline, source: Source) -> None:
        readings = list(pipeline.read(video_frames(source.path, 15)))
        trial = judge(str(source.path), source.signer, source.label, readings)
        self.trials["delay"][f"{model.alphabet.upper()} clips, from the first right guess"][None].append(
            trial
        )
        sightings, speller = (
            [reading.sighting for reading in readings if reading.sighting.hand],
            speller_for(model),
        )
        start = time.process_time()
        collections.deque(spell(speller, sightings), maxlen=0)
        self.step_seconds.append((time.process_time() - start) / max(len(sightings), 1))


def print_report(measured: Measurements, misread: bool) -> None:
    trials = measured.trials
    _table(
        ["One still letter", "People", "Clips", "Right", "Wrong", "Silent"],
        (
            [origin, *_counts(rates[None]), *_shares(rates[None], OUTCOMES)]
            for origin, rates in trials["still"].items()
        ),
    )
    rows = []
    for origin, rates in trials["moving"].items():
        letters = " ".join(
            f"{text} {round(shares['right'] * shares['clips'])}/{shares['clips']}"
            for text, shares in summarize(rates[None])["by_text"].items()
        )
        rows.append(
            [origin, _counts(rates[None])[0], letters, *(_letter_mean(rates.get(fps, ())) for fps in RATES)]
        )
    real = [rates for origin, rates in trials["moving"].items() if "built" not in origin]
    pooled = (_letter_mean([trial for rates in real for trial in rates[fps]]) for fps in RATES)
    _table(
        ["Moving letters", "People", "Right, as recorded", "Mean", "10 a second", "5 a second"],
        [*rows, ["All real, mean over letters", "", "", *pooled]],
    )
    _table(
        ["Words", "People", "Words", "Letters", "Character errors", "10 a second", "5 a second"],
        (
            [
                origin,
                *_counts(rates[None]),
                sum(len(trial.expected) for trial in rates[None]),
                *(_shares(rates.get(fps, []), ["character_error_rate"])[0] for fps in RATES),
            ]
            for origin, rates in trials["words"].items()
        ),
    )
    _table(
        ["Nothing spelled", "Clips", "Stray letters", "A minute"],
        (
            [
                origin,
                len(own),
                sum(trial.strays for trial in own),
                f"{summarize(own)['stray_letters_a_minute']:.1f}",
            ]
            for origin, own in ((origin, rates[None]) for origin, rates in trials["nothing"].items())
        ),
    )
    _table(
        ["Median delay at 15 frames a second", "Letters", "On screen", "Typed"],
        (
            [
                origin,
                count,
                *(f"{summarize(rates[None])[f'{when}_delay_seconds']:.2f} s" for when in ("shown", "typed")),
            ]
            for origin, rates in trials["delay"].items()
            if (count := sum(len(trial.delays) for trial in rates[None]))
        ),
    )
    if measured.step_seconds:
        step_ms = 1000 * statistics.median(measured.step_seconds)
        print(f"The speller takes {step_ms:.2f} ms of CPU on a frame with a hand.")
    for kind in ("still", "moving", "words", "nothing") if misread else ():
        for origin, rates in trials[kind].items():
            for trial in (trial for trial in rates[None] if trial.outcome != "right"):
                print(f"{origin}: {trial.signer} {trial.name}: {trial.expected!r} read as {trial.text!r}")


def _counts(trials: Sequence[Trial]) -> list[object]:
    signers = {trial.signer for trial in trials}
    return ["unknown" if any(signer.endswith("unknown") for signer in signers) else len(signers), len(trials)]


def _shares(trials: Sequence[Trial], keys: Sequence[str]) -> list[str]:
    summary = summarize(trials)
    return ["" if summary[key] is None else f"{summary[key]:.1%}" for key in keys]


def _letter_mean(trials: Sequence[Trial]) -> str:
    shares = [shares["right"] for shares in summarize(trials)["by_text"].values()]
    return f"{statistics.fmean(shares):.1%}" if shares else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the speller on real and built clips.")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument(
        "--models", type=Path, required=True, help="a folder with left-out lsm.tflite and asl.tflite"
    )
    parser.add_argument("--half", choices=HALVES, default="report", help="tune also lists what was misread")
    parser.add_argument("--real-only", action="store_true", help="skip the built clips, which take minutes")
    args = parser.parse_args()
    measured = Measurements()
    for name in SHIPPED_ALPHABETS:
        model = load_model(args.models / f"{name}.tflite")
        sources = find_sources([args.data / name, args.data / "other"])
        measured.take_real(model, sources, args.half)
        if not args.real_only:
            measured.take_built(model, sources, args.half)
    print_report(measured, misread=args.half == "tune")


if __name__ == "__main__":
    main()
