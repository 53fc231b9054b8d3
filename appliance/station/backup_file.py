"""A backup: one zip of what a station stores, with each file where the station keeps it."""

import contextlib
import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from appliance import files
from appliance.classroom import database
from appliance.classroom.progress import FILE_NAME, Progress
from appliance.errors import FingerspellError
from appliance.station import model_store
from appliance.station.home import Home
from appliance.translation import _

FORMAT = 1
DESCRIPTION = "fingerspell-backup.json"
PROGRESS = f"progress/{FILE_NAME}"
LARGEST_BYTES = 2**32
"""Unpacked. A year of hard practice on three stations takes a thirtieth of this."""
MOST_FILES = 1000
_STORED = re.compile(
    rf"settings\.toml|words\.txt|models/{model_store.FILE_NAME.pattern}|progress/(progress|year-[0-9]+)\.sqlite"
)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    LookupError,
    TypeError,
)


class BackupError(FingerspellError):
    """A backup cannot be written or used."""


@dataclass(frozen=True)
class Unpacked:
    members: list[str]
    is_whole: bool
    """Otherwise it holds only this year's class."""


def stored_files(home: Home) -> list[str]:
    """All that a backup holds of a station, as paths from its folder."""
    folders = (folder for folder in (home.folder, home.models, home.progress) if folder.is_dir())
    names = (path.relative_to(home.folder).as_posix() for folder in folders for path in folder.iterdir())
    return sorted(filter(_STORED.fullmatch, names))


def pack(home: Home, file: IO[bytes], class_only: bool = False) -> None:
    """It writes nothing in `home`, so it also rescues a card that is full or read-only."""
    with (
        files.locked(home.folder),
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        archive.writestr(DESCRIPTION, json.dumps({"format": FORMAT, "whole": not class_only}))
        for member in stored_files(home):
            if member.endswith(".sqlite") and (member == PROGRESS or not class_only):
                (copy := Path(scratch, FILE_NAME)).write_bytes(b"")
                database.copy(home.folder / member, copy)
                try:
                    database.check(copy)  # or it would be refused on the day that it is needed
                except database.ProgressDamagedError:
                    raise database.damaged(home.folder / member) from None
                archive.write(copy, member)
            elif not class_only:
                archive.write(home.folder / member, member)


def is_backup(path: Path) -> bool:
    with contextlib.suppress(OSError, *_DAMAGE), zipfile.ZipFile(path) as archive:
        return DESCRIPTION in archive.namelist()
    return False


def unpack(file: IO[bytes], name: str, folder: Path, class_only: bool = False) -> Unpacked:
    """Unpack and check a backup, or a plain copy of a progress file, into a new folder."""
    with _members(file, name) as (is_whole, sizes, archive):
        if class_only or not is_whole:
            sizes = {member: size for member, size in sizes.items() if member == PROGRESS}
        if sum(sizes.values()) > LARGEST_BYTES or len(sizes) > MOST_FILES:
            raise BackupError(_("{name}: it holds more than a station can; it is not a backup", name=name))
        files.make_private_folder(folder)
        require_room(folder, sum(sizes.values()), name)
        for member in sizes:
            with (
                archive.open(member) if archive else contextlib.nullcontext(file) as source,
                files.replacing(folder / member) as path,
                path.open("wb") as target,
            ):
                shutil.copyfileobj(source, target)
    for member in sizes:
        if member.endswith(".sqlite"):
            try:
                Progress(folder, name=member).check()
            except database.ProgressDamagedError as error:
                raise _damaged(name) from error
            except database.ProgressError as error:
                raise BackupError(str(error).replace(str(folder / member), name)) from error
    return Unpacked(list(sizes), is_whole)


def require_room(folder: Path, needed_bytes: int, name: str) -> None:
    if shutil.disk_usage(folder).free < needed_bytes + 2**20:
        message = _(
            "{name}: it needs {size} MB free on the card; delete some files and try again",
            name=name,
            size=needed_bytes // 2**20 + 2,
        )
        raise BackupError(message)


@contextlib.contextmanager
def _members(file: IO[bytes], name: str) -> Iterator[tuple[bool, dict[str, int], zipfile.ZipFile | None]]:
    """Whether it is a whole station's, each member's size, and the zip unless it is a progress file."""
    size = file.seek(0, 2)
    file.seek(0)
    start = file.read(16)
    file.seek(0)
    if start == b"SQLite format 3\0":
        yield False, {PROGRESS: size}, None
        return
    foreign = BackupError(_("{name}: not a station's backup; make one with: fingerspell backup", name=name))
    if not start.startswith(b"PK"):
        raise foreign
    try:
        with zipfile.ZipFile(file) as archive:
            if DESCRIPTION not in archive.namelist():
                raise foreign
            with archive.open(DESCRIPTION) as member:
                description = json.loads(member.read(2**16))
            if (found := description["format"]) != FORMAT:
                raise BackupError(
                    _("{path}: format {format} is unknown here; upgrade Fingerspell", path=name, format=found)
                )
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            del sizes[DESCRIPTION]
            if not all(map(_STORED.fullmatch, sizes)):
                raise _damaged(name)
            yield bool(description["whole"]), sizes, archive
    except _DAMAGE as error:
        raise _damaged(name) from error


def _damaged(name: str) -> BackupError:
    return BackupError(_("{name}: it is damaged or cut short; copy it again", name=name))
