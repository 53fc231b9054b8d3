"""Pictures and videos, as phones and cameras save them."""

import math
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from appliance.errors import MediaError
from appliance.frame import Frame
from appliance.media.containers import ends_in_zeros, is_cut_short

PICTURE_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".webp", ".tif", ".tiff", ".gif", ".avif"}
HEIF_SUFFIXES = {".heic", ".heif"}
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".3gp", ".mpg", ".mpeg", ".wmv", ".mts"}
MEDIA_SUFFIXES = PICTURE_SUFFIXES | HEIF_SUFFIXES | VIDEO_SUFFIXES

MOST_PIXELS = 250_000_000  # of a JPEG, which is decoded small; the largest phone cameras take 200 million
MOST_DECODED_PIXELS = 64_000_000  # of any other picture, and of a video's frame
LONGEST_VIDEO_SECONDS = 4 * 3600
WORKING_SIDE = 1280  # a hand that fills a sixth of this already gives the networks every pixel they take

# Pillow would also try its rarer readers, one of which starts Ghostscript.
_FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "AVIF", "PPM")
_STRIP_ROWS = 64
_GRABS_PAST_DAMAGE = 100
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"mif1", b"msf1", b"avif")
Image.MAX_IMAGE_PIXELS = None  # the limits above apply instead
warnings.filterwarnings("ignore", module="PIL")  # about odd metadata, which nobody can mend


def list_media(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths, with each folder replaced by the pictures and videos below it, if it has any."""
    for path in paths:
        found = [file for file in files_below(path) if file.suffix.lower() in MEDIA_SUFFIXES]
        yield from found or [path]


def files_below(folder: Path) -> list[Path]:
    """In natural order, so 2.jpg comes before 10.jpg, without hidden files such as macOS's `._1.jpg`."""
    files = []
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # a link to a folder that has been read already
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), str(file)))


def is_picture(path: Path) -> bool:
    """Judged by content, not by name. False leaves the file to `video_frames`."""
    try:
        _open_picture(path).close()
    except _NotAPictureError:
        return False
    return True


def load_picture(path: Path) -> np.ndarray:
    """The picture upright, in B, G, R order, and at most `WORKING_SIDE` pixels on its longer side."""
    with _open_picture(path) as image:
        width, height = image.size
        shrink = min(1.0, WORKING_SIDE / max(width, height))
        image.draft("RGB", (math.ceil(width * shrink * 0.75), math.ceil(height * shrink * 0.75)))
        if width * height > MOST_PIXELS or image.width * image.height > MOST_DECODED_PIXELS:
            raise MediaError(f"{path}: {width} × {height} pixels is too large; save a smaller copy")
        try:
            upright = ImageOps.exif_transpose(_reduced(image))
            assert upright is not None
            pixels = cv2.cvtColor(_to_rgb(upright), cv2.COLOR_RGB2BGR)
        except (OSError, SyntaxError, ValueError) as error:
            raise MediaError(f"{path}: the picture is damaged or cut short; copy it again") from error
    if max(pixels.shape) <= WORKING_SIDE:
        return pixels
    size = [max(1, round(side * WORKING_SIDE / max(pixels.shape))) for side in pixels.shape[1::-1]]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def video_frames(path: Path, fps: float | None = None) -> Iterator[Frame]:
    """The frames upright, timed by the file's own stamps, and thinned to `fps` frames a second if given."""
    capture = _open_video(path)
    try:
        step = 1 / capture.get(cv2.CAP_PROP_FPS)
        seconds, due, count = -step, 0.0, 0
        while capture.grab():
            count += 1
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            seconds = stamp if stamp > seconds else seconds + step  # a raw stream has no stamps
            if fps and seconds < due - min(step, 1 / fps) / 2:
                continue
            if fps:
                due = max(due + 1 / fps, seconds + 0.5 / fps)
            decoded, pixels = capture.retrieve()
            if decoded:
                yield Frame(pixels, seconds)
        # A shortfall alone proves nothing: the count may be of the sound's length, or of trimmed frames.
        short = count < capture.get(cv2.CAP_PROP_FRAME_COUNT)
        if not count or (
            short and (ends_in_zeros(path) or any(capture.grab() for _ in range(_GRABS_PAST_DAMAGE)))
        ):
            raise MediaError(
                f"{path}: the video is damaged, cut short or in an unknown codec; save it as H.264"
            )
    finally:
        capture.release()


class _NotAPictureError(MediaError):
    pass


def _first_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise MediaError(f"{path}: no pictures or videos in this folder")
    if path.exists() and not path.is_file():
        raise MediaError(f"{path}: not a regular file; save it as a picture or a video first")
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError as error:
        raise MediaError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    if not start:
        raise MediaError(f"{path}: the file is empty")
    return start


def _open_picture(path: Path) -> Image.Image:
    start = _first_bytes(path)
    Image.init()
    try:
        return Image.open(path, formats=[name for name in _FORMATS if name in Image.OPEN])
    except (OSError, ValueError) as error:
        if start[4:8] == b"ftyp" and start[8:12] in _HEIF_BRANDS:
            kind = "AVIF" if start[8:12] == b"avif" else "HEIC"
            raise MediaError(f"{path}: {kind} pictures cannot be read; export it as JPEG") from error
        if path.suffix.lower() in PICTURE_SUFFIXES:
            raise MediaError(f"{path}: not a picture, or a damaged one; save it again as JPEG") from error
        raise _NotAPictureError(f"{path}: not a picture") from error


def _reduced(image: Image.Image) -> Image.Image:
    """A very large picture made smaller a strip at a time, so that it is in memory only once."""
    factor = max(image.size) // (2 * WORKING_SIDE)
    if factor < 2:
        return image
    image.load()
    rows = factor * _STRIP_ROWS
    boxes = ((0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows))
    strips = (Image.fromarray(_to_rgb(image.crop(box))).reduce(factor) for box in boxes)
    small = Image.fromarray(np.vstack([np.asarray(strip) for strip in strips]))
    small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return small


def _to_rgb(image: Image.Image) -> np.ndarray:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if "A" in image.mode or "transparency" in image.info:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return np.asarray(image.convert("RGB"))


def _open_video(path: Path) -> cv2.VideoCapture:
    start = _first_bytes(path)
    # FFmpeg also plays text files, and playlists that name other files or hosts: give it only containers.
    known = start[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free") or start.startswith(
        (b"RIFF", b"\x1aE\xdf\xa3", b"\x00\x00\x01", b"\x00\x00\x00\x01", b"0&\xb2u", b"FLV", b"OggS")
    )
    if not (known or b"G@" in start[:6]):
        raise MediaError(f"{path}: not a picture or a video")
    if is_cut_short(path):
        raise MediaError(f"{path}: the video is cut short; copy it again")
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    if not capture.isOpened() or capture.get(cv2.CAP_PROP_FPS) <= 0:
        raise MediaError(f"{path}: the video is damaged or cut short; copy it again")
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # OpenCV 4.11 ignores a phone's rotation by default
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_DECODED_PIXELS:
        raise MediaError(f"{path}: its frames are too large; save a smaller copy")
    if capture.get(cv2.CAP_PROP_FRAME_COUNT) / capture.get(cv2.CAP_PROP_FPS) > LONGEST_VIDEO_SECONDS:
        raise MediaError(f"{path}: longer than {LONGEST_VIDEO_SECONDS // 3600} hours; cut it into parts")
    return capture
