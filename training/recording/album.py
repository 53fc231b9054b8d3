"""One signer's folder: pictures of each still letter, strokes of each moving one, and a note."""

import contextlib
import re
import shutil
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from appliance import files
from appliance.errors import FingerspellError
from appliance.reading.model import clean_label
from training.recording.note import NOTE, Note, read_note

_PICTURE = re.compile(r"hand-([0-9]+)\.jpg")
STROKE = re.compile(r"stroke-([0-9]+)\.npz")
PICTURES_A_STROKE = 4  # so 8 strokes by default, which take about half a minute


class Album:
    """Each file is written whole or not at all. Files that it did not write are never touched."""

    def __init__(self, root: Path, signer: str, plan: Note, count: int) -> None:
        """`plan` names the letters to record, and `count` how many pictures a still one needs."""
        self.folder = signers_folder(root, signer)
        earlier = read_note(self.folder) or Note(plan.alphabet)
        if earlier.alphabet != plan.alphabet:
            raise FingerspellError(
                f"{self.folder}: it holds {earlier.alphabet}, not {plan.alphabet}; give another --out"
            )
        self.letters = tuple(plan.letters)
        self._note, self._count = earlier.joined(plan), count
        self._noted: Note | None = None
        self._outdated: set[str] = set()
        """The letters whose files go when their first new one is saved."""

    def moves(self, letter: str) -> bool:
        return letter in self._note.moving

    def wanted(self, letter: str) -> int:
        return max(2, round(self._count / PICTURES_A_STROKE)) if self.moves(letter) else self._count

    def kept(self, letter: str) -> list[Path]:
        """The letter's pictures or strokes, oldest first, but for those that are being replaced."""
        return [] if letter in self._outdated else self._stored(letter, self._pattern(letter))

    def due(self) -> list[str]:
        return [letter for letter in self.letters if len(self.kept(letter)) < self.wanted(letter)]

    def redo(self, letter: str) -> None:
        self._outdated.add(letter)

    def redo_all(self) -> None:
        """Replace every letter. Where that was begun and interrupted, what it recorded stays."""
        begun = {letter for letter in self._note.redone if letter in self.letters}
        whole = begun - {*self.due()}
        if {*self._note.redo} != {*self.letters} or whole == {*self.letters}:
            begun -= whole
        self._outdated = {*self.letters} - begun
        self._note = replace(self._note, redo=self.letters, redone=tuple(sorted(begun)))

    def add(self, letter: str, content: bytes) -> None:
        """A JPEG, or for a moving letter a stroke."""
        self._write_note()
        older = [*self._stored(letter, _PICTURE), *self._stored(letter, STROKE)]
        number = max(map(_number, older), default=0) + 1
        name = f"stroke-{number:03}.npz" if self.moves(letter) else f"hand-{number:03}.jpg"
        files.write_atomically(_child(self.folder, letter) / name, content)
        if letter in self._outdated:
            for path in older:
                files.remove(path)
            self._outdated.remove(letter)
            if letter in self._note.redo:
                self._note = replace(self._note, redone=tuple(sorted({*self._note.redone, letter})))
                self._write_note()

    def _write_note(self) -> None:
        if self._note != self._noted:
            files.write_atomically(self.folder / NOTE, self._note.to_bytes())
            self._noted = self._note

    def _pattern(self, letter: str) -> re.Pattern[str]:
        return STROKE if self.moves(letter) else _PICTURE

    def _stored(self, letter: str, pattern: re.Pattern[str]) -> list[Path]:
        paths = _child(self.folder, letter).glob("*")
        return sorted((path for path in paths if pattern.fullmatch(path.name)), key=_number)


def signers_folder(root: Path, signer: str) -> Path:
    signer = unicodedata.normalize("NFC", signer.strip())
    if not re.fullmatch(r"\w([\w -]{0,38}\w)?", signer):
        raise FingerspellError(f"{signer!r}: give the signer a name of up to 40 letters, digits, - or _")
    return _child(root, signer)


def erase(folders: Sequence[Path]) -> None:
    """Delete signers' folders whole, and what they lead to if they are links."""
    with contextlib.ExitStack() as stack:
        for target in {folder.resolve() for folder in folders}:
            stack.enter_context(files.locked(target, wait_seconds=0))
        for folder in folders:
            if (target := folder.resolve()).exists():
                shutil.rmtree(target)
            folder.unlink(missing_ok=True)


def _child(folder: Path, name: str) -> Path:
    """The folder of that name, or the one that is there in another letter case or encoding."""
    there = (path for path in sorted(folder.glob("*")) if clean_label(path.name) == clean_label(name))
    return next(there, folder / name)


def _number(path: Path) -> int:
    return int(path.stem.partition("-")[2])
