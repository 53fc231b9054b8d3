"""Rebuilds each alphabet's `<name>_movements.npz`. It is seeded, and takes about ten minutes on one core."""

import argparse
import collections
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from appliance.alphabets import Alphabet, load_alphabet
from appliance.alphabets.alphabet import FOLDER
from appliance.media import load_picture
from appliance.reading.model import SHIPPED_ALPHABETS
from appliance.spelling.motion import Weights, watched_signs, weights_path
from appliance.vision.tracker import open_tracker
from studies.words.halves import strokes_in
from training.examples.tracking import CachedTracker
from training.movements import handshapes, learning
from training.movements.drawn import drawn_poses, drawn_strokes
from training.movements.random_choices import RandomChoices
from training.movements.rehearsal import Rehearsal
from training.public import may_teach
from training.sources import find_sources, left_out
from training.strokes import Stroke, load_strokes

PHOTOS_A_SIGNER = 4  # of each letter
LOOKS = 5  # readings of each photo, which show how the tracker errs
RUNS_A_BATCH = 48
FRESH_RUNS = 6  # new rehearsals for each update; the rest of a batch is drawn from earlier ones
KEPT_RUNS = 8000
UPDATES_A_SIGN = 800
MEMBERS = 3  # networks from different seeds err on different real hands, so their mean errs least


def track(data: Path, cache: Path) -> handshapes.Tracked:
    """The hands of everyone who may be learned from and is not reported."""
    tracker, tracked = CachedTracker(cache), {}
    for name in SHIPPED_ALPHABETS:
        barred = {*left_out(name, "test"), "equipo3/mixed"}  # `mixed` holds people from every group
        photos = collections.defaultdict(list)
        poses: dict[str, list[np.ndarray]] = collections.defaultdict(list)
        for source in find_sources([data / name / "photos"]):
            if source.signer not in barred and may_teach(source.signer, source.label):
                photos[source.label, source.signer].append(source.path)
        for (label, _), paths in tqdm(photos.items(), f"Tracking {name}", disable=None):
            for path in paths[:: max(len(paths) // PHOTOS_A_SIGNER, 1)][:PHOTOS_A_SIGNER]:
                poses[label] += [hand.pose for hand in tracker.track(load_picture(path), LOOKS)[1]]
        tracked[name] = {label: np.array(found) for label, found in poses.items() if found}
    return tracked


def with_drawn_hand(
    alphabet: Alphabet, tracked: handshapes.Tracked, strokes: Sequence[Stroke]
) -> tuple[handshapes.Tracked, list[Stroke]]:
    tracker = open_tracker()
    poses = drawn_poses(alphabet, tracker)
    return {**tracked, handshapes.DRAWN: poses}, [*strokes, *drawn_strokes(alphabet, tracker)]


def real_strokes(data: Path) -> list[Stroke]:
    files = [source.path for source in find_sources([data]) if source.kind == "strokes"]
    strokes = [stroke for path in files for stroke in strokes_in("tune", load_strokes(path))]
    return [stroke for stroke in strokes if may_teach(stroke.signer, stroke.label)]


def train(
    alphabet: Alphabet, tracked: handshapes.Tracked, strokes: Sequence[Stroke], updates: int, seed: int
) -> Weights:
    random = RandomChoices(seed)
    pools = handshapes.gather(alphabet, watched_signs(alphabet)[1:], tracked)
    replays: dict[str, dict[str, list[Stroke]]] = collections.defaultdict(
        lambda: collections.defaultdict(list)
    )
    for stroke in strokes:
        replays[stroke.label][stroke.signer].append(stroke)
    runs: list[learning.Batch] = []

    def next_batch() -> learning.Batch:
        fresh = (Rehearsal(alphabet, pools, replays, random) for _ in range(FRESH_RUNS))
        runs[:] = runs[-KEPT_RUNS:] + [(run.inputs, run.allowed) for run in fresh]
        inputs, allowed = zip(
            *(runs[at] for at in random.integers(len(runs), size=RUNS_A_BATCH)), strict=True
        )
        return np.stack(inputs, axis=1), np.stack(allowed, axis=1)

    with tqdm(desc=f"Training {alphabet.name}", total=updates, disable=None) as progress:
        return learning.fit(next_batch, updates, random, progress.update)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the networks that recognise moving letters.")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--alphabet", action="append", help="train only this one")
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder to write to")
    parser.add_argument("--cache", type=Path, default=Path("build/cache"), help="where to keep tracked hands")
    parser.add_argument("--updates", type=int, default=UPDATES_A_SIGN, help="for each moving sign")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    tracked, strokes = track(args.data, args.cache), real_strokes(args.data)
    for alphabet in map(load_alphabet, args.alphabet or SHIPPED_ALPHABETS):
        updates = args.updates * len(watched_signs(alphabet)[1:])
        examples = with_drawn_hand(alphabet, tracked, strokes)
        members = [train(alphabet, *examples, updates, args.seed + member) for member in range(MEMBERS)]
        stacked: dict[str, Any] = {
            name: np.array([np.atleast_2d(member[name]) for member in members], np.float16)
            for name in members[0]
        }
        np.savez(weights_path(alphabet.name, args.out), **stacked)


if __name__ == "__main__":
    main()
