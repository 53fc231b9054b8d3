import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from appliance import files
from appliance.errors import FingerspellError


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_write_makes_its_folder_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "a" / "b" / "file"
    files.write_atomically(path, b"old")
    files.write_atomically(path, b"new")
    assert [(each, each.read_bytes()) for each in path.parent.iterdir()] == [(path, b"new")]


def test_the_content_reaches_the_card_before_the_name_and_the_name_before_we_return(tmp_path, monkeypatch):
    path, synced = tmp_path / "file", []

    def note(descriptor):
        status = os.fstat(descriptor)
        synced.append(("folder" if stat.S_ISDIR(status.st_mode) else status.st_size, path.exists()))

    monkeypatch.setattr(os, "fsync", note)
    files.write_atomically(path, b"12345")
    assert synced == [(5, False), ("folder", True)]


def test_a_failed_write_names_the_file_and_keeps_the_old_content(tmp_path, monkeypatch):
    path = tmp_path / "file"
    path.write_bytes(b"old")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError) as raised:
        files.write_atomically(path, b"new")
    assert (raised.value.errno, raised.value.filename) == (errno.ENOSPC, str(path))
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o2775, 0o664), (0o2770, 0o660)])
def test_a_shared_folder_stays_shared_whatever_the_umask(tmp_path, folder_mode, file_mode):
    tmp_path.chmod(folder_mode)
    umask = os.umask(0o077)
    try:
        files.write_atomically(tmp_path / "inner" / "file", b"")
    finally:
        os.umask(umask)
    assert (mode(tmp_path / "inner"), mode(tmp_path / "inner" / "file")) == (folder_mode, file_mode)


def test_writers_who_lock_lose_no_change(tmp_path):
    path = tmp_path / "count"
    path.write_text("0")

    def count(_):
        with files.locked(tmp_path):
            files.write_atomically(path, b"%d" % (int(path.read_text()) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(40)))
    assert path.read_text() == "40"


def test_a_lock_that_never_frees_is_reported(tmp_path):
    with (
        files.locked(tmp_path),
        pytest.raises(FingerspellError, match="another command is changing it"),
        files.locked(tmp_path, wait_seconds=0),
    ):
        pytest.fail("both hold the lock")
