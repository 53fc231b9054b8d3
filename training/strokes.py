"""Recordings of landmarks over time, with no pictures."""

import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from appliance.errors import MediaError
from appliance.frame import Frame
from appliance.reading.classifier import Classifier
from appliance.sighting import Sighting
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker


@dataclass(frozen=True)
class Stroke:
    name: str
    signer: str
    label: str
    """The text that it spells. DEL is a Spanish word here, not the DELETE gesture."""
    seconds: np.ndarray
    points: np.ndarray
    """Frames × 21 × 3, as an unmirrored camera sees a right hand; NaN in a frame without one."""
    batch: str = ""
    take: int = 0
    """Its place in its batch, in a file that names batches."""

    def sightings(self, classifier: Classifier, fps: float | None = None) -> Iterator[Sighting]:
        """Scored by the model's landmark branch, and thinned to the frames nearest `fps` a second."""
        frames = np.arange(len(self.seconds))
        if fps and len(frames):
            due = np.arange(self.seconds[0], self.seconds[-1] + 1e-3, 1 / fps)
            frames = np.unique(np.rint(np.interp(due, self.seconds, frames)).astype(int))
        for seconds, points in zip(self.seconds[frames].tolist(), self.points[frames], strict=True):
            if np.isfinite(points).all():
                hand = Hand(points, left=False)
                yield Sighting(seconds, hand, classifier.score_pose(hand.pose))
            else:
                yield Sighting(seconds)


def tracked_stroke(signer: str, label: str, frames: Iterable[Frame], tracker: Tracker) -> Stroke:
    """What the tracker makes of a clip. A hand that is mostly taken for a left one is mirrored."""
    tracker.reset()
    seconds, hands = zip(*((frame.seconds, tracker.follow(frame)) for frame in frames), strict=True)
    points = np.array([hand.points if hand else np.full((21, 3), np.nan) for hand in hands], np.float32)
    if sum(1 if hand.left else -1 for hand in hands if hand) > 0:
        points[..., 0] *= -1
    return Stroke(f"{signer} {label}", signer, label, np.array(seconds), points)


def load_strokes(path: Path) -> list[Stroke]:
    """An .npz of `points`, `clip` and `seconds` for each frame, and `letter` and `signer` for each clip."""
    try:
        with np.load(path) as file:
            table = dict(file)
        points = table["points"].astype(np.float32).reshape(len(table["clip"]), 21, 3)
        return [
            Stroke(
                f"{path.name}#{clip}",
                f"{path.stem}/{table['signer'][clip]}",
                unicodedata.normalize("NFC", str(letter).strip()).upper(),
                table["seconds"][table["clip"] == clip],
                points[table["clip"] == clip],
                str(table["batch"][clip]) if "batch" in table else "",
                int(table["take"][clip]) if "batch" in table else 0,
            )
            for clip, letter in enumerate(table["letter"])
        ]
    except (OSError, ValueError, KeyError, IndexError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise MediaError(
            f"{path}: not a file of strokes; give an .npz with points, clip, seconds, letter and signer"
        ) from error
