"""Rebuilds the drawn hand's poses: `python -m tools.poses DATA`.

Each letter is the average of the signers' commonest way of making it, fitted with one jointed hand so
that no bone shrinks, and then mended as `poses.toml` says where the tracker cannot see the truth.
"""

import argparse
import math
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from appliance.alphabets import shipped
from appliance.drawn.rendering import Look, draw_hand, place
from appliance.media import load_picture
from appliance.screens import paint
from appliance.vision.hand import FINGERS
from appliance.vision.tracker import open_tracker
from training import skeleton
from training.alphabets.poses import average
from training.signers import may_be_left_out
from training.sources import find_sources

# Those whose terms let their averages be published.
SOURCES = {"lsm": ("itesm", "equipo3"), "asl": ("keptsecret", "david-lee", "cortic", "t32rahman")}
PHOTOS_A_SIGNER = 5
SHEET_COLUMNS, SHEET_TILE_PX = 7, 220

Mending = Mapping[str, Any]


def track(data: Path, alphabet: str) -> dict[str, np.ndarray]:
    """For each letter, the poses in a few photos by each signer who may be learned from."""
    photos = defaultdict(list)
    for source in find_sources(data / alphabet / "photos" / name for name in SOURCES[alphabet]):
        if not may_be_left_out(source.signer, ("test", "tune"), [alphabet]):
            photos[source.label, source.signer].append(source.path)
    tracker = open_tracker()
    poses: dict[str, list[np.ndarray]] = defaultdict(list)
    for (letter, _), paths in photos.items():
        chosen = paths[:: max(len(paths) // PHOTOS_A_SIGNER, 1)][:PHOTOS_A_SIGNER]
        poses[letter] += [hand.pose for path in chosen if (hand := tracker.find(load_picture(path)))]
    return {letter: np.array(found) for letter, found in poses.items() if found}


def mend(angles: np.ndarray, turn: Rotation, mending: Mending) -> np.ndarray:
    """The pose with the mending applied, and with no finger passing through another."""
    wanted, firmness = angles.copy(), np.full(angles.shape, 0.002)
    for row, finger in enumerate(FINGERS):
        if finger in mending:
            wanted[row], firmness[row] = mending[finger], 0.008
    if "thumb" in mending:
        wanted[5] = 0  # the twist that was fitted suits only the bends that were fitted
    reaches = mending.get("reach", [])
    if any(joint in FINGERS["thumb"] for joint, *_ in reaches):
        firmness[[0, 5]] = 0.0004

    def misfit(angles: np.ndarray, solidity: float) -> np.ndarray:
        points = skeleton.landmarks(angles)
        missed = [points[joint] - points[near].mean(axis=0) - offset for joint, near, offset in reaches]
        moved = (firmness * (angles - wanted)).ravel()
        return np.concatenate([moved, 2 * np.ravel(missed), solidity * skeleton.overlaps(points)])

    # First the fingers pass through each other to their places; only then are they made solid.
    angles, _ = skeleton.solve(lambda angles, _: misfit(angles, 0), wanted, np.zeros(0))
    angles, _ = skeleton.solve(lambda angles, _: misfit(angles, 2), angles, np.zeros(0))
    if "view" in mending:
        turn = Rotation.from_euler("yxz", mending["view"], degrees=True)
    return turn.apply(skeleton.landmarks(angles))


def build(tracked: Mapping[str, np.ndarray], mendings: Mapping[str, Mending]) -> dict[str, np.ndarray]:
    """A pose for each entry of `mendings`."""
    poses = {}
    for letter, mending in mendings.items():
        like = mending.get("like", letter)
        fitted = (
            skeleton.fit(average(tracked[like]))
            if like in tracked
            else (skeleton.RELAXED, Rotation.identity())
        )
        poses[letter] = mend(*fitted, {**mendings[like], **mending})
    return poses


def load_mendings(alphabet: str) -> dict[str, Mending]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    shapes, letters = table["shapes"], table["both"] | table[alphabet]
    return {
        letter: {
            key: shapes[value][key] if key in FINGERS and isinstance(value, str) else value
            for key, value in mending.items()
        }
        for letter, mending in sorted(letters.items())
    }


def draw_sheet(name: str, poses: Mapping[str, np.ndarray], path: Path) -> None:
    """Every letter on one picture, to be checked by eye."""
    letters, side = shipped.shipped_alphabet(name).letters, SHEET_TILE_PX
    sheet = np.full(
        (math.ceil(len(letters) / SHEET_COLUMNS) * side, SHEET_COLUMNS * side, 3), paint.PAPER, np.uint8
    )
    for index, letter in enumerate(letters):
        tile = sheet[
            paint.Rect(index % SHEET_COLUMNS * side, index // SHEET_COLUMNS * side, side, side).slices
        ]
        centred = poses[letter] - (poses[letter].min(axis=0) + poses[letter].max(axis=0)) / 2
        draw_hand(tile, place(centred, (0.54 * side, 0.45 * side), side / 3), look=Look(forearm=0.6))
        paint.text(tile, paint.Rect(4, 4, side // 5, side // 5), letter, side // 6, paint.NIGHT)
    cv2.imwrite(str(path), sheet)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the drawn hand's poses.")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--out", type=Path, default=shipped.FOLDER, help="where to write them")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER", help="also draw each alphabet there")
    args = parser.parse_args()
    for alphabet in SOURCES:
        poses = build(track(args.data, alphabet), load_mendings(alphabet))
        shipped.save_poses(poses, args.out / alphabet)
        if args.sheets:
            draw_sheet(alphabet, poses, args.sheets / f"alphabet-{alphabet}.jpg")


if __name__ == "__main__":
    main()
