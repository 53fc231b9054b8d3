"""Figures from samples, ready for JSON. Shares run from 0 to 1; one with nothing behind it is None."""

import collections
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats
from sklearn import metrics

from appliance.sighting import NOTHING
from training.evaluation import conditions
from training.evaluation.samples import Sample

Figures = dict[str, Any]

NO_HAND = "no hand"
SHARES: dict[str, Callable[[Sample], bool]] = {
    "best_right": lambda sample: sample.sighting.best == sample.label,
    "shown_right": lambda sample: sample.shown == sample.label,
    "shown_wrong": lambda sample: sample.shown not in ("", sample.label),
    "silent": lambda sample: not sample.shown,
    "no_hand": lambda sample: sample.sighting.hand is None,
}
CONFIDENCE = 0.95
THRESHOLDS = np.linspace(0.05, 0.99, 48).round(2)
_CURVE_POINTS = 100
_LEAST_SCORE = 1e-7  # where Keras clips a probability in its loss


def grouped(samples: Iterable[Sample], key: Callable[[Sample], str]) -> dict[str, list[Sample]]:
    groups = collections.defaultdict(list)
    for sample in samples:
        groups[key(sample)].append(sample)
    return dict(sorted(groups.items()))


def shares(samples: Sequence[Sample]) -> Figures:
    """Each share as the mean over signers, with its interval, and pooled over all the samples."""
    each = _signer_shares(samples)
    return {
        "count": len(samples),
        "signers": len(each),
        **{name: _mean(each[:, column]) for column, name in enumerate(SHARES)},
        "intervals": {name: _interval(each[:, column], least=0) for column, name in enumerate(SHARES)},
        "pooled": {name: _mean([test(sample) for sample in samples]) for name, test in SHARES.items()},
    }


def by_signer(samples: Sequence[Sample]) -> Figures:
    """With Wilson's interval for the best guess."""
    figures: Figures = {}
    for signer, own in grouped(samples, lambda sample: sample.signer).items():
        counts = {name: sum(map(test, own)) for name, test in SHARES.items()}
        interval = stats.binomtest(counts["best_right"], len(own)).proportion_ci(CONFIDENCE, "wilson")
        figures[signer] = {"count": len(own), **{name: count / len(own) for name, count in counts.items()}}
        figures[signer]["interval"] = [float(end) for end in interval]
    return figures


def by_letter(samples: Sequence[Sample], letters: Sequence[str]) -> Figures:
    """Each letter against all the others, pooled and judged by the best guess."""
    labels = np.array([sample.label for sample in samples])
    guesses = np.array([sample.sighting.best or NO_HAND for sample in samples])
    groups, figures = grouped(samples, lambda sample: sample.label), {}
    for letter in (letter for letter in letters if letter in groups):
        true, guessed = labels == letter, guesses == letter
        scores = np.array([sample.sighting.scores.get(letter, 0.0) for sample in samples])
        figures[letter] = {
            "count": len(groups[letter]),
            **shares(groups[letter])["pooled"],
            "precision": _mean(true[guessed]),
            "recall": _mean(guessed[true]),
            "specificity": _mean(~guessed[~true]),
            "f1": float(metrics.f1_score(true, guessed)),
            "taken_for": dict(collections.Counter(guesses[true & ~guessed].tolist()).most_common()),
            **(_curves(true, scores) if not true.all() else {}),
        }
    return figures


def confusion(samples: Sequence[Sample], letters: Sequence[str]) -> Figures:
    counts = collections.Counter((sample.label, sample.sighting.best or NO_HAND) for sample in samples)
    rows = [letter for letter in letters if any(label == letter for label, _ in counts)]
    columns = [*letters, *sorted({guess for _, guess in counts} - {*letters, NO_HAND}), NO_HAND]
    return {
        "rows": rows,
        "columns": columns,
        "counts": [[counts[row, each] for each in columns] for row in rows],
    }


def as_published(samples: Sequence[Sample], labels: Sequence[str]) -> Figures:
    """Accuracy and loss as papers count them: pooled, over all of the model's labels, with no threshold.

    A picture with no hand is taken for NOTHING, and has no loss.
    """
    known = [sample for sample in samples if sample.label in labels and not sample.source.gesture]
    found = [sample.sighting.scores[sample.label] for sample in known if sample.sighting.scores]
    return {
        "count": len(known),
        "accuracy": _mean([_top(sample) == sample.label for sample in known]),
        "loss": _mean(-np.log(np.maximum(found, _LEAST_SCORE))),
    }


