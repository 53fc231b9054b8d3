"""A pupil at a station, without networks: reference poses stand for the hand, and likeness for the model."""

import numpy as np

from appliance.activities.events import Answer, Marked, Press, Spoken, Tap
from appliance.activities.pointing import targets_of
from appliance.activities.runner import ActivityRunner, Options
from appliance.activities.view import CORNER_AREA, Button, Person
from appliance.alphabets import REST, shipped_alphabet
from appliance.classroom.class_files import ClassFiles
from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import Progress
from appliance.classroom.word_list import store_words
from appliance.reading.model import Model
from appliance.reading.pipeline import Reading
from appliance.sighting import NOTHING, Sighting
from appliance.spelling.events import Spelling, Typed
from appliance.vision.hand import Hand


class Likeness:
    """Scores a pose by how near it lies to each reference pose."""

    def __init__(self, alphabet="lsm", labels=None, name=None):
        self.alphabet = shipped_alphabet(alphabet) if isinstance(alphabet, str) else alphabet
        labels = (*(labels or self.alphabet.still_letters), NOTHING)
        own = None if name else self.alphabet
        self.model = Model("likeness", b"", name or self.alphabet.name, labels, own_alphabet=own)
        self._poses = np.array([self.alphabet.poses[label] for label in (*labels[:-1], REST)])

    def score_pose(self, pose):
        distances = np.square(self._poses - pose).sum(axis=(1, 2))
        weights = np.exp(60 * (distances.min() - distances))
        return dict(zip(self.model.labels, (weights / weights.sum()).tolist(), strict=True))


def card_with(board, wanted):
    """A pupil is asked for by name."""
    for card, area in targets_of(board):
        if any(wanted == (entry.name if isinstance(entry, Person) else entry) for entry in card):
            return card, area
    return None, None


class Pupil:
    def __init__(self, folder, activity="learn", pupils=(), words=(), classifier=None, fps=10, **options):
        self.classifier, self.fps = classifier or Likeness(), fps
        self.progress, self.words_file = Progress(folder), folder / "words.txt"
        if pupils:
            self.progress.add(pupils)
        if words:
            store_words(self.words_file, words)
        self.views, self._outputs = [], []
        self.files = ClassFiles(self.words_file, folder)
        options = Options(activity=activity, **{"buttons": True, **options})
        self.runner = ActivityRunner(self.classifier, options, self.files, seed=0)
        self.seconds = 1000.0
        self.runner.wait(self.seconds)

    @property
    def view(self):
        return self.runner.view

    def outputs(self, kind):
        self._outputs += self.runner.outputs()
        return [output for output in self._outputs if isinstance(output, kind)]

    @property
    def spoken(self):
        return [output.word for output in self.outputs(Spoken)]

    @property
    def marks(self):
        """As "B+" for right, "B-C" for a miss that was seen as C, and "B>" for a skip."""
        return [f"{mark.asked}{'-+>'[mark.outcome]}{mark.seen}" for mark in self.outputs(Marked)]

    def hold(self, shape, seconds, events=(), left=False, advice=None, unsettled="", shift=(0, 0)):
        """Keep one shape, or the hand down for None. The decoder is silent but for `events`, at the end."""
        hand, scores = None, {}
        if shape:
            pose = self.classifier.alphabet.poses[shape]
            hand = Hand(pose * (-100 if left else 100, 100, 100) + (320 + shift[0], 400 + shift[1], 0), left)
            scores = self.classifier.score_pose(pose)
        for remaining in reversed(range(max(round(seconds * self.fps), 1))):
            self.seconds += 1 / self.fps
            spelling = Spelling(shape or "", () if remaining else tuple(events), unsettled)
            self.views.append(
                self.runner.step(Reading(Sighting(self.seconds, hand, scores, advice), spelling))
            )
        return self.view

    def sign(self, letters, seconds=0.6):
        """Make each letter, which the decoder then settles."""
        for letter in letters:
            typed = Typed(letter, 1.0, self.seconds + seconds, since_seconds=self.seconds + 1 / self.fps)
            self.hold(letter, seconds - 1 / self.fps, unsettled=letter)
            self.hold(letter, 0, [typed])
        return self.view

    def give(self, given, pause=0.7):
        self.hold(None, pause)
        self.runner.handle(given)
        return self.settle()

    def settle(self):
        """Let the files' thread catch up."""
        self.files.catch_up()
        return self.runner.wait(self.seconds)

    def press(self, *buttons, long=False):
        for button in buttons:
            self.give(Press(Button(button), long))
        return self.view

    def type(self, text):
        return self.give(Answer(text))

    def choose(self, *entries):
        """Tap through the open menu to each."""
        for entry in entries:
            card = ()
            while len(card) != 1:
                card = card_with(self.view.board, entry)[0] if self.view.board else (entry,)
                self.give(Tap(card))
        return self.view

    def point_at(self, entry, seconds=2.0, shape="Z"):
        """Bring a finger up to the card, or to the mirror's corner."""
        left, top, width, height = card_with(self.view.board, entry)[1] if self.view.board else CORNER_AREA
        tip = self.classifier.alphabet.poses[shape][8, :2] * 100 + (320, 400)
        shift = np.subtract(((1 - left - width / 2) * 640, (top + height / 2) * 480), tip)
        self.hold(shape, 0.2, shift=np.add(shift, (0, 80)))
        self.hold(shape, seconds, shift=shift)
        return self.settle()

    def until(self, condition, seconds=30):
        end = self.seconds + seconds
        while not condition(self.view):
            assert self.seconds < end, self.view
            self.hold(None, 0)
        return self.view

    def counts(self, pupil):
        """Right, missed and skipped, for each letter."""
        self.files.catch_up()
        tallies = self.progress.tallies(pupil).get(self.classifier.model.alphabet, {})
        return {letter: (tally.right, tally.missed, tally.skipped) for letter, tally in tallies.items()}


def seated(folder, activity="learn", letters="", **options):
    """Ana has said who she is. `letters` are this week's."""
    if letters:
        Progress(folder).set_plan(Plan((Week("Week 1", tuple(letters)),), "Week 1"))
    pupil = Pupil(folder, activity, ["Ana"], **options)
    pupil.choose("Ana")
    return pupil
