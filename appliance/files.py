"""Writing files so that a power cut, a kill or a second writer leaves them whole."""

import contextlib
import os
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from appliance.errors import FingerspellError
from appliance.translation import _

LOCK_WAIT_SECONDS = 30  # writing the largest model to a slow card takes about 15
_UNFINISHED = ".unfinished"


def stamp(path: Path) -> object:
    """Differs whenever the file is changed, replaced, removed or made unreadable. It costs one `stat`."""
    try:
        status = path.stat()
    except OSError as error:
        return error.errno
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode, status.st_uid, status.st_gid


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path`, making its folder if need be. See `replacing`."""
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)


@contextlib.contextmanager
def replacing(path: Path, is_users_own: bool = False) -> Iterator[Path]:
    """An empty file to fill, which then replaces `path`. Readers see all of the old content or of the new.

    Whoever may read or write the folder may do the same to the file, whatever the umask. One that
    `is_users_own` is for its owner alone, and safe from `remove_unfinished`.
    An `OSError` about the new file names `path`, and leaves the old content in place.
    """
    unfinished = None
    try:
        make_folder(path.parent)
        descriptor, name = tempfile.mkstemp(".partial" if is_users_own else _UNFINISHED, ".", path.parent)
        os.close(descriptor)
        unfinished = Path(name)
        yield unfinished
        with unfinished.open("r+b") as file:
            with contextlib.suppress(PermissionError):  # a memory stick keeps no modes
                unfinished.chmod(0o600 if is_users_own else path.parent.stat().st_mode & 0o664)
            os.fsync(file.fileno())
        rename(unfinished, path)
    except OSError as error:
        if unfinished and error.filename and str(error.filename) != str(unfinished):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if unfinished:
            unfinished.unlink(missing_ok=True)


def rename(path: Path, new_path: Path) -> None:
    """Rename within one file system. On return the new name has reached the card."""
    path.replace(new_path)
    _sync(new_path.parent)


def remove(path: Path) -> None:
    """Delete a file. On return it is gone from the card too."""
    path.unlink()
    _sync(path.parent)


def make_folder(folder: Path) -> None:
    """Make a folder and its parents. One made inside a group's shared folder is shared in the same way."""
    if folder.is_dir():
        return
    make_folder(folder.parent)
    folder.mkdir(exist_ok=True)
    if (mode := folder.parent.stat().st_mode) & stat.S_ISGID:
        folder.chmod(stat.S_IMODE(mode))


def make_private_folder(folder: Path) -> None:
    """Make a folder, or close one, to all but its owner and, if it is a group's shared folder, that group."""
    make_folder(folder)
    mode = stat.S_IMODE(folder.stat().st_mode)
    if mode & (closed := 0o007 if mode & stat.S_ISGID else 0o077):
        folder.chmod(mode & ~closed)


def remove_unfinished(folder: Path) -> None:
    """Delete what killed writers left. Call it inside `locked`, where every writer takes that lock."""
    for path in folder.glob(f".*{_UNFINISHED}*"):  # with SQLite's journal of one
        path.unlink()


@contextlib.contextmanager
def locked(folder: Path, wait_seconds: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
    """Take turns at reading, changing and writing the files in `folder`. Not reentrant.

    The lock is on the folder itself, so it writes nothing, and it ends with its holder's death.
    Windows cannot lock a folder; no station runs there.
    """
    make_folder(folder)
    if sys.platform == "win32":
        yield
        return
    import fcntl

    deadline = time.monotonic() + wait_seconds
    with _opened(folder) as descriptor:
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise FingerspellError(
                    _("{folder}: another command is changing it; try again when that ends", folder=folder)
                )
            time.sleep(0.02)
        yield


def _sync(folder: Path) -> None:
    if sys.platform != "win32":
        with _opened(folder) as descriptor:
            os.fsync(descriptor)


@contextlib.contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