def by_threshold(samples: Sequence[Sample]) -> Figures:
    """What each threshold would show, as the mean over signers."""
    signers = collections.Counter(sample.signer for sample in samples)
    weights = np.array([1 / signers[sample.signer] / len(signers) for sample in samples])
    right = np.array([SHARES["best_right"](sample) for sample in samples], bool)
    scores = np.array([sample.sighting.scores.get(sample.sighting.best or "", 0.0) for sample in samples])
    shown = scores >= THRESHOLDS[:, None]
    return {
        "thresholds": THRESHOLDS.tolist(),
        "shown_right": ((shown & right) @ weights).tolist(),
        "shown_wrong": ((shown & ~right) @ weights).tolist(),
    }


def not_letters(samples: Sequence[Sample]) -> Figures:
    """How often a gesture that is no letter shows one: for each kind, and the mean over kinds."""
    kinds: Figures = {
        kind: {
            "count": len(own),
            "shows_a_letter": _mean([bool(sample.shown) for sample in own]),
            "recognised": _mean([_top(sample) == sample.label for sample in own]),
            "letters": dict(
                collections.Counter(sample.shown for sample in own if sample.shown).most_common()
            ),
        }
        for kind, own in grouped(samples, lambda sample: sample.source.gesture or sample.label).items()
    }
    mean = _mean([kind["shows_a_letter"] for kind in kinds.values()])
    return {"count": len(samples), "shows_a_letter": mean, "kinds": kinds}


def by_condition(samples: Sequence[Sample]) -> Figures:
    """Photos of each condition beside the others; for a built one, the others are the originals."""
    photos = []
    for own in grouped(
        (sample for sample in samples if sample.traits), lambda sample: sample.signer
    ).values():
        traits = conditions.complete([sample.traits for sample in own if sample.traits])
        photos += [replace(sample, traits=each) for sample, each in zip(own, traits, strict=True)]
    found = {
        name: {
            side: shares([photo for photo in photos if photo.traits and test(photo.traits) is answer])
            for side, answer in (("with", True), ("without", False))
        }
        for name, test in conditions.FOUND.items()
    }
    built = {
        name: {"with": shares([photo.built[name] for photo in photos]), "without": shares(photos)}
        for name in (photos[0].built if photos else ())
    }
    return {"found": found if photos else {}, "built": built}


def difference(first: Sequence[Sample], second: Sequence[Sample]) -> Figures:
    """The first model's shares less the second's on the same samples, paired signer by signer."""
    gains = _signer_shares(first) - _signer_shares(second)
    rights = collections.Counter(
        zip(*(map(SHARES["best_right"], each) for each in (first, second)), strict=True)
    )
    return {
        **{name: _mean(gains[:, column]) for column, name in enumerate(SHARES)},
        "intervals": {name: _interval(gains[:, column], least=-1) for column, name in enumerate(SHARES)},
        "only_first_right": rights[True, False],
        "only_second_right": rights[False, True],
    }


def _top(sample: Sample) -> str:
    scores = sample.sighting.scores
    return max(scores, key=scores.__getitem__, default=NOTHING)


def _signer_shares(samples: Sequence[Sample]) -> np.ndarray:
    signers = grouped(samples, lambda sample: sample.signer).values()
    means = [[sum(map(test, own)) / len(own) for test in SHARES.values()] for own in signers]
    return np.reshape(means, (len(signers), len(SHARES)))


def _mean(values: Any) -> float | None:
    return float(np.mean(values)) if len(values) else None


def _interval(values: np.ndarray, least: float) -> list[float] | None:
    """Student's interval for the mean over signers: they, and not their photos, are what was sampled."""
    if len(values) < 2:
        return None
    reach = stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * values.std(ddof=1) / len(values) ** 0.5
    return np.clip([values.mean() - reach, values.mean() + reach], least, 1).tolist()


def _curves(true: np.ndarray, scores: np.ndarray) -> Figures:
    false_positive, true_positive, _ = metrics.roc_curve(true, scores)
    precision, recall, _ = metrics.precision_recall_curve(true, scores, drop_intermediate=True)
    return {
        "roc_area": float(metrics.auc(false_positive, true_positive)),
        "average_precision": float(metrics.average_precision_score(true, scores)),
        "roc": _thinned(false_positive, true_positive),
        "precision_recall": _thinned(recall, precision),
    }


def _thinned(x: np.ndarray, y: np.ndarray) -> list[list[float]]:
    kept = np.unique(np.linspace(0, len(x) - 1, _CURVE_POINTS).round().astype(int))
    return [x[kept].round(4).tolist(), y[kept].round(4).tolist()]
