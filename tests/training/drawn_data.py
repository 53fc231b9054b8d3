"""Photos and films of the drawn hand, to record and to evaluate."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from appliance.alphabets import shipped_alphabet
from appliance.drawn.rendering import draw_hand, place
from appliance.drawn.signer import FILMED, WALL

POSES = shipped_alphabet("lsm").poses


def photo(letter, left=False, look=FILMED, background=WALL, palm_px=80, tilt=0.0, wrist=(200, 230)):
    """400 × 300; with no letter, the empty room. `letter` may also be a pose."""
    pixels = np.full((300, 400, 3), background, np.uint8)
    if isinstance(letter, np.ndarray) or letter:
        pose = Rotation.from_euler("z", tilt, degrees=True).apply(
            np.array(POSES[letter] if isinstance(letter, str) else letter)
        )
        draw_hand(pixels, place(pose, wrist, palm_px, left), left, look)
    return pixels


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, pixels)[1].tobytes())


def save_film(path, pictures, fps):
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (400, 300))
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return path
