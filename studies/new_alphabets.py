"""What making an alphabet gives and costs: `python -m studies.new_alphabets DATA MODEL STUDY...`.

MODEL is an LSM model that never saw the test signers.

letters   adds two of ASL's digits and its J to MODEL, each from a few people, as a teacher would
rebuilt   makes LSM again from its public data, under another name, knowing only which letters move
"""

import argparse
import collections
import dataclasses
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from appliance.alphabets import Alphabet
from appliance.media import load_picture, video_frames
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model, load_model
from appliance.sighting import Sighting
from appliance.vision.tracker import open_tracker
from studies.words.halves import clips_in, signer_of, strokes_in
from training.cache import default_cache
from training.evaluation.scoring import try_stroke
from training.public import may_teach
from training.request import Request
from training.sources import Source, find_sources, left_out
from training.strokes import Stroke, load_strokes, tracked_stroke
from training.train import train

DIGITS = ("3", "7")
RECORDED_SIGNERS = 10  # each has one photo of a digit


def letters(data: Path, base: Model, cache: Path) -> Iterator[str]:
    """LSM's own J makes way, so that the network learns a movement under a name that it does not know."""
    digits = [photo for photo in find_sources([data / "asl-numbers"]) if photo.label in DIGITS]
    barred = {*left_out("asl-numbers", "test"), *left_out("asl-numbers", "tune")}
    signers = sorted({photo.signer for photo in digits} - barred)[:RECORDED_SIGNERS]
    takes = [stroke for stroke in load_strokes(data / "asl/strokes/tresajoby.npz") if stroke.label == "J"][:8]
    with tempfile.TemporaryDirectory() as folder:
        recorded = [
            *(photo for photo in digits if photo.signer in signers),
            _saved(takes, "Й", "signer", Path(folder)),
        ]
        request = Request(
            dataclasses.replace(base.manual_alphabet, name="changed"),
            Path(folder, "cache"),
            base=base,
            taken_for="asl-numbers",
            moving=frozenset("Й"),
            without=frozenset("J"),
        )
        started = time.process_time()
        model = train(recorded, request)
    yield f"Training took {time.process_time() - started:.0f} s of CPU."
    strangers = [photo for photo in digits if photo.signer in left_out("asl-numbers", "test")]
    yield from _still("The new still letters", strangers, [model])
    unseen = [s for s in load_strokes(data / "asl/strokes/jacksoncamp.npz") if s.label == "J"]
    yield from _moving("The new moving letter", [dataclasses.replace(s, label="Й") for s in unseen], [model])
    yield from _compared(data, [base, model], "KÑQXZ")


def rebuilt(data: Path, base: Model, cache: Path) -> Iterator[str]:
    """Once from the clips that tune, and once from the strokes that tune as well."""
    sources = find_sources([data / "lsm"])
    learned = [each for each in sources if each.kind == "photo" and may_teach(each.signer, each.label)]
    learned += [dataclasses.replace(clip, signer=signer_of(clip)) for clip in clips_in("tune", sources)]
    test = frozenset(left_out("lsm", "test"))
    moving = frozenset(base.manual_alphabet.moving_letters)  # as whoever records them says
    takes = collections.defaultdict(list)
    for stroke in _strokes("tune", sources):
        if stroke.label in moving:
            takes[stroke.label, stroke.batch].append(stroke)
    models = [base]
    with tempfile.TemporaryDirectory() as folder:
        strokes = [_saved(own, *key, Path(folder)) for key, own in takes.items()]
        for name, given in (("clips", learned), ("clips-and-strokes", learned + strokes)):
            request = Request(Alphabet.bare("rebuilt"), cache, leave_out=test, taken_for="lsm", moving=moving)
            started = time.process_time()
            model = train(given, dataclasses.replace(request, any_terms=True))  # it is measured, and not kept
            yield f"Training from {name} took {time.process_time() - started:.0f} s of CPU."
            models.append(dataclasses.replace(model, alphabet=name))
    yield from _compared(data, models, base.manual_alphabet.moving_letters)


def _strokes(half: str, sources: Sequence[Source]) -> list[Stroke]:
    files = (source.path for source in sources if source.kind == "strokes")
    return [stroke for file in files for stroke in strokes_in(half, load_strokes(file))]


def _compared(data: Path, models: Sequence[Model], moving: Sequence[str]) -> Iterator[str]:
    sources, tracker = find_sources([data / "lsm"]), open_tracker()
    test = [source for source in sources if source.signer in left_out("lsm", "test")]
    yield from _still(
        "LSM's still letters", [photo for photo in test if photo.label in models[0].labels], models
    )
    strokes = [
        tracked_stroke(clip.signer, clip.label, video_frames(clip.path), tracker)
        for clip in clips_in("report", sources)
    ]
    strokes += _strokes("report", sources)
    yield from _moving("LSM's moving letters", [s for s in strokes if s.label in tuple(moving)], models)
    still = [stroke for stroke in strokes if stroke.label in models[0].manual_alphabet.still_letters]
    yield from _moving("LSM's still letters, as strokes", still, models)


def _still(title: str, photos: Sequence[Source], models: Sequence[Model]) -> Iterator[str]:
    tracker, classifiers, rows = open_tracker(), [*map(Classifier, models)], []
    for photo in photos:
        hand = tracker.find(pixels := load_picture(photo.path))
        for classifier in classifiers:
            sighting = Sighting(0.0, hand, classifier.score(pixels, hand) if hand else {})
            shown = sighting.shown(classifier.model.threshold)
            rows.append((sighting.best == photo.label, shown == photo.label, shown not in ("", photo.label)))
    for model, (best, right, wrong) in zip(
        models, np.reshape(rows, (len(photos), -1, 3)).mean(axis=0), strict=True
    ):
        figures = f"best guess {best:.1%}, shown right {right:.1%}, shown wrong {wrong:.1%}"
        yield f"{title}, {len(photos)} photos, {model.alphabet}: {figures}"


def _moving(title: str, strokes: Sequence[Stroke], models: Sequence[Model]) -> Iterator[str]:
    for model in models:
        classifier, right = Classifier(model), collections.defaultdict(list)
        for stroke in strokes:
            right[stroke.label].append(try_stroke(classifier, stroke).outcome == "right")
        each = ", ".join(f"{label} {sum(own)}/{len(own)}" for label, own in right.items())
        mean = statistics.fmean(map(statistics.fmean, right.values()))
        yield f"{title}, {model.alphabet}: mean over letters {mean:.1%} ({each})"


def _saved(strokes: Sequence[Stroke], letter: str, signer: str, folder: Path) -> Source:
    """As one signer's recording of a letter."""
    np.savez(
        path := folder / f"{signer} {letter}.npz",
        points=np.concatenate([stroke.points for stroke in strokes]),
        seconds=np.concatenate([stroke.seconds for stroke in strokes]),
        clip=np.repeat(range(len(strokes)), [len(stroke.seconds) for stroke in strokes]),
        letter=[letter] * len(strokes),
        signer=[""] * len(strokes),
    )
    return Source(path, "strokes", letter, signer)


def main() -> None:
    studies = {study.__name__: study for study in (letters, rebuilt)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("model", type=Path)
    parser.add_argument("studies", nargs="+", choices=studies)
    parser.add_argument("--cache", type=Path, default=default_cache())
    args = parser.parse_args()
    for name in args.studies:
        for line in studies[name](args.data, load_model(args.model), args.cache):
            print(line, flush=True)


if __name__ == "__main__":
    main()
