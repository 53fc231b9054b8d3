"""Guiding one signer through the letters. Time is the frames' own."""

import collections
import contextlib
from collections.abc import Collection, Sequence

import numpy as np

from appliance.activities.view import Action, Button, Mark, Reference, Say, View
from appliance.alphabets import REST, Alphabet
from appliance.errors import MediaError
from appliance.frame import Frame
from appliance.media import load_picture
from appliance.sighting import NOTHING
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker
from training.recording.album import Album
from training.recording.take import Take, flaw, shape_change

READY_SECONDS = 3.0  # to look at the drawn hand and copy it
PATIENT_SECONDS = 10.0  # for a hand that may not be making the letter yet, or makes it in a way of its own
UNLIKE_PALMS = 0.6  # from the drawn handshape: a finger is then open that should be closed, or the reverse
RELAXED_PALMS = 0.4  # from the drawn hand at rest; under 5% of real letters come this near, but for C
STEADY_SECONDS = 0.8  # a hand that keeps its shape this long has finished forming the letter
STEADY_PALMS = 0.2  # how far any landmark may stray meanwhile: one finger's width
SPEED_SECONDS = 0.1  # over single frames, the tracker's jitter would pass for speed
MESSAGE_SECONDS = 0.7  # how long a fault must last before it is told
PRAISE_SECONDS = 0.8

_BEFORE = ((Button.ONE, Action.START), (Button.THREE, Action.STOP))
_DURING = ((Button.ONE, Action.SKIP), (Button.TWO, Action.REDO), (Button.THREE, Action.STOP))


