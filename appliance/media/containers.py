"""Whether a video file is as long as it says it is. FFmpeg plays what there is, and reports no error."""

import os
import struct
import uuid
from pathlib import Path
from typing import BinaryIO

_HEAD_BYTES = 4096
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_ASF_FILE_PROPERTIES = uuid.UUID("8cabdca1-a947-11cf-8ee4-00c00c205365").bytes_le
_UNKNOWN_RIFF_LENGTH = 0xFFFFFFFF  # written to a pipe
_MOST_BOXES = 100_000


def is_cut_short(path: Path) -> bool:
    """False also for the containers that state no length, such as MPEG streams and a browser's WebM."""
    with path.open("rb") as file:
        head, size = file.read(_HEAD_BYTES), os.fstat(file.fileno()).st_size
        if head.startswith(b"RIFF"):
            length = int.from_bytes(head[4:8], "little")
            return length != _UNKNOWN_RIFF_LENGTH and 8 + length > size
        if head.startswith(b"\x1aE\xdf\xa3"):
            return _matroska_end(head) > size
        if head.startswith(b"0&\xb2u"):
            return int.from_bytes(head.partition(_ASF_FILE_PROPERTIES)[2][24:32], "little") > size
        return _has_unfinished_box(file, size)


def ends_in_zeros(path: Path) -> bool:
    """As a download does that reserved its space, and then stopped."""
    with path.open("rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _HEAD_BYTES))
        return not any(file.read())


def _matroska_end(head: bytes) -> int:
    """The leading zeros of the segment's length count its further bytes. All ones means unknown."""
    rest = head.partition(_MATROSKA_SEGMENT)[2]
    if not rest or not rest[0]:
        return 0
    count = 9 - rest[0].bit_length()
    unknown = (1 << 7 * count) - 1
    length = int.from_bytes(rest[:count], "big") & unknown
    return 0 if length == unknown else len(head) - len(rest) + count + length


def _has_unfinished_box(file: BinaryIO, size: int) -> bool:
    """MP4 and MOV are a row of boxes. Some phones add bytes of their own after the last."""
    start = 0
    for _ in range(_MOST_BOXES):
        file.seek(start)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        length = long_length if length == 1 else length
        if length < 8 or start + length > size:
            return length >= 8 and kind in (b"mdat", b"moov", b"moof")
        start += length
    return False
