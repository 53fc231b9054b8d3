"""Running an evaluation, and gathering its figures."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from appliance.errors import MediaError, ModelError
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.reading.pipeline import Pipeline
from appliance.sighting import NOT_LETTERS
from appliance.vision.tracker import Tracker
from training.evaluation import figures, scoring
from training.evaluation.figures import Figures
from training.evaluation.samples import LivePipeline, Sample
from training.evaluation.selection import Selection, in_training
from training.sources import Source
from training.strokes import load_strokes

FORMAT = 1


@dataclass
class Results:
    """All that one model read."""

    model: Model
    samples: list[Sample] = field(default_factory=list)
    trials: dict[str, list[scoring.Trial]] = field(default_factory=dict)
    """Under "clips", "strokes", and "other_clips" for those in which nothing is spelled."""

    @property
    def letters(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.label not in NOT_LETTERS]

    @property
    def misread(self) -> list[Sample]:
        """Photos before landmark rows, and the surest first."""
        wrong = [sample for sample in self.samples if _is_misread(sample)]
        return sorted(wrong, key=lambda sample: (sample.row is not None, -_confidence(sample)))


class Evaluation:
    """Every model reads the same data. A file that cannot be read is listed, and the rest go on."""

    def __init__(
        self,
        models: Sequence[Model],
        tracker: Tracker,
        selection: Selection,
        build: bool = False,
        fps: float | None = None,
    ) -> None:
        self.results = [Results(model) for model in models]
        self.unreadable: list[str] = []
        self._sources: list[Source] = []
        self._tracker, self._selection, self._fps = tracker, selection, fps
        self._reader = LivePipeline(models, tracker, build)

    def read(self, sources: Iterable[Source]) -> None:
        for source in sources:
            try:
                if source.kind in ("photo", "table"):
                    self._read_stills(source)
                else:
                    self._read_spelling(source)
                self._sources.append(source)
            except MediaError as error:
                self.unreadable.append(str(error))

    def report(self) -> Figures:
        first, *others = self.results
        return {
            "format": FORMAT,
            "models": [self._figures(results) for results in self.results],
            "difference": figures.difference(first.letters, others[0].letters) if others else None,
            "fps": self._fps,
            "skipped": dict(self._selection.skipped),
            "unreadable": self.unreadable,
        }

    def _read_stills(self, source: Source) -> None:
        rows = (
            [self._reader.photo(source)]
            if source.kind == "photo"
            else self._reader.table(source, self._selection)
        )
        for samples in rows:
            for results, sample in zip(self.results, samples, strict=True):
                results.samples.append(sample)

    def _read_spelling(self, source: Source) -> None:
        for trials in self._clip(source) if source.kind == "clip" else self._strokes(source):
            kind = "strokes" if source.kind == "strokes" else "other_clips" if source.gesture else "clips"
            for results, trial in zip(self.results, trials, strict=True):
                results.trials.setdefault(kind, []).append(trial)

    def _clip(self, source: Source) -> Iterator[list[scoring.Trial]]:
        yield [
            scoring.try_clip(Pipeline(each.model, self._tracker), source, self._fps) for each in self.results
        ]

    def _strokes(self, source: Source) -> Iterator[list[scoring.Trial]]:
        classifiers = [Classifier(results.model) for results in self.results]
        for stroke in load_strokes(source.path):
            # One that `record` stored lies in its signer's folder, and does not name them.
            if not self._selection.takes_signer(source.signer if source.label else stroke.signer):
                continue
            try:
                named = replace(stroke, signer=source.signer) if source.label else stroke
                yield [scoring.try_stroke(classifier, named, self._fps) for classifier in classifiers]
            except ModelError:
                self._selection.skip("strokes, since a model reads pictures only")

    def _figures(self, results: Results) -> Figures:
        model, letters = results.model, results.letters
        signers = {sample.signer for sample in results.samples if not sample.source.gesture}
        signers |= {trial.signer for trials in results.trials.values() for trial in trials}
        gestures = {sample.source.gesture for sample in results.samples}
        return {
            "name": model.name,
            "sha256": hashlib.sha256(model.network).hexdigest(),
            "alphabet": model.alphabet,
            "threshold": model.threshold,
            "signers_in_training": in_training(model, signers, self._sources),
            "gestures_in_training": sorted(gestures.intersection(model.card.get("gestures") or ())),
            "summary": figures.shares(letters),
            "as_published": figures.as_published(results.samples, model.labels),
            "kinds": {
                kind: figures.shares(own)
                for kind, own in figures.grouped(letters, lambda sample: sample.source.kind).items()
            },
            "signers": figures.by_signer(letters),
            "letters": figures.by_letter(letters, self._selection.letters),
            "confusion": figures.confusion(letters, self._selection.letters),
            "by_threshold": figures.by_threshold(letters),
            "not_letters": figures.not_letters(
                [each for each in results.samples if each.label in NOT_LETTERS]
            ),
            "conditions": figures.by_condition(letters),
            "spelling": {kind: _spelling(trials) for kind, trials in sorted(results.trials.items())},
            "training": {key: model.card.get(key) for key in ("history", "class_counts")},
            "misread": [
                {
                    "file": sample.name,
                    "signer": sample.signer,
                    "label": sample.source.gesture or sample.label,
                    "best": sample.sighting.best,
                    "shown": sample.shown,
                    "confidence": round(_confidence(sample), 4),
                }
                for sample in results.misread
            ],
        }


def _spelling(trials: Sequence[scoring.Trial]) -> Figures:
    misread = [trial for trial in trials if trial.outcome != "right"]
    return {
        **scoring.summarize(trials),
        "misread": [
            {"file": trial.name, "expected": trial.expected, "text": trial.text} for trial in misread
        ],
    }


def _is_misread(sample: Sample) -> bool:
    return bool(sample.shown) if sample.label in NOT_LETTERS else sample.sighting.best != sample.label


def _confidence(sample: Sample) -> float:
    return sample.sighting.scores.get(sample.sighting.best or "", 0.0)
