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
from studies.words.halves import clips_in, strokes_in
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
        recorded = [*(photo for photo in digits if photo.signer in signers), _saved(takes, Path(folder))]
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
    sources = find_sources([data / "lsm"])
    learned = [
        source for source in sources if source.kind == "photo" and may_teach(source.signer, source.label)
    ]
    for clip in clips_in("tune", sources):  # some are named for their signers, in place of a folder each
        signer = f"{clip.signer}/{clip.path.stem.partition('-')[0]}" if "-" in clip.path.stem else clip.signer
        learned.append(dataclasses.replace(clip, signer=signer))
    test = frozenset(left_out("lsm", "test"))
    started = time.process_time()
    moving = frozenset(base.manual_alphabet.moving_letters)  # as whoever records them says
    request = Request(Alphabet.bare("rebuilt"), cache, leave_out=test, taken_for="lsm", moving=moving)
    model = train(learned, dataclasses.replace(request, any_terms=True))  # it is measured, and not kept
    yield f"Training took {time.process_time() - started:.0f} s of CPU."
    yield from _compared(data, [base, model], base.manual_alphabet.moving_letters)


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
    for file in (source for source in sources if source.kind == "strokes"):
        strokes += strokes_in("report", load_strokes(file.path))
    yield from _moving("LSM's moving letters", [s for s in strokes if s.label in tuple(moving)], models)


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


def _saved(strokes: Sequence[Stroke], folder: Path) -> Source:
    """As one signer's recording of Й."""
    np.savez(
        path := folder / "strokes.npz",
        points=np.concatenate([stroke.points for stroke in strokes]),
        seconds=np.concatenate([stroke.seconds for stroke in strokes]),
        clip=np.repeat(range(len(strokes)), [len(stroke.seconds) for stroke in strokes]),
        letter=["Й"] * len(strokes),
        signer=[""] * len(strokes),
    )
    return Source(path, "strokes", "Й", "signer")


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