class Session:
    """Stores nothing until `started`. A letter that has `count` pictures is passed over, unless in `redo`."""

    def __init__(
        self,
        album: Album,
        alphabet: Alphabet,
        letters: Sequence[str],
        tracker: Tracker,
        count: int,
        redo: Collection[str] = (),
        language: str = "es",
    ) -> None:
        self.started = self.stopped = False
        self._album, self._alphabet, self._tracker = album, alphabet, tracker
        self._count, self._language = count, language
        self._redo = set(redo)
        self._due = [letter for letter in letters if letter in redo or len(album.pictures(letter)) < count]
        self._past: list[str] = []
        self._seconds = 0.0
        self._recent: collections.deque[tuple[float, Hand | None]] = collections.deque()
        self._left = False
        self._last_pose: np.ndarray | None = None
        """The last letter's, for as long as the hand has not left it."""
        self._begin()

    def _begin(self) -> None:
        self._take: Take | None = None
        self._since: float | None = None
        """When the letter began, or its last picture was kept."""
        self._sound_seconds = self._seconds
        self._fault: Say | None = None
        fresh = not self._due or self._due[0] in self._redo
        self._kept = 0 if fresh else len(self._album.pictures(self._due[0]))

    @property
    def finished(self) -> bool:
        return self.stopped or not self._due

    def press(self, button: Button) -> None:
        action = None if self.finished else dict(_DURING if self.started else _BEFORE).get(button)
        if action is Action.STOP:
            self.stopped = True
        elif action is Action.START:
            self.started = True
            self._begin()
        elif action is Action.SKIP:
            self._advance()
        elif action is Action.REDO:
            if self._take is None and self._past:  # this letter has not begun, so it is about the last
                self._due.insert(0, self._past.pop())
            self._redo.add(self._due[0])
            self._last_pose = None
            self._begin()

    def step(self, frame: Frame, hand: Hand | None) -> None:
        now = self._seconds = frame.seconds
        self._recent.append((now, hand))
        while len(self._recent) > 2 and now - self._recent[1][0] >= STEADY_SECONDS:
            self._recent.popleft()
        if self._since is None:
            self._since = self._sound_seconds = now
        if hand is None or (
            self._last_pose is not None and shape_change(hand.pose, self._last_pose) > STEADY_PALMS
        ):
            self._last_pose = None
        if hand and self._take is None:
            self._left = hand.left
        if not self.started or self.finished:
            return
        then, before = next(
            (seen for seen in reversed(self._recent) if now - seen[0] >= SPEED_SECONDS), (now, None)
        )
        self._fault = flaw(frame, hand, before, now - then)
        if self._kept >= self._count:
            if now - self._since >= PRAISE_SECONDS:
                self._advance()
        elif hand and not self._fault:
            self._record(frame, hand, now - self._since)
        if not self._fault:
            self._sound_seconds = now

    @property
    def view(self) -> View:
        letter = "" if self.finished else self._due[0]
        say, mark = self._message()
        return View(
            self._language,
            self._alphabet.name,
            "record",
            self._album.folder.name,
            letter,
            say=say,
            mark=mark,
            reference=Reference(letter, self._left) if letter in self._alphabet.poses else None,
            steps=(self._kept, self._count) if self.started and letter else None,
            presses=() if self.finished else _DURING if self.started else _BEFORE,
        )

    def _message(self) -> tuple[Say, Mark | None]:
        if self.finished:
            return Say.RECORDED, Mark.RIGHT
        if not self.started:
            return Say.STORES, None
        if self._kept >= self._count:
            return Say.RIGHT, Mark.RIGHT
        if self._take and self._fault and self._seconds - self._sound_seconds >= MESSAGE_SECONDS:
            return self._fault, Mark.NOT_YET if self._fault in (Say.SAME_SHAPE, Say.SLOWER) else Mark.UNSEEN
        if self._take:
            return Say.VARY, None
        if self._fault not in (None, Say.SLOWER) and self._seconds - self._sound_seconds >= READY_SECONDS:
            return self._fault or Say.UNSEEN, Mark.UNSEEN
        return Say.COPY if self._due[0] in self._alphabet.poses else Say.RAISE_HAND, None

    def _record(self, frame: Frame, hand: Hand, waited_seconds: float) -> None:
        letter = self._due[0]
        if self._take is None:
            steady = all(seen and not _strayed(seen.pose, hand.pose) for _, seen in self._recent)
            if not steady or waited_seconds < self._wait_seconds(hand.pose):
                return
            self._take = Take(self._tracker, self._earlier_poses(letter), one_shape=letter != NOTHING)
        outcome = self._take.consider(frame, hand)
        if isinstance(outcome, Say):
            self._fault = None if outcome is Say.VARY else outcome
            return
        self._album.add(letter, outcome, replace=letter in self._redo)
        self._redo.discard(letter)
        self._kept, self._since = self._kept + 1, frame.seconds

    def _wait_seconds(self, pose: np.ndarray) -> float:
        """No model judges the hand, since the hands that it misreads are the ones worth recording."""
        poses, unlike, relaxed = self._alphabet.poses, False, False
        if self._due[0] in poses:
            change = shape_change(pose, poses[self._due[0]])
            unlike, relaxed = (
                change > UNLIKE_PALMS,
                shape_change(pose, poses[REST]) < min(change, RELAXED_PALMS),
            )
        if unlike and relaxed:
            return np.inf
        return PATIENT_SECONDS if unlike or relaxed or self._last_pose is not None else READY_SECONDS

    def _earlier_poses(self, letter: str) -> list[np.ndarray]:
        poses = []
        for path in () if letter in self._redo else self._album.pictures(letter):
            with contextlib.suppress(MediaError):  # `train` reports a damaged picture
                poses += [hand.pose] if (hand := self._tracker.find(load_picture(path))) else []
        return poses

    def _advance(self) -> None:
        hand = self._recent[-1][1] if self._recent else None
        self._last_pose = hand.pose if hand else None
        self._past.append(self._due.pop(0))
        self._begin()


def _strayed(pose: np.ndarray, start: np.ndarray) -> bool:
    return bool(np.linalg.norm((pose - start)[:, :2], axis=1).max() > STEADY_PALMS)
