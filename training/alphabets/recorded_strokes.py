"""Which letters move, and the strokes that show how."""

import collections
import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from appliance.alphabets import Alphabet, CannotSpellError
from appliance.alphabets.alphabet import LONGEST_SIGN, is_printable
from appliance.errors import MediaError
from appliance.media import load_picture, video_frames
from appliance.sighting import NOT_LETTERS
from appliance.vision.tracker import open_tracker
from training.alphabets import paths
from training.request import Request, is_named
from training.sources import Source
from training.strokes import Stroke, load_strokes, tracked_stroke

CLIP_FPS = 15
LONGEST_CLIP_SECONDS = 15


@dataclass
class Moves:
    strokes: dict[str, list[Stroke]] = field(default_factory=dict)
    """For each moving sign, its strokes, trimmed to the movement."""
    sources: list[Source] = field(default_factory=list)
    """The files that they come from."""
    photos: list[Source] = field(default_factory=list)
    """Of those signs. Each shows somebody's handshape, at some instant."""
    words: set[str] = field(default_factory=set)
    """The labels of clips that spell several letters."""
    remarks: list[str] = field(default_factory=list)


def find_moves(sources: Sequence[Source], request: Request) -> Moves:
    found = Moves()
    own = [source for source in sources if request.alphabet_of(source) == request.alphabet.name]
    names = {*request.alphabet.letters, *request.moving, *request.still}
    names |= {source.label for source in own if source.kind == "photo" or len(source.label) == 1}
    takes: dict[str, list[tuple[Source, Stroke]]] = collections.defaultdict(list)
    found.words = {source.label for source in own if source.kind == "clip" and _is_word(source.label, names)}
    for source in (source for source in own if source.label not in found.words):
        try:
            for stroke in filter(paths.has_hand, _strokes_in(source, request)):
                takes[stroke.label].append((source, stroke))
        except MediaError as error:
            found.remarks.append(str(error))
    names |= {label for label in takes if len(label) == 1}
    for label, own_takes in takes.items():
        if _is_word(label, names):
            continue
        if not request.moves(label):
            if 2 * sum(paths.moves(stroke) for _, stroke in own_takes) <= len(own_takes):
                continue
            found.remarks.append(
                f"{label} moves in its clips, so it is a moving letter; if not, give --still"
            )
        for source, stroke in own_takes:
            if movement := paths.movement_in(stroke):
                found.strokes.setdefault(label, []).append(movement)
                found.sources.append(source)
            else:
                found.remarks.append(f"{stroke.name}: no movement found")
    for photo in (source for source in own if source.kind == "photo" and source.label in found.strokes):
        if _may_use(photo, photo.signer, photo.label, request):
            try:
                load_picture(photo.path)
                found.photos.append(photo)
            except MediaError as error:
                found.remarks.append(str(error))
    return found


def _may_use(source: Source, signer: str, label: str, request: Request) -> bool:
    """A shipped alphabet's movements have learned from the public data already."""
    held_back = request.objection(source, signer, label) or is_named(signer, request.validate)
    return not held_back and (request.is_new or not source.is_public)


def _strokes_in(source: Source, request: Request) -> Iterator[Stroke]:
    """Those that may show a movement which the alphabet does not have from them already."""

    def is_wanted(signer: str, label: str) -> bool:
        is_still = label in (*request.still, *NOT_LETTERS) or (
            label in request.alphabet.still_letters and not (request.is_new or label in request.moving)
        )
        return not is_still and _may_use(source, signer, label, request)

    if source.kind == "strokes":
        for stroke in load_strokes(source.path):
            if source.label:  # as `record` stores it, its folders name it
                stroke = dataclasses.replace(
                    stroke, name=str(source.path), signer=source.signer, label=source.label
                )
            if is_wanted(stroke.signer, stroke.label):
                yield stroke
    elif source.kind == "clip" and is_wanted(signer := source.signer, source.label):
        frames = itertools.islice(video_frames(source.path, CLIP_FPS), CLIP_FPS * LONGEST_CLIP_SECONDS)
        stroke = tracked_stroke(signer, source.label, frames, open_tracker())
        yield dataclasses.replace(stroke, name=str(source.path))


def _is_word(label: str, names: set[str]) -> bool:
    """Whether it is no sign's name, but several of them that are not one doubled."""
    try:
        signs = Alphabet.bare("data", (name for name in names if is_printable(name, LONGEST_SIGN))).signs(
            label
        )
    except CannotSpellError:
        return False
    return len(signs) > 1 and signs != [signs[0]] * 2 and label not in NOT_LETTERS
