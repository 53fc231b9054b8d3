"""Real spelled words, put into hard rooms: `python -m studies.rooms DATA`."""

import argparse
import collections
import functools
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import numpy as np

from appliance.bench.scenes import as_from_a_camera
from appliance.frame import Frame
from appliance.media import load_picture, video_frames
from appliance.reading.model import load_model, shipped_model
from appliance.reading.pipeline import Pipeline
from appliance.spelling.events import Transcript
from appliance.vision.tracker import LiteTracker

FPS = 15
WORDS = ("BAD", "BEAD", "INK", "TAP", "XRAY")
FAR_WORD = "VIOLIN"
WALL = 205
PUPIL, BEHIND = (310, 150, 320), (20, 120, 190)  # left, top and side
ADVISED_FRAMES = 5

Pictures = list[np.ndarray]


def placed(room: np.ndarray, picture: np.ndarray, place: tuple[int, int, int]) -> np.ndarray:
    (left, top, side), room = place, room.copy()
    room[top : top + side, left : left + side] = cv2.resize(
        picture, (side, side), interpolation=cv2.INTER_AREA
    )
    return room


def gloved(picture: np.ndarray, colour: tuple[int, int, int]) -> np.ndarray:
    skin = cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb)[..., 1:2] > 138
    return np.where(skin, picture.mean(axis=2, keepdims=True) / 150 * colour, picture)


def backlit(picture: np.ndarray) -> np.ndarray:
    light, redness, _ = np.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb), 3, axis=2)
    return np.where((light > 140) & (redness <= 138), 252, picture * 0.2)


def rooms(poster: np.ndarray, far: Pictures) -> dict[str, Callable[[Pictures], Pictures]]:
    """Each makes a camera's pictures from those of a word."""
    wall = np.full((480, 640, 3), WALL, np.uint8)
    hung = placed(wall, poster, (10, 10, 230))

    def changed(change: Callable[[np.ndarray, int], np.ndarray]) -> Callable[[Pictures], Pictures]:
        return lambda word: [
            change(placed(wall, picture, PUPIL), count).clip(0, 255).astype(np.uint8)
            for count, picture in enumerate(word)
        ]

    def behind(word: Pictures) -> Pictures:
        scenes = [placed(wall, far[count % len(far)], BEHIND) for count in range(FPS + len(word))]
        return scenes[:FPS] + [placed(*pair, PUPIL) for pair in zip(scenes[FPS:], word, strict=True)]

    rows = np.arange(480)[:, None, None]
    return {
        "plain": changed(lambda picture, _: picture),
        "before a poster": lambda word: (
            [hung] * 2 * FPS + [placed(hung, each, PUPIL) for each in word] + [hung] * FPS
        ),
        "a pupil further back starts first": behind,
        "backlight": changed(lambda picture, _: backlit(picture)),
        "blue glove": changed(lambda picture, _: gloved(picture, (215, 130, 35))),
        "black glove": changed(lambda picture, _: gloved(picture, (44, 42, 42))),
        "pink cast": changed(lambda picture, _: picture * (0.9, 0.7, 0.9) + (70, 10, 80)),
        "flicker": changed(lambda picture, count: picture * (0.7 + 0.3 * np.sin(rows / 19 + 2 * count))),
        "camera on its side": changed(lambda picture, _: np.rot90(picture[:, 160:])),
    }


def read(pipeline: Pipeline, pictures: Iterable[np.ndarray]) -> tuple[str, list[str]]:
    """The text, and the advice that lasted."""
    frames = (Frame(pixels, count / FPS) for count, pixels in enumerate(pictures))
    transcript, advised = Transcript(), collections.Counter[str]()
    for reading in pipeline.read(as_from_a_camera(frames)):
        transcript.apply(reading.spelling.events)
        if reading.sighting.advice and not reading.spelling.letter:
            advised[reading.sighting.advice.value] += 1
    return transcript.text, [advice for advice, count in advised.most_common() if count >= ADVISED_FRAMES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    asl = parser.parse_args().data / "asl"

    @functools.cache
    def clip(word: str) -> Pictures:
        return [frame.pixels for frame in video_frames(asl / "clips/aslearn" / word / "1.mp4", FPS)]

    pipeline = Pipeline(load_model(shipped_model("asl")), LiteTracker())
    poster = load_picture(min((asl / "photos/aslearn/s01/L").iterdir()))
    print("| Room | Words right | Otherwise |\n|---|---|---|")
    for name, room in rooms(poster, clip(FAR_WORD)).items():
        results = {word: read(pipeline, room(clip(word))) for word in WORDS}
        wrong = [
            f"{text or 'nothing'} for {word} ({', '.join(advice) or 'no advice'})"
            for word, (text, advice) in results.items()
            if not (text.endswith(word) if "further back" in name else text == word)
        ]
        print(f"| {name} | {len(WORDS) - len(wrong)} of {len(WORDS)} | {'; '.join(wrong)} |", flush=True)


if __name__ == "__main__":
    main()
