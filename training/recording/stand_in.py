"""The drawn hand as a signer who does what the recorder asks, for trying it without a camera."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from appliance.activities.view import Button, Say
from appliance.alphabets import Alphabet
from appliance.alphabets.movement import placed
from appliance.drawn.performance import Performance
from appliance.drawn.rendering import draw_hand, place
from appliance.drawn.signer import FILMED, WALL, DrawnSigner
from appliance.frame import Frame
from training.recording.prompts import Prompt
from training.recording.session import Session

FPS = 10
SIZE = (640, 480)
PALM_PX = 100
AWAY_SECONDS = 0.7  # the hand is down for this long between letters
GIVE_UP_SECONDS = 40.0  # with nothing saved for this long, it skips the letter
# Tilt, nod and twist: how far each swings in degrees, and in what time. The times share no rhythm.
_SWING_DEGREES = np.array([26, 22, 30])
_SWING_SECONDS = np.array([3.7, 5.9, 8.3])


class StandIn:
    """`signs` gives each letter the sign of a drawable alphabet that the hand makes for it."""

    def __init__(self, session: Session, signs: dict[str, tuple[Alphabet, str]]) -> None:
        self._session, self._signs = session, signs
        self._room = np.full((SIZE[1], SIZE[0], 3), WALL, np.uint8)

    def frames(self) -> Iterator[Frame]:
        session, saved, saved_seconds = self._session, 0, 0.0
        letter = ""
        pictures: Iterator[np.ndarray] = itertools.repeat(self._room)
        for count in itertools.count():
            if session.agreed and session.letter != letter:
                letter, saved_seconds = session.letter, count / FPS
                pictures = itertools.chain([self._room] * round(AWAY_SECONDS * FPS), self._making(letter))
            if session.saved != saved or not session.agreed:
                saved, saved_seconds = session.saved, count / FPS
            elif count / FPS - saved_seconds > GIVE_UP_SECONDS:
                session.press(Button.ONE)
            yield Frame(np.roll(next(pictures), count % 2, axis=1), count / FPS)  # a frozen hand is a poster

    def _making(self, letter: str) -> Iterator[np.ndarray]:
        alphabet, sign = self._signs[letter]
        return (
            self._moving(alphabet, sign)
            if sign in alphabet.movements
            else self._turning(alphabet.poses[sign])
        )

    def _turning(self, pose: np.ndarray) -> Iterator[np.ndarray]:
        still = self._picture(pose)
        while not self._session.has_begun:
            yield still
        for count in itertools.count():
            turns = _SWING_DEGREES * np.sin(2 * np.pi * count / FPS / _SWING_SECONDS)
            yield self._picture(placed(pose, np.r_[0, 0, 0, turns]))

    def _moving(self, alphabet: Alphabet, sign: str) -> Iterator[np.ndarray]:
        for seed in itertools.count():
            size, speed = np.random.default_rng(seed).uniform(0.8, 1.15, 2)
            performance = Performance(alphabet, sign, speed=speed, size=size, enters=False)
            signer = DrawnSigner(performance, SIZE)
            while self._session.prompt is not Prompt.MOVE:
                yield signer.frame_at(0).pixels
            for count in itertools.count():
                if self._session.prompt not in (Prompt.MOVE, Say.RIGHT):
                    break
                yield signer.frame_at(min(count / FPS, performance.duration)).pixels
            yield from [self._room] * round(AWAY_SECONDS * FPS)

    def _picture(self, pose: np.ndarray) -> np.ndarray:
        pixels = self._room.copy()
        middle = (pose.min(axis=0) + pose.max(axis=0)) / 2
        draw_hand(pixels, place(pose - middle, (SIZE[0] / 2, SIZE[1] / 2), PALM_PX), look=FILMED)
        return pixels


def cast(
    letters: Sequence[str], moving: Sequence[str], guide: Alphabet, lender: Alphabet, word: str
) -> dict[str, tuple[Alphabet, str]]:
    """Each letter's own sign where the guide can draw it; else the next of the word's, or of the lender's."""
    own = {
        letter: (guide, letter)
        for letter in letters
        if letter in guide.poses and (letter in guide.movements) == (letter in moving)
    }
    if len(own) == len(letters):
        return own
    spare = list(dict.fromkeys([*lender.signs(word), *lender.letters]))
    kinds = {
        moves: itertools.cycle([sign for sign in spare if (sign in lender.movements) == moves])
        for moves in (False, True)
    }
    return {letter: own.get(letter) or (lender, next(kinds[letter in moving])) for letter in letters}
