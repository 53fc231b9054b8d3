"""Comparing what the speller types with what was spelled."""

import collections
import itertools
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from appliance.alphabets import CannotSpellError
from appliance.media import video_frames
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.reading.pipeline import Pipeline, Reading, speller_for
from appliance.sighting import NOTHING, Sighting
from appliance.spelling.events import Transcript
from appliance.spelling.speller import Speller
from training.sources import Source
from training.strokes import Stroke

OUTCOMES = ("right", "wrong", "silent")


@dataclass(frozen=True)
class Trial:
    """One clip or stroke, read to its end."""

    name: str
    signer: str
    expected: str
    """Empty where nothing is spelled."""
    text: str
    seconds: float
    delays: tuple[tuple[float, float], ...] = ()
    """For each still letter typed, the seconds from its handshape to its showing, and to its settling."""

    @property
    def outcome(self) -> str:
        return "right" if self.text == self.expected else "wrong" if self.text else "silent"

    @property
    def errors(self) -> int:
        """The fewest characters to add, drop or change. A space counts like a letter."""
        return _align(self.expected, self.text)[0]

    @property
    def strays(self) -> int:
        """Letters typed on top of those that were spelled, rightly read or not."""
        return _align(self.expected.replace(" ", ""), self.text.replace(" ", ""))[1]


def try_clip(pipeline: Pipeline, source: Source, fps: float | None = None) -> Trial:
    readings = pipeline.read(video_frames(source.path, fps))
    return judge(str(source.path), source.signer, expected_text(source.label, pipeline.model), readings)


def try_stroke(
    classifier: Classifier, stroke: Stroke, fps: float | None = None, gestures: bool = False
) -> Trial:
    readings = spell(speller_for(classifier.model, gestures), stroke.sightings(classifier, fps))
    return judge(stroke.name, stroke.signer, expected_text(stroke.label, classifier.model), readings)


def spell(speller: Speller, sightings: Iterable[Sighting]) -> Iterator[Reading]:
    """What `Pipeline.read` does with frames, for sightings that are already made."""
    seconds = 0.0
    for sighting in sightings:
        seconds = sighting.seconds
        yield Reading(sighting, speller.step(sighting))
    yield Reading(Sighting(seconds), speller.finish(seconds))


def expected_text(label: str, model: Model) -> str:
    """What a clip in a folder of this name should type: LÁPIZ types LAPIZ."""
    if label in (NOTHING, "NONE"):
        return ""
    alphabet = model.manual_alphabet
    try:
        return " ".join("".join(alphabet.signs(word)) for word in label.replace("_", " ").split())
    except CannotSpellError:
        return label


def judge(name: str, signer: str, expected: str, readings: Iterable[Reading]) -> Trial:
    """Delays run from the frame in which a letter became the best guess."""
    transcript, frames = Transcript(), []
    for reading in readings:
        transcript.apply(reading.spelling.events)
        frames.append((reading.sighting.seconds, reading.sighting.best, reading.spelling.letter))
    onsets = [next(run) for _, run in itertools.groupby(frames, key=lambda frame: frame[1])]
    delays = []
    for typed in transcript.letters:
        own = [(abs(now - typed.since_seconds), now) for now, best, _ in onsets if best == typed.letter]
        if own and min(own)[0] < 1:  # a moving letter, or the second of a double, has no onset
            onset = min(own)[1]
            shown = (now for now, _, letter in frames if now >= onset and letter == typed.letter)
            delays.append((min([typed.seconds, *shown]) - onset, typed.seconds - onset))
    return Trial(name, signer, expected, transcript.text, frames[-1][0] - frames[0][0], tuple(delays))


def summarize(trials: Sequence[Trial]) -> dict[str, Any]:
    """Shares from 0 to 1 and median delays, ready for JSON. A figure with nothing behind it is None."""
    by_text = collections.defaultdict(list)
    for trial in trials:
        by_text[trial.expected].append(trial)
    spelled = [trial for trial in trials if trial.expected]
    delays = [delay for trial in spelled for delay in trial.delays]
    return {
        **_shares(trials),
        "character_error_rate": _ratio(
            sum(trial.errors for trial in spelled), sum(len(trial.expected) for trial in spelled)
        ),
        "stray_letters_a_minute": _ratio(
            sum(trial.strays for trial in trials), sum(trial.seconds for trial in trials) / 60
        ),
        "shown_delay_seconds": statistics.median(shown for shown, _ in delays) if delays else None,
        "typed_delay_seconds": statistics.median(typed for _, typed in delays) if delays else None,
        "by_text": {text: _shares(by_text[text]) for text in sorted(by_text)},
    }


def _shares(trials: Sequence[Trial]) -> dict[str, Any]:
    counts = collections.Counter(trial.outcome for trial in trials)
    return {"clips": len(trials), **{outcome: _ratio(counts[outcome], len(trials)) for outcome in OUTCOMES}}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _align(expected: str, text: str) -> tuple[int, int]:
    """The edit distance, and how many of its edits are insertions."""
    row = [(count, count) for count in range(len(text) + 1)]
    for wanted in expected:
        last, row = row, [(row[0][0] + 1, 0)]
        for got, (changed, dropped) in zip(text, itertools.pairwise(last), strict=True):
            added = (row[-1][0] + 1, row[-1][1] + 1)
            row.append(min((changed[0] + (got != wanted), changed[1]), (dropped[0] + 1, dropped[1]), added))
    return row[-1]
