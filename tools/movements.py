"""Rebuilds each shipped alphabet's movement network: `python -m tools.movements DATA`. It is seeded."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from appliance.alphabets import REST, Alphabet, shipped, shipped_alphabet, shipped_names
from appliance.media import video_frames
from appliance.sighting import SPACE
from appliance.spelling.motion import moving_signs
from appliance.vision.tracker import open_tracker
from studies.words.halves import clips_in, strokes_in
from training.examples.tracking import CachedTracker
from training.movements.drawn import drawn_poses, drawn_strokes
from training.movements.handshapes import Hands, lent_label
from training.movements.photos import poses_in
from training.movements.weights import train_movements
from training.public import may_teach
from training.signers import may_be_left_out
from training.sources import find_sources
from training.strokes import Stroke, load_strokes, tracked_stroke

UPDATES_A_SIGN = 900
MEMBERS = 3


def real_hands(data: Path, name: str, cache: Path) -> dict[str, np.ndarray]:
    """The hands of everyone who may be learned from and is not reported."""
    photos = (each for each in find_sources([data / name / "photos"]) if may_teach(each.signer, each.label))
    return poses_in(
        (each for each in photos if not may_be_left_out(each.signer, ["test"], [name])), CachedTracker(cache)
    )


def real_strokes(data: Path, name: str) -> Iterator[Stroke]:
    """Those of the tuning half that may be learned from."""
    sources, tracker = find_sources([data / name]), open_tracker()
    for source in (source for source in sources if source.kind == "strokes"):
        strokes = strokes_in("tune", load_strokes(source.path))
        yield from (stroke for stroke in strokes if may_teach(stroke.signer, stroke.label))
    for source in clips_in("tune", sources):
        if may_teach(source.signer, source.label):
            yield tracked_stroke(source.path.stem, source.label, video_frames(source.path), tracker)


def material(
    alphabet: Alphabet, hands: dict[str, dict[str, np.ndarray]], strokes: dict[str, list[Stroke]]
) -> tuple[Hands, list[Stroke]]:
    """The alphabet's own hands and strokes, and those of each sign that another alphabet makes alike."""
    own, replays = dict(hands[alphabet.name]), list(strokes[alphabet.name])
    # The only real hands that rest are those of the SPACE gesture.
    own[REST] = np.concatenate([found[SPACE] for found in hands.values() if SPACE in found])
    for sign, movement in alphabet.movements.items():
        for name in movement.same_in:
            replays += [stroke for stroke in strokes[name] if stroke.label == sign]
            own[sign] = np.concatenate([own[sign], hands[name][sign]])
            own |= {lent_label(sign, label): hands[name][label] for label in movement.also_made_with}
    return own, replays


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the networks that recognise moving letters.")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--alphabet", action="append", help="train only this one")
    parser.add_argument("--cache", type=Path, default=Path("build/cache"), help="where to keep tracked hands")
    parser.add_argument("--updates", type=int, default=UPDATES_A_SIGN, help="for each moving sign")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    names = [name for name in shipped_names() if shipped_alphabet(name).movements]
    hands = {name: real_hands(args.data, name, args.cache) for name in names}
    strokes = {name: list(real_strokes(args.data, name)) for name in names}
    tracker = open_tracker()
    for alphabet in map(shipped_alphabet, args.alphabet or names):
        own, replays = material(alphabet, hands, strokes)
        replays += drawn_strokes(alphabet, tracker)
        updates = args.updates * len(moving_signs(alphabet))
        weights: dict[str, Any] = train_movements(
            alphabet, own, replays, updates, args.seed, MEMBERS, drawn=drawn_poses(alphabet, tracker)
        )
        np.savez(shipped.FOLDER / alphabet.name / shipped.MOVEMENT_WEIGHTS, **weights)


if __name__ == "__main__":
    main()
