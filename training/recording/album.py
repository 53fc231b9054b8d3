"""One signer's folder of pictures: `SIGNER/LETTER/hand-001.jpg`, and a note of their alphabet."""

import json
import re
import unicodedata
from pathlib import Path

from appliance import files
from appliance.errors import FingerspellError
from appliance.reading.model import clean_label

FORMAT = 1
NOTE = "recording.json"
_PICTURE = re.compile(r"hand-([0-9]+)\.jpg")


class Album:
    """Each picture is written whole or not at all. Files that it did not write are never touched."""

    def __init__(self, root: Path, signer: str, alphabet: str) -> None:
        signer = unicodedata.normalize("NFC", signer.strip())
        if not re.fullmatch(r"\w([\w -]{0,38}\w)?", signer):
            raise FingerspellError(f"{signer!r}: give the signer a name of up to 40 letters, digits, - or _")
        self.folder = _child(root, signer)
        self._alphabet = alphabet
        if (recorded := recorded_alphabet(self.folder)) not in (None, alphabet):
            raise FingerspellError(f"{self.folder}: it holds {recorded}, not {alphabet}; give another --out")

    def pictures(self, letter: str) -> list[Path]:
        """Oldest first."""
        paths = _child(self.folder, letter).glob("hand-*.jpg")
        return sorted((path for path in paths if _PICTURE.fullmatch(path.name)), key=_number)

    def add(self, letter: str, jpeg: bytes, replace: bool = False) -> None:
        """With `replace`, the letter's older pictures go once this one is safe."""
        if not (self.folder / NOTE).exists():
            note = json.dumps({"format": FORMAT, "alphabet": self._alphabet}) + "\n"
            files.write_atomically(self.folder / NOTE, note.encode())
        older = self.pictures(letter)
        number = _number(older[-1]) + 1 if older else 1
        files.write_atomically(_child(self.folder, letter) / f"hand-{number:03}.jpg", jpeg)
        for path in older if replace else ():
            files.remove(path)


def recorded_alphabet(folder: Path) -> str | None:
    """The alphabet of a signer's folder, if `record` made it."""
    path = folder / NOTE
    try:
        note = json.loads(path.read_bytes())
        if note["format"] != FORMAT:
            raise FingerspellError(f"{path}: format {note['format']} is unknown here; upgrade Fingerspell")
        return str(note["alphabet"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise FingerspellError(f"{path}: damaged; delete it, which keeps the pictures") from error


def _child(folder: Path, name: str) -> Path:
    """The folder of that name, or the one that is there in another letter case or encoding."""
    there = (path for path in sorted(folder.glob("*")) if clean_label(path.name) == clean_label(name))
    return next(there, folder / name)


def _number(path: Path) -> int:
    return int(path.stem.removeprefix("hand-"))
