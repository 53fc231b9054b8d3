"""The hands, rooms and clutter from which the small networks' lessons are made."""

import collections
import functools
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from matplotlib.cbook import get_sample_data
from scipy.spatial.transform import Rotation
from sklearn.datasets import load_sample_images
from tqdm import tqdm

from appliance.alphabets import shipped_alphabet, shipped_names
from appliance.media import load_picture, video_frames
from appliance.vision.hand import Hand
from appliance.vision.landmarks import Landmarker
from appliance.vision.palms import PalmDetector
from appliance.vision.photo import search_photo
from studies.words.halves import clips_in
from training.cache import default_cache
from training.examples import vary
from training.examples.drawn import GESTURES, drawing, gesture_drawings
from training.examples.tracking import CachedTracker
from training.public import may_teach
from training.signers import may_be_left_out
from training.sources import find_sources

CLIP_FPS = 6
ROOMS_A_CLIP = 8
DRAWN = 0.1
FACE = "grace_hopper.jpg"  # the data's own faces are blurred


@dataclass
class Material:
    hands: list[tuple[np.ndarray, Hand]]
    signers: list[str]
    """Of each of the hands."""
    rooms: list[tuple[np.ndarray, list[Hand]]]
    """Whole frames, with every hand in them."""

    def hand(self, rng: np.random.Generator) -> tuple[np.ndarray, Hand]:
        if rng.random() < DRAWN:
            return _drawn(rng)
        return self.hands[int(np.searchsorted(self._chances, rng.uniform(0, self._chances[-1])))]

    def elsewhere(self, rng: np.random.Generator) -> np.ndarray:
        """Clutter, or a part with no whole hand in it of a room or a photo."""
        if rng.random() < 0.3:
            return _clutter(rng)
        picture, hands = self.rooms[rng.integers(len(self.rooms))]
        if rng.random() < 0.4:
            picture, hands = _sights()[rng.integers(len(_sights()))], []
        elif rng.random() < 0.4:
            picture, *hands = self.hands[rng.integers(len(self.hands))]
        side = int(min(picture.shape[:2]) * rng.uniform(0.2, 1))
        while True:
            y, x = (rng.integers(length - side + 1) for length in picture.shape[:2])
            inside = [
                (np.abs(hand.points[:, :2] - (x, y) - side / 2) < side / 2).all(axis=1) for hand in hands
            ]
            if side < 16 or all(joints.mean() < 0.2 for joints in inside):
                return picture[y : y + side, x : x + side]
            side = int(0.85 * side)

    @functools.cached_property
    def _chances(self) -> np.ndarray:
        counts = collections.Counter(self.signers)
        return np.cumsum([counts[signer] ** -0.4 for signer in self.signers])


def gather(data: Path) -> Material:
    """From everyone who may be learned from and is not reported."""
    sources = [each for each in find_sources([data]) if may_teach(each.signer, each.label)]
    signers = {each.signer for each in sources}
    barred = {each for each in signers if may_be_left_out(each, ("test", "conditions"), shipped_names())}
    material, tracker = Material([], [], []), CachedTracker(default_cache())
    palms, landmarker = PalmDetector(), Landmarker()
    photos = [each for each in sources if each.kind == "photo" and each.signer not in barred]
    for source in tqdm([*photos, *clips_in("tune", sources)], "tracking", disable=None):
        if source.kind == "photo":
            pictures = [load_picture(source.path)]
        else:
            pictures = [frame.pixels for frame in video_frames(source.path, CLIP_FPS)]
            for room in pictures[:: 1 + len(pictures) // ROOMS_A_CLIP]:
                material.rooms.append((room, [fix.hand for fix in search_photo(room, palms, landmarker)]))
        for picture, hands in (tracker.track(pixels, 1) for pixels in pictures):
            material.hands += [(picture, hand) for hand in hands]
            material.signers += [source.signer] * len(hands)
    return material


def _drawn(rng: np.random.Generator) -> tuple[np.ndarray, Hand]:
    """A gesture, a letter, or the way from one letter to another."""
    if rng.random() < 0.25:
        return next(gesture_drawings(rng.choice([*GESTURES]), 1, rng))
    pose, other = rng.choice(_poses(), (2, 1))
    pose = vary.grafted(pose, other, rng.random((1, 5)) * rng.integers(2))[0]
    return drawing(rng, Rotation.from_rotvec(rng.normal(0, 0.2, 3)).apply(pose), turn=0.1)


@functools.cache
def _poses() -> np.ndarray:
    return np.array([pose for name in shipped_names() for pose in shipped_alphabet(name).poses.values()])


@functools.cache
def _sights() -> list[np.ndarray]:
    """The sample photos of scikit-learn and Matplotlib."""
    face = load_picture(Path(get_sample_data(FACE, asfileobj=False)))
    return [
        face,
        face[:400, 60:460],
        *(cv2.cvtColor(each, cv2.COLOR_RGB2BGR) for each in load_sample_images().images),
    ]


def _clutter(rng: np.random.Generator) -> np.ndarray:
    """Shapes that cover each other, large to small, as things in a room do. Some are the colour of skin."""
    size, count = 192, rng.integers(3, 60)
    picture = np.full((size, size, 3), rng.uniform(20, 240) + rng.normal(0, 12, 3).clip(-15, 15), np.uint8)
    colours = rng.uniform(15, 250, (count, 1)) * np.exp(rng.normal(0, rng.uniform(0, 0.4), (count, 3)))
    colours *= np.array((0.64, 0.78, 1)) ** (rng.random((count, 1)) < 0.25)
    reaches = np.sort(size * np.exp(rng.uniform(-3.5, -0.7, count)))[::-1, None] * rng.uniform(
        0.1, 1, (count, 2)
    )
    places, kinds = rng.integers(size, size=(count, 2)), rng.integers(3, size=count)
    for colour, reach, place, kind in zip(colours.tolist(), reaches.astype(int), places, kinds, strict=True):
        if kind == 0:
            cv2.ellipse(picture, place.tolist(), reach.tolist(), rng.uniform(0, 180), 0, 360, colour, -1)
        elif kind == 1:
            cv2.rectangle(picture, (place - reach).tolist(), (place + reach).tolist(), colour, -1)
        else:
            end = place + rng.integers(-60, 60, 2)
            cv2.line(picture, place.tolist(), end.tolist(), colour, 1 + int(reach.min()) // 2)
    shade = cv2.resize(
        rng.integers(150, 256, (rng.integers(2, 20),) * 2 + (3,), np.uint8)[..., 0], (size, size)
    )
    return cv2.multiply(cv2.blur(picture, (2, 2)), cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 220)
