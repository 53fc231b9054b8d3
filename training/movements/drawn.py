"""The drawn hand as the tracker sees it: exact movements, with the tracker's own errors."""

from collections.abc import Iterator

import numpy as np

from appliance.alphabets import Alphabet
from appliance.drawn.performance import POISE_SECONDS, Performance
from appliance.drawn.signer import DrawnSigner
from appliance.spelling.motion import moving_signs
from appliance.vision.tracker import Tracker
from training.strokes import Stroke, tracked_stroke

FPS = 15
TAKES = 2
TREMOR_PALMS = 0.12  # far more than a person's, so that each take faces another way


def drawn_poses(alphabet: Alphabet, tracker: Tracker) -> dict[str, np.ndarray]:
    """Readings of each letter's handshape."""
    poses = {}
    for letter in alphabet.letters:
        takes = [
            Performance(alphabet, letter, tremor=TREMOR_PALMS, enters=False, seed=seed)
            for seed in range(4 * TAKES)
        ]
        hands = [tracker.find(DrawnSigner(take, (320, 240)).frame_at(0).pixels) for take in takes]
        poses[letter] = np.array([hand.pose for hand in hands if hand] or [alphabet.poses[letter]])
    return poses


def drawn_strokes(alphabet: Alphabet, tracker: Tracker) -> Iterator[Stroke]:
    """Each variant of each movement, from its start to its end."""
    for sign in moving_signs(alphabet):
        for variant in range(len(alphabet.movements[sign].variants)):
            for take in range(TAKES):
                size, seed = 0.8 + 0.2 * take, variant * TAKES + take
                performance = Performance(
                    alphabet,
                    sign,
                    size=size,
                    variant=variant,
                    tremor=TREMOR_PALMS / 2,
                    enters=False,
                    seed=seed,
                )
                signer = DrawnSigner(performance)
                seconds = np.arange(POISE_SECONDS, performance.formed[0].complete_seconds + 1 / FPS, 1 / FPS)
                stroke = tracked_stroke("drawn", sign, map(signer.frame_at, seconds), tracker)
                seen = np.isfinite(stroke.points).all(axis=(1, 2))
                if seen[1] and seen[-1] and seen.mean() > 0.7:
                    yield stroke
