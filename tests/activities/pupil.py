"""A pupil at a desk, without networks: reference poses stand for the hand, and likeness for the model."""

import numpy as np

from appliance.activities.runner import ActivityRunner, Options
from appliance.activities.view import Button
from appliance.alphabets import REST, load_alphabet
from appliance.classroom.progress import Progress
from appliance.classroom.word_list import store_words
from appliance.reading.model import Model
from appliance.reading.pipeline import Reading
from appliance.sighting import NOTHING, Sighting
from appliance.spelling.events import Spelling
from appliance.vision.hand import Hand


class Likeness:
    """Scores a pose by how near it lies to each reference pose."""

    def __init__(self, alphabet="lsm", labels=None, name=None):
        self.alphabet = load_alphabet(alphabet)
        self.model = Model(
            "likeness", b"", name or alphabet, (*(labels or self.alphabet.still_letters), NOTHING)
        )
        self._poses = np.array([self.alphabet.poses[label] for label in (*self.model.labels[:-1], REST)])

    def score_pose(self, pose):
        distances = np.square(self._poses - pose).sum(axis=(1, 2))
        weights = np.exp(60 * (distances.min() - distances))
        return dict(zip(self.model.labels, (weights / weights.sum()).tolist(), strict=True))


class Pupil:
    def __init__(self, folder, activity="learn", pupils=(), words=(), classifier=None, fps=15, **options):
        self.classifier, self.fps = classifier or Likeness(), fps
        self.progress, self.words_file = Progress(folder), folder / "words.txt"
        if pupils:
            self.progress.add(pupils)
        if words:
            store_words(self.words_file, words)
        self.spoken, self.switches, self.views = [], [], []
        self.runner = ActivityRunner(
            self.classifier,
            Options(activity=activity, **{"buttons": True, **options}),
            self.words_file,
            folder,
            self.spoken.append,
            lambda: self.switches.append(True),
            seed=0,
        )
        self.seconds = 1000.0
        self.runner.wait(self.seconds)

    @property
    def view(self):
        return self.runner.view

    def hold(self, shape, seconds, events=(), left=False, advice=None):
        """Keep one shape, or the hand down for None. `events` come from the speller on the last frame."""
        hand, scores = None, {}
        if shape:
            pose = self.classifier.alphabet.poses[shape]
            hand = Hand(pose * (-100 if left else 100, 100, 100) + (320, 300, 0), left)
            scores = self.classifier.score_pose(pose)
        for remaining in reversed(range(max(round(seconds * self.fps), 1))):
            self.seconds += 1 / self.fps
            spelling = Spelling(shape or "", () if remaining else tuple(events))
            self.views.append(
                self.runner.step(Reading(Sighting(self.seconds, hand, scores, advice), spelling))
            )
        return self.view

    def press(self, *buttons, long=False):
        for button in buttons:
            self.runner.press(Button(button), long)
        return self.view

    def choose(self, entry):
        """Work through the open menu; returns the number of presses."""
        presses = 0
        while groups := [n for n, group in enumerate(self.view.choices, 1) if entry in group]:
            self.press(groups[0])
            presses += 1
        return presses

    def skip_to(self, letter):
        while self.view.letter != letter:
            self.press(1)
            self.hold(None, 1.3)

    def counts(self, pupil):
        """Right, missed and skipped, for each letter."""
        tallies = self.progress.tallies(pupil).get(self.classifier.model.alphabet, {})
        return {letter: (tally.right, tally.missed, tally.skipped) for letter, tally in tallies.items()}
