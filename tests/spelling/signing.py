"""Sightings straight from a performance's landmarks, scored by likeness to the alphabet's own poses.

They test the speller and the real movement networks without depending on a trained model of still letters.
"""

import functools

import numpy as np

from appliance.alphabets import REST, shipped_alphabet
from appliance.alphabets.movement import ease, placed
from appliance.drawn.performance import Performance
from appliance.reading.model import Model
from appliance.reading.pipeline import speller_for
from appliance.sighting import NOTHING, Sighting
from appliance.spelling.events import Transcript
from appliance.vision.hand import Hand
from training.evaluation.scoring import spell

LSM, ASL = shipped_alphabet("lsm"), shipped_alphabet("asl")


def model_of(alphabet, *extra):
    return Model("poses", b"", alphabet.name, (*alphabet.still_letters, NOTHING, *extra), threshold=0.8)


@functools.cache
def _references(alphabet):
    names = (*alphabet.still_letters, REST)
    return np.array([alphabet.poses[name] for name in names])


def sighting(alphabet, seconds, points, left=False, scores=None, track=0):
    """`points` are in palms. `scores` overrides what the pose would get."""
    if points is None:
        return Sighting(seconds)
    hand = Hand((points * 90 + (320, 260, 0)).astype(np.float32), left, track=track)
    labels = (*alphabet.still_letters, NOTHING)
    if scores is None:
        odds = np.exp(-4 * np.square(_references(alphabet) - hand.pose).sum(axis=(1, 2)).astype(float))
        odds[-1] += 1e-4
        scores = dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))
    return Sighting(seconds, hand, dict.fromkeys((*labels, "SPACE", "DELETE"), 0.0) | scores)


def performed(alphabet, text, fps=15, **style):
    performance = Performance(alphabet, text, **style)
    times = np.arange(0, performance.duration, 1 / fps).tolist()
    return [sighting(alphabet, t, performance.pose_at(t), performance.left) for t in times]


class Script:
    """A hand directed step by step."""

    def __init__(self, alphabet=LSM, fps=15):
        self.alphabet, self.fps, self.sightings, self.place = alphabet, fps, [], np.zeros(6)

    def hold(self, letter, seconds, to=None, **seen):
        """Keep a handshape, or None for no hand, while moving `to` a place."""
        start, frames = self.place, round(seconds * self.fps)
        self.place = start if to is None else np.array([*to, *[0] * (6 - len(to))], float)
        for frame in range(frames):
            place = start + (self.place - start) * ease((frame + 1) / frames)
            points = letter and placed(self.alphabet.poses[letter], place)
            self.sightings.append(sighting(self.alphabet, len(self.sightings) / self.fps, points, **seen))
        return self

    def then(self, sightings):
        start = len(self.sightings) / self.fps
        self.sightings += [Sighting(start + each.seconds, each.hand, each.scores) for each in sightings]
        return self

    @property
    def text(self):
        return text_of(self.alphabet, self.sightings)


def spellings(alphabet, sightings, gestures=False):
    return [
        reading.spelling
        for reading in spell(speller_for(model_of(alphabet, "SPACE", "DELETE"), gestures), sightings)
    ]


def text_of(alphabet, sightings, gestures=False):
    transcript = Transcript()
    for spelling in spellings(alphabet, sightings, gestures):
        transcript.apply(spelling.events)
    return transcript.text
