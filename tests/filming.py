"""Drawn hands placed at will in a room, for tests of the tracker and the commands."""

import cv2
import numpy as np

from appliance.alphabets import shipped_alphabet
from appliance.drawn.rendering import draw_hand, place
from appliance.drawn.signer import FILMED, WALL
from appliance.frame import Frame


def room(*hands, size=(640, 480)):
    """Each hand is (letter, wrist, palm in pixels), and may add True for a left one."""
    pixels = np.full((size[1], size[0], 3), WALL, np.uint8)
    for letter, wrist, palm, *left in hands:
        draw_hand(
            pixels, place(shipped_alphabet("lsm").poses[letter], wrist, palm, bool(left)), bool(left), FILMED
        )
    return pixels


def filmed(*shots, fps=15, noise=3, sway=1):
    """Frames with sensor noise, swaying by a pixel as a live hand does. Each shot is (picture, seconds)."""
    rng = np.random.default_rng(0)
    pictures = [pixels for pixels, seconds in shots for _ in range(round(seconds * fps))]
    grain = noise * rng.standard_normal(pictures[0].shape, np.float32)
    for count, pixels in enumerate(pictures):
        pixels = np.roll(pixels, sway * (count % 2), axis=1)
        yield Frame(cv2.add(pixels, np.roll(grain, 7 * count, axis=0), dtype=cv2.CV_8U), count / fps)


def save_video(path, frames, fps=15):
    frames = list(frames)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), fps, frames[0].pixels.shape[1::-1])
    for frame in frames:
        writer.write(frame.pixels)
    writer.release()
    return path
