"""Choosing what to learn from, checking it, and turning it into examples."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from tqdm import tqdm

from appliance.alphabets import load_alphabet
from appliance.errors import MediaError
from appliance.media import load_picture, video_frames
from appliance.reading.model import SHIPPED_ALPHABETS
from appliance.sighting import NOT_LETTERS
from appliance.vision.hand import Hand
from training.examples.example import Example
from training.examples.tracking import CachedTracker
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
    unreadable: list[str] = field(default_factory=list)
    skipped: collections.Counter[str] = field(default_factory=collections.Counter)
    """How many were passed over, by reason."""

    def counts(self, alphabet: str) -> collections.Counter[str]:
        pictured = (source.label for source, its in self.pictured if its == alphabet)
        return collections.Counter([*pictured, *(row.label for row in self.rows if row.alphabet == alphabet)])


Objection = Callable[[str, str, str, str], str]
"""Given an alphabet, a signer, a label and a kind of gesture: why not to use it, or ""."""


def survey(sources: Iterable[Source], alphabet: str, objection: Objection) -> Survey:
    """Open every file once. Those that do not lie in a shipped alphabet's folder belong to `alphabet`."""
    found = Survey()

    def wanted(its: str, signer: str, label: str, gesture: str = "") -> bool:
        reason = _not_a_class(its, label) or objection(its, signer, label, gesture)
        found.skipped.update([reason] if reason else [])
        return not reason

    for source in sources:
        its = "" if source.gesture else source.alphabet if source.alphabet in SHIPPED_ALPHABETS else alphabet
        try:
            if source.kind == "table":
                table = load_table(source.path)
                found.rows += [
                    Example(its, label, signer, [Hand(points, left=False)])
                    for points, label, signer in zip(table.points, table.labels, table.signers, strict=True)
                    if np.isfinite(points).all() and wanted(its, signer, label)
                ]
            elif source.kind == "strokes" or (source.kind == "clip" and source.gesture):
                found.skipped["movements"] += 1
            elif wanted(its, source.signer, source.label, source.gesture):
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
    tracked = (tracker.track(pixels, looks) for pixels in pictures)
    return [Example(alphabet, label, signer, hands, picture, gesture) for picture, hands in tracked if hands]


def _pictures(source: Source) -> Iterator[np.ndarray]:
    if source.kind == "photo":
        yield load_picture(source.path)
    else:
        yield from (f.pixels for f in itertools.islice(video_frames(source.path, CLIP_FPS), MOST_CLIP_FRAMES))


def _not_a_class(alphabet: str, label: str) -> str:
    known = load_alphabet(alphabet) if alphabet in SHIPPED_ALPHABETS else None
    if known and label not in (*known.letters, *NOT_LETTERS):
        return f"not one letter of {alphabet.upper()}"
    return "" if label.isprintable() and 0 < len(label) <= 16 else "not named for a letter"
