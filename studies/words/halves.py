"""The split of the real clips and strokes into a half to tune on and a half to report."""

import collections
import tomllib
from collections.abc import Sequence
from pathlib import Path

from appliance.alphabets import Alphabet
from training.sources import Source
from training.strokes import Stroke

ALPHABETS = ("lsm", "asl")
HALVES = ("tune", "report")
_TUNE = set(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["tune"])


def signer_of(clip: Source) -> str:
    """Some clips are named for their signers, as `s02-1.mp4`, in place of a folder each."""
    name, dash, _ = clip.path.stem.partition("-")
    return f"{clip.signer}/{name}" if dash else clip.signer


def clips_in(half: str, sources: Sequence[Source]) -> list[Source]:
    def tunes(clip: Source) -> bool:
        return bool(_TUNE & {clip.signer, signer_of(clip), f"{clip.signer}/{clip.path.parent.name}"})

    return [source for source in sources if source.kind == "clip" and tunes(source) == (half == "tune")]


def strokes_in(half: str, strokes: Sequence[Stroke]) -> list[Stroke]:
    """`strokes` are all those of one file. Takes go in blocks, since neighbours are much alike."""
    takes = collections.defaultdict(list)
    for stroke in strokes:
        takes[stroke.label, stroke.batch].append(stroke.take)

    def tunes(stroke: Stroke) -> bool:
        if stroke.batch:
            block = sorted(takes[stroke.label, stroke.batch])
            return stroke.take < block[len(block) // 2]
        return bool(_TUNE & {stroke.signer, stroke.signer.partition("/")[0]})

    return [stroke for stroke in strokes if tunes(stroke) == (half == "tune")]


def kind_of(alphabet: Alphabet, text: str) -> str:
    """What a clip that spells `text` tests: moving, words, still or nothing."""
    if text in alphabet.movements:
        return "moving"
    return "still" if text in alphabet.letters else "words" if text else "nothing"
