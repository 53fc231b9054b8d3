"""Choosing what to learn from, checking it, and turning it into examples."""

import collections
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from tqdm import tqdm

from appliance.errors import MediaError
from appliance.media import load_picture, video_frames
from appliance.vision.hand import Hand
from training.examples.example import Example
from training.examples.tracking import CachedTracker
from training.request import Request
from training.sources import Source
from training.tables import load_table

CLIP_FPS = 4  # neighbouring frames teach nothing new
MOST_CLIP_FRAMES = 60
MOST_LOOKS = 10


@dataclass
class Survey:
    """The sources that can be used, and what is wrong with the others."""

    pictured: list[tuple[Source, str]] = field(default_factory=list)
    """Photos and clips, each with its alphabet."""
    rows: list[Example] = field(default_factory=list)
    tables: list[Source] = field(default_factory=list)
    """The files that those rows come from."""
    unreadable: list[str] = field(default_factory=list)
    skipped: collections.Counter[str] = field(default_factory=collections.Counter)
    """How many were passed over, by reason."""

    def counts(self, alphabet: str) -> collections.Counter[str]:
        pictured = (source.label for source, its in self.pictured if its == alphabet)
        return collections.Counter([*pictured, *(row.label for row in self.rows if row.alphabet == alphabet)])


def survey(sources: Iterable[Source], request: Request) -> Survey:
    """Open every file once, and keep the still letters' and gestures' that the request allows."""
    found = Survey()

    def wanted(source: Source, signer: str, label: str) -> bool:
        reason = request.objection(source, signer, label) or request.objection_as_still(source, label)
        found.skipped.update([reason] if reason else [])
        return not reason

    for source in sources:
        its = request.alphabet_of(source)
        try:
            if source.kind == "table":
                table = load_table(source.path)
                rows = [
                    Example(its, label, signer, [Hand(points, left=False)])
                    for points, label, signer in zip(table.points, table.labels, table.signers, strict=True)
                    if np.isfinite(points).all() and wanted(source, signer, label)
                ]
                found.rows += rows
                found.tables += [source] if rows else []
            elif source.kind == "strokes" or (source.kind == "clip" and source.gesture):
                found.skipped["movements"] += 1
            elif wanted(source, source.signer, source.label):
                next(_pictures(source))
                found.pictured.append((source, its))
        except MediaError as error:
            found.unreadable.append(str(error))
    return found


def track_all(found: Survey, tracker: CachedTracker, varied: bool) -> tuple[list[Example], list[Source]]:
    """The examples, and the sources in which no hand was found."""
    examples, handless = list(found.rows), []
    takes = collections.Counter((its, source.signer, source.label) for source, its in found.pictured)
    for source, its in tqdm(found.pictured, "tracking", unit="file", mininterval=1):
        # A signer's only photo of a letter is worth more looks than one of forty alike.
        alike = takes[its, source.signer, source.label] * (CLIP_FPS if source.kind == "clip" else 1)
        looks = max(3, round(MOST_LOOKS / alike**0.5)) if varied else 1
        tracked = _tracked(
            _pictures(source), tracker, looks, its, source.label, source.signer, source.gesture
        )
        examples += tracked
        handless += [] if tracked else [source]
    return examples, handless


def _tracked(
    pictures: Iterable[np.ndarray],
    tracker: CachedTracker,
    looks: int,
    alphabet: str,
    label: str,
    signer: str,
    gesture: str,
) -> list[Example]:
    tracked = (tracker.track(pixels, looks, looks // 2) for pixels in pictures)
    return [Example(alphabet, label, signer, hands, picture, gesture) for picture, hands in tracked if hands]


def _pictures(source: Source) -> Iterator[np.ndarray]:
    if source.kind == "photo":
        yield load_picture(source.path)
    else:
        yield from (f.pixels for f in itertools.islice(video_frames(source.path, CLIP_FPS), MOST_CLIP_FRAMES))
