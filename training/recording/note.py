"""`recording.json`, which says what a signer's folder holds. See docs/recording.md."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path

from appliance.errors import FingerspellError

FORMAT = 2
NOTE = "recording.json"


@dataclass(frozen=True)
class Note:
    alphabet: str
    letters: tuple[str, ...] = ()
    """In the order in which they were asked for. Format 1 names none."""
    moving: tuple[str, ...] = ()
    start: str = ""
    """The shipped alphabet or the model file that the alphabet starts from."""
    redo: tuple[str, ...] = ()
    """The letters of the last `--redo`."""
    redone: tuple[str, ...] = ()
    """Those of them whose older files have been replaced."""

    def joined(self, later: "Note") -> "Note":
        """With the later note's letters too. That one decides which of them move."""
        moving = (letter for letter in self.moving if letter not in later.letters)
        return dataclasses.replace(
            self,
            letters=tuple(dict.fromkeys((*self.letters, *later.letters))),
            moving=(*moving, *later.moving),
            start=later.start or self.start,
        )

    def to_bytes(self) -> bytes:
        return (
            json.dumps({"format": FORMAT, **dataclasses.asdict(self)}, ensure_ascii=False) + "\n"
        ).encode()


def read_note(folder: Path) -> Note | None:
    """A signer's folder has one if `record` made it."""
    path = folder / NOTE
    try:
        note = json.loads(path.read_bytes())
        if note["format"] not in (1, FORMAT):
            raise FingerspellError(f"{path}: format {note['format']} is unknown here; upgrade Fingerspell")
        letters, moving, redo, redone = (
            tuple(map(str, note.get(key, ()))) for key in ("letters", "moving", "redo", "redone")
        )
        return Note(str(note["alphabet"]), letters, moving, str(note.get("start", "")), redo, redone)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise FingerspellError(f"{path}: damaged; delete it, which keeps the pictures") from error


def joined_notes(alphabet: str, folders: list[Path]) -> Note:
    """All that those signers' notes say of an alphabet."""
    joined = Note(alphabet)
    for note in map(read_note, folders):
        if note and note.alphabet == alphabet:
            joined = joined.joined(note)
    return joined
