"""Replacing all that a station stores with a backup, whole or not at all.

The backup is unpacked and checked beside the station's files. Writing the list of its members is the moment
at which the restore happens: from then on any command, or the station's next start, finishes moving them in.
"""

import contextlib
import json
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from appliance import files
from appliance.classroom import database
from appliance.station.backup_file import PROGRESS, require_room, stored_files, unpack
from appliance.station.home import Home


def restore(home: Home, file: IO[bytes], name: str) -> bool:
    """Returns whether the backup was a whole station's. Otherwise only the class was replaced."""
    with unpacking(home) as folder:
        unpacked = unpack(file, name, folder)
        replaced = stored_files(home) if unpacked.is_whole else [PROGRESS]
        databases = (path / PROGRESS for path in (home.folder, folder))
        require_room(folder, sum(path.stat().st_size for path in databases if path.exists()), name)
        for member in unpacked.members:
            files.make_folder(destination := (home.folder / member).parent)
            (folder / member).chmod(destination.stat().st_mode & 0o664)
        steps = {
            "bring": unpacked.members,
            "remove": [old for old in replaced if old not in unpacked.members],
        }
        files.write_atomically(home.unfinished_restore, json.dumps(steps).encode())
        finish_restore(home)
    return unpacked.is_whole


@contextlib.contextmanager
def unpacking(home: Home) -> Iterator[Path]:
    """The name of a folder to unpack into, while nothing else changes the station."""
    with home.changing():
        files.make_private_folder(home.progress)
        finish_restore(home)
        try:
            yield home.unpacked
        finally:
            if not home.unfinished_restore.exists():
                shutil.rmtree(home.unpacked, ignore_errors=True)


def finish_restore(home: Home) -> None:
    """Finish one that was cut off, and clear away what a killed restore or merge had unpacked."""
    with home.changing():
        if home.unfinished_restore.exists():
            steps = json.loads(home.unfinished_restore.read_bytes())
            for member in steps["bring"]:
                if (home.unpacked / member).exists():
                    _bring(home.unpacked / member, home.folder / member)
            for path in (home.folder / member for member in steps["remove"]):
                if path.exists():
                    files.remove(path)
                database.remove_journal(path)
            files.remove(home.unfinished_restore)
        shutil.rmtree(home.unpacked, ignore_errors=True)


def _bring(source: Path, target: Path) -> None:
    """A progress file is rewritten through SQLite, which waits for its readers and minds its journal."""
    if target.suffix == ".sqlite":
        if target.exists() and _opens(target):
            database.copy(source, target)
            files.remove(source)
            return
        database.remove_journal(target)
    files.rename(source, target)


def _opens(path: Path) -> bool:
    try:
        with contextlib.closing(database.connect(path)) as connection:
            connection.execute("SELECT count(*) FROM sqlite_schema")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
    return True
