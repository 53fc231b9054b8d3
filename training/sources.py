"""Finding labelled photos, clips and landmark files in folders, and who signed them."""

import functools
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from appliance.alphabets import shipped_names
from appliance.errors import MediaError
from appliance.media import HEIF_SUFFIXES, PICTURE_SUFFIXES, VIDEO_SUFFIXES, files_below
from appliance.reading.model import clean_label
from appliance.sighting import NOTHING
from training.public import public_source
from training.recording.album import STROKE
from training.recording.note import read_note

Kind = Literal["photo", "clip", "table", "strokes"]
_KIND_FOLDERS = {"photos", "clips"}


@dataclass(frozen=True)
class Source:
    path: Path
    kind: Kind
    label: str
    """The name of its folder: a letter, or a clip's text. Empty for a file that holds its own labels."""
    signer: str
    """The folders above the label's, such as `itesm/s01`. A landmark file's name, for one of those."""
    gesture: str = ""
    """Under `other/`, where the label is NOTHING: the kind of gesture."""

    @functools.cached_property
    def is_public(self) -> bool:
        """Whether it is from a public data set. A recorded pupil may share a set's name, as Lara does."""
        return bool(public_source(self.signer)) and not read_note(self.path.parent.parent)

    @functools.cached_property
    def alphabet(self) -> str:
        """The one that the public data's layout gives it, or that it was recorded in; or ""."""
        for above in self.path.parents[:4]:
            if (
                above.name in {*_KIND_FOLDERS, "landmarks", "strokes"}
                and above.parent.name in shipped_names()
            ):
                return above.parent.name
        return note.alphabet if (note := read_note(self.path.parent.parent)) else ""


def find_sources(paths: Iterable[Path]) -> list[Source]:
    """Everything in `[SOURCE/][SIGNER/]LETTER/` folders below the paths, and every landmark file."""
    sources: dict[Path, Source] = {}
    for path in paths:
        if not path.exists():
            raise MediaError(f"{path}: no such file or folder")
        root = path.resolve()
        for file in files_below(root) if root.is_dir() else [root]:
            if not file.exists():
                raise MediaError(f"{file}: this link leads nowhere; mend or delete it")
            if source := _describe(file, root):
                sources.setdefault(file.parent.resolve() / file.name, source)
    return list(sources.values())


def left_out(group: str, role: str) -> list[str]:
    """The signers of an alphabet, or the gestures of `other`, that `test` or `tune`; or another list."""
    return list(_left_out().get(group, {}).get(role, []))


@functools.cache
def _left_out() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("left_out.toml").read_text("utf-8"))


def _describe(file: Path, root: Path) -> Source | None:
    suffix = file.suffix.lower()
    is_stroke = bool(STROKE.fullmatch(file.name))
    if suffix in (".npz", ".csv") and not is_stroke:
        return Source(file, "strokes" if file.parent.name == "strokes" else "table", "", file.stem)
    if not (is_stroke or suffix in PICTURE_SUFFIXES | HEIF_SUFFIXES | VIDEO_SUFFIXES):
        return None
    kind: Kind = "strokes" if is_stroke else "clip" if suffix in VIDEO_SUFFIXES else "photo"
    label, above = clean_label(file.parent.name), file.parent.parent
    # In the public data's layout a signer has one name, whichever folder was given.
    top = next((folder for folder in list(file.parents)[2:4] if folder.name in _KIND_FOLDERS), None)
    if top:
        signer = above.relative_to(top).as_posix()
    else:
        signer = above.relative_to(root).as_posix() if root in above.parents else above.name
    signer = unicodedata.normalize("NFC", signer)
    if top and top.parent.name == "other":
        return Source(file, kind, NOTHING, signer, gesture=label)
    return Source(file, kind, label, signer)
