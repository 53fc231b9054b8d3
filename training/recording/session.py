"""Guiding one signer through the letters. Time is the frames' own."""

import collections
import contextlib

import numpy as np

from appliance.activities.view import Button, Mark, Reference, Say, View
from appliance.alphabets import REST, Alphabet
from appliance.errors import MediaError
from appliance.frame import Frame
from appliance.media import load_picture
from appliance.sighting import NOTHING
from appliance.translation import _, ngettext, speaking
from appliance.vision.hand import Hand
from appliance.vision.tracker import Tracker
from training.recording.album import Album
from training.recording.prompts import Key, Prompt
from training.recording.stroke_take import StrokeTake, stroke_file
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
DOUBLE_PRESS_SECONDS = 0.7  # the second press of a double one would answer a screen that nobody has read

_BEFORE = {Button.ONE: Key.YES, Button.THREE: Key.NO}
_DURING = {Button.ONE: Key.SKIP, Button.TWO: Key.REDO, Button.THREE: Key.STOP}


class Session:
    """Stores nothing until the signer has `agreed`. `guide` has the drawn hands to copy."""

    def __init__(self, album: Album, guide: Alphabet, tracker: Tracker, language: str = "es") -> None:
        self.agreed = self.stopped = False
        self.saved = 0
        """How many pictures and strokes it has stored."""
        self._album, self._guide, self._tracker, self._language = album, guide, tracker, language
        self._due = album.due()
        self._past: list[str] = []
        self._seconds = 0.0
        self._pressed: tuple[Button | None, float] = None, 0.0
        self._recent: collections.deque[tuple[float, Hand | None]] = collections.deque()
        self._left = False
        self._last_pose: np.ndarray | None = None
        """The last letter's, for as long as the hand has not left it."""
        self._begin()

    def _begin(self) -> None:
        self._take: Take | None = None
        self._strokes: StrokeTake | None = None
        self._since: float | None = None
        """When the letter began, or its last picture or stroke was kept."""
        self._sound_seconds = self._seconds
        self._fault: Say | Prompt | None = None
        self._kept = len(self._album.kept(self.letter)) if self.letter else 0

    @property
    def finished(self) -> bool:
        return self.stopped or not self._due

    @property
    def letter(self) -> str:
        return "" if self.finished else self._due[0]

    @property
    def has_begun(self) -> bool:
        """Whether the signer has formed this letter, so that it is being recorded."""
        return bool(self._take or self._strokes)

    def press(self, button: Button) -> None:
        (before, then), self._pressed = self._pressed, (button, self._seconds)
        if button is before and self._seconds - then < DOUBLE_PRESS_SECONDS:
            return
        key = self._keys.get(button)
        if key in (Key.NO, Key.STOP):
            self.stopped = True
        elif key is Key.YES:
            self.agreed = True
            self._begin()
        elif key is Key.SKIP:
            self._advance()
        elif key is Key.REDO:
            if not self.has_begun and self._past:
                self._due.insert(0, self._past.pop())
            self._album.redo(self.letter)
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
        if hand and not self.has_begun:
            self._left = hand.left
        if not self.agreed or self.finished:
            return
        then, before = next(
            (seen for seen in reversed(self._recent) if now - seen[0] >= SPEED_SECONDS), (now, None)
        )
        self._fault = flaw(frame, hand, before, now - then)
        if self._is_full:
            if now - self._since >= PRAISE_SECONDS:
                self._advance()
        elif self._strokes:
            if stroke := self._strokes.consider(now, hand, may_start=not self._fault):
                self._keep(stroke_file(self.letter, stroke))
        elif hand and not self._fault:
            self._consider(frame, hand, now - self._since)
        if not self._fault:
            self._sound_seconds = now

    @property
    def prompt(self) -> Say | Prompt:
        if self.finished:
            ending = Prompt.STOPPED if self.stopped else Prompt.FINISHED
            return ending if self.saved else Prompt.NOTHING_SAVED
        if not self.agreed:
            return Prompt.CONSENT
        if self._is_full:
            return Say.RIGHT
        flawed_seconds = self._seconds - self._sound_seconds
        if self._take:
            return self._fault if self._fault and flawed_seconds >= MESSAGE_SECONDS else Prompt.VARY
        if self._strokes and self._strokes.prompt is not Prompt.HOLD_START:
            return self._strokes.prompt
        if isinstance(self._fault, Say) and flawed_seconds >= READY_SECONDS:
            return self._fault
        if self._album.moves(self.letter):
            return Prompt.HOLD_START
        return Say.COPY if self._is_drawn else Prompt.MAKE

    @property
    def view(self) -> View:
        prompt, letter = self.prompt, self.letter
        recording = self.agreed and not self.finished
        with speaking(self._language):
            return View(
                self._language,
                self._guide.name,
                activity=self._heading(),
                pupil=self._album.folder.name,
                title=self._guide.titles[self._language],
                letter="?" if prompt is Prompt.CONSENT else letter,
                say=prompt if isinstance(prompt, Say) else _(prompt.value),
                mark=self._mark(prompt),
                reference=Reference(self._guide, letter, self._left)
                if recording and self._is_drawn
                else None,
                steps=(self._kept, self._album.wanted(letter)) if recording else None,
                presses=tuple((button, _(key.value)) for button, key in self._keys.items()),
            )

    def _heading(self) -> str:
        if self.finished:
            return _("The end")
        if not self.agreed:
            return _("Before we begin")
        return ngettext("Recording: {count} letter left", "Recording: {count} letters left", len(self._due))

    def _mark(self, prompt: Say | Prompt) -> Mark | None:
        if prompt in (Say.RIGHT, Prompt.FINISHED, Prompt.LOWER):
            return Mark.RIGHT
        if prompt in (Prompt.SAME_SHAPE, Prompt.SLOWER, Prompt.HOLD_END, Prompt.TOO_LONG):
            return Mark.NOT_YET
        return Mark.UNSEEN if prompt is self._fault else None

    @property
    def _keys(self) -> dict[Button, Key]:
        return {} if self.finished else _DURING if self.agreed else _BEFORE

    @property
    def _is_full(self) -> bool:
        return self._kept >= self._album.wanted(self.letter)

    @property
    def _is_drawn(self) -> bool:
        """Whether the guide has this letter, moving or still as it is to be recorded."""
        letter = self.letter
        return letter in self._guide.poses and (letter in self._guide.movements) == self._album.moves(letter)

    def _consider(self, frame: Frame, hand: Hand, waited_seconds: float) -> None:
        if self._take is None:
            steady = all(seen and not _strayed(seen.pose, hand.pose) for _seconds, seen in self._recent)
            if not steady or waited_seconds < self._wait_seconds(hand.pose):
                return
            if self._album.moves(self.letter):
                self._strokes = StrokeTake()
                return
            self._take = Take(self._tracker, self._earlier_poses(), one_shape=self.letter != NOTHING)
        outcome = self._take.consider(frame, hand)
        if isinstance(outcome, bytes):
            self._keep(outcome)
        elif outcome is not Prompt.VARY:
            self._fault = outcome

    def _keep(self, content: bytes) -> None:
        self._album.add(self.letter, content)
        self._kept, self.saved, self._since = self._kept + 1, self.saved + 1, self._seconds

    def _wait_seconds(self, pose: np.ndarray) -> float:
        """No model judges the hand, since the hands that it misreads are the ones worth recording."""
        poses, unlike, relaxed = self._guide.poses, False, False
        if self._is_drawn and REST in poses:
            change = shape_change(pose, poses[self.letter])
            unlike = change > UNLIKE_PALMS
            relaxed = shape_change(pose, poses[REST]) < min(change, RELAXED_PALMS)
        if unlike and relaxed:
            return np.inf
        return PATIENT_SECONDS if unlike or relaxed or self._last_pose is not None else READY_SECONDS

    def _earlier_poses(self) -> list[np.ndarray]:
        poses = []
        for path in self._album.kept(self.letter):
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
