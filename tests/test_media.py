import shutil
import subprocess

import cv2
import numpy as np
import pytest
from PIL import Image

from appliance.errors import MediaError
from appliance.media import files_below, load_picture, video_frames

FRAMES = 40
SOUND = "-f lavfi -i sine=d=30:r=8000"


def written(path):
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"WMV2" if path.suffix == ".wmv" else "mp4v"), 10, (96, 64)
    )
    for pixels in np.random.default_rng(0).integers(0, 255, (FRAMES, 64, 96, 3), np.uint8):
        writer.write(pixels)
    writer.release()
    return path


def remade(folder, name, before="", after=""):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    source = written(folder / "source.mp4")
    command = [
        "ffmpeg",
        "-v",
        "error",
        *before.split(),
        "-i",
        source,
        *after.split(),
        "-c:v",
        "copy",
        folder / name,
    ]
    subprocess.run(command, check=True)
    return folder / name


def assert_whole_is_read_and_part_refused(path):
    assert len(list(video_frames(path))) == FRAMES
    whole = path.read_bytes()
    for share in (0.3, 0.9):
        path.write_bytes(whole[: int(share * len(whole))])
        with pytest.raises(MediaError, match="cut short"):
            list(video_frames(path))


@pytest.mark.parametrize("suffix", ["mp4", "mov", "avi", "mkv", "wmv"])
def test_a_video_that_is_cut_short_is_refused(tmp_path, suffix):
    assert_whole_is_read_and_part_refused(written(tmp_path / f"clip.{suffix}"))


@pytest.mark.parametrize("layout", ["faststart", "frag_keyframe+empty_moov"])
def test_so_is_one_that_is_made_to_play_while_it_arrives(tmp_path, layout):
    assert_whole_is_read_and_part_refused(remade(tmp_path, "clip.mp4", after=f"-movflags {layout}"))


def test_so_is_a_download_that_stopped_in_reserved_space(tmp_path):
    path = remade(tmp_path, "clip.mp4", after="-movflags faststart")
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 3 // 4].ljust(len(whole), b"\0"))
    with pytest.raises(MediaError, match="cut short"):
        list(video_frames(path))


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "avi"])
def test_sound_may_outlast_the_pictures(tmp_path, suffix):
    assert (
        len(list(video_frames(remade(tmp_path, f"clip.{suffix}", after=f"{SOUND} -c:a aac -ar 16000"))))
        == FRAMES
    )


def test_a_video_may_be_trimmed_without_encoding_or_have_a_phones_trailer(tmp_path):
    path = remade(tmp_path, "clip.mp4", before="-ss 3.5")
    path.write_bytes(path.read_bytes() + b"\x7f\0\0\0SEFHtrailer")
    assert len(list(video_frames(path))) == 5


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "I;16"])
def test_a_very_long_picture_is_reduced_and_turned_upright(tmp_path, mode):
    levels = np.zeros((300, 6000), np.uint16)
    levels[:, :3000] = 0xFFFF
    image = (
        Image.fromarray(levels) if mode == "I;16" else Image.fromarray(levels.astype(np.uint8)).convert(mode)
    )
    exif = Image.Exif()
    exif[274] = 6
    image.save(tmp_path / "long.png", exif=exif)
    pixels = load_picture(tmp_path / "long.png")
    assert pixels.shape == (1280, 64, 3)
    assert (pixels[:630].min(), pixels[650:].max()) == (255, 0)


def test_links_to_folders_are_followed_once(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana/1.jpg").touch()
    (tmp_path / "data/ana").symlink_to(tmp_path / "ana")
    (tmp_path / "ana/back").symlink_to(tmp_path / "data")
    assert files_below(tmp_path / "data") == [tmp_path / "data/ana/1.jpg"]
