"""What a teacher's own model gains for the recorded signer, and costs the others.

Each signer with enough photos takes a turn: the first half of their photos of each letter is cut out as
`record` would store it and learned from, and the second half and the other signers are measured.
"""

import argparse
import collections
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from appliance.media import load_picture
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model, load_model
from appliance.sighting import NOT_LETTERS, Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import LiteTracker
from training.public import is_textbook
from training.recording.cutout import crop_round, cut_out
from training.request import Request
from training.sources import Source, find_sources, left_out
from training.train import train

LEAST_PHOTOS = 2  # of a letter
MOST_PHOTOS = 60  # of a letter; `record` takes 30

Seen = tuple[Source, np.ndarray, Hand | None]


def turns(base: Model, photos: Sequence[Source]) -> Iterator[str]:
    takes: dict[str, dict[str, list[Seen]]] = collections.defaultdict(lambda: collections.defaultdict(list))
    tracker = LiteTracker()
    for photo in photos:
        if len(take := takes[photo.signer][photo.label]) < MOST_PHOTOS:
            take.append((photo, pixels := load_picture(photo.path), tracker.find(pixels)))
    everyone = {
        signer: [seen for take in letters.values() for seen in take] for signer, letters in takes.items()
    }
    before = {signer: _shares(base, seen) for signer, seen in everyone.items()}
    for signer, letters in takes.items():
        if np.median([len(take) for take in letters.values()]) < LEAST_PHOTOS:
            continue
        recorded = [seen for take in letters.values() for seen in take[: len(take) // 2]]
        later = [seen for take in letters.values() for seen in take[len(take) // 2 :]]
        model, seconds = _adapted(base, recorded)
        others = [
            (before[other], _shares(model, seen)) for other, seen in everyone.items() if other != signer
        ]
        changes = [(_shares(base, later), _shares(model, later)), np.mean(others, axis=0)]
        cells = [f"{old:.1%} to {new:.1%}" for pair in changes for old, new in zip(*pair, strict=True)]
        yield "| " + " | ".join([signer, str(len(recorded)), f"{seconds:.0f}", *cells]) + " |"


def _adapted(base: Model, recorded: Sequence[Seen]) -> tuple[Model, float]:
    with tempfile.TemporaryDirectory() as folder:
        for count, (photo, pixels, hand) in enumerate(recorded):
            if hand:
                path = Path(folder, "signer", photo.label, f"{count}.jpg")
                path.parent.mkdir(parents=True, exist_ok=True)
                cv2.imwrite(str(path), cut_out(*crop_round(pixels, hand)))
        started = time.process_time()
        model = train(
            find_sources([Path(folder)]), Request(base.manual_alphabet, Path(folder, "cache"), base=base)
        )
        return model, time.process_time() - started


def _shares(model: Model, seen: Sequence[Seen]) -> tuple[float, float]:
    """Best guess right, and shown right."""
    classifier, right = Classifier(model), []
    for photo, pixels, hand in seen:
        sighting = Sighting(0.0, hand, classifier.score(pixels, hand) if hand else {})
        right.append((sighting.best == photo.label, sighting.shown(model.threshold) == photo.label))
    best, shown = np.mean(right, axis=0)
    return best, shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("models", nargs="+", type=Path, help="models that never saw the signers")
    parser.add_argument("--signers", choices=("test", "tune"), default="test")
    args = parser.parse_args()
    print("| Recorded | Photos | CPU s | Their best guess | Shown right | Others' best guess | Shown right |")
    print("|---|---|---|---|---|---|---|")
    for base in map(load_model, args.models):
        photos = [
            photo
            for photo in find_sources([args.data / base.alphabet / "photos"])
            if photo.signer in left_out(base.alphabet, args.signers)
            and photo.label in {*base.labels} - {*NOT_LETTERS}
            if is_textbook(photo.signer, photo.label)
        ]
        for row in turns(base, photos):
            print(row, flush=True)


if __name__ == "__main__":
    main()
