"""The documentation's pictures: the drawn hand goes through each activity, read by the shipped model.

python -m tools.screenshots docs/images
"""

import argparse
import itertools
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from appliance.activities.events import Press, Tap
from appliance.activities.pointing import targets_of
from appliance.activities.runner import ActivityRunner, Options
from appliance.activities.view import Action, Button, Doing, Entry, Fault, Mark, Person, Say, View
from appliance.alphabets import Alphabet
from appliance.classroom.class_files import ClassFiles
from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import Outcome, Progress, Try
from appliance.drawn.performance import Performance
from appliance.drawn.rendering import draw_hand, place
from appliance.drawn.signer import FILMED, WALL, DrawnSigner
from appliance.frame import Frame
from appliance.reading.model import load_model, shipped_model
from appliance.reading.pipeline import Pipeline
from appliance.screens import small
from appliance.screens.large import LargeScreen
from appliance.screens.reference import pose_of
from appliance.vision.hand import Hand
from appliance.vision.tracker import open_tracker

FPS = 10
PALM_PX = 140
PATIENCE_SECONDS = 70
SIZES = {"-390": (390, 720), "-800": (800, 480), "-1920": (1920, 1080)}
DOCUMENTED = ("screen", "learn", "hint", "pupils", "words", "read", "round", "chart")
ON_THE_OLED = ("screen", "start", "few-pupils", "pointing", "hint", "words", "round", "fault")
GIVEN_NAMES = (
    "Ana Bruno Camila Diego Elena Gael Inés Julián Luis Mateo Noa Pablo Regina Sofía Tadeo Valeria Ximena Zoe"
)
PUPILS = [
    *(f"{name} {surname}" for name in GIVEN_NAMES.split() for surname in ("Cruz Díaz", "Ortiz Vega")),
    *(f"María Guadalupe Hernández {surname}" for surname in ("López", "Pérez")),
    "Íñigo",
    "Óscar",
]
"""Made up."""


def pointing_at(
    alphabet: Alphabet, tip: tuple[float, float], size: tuple[int, int], palm_px: float
) -> np.ndarray:
    """A hand in the picture, whose index fingertip the mirror shows at those shares of its size."""
    points = place(alphabet.poses["Z"], (0, 0), palm_px)
    return points + np.array(
        [(1 - tip[0]) * size[0] - points[8, 0], tip[1] * size[1] - points[8, 1], 0], np.float32
    )


class Walk:
    """The drawn hand at a station."""

    def __init__(self, folder: Path, language: str) -> None:
        self.pipeline = Pipeline(load_model(shipped_model("lsm")), open_tracker())
        self.alphabet = self.pipeline.model.manual_alphabet
        progress = Progress(folder)
        progress.add(PUPILS)
        progress.set_plan(Plan((Week("1", tuple("TWJ"), ("LÁPIZ", "SOL")),), "1"))
        pupil = progress.find(PUPILS[0]).id
        progress.record(Try(pupil, "lsm", letter, "quiz", Outcome.RIGHT) for letter in "ABCL" * 3 + "DEO")
        self.class_files = ClassFiles(None, folder)
        options = Options(language, buttons=True, idle_seconds=50)
        self.runner = ActivityRunner(self.pipeline.observer.classifier, options, self.class_files, seed=1)
        self._empty = np.full((480, 640, 3), WALL, np.uint8)
        self.frame = Frame(self._empty, 0.0)
        self.hand: Hand | None = None

    @property
    def view(self) -> View:
        return self.runner.view

    @property
    def shows_first_shape(self) -> bool:
        return bool(self.view.reference and pose_of(self.view.reference, 1, self.frame.seconds).moment == 0)

    def film(self, picture_at: Callable[[float], np.ndarray], until: Callable[[View], object]) -> None:
        start = self.frame.seconds
        for count in range(1, PATIENCE_SECONDS * FPS):
            self.frame = Frame(np.roll(picture_at(count / FPS), count % 2, 1), start + count / FPS)
            reading = self.pipeline.step(self.frame)
            self.hand = reading.sighting.hand
            if until(self.runner.step(reading)):
                return
        raise SystemExit(f"the walk got no further than {self.view}")

    def sign(self, text: str, until: Callable[[View], object]) -> None:
        """Spell the text and hold its last letter, until the view is so."""
        performance = Performance(self.alphabet, text, enters=False)
        signer = DrawnSigner(performance, palm_px=PALM_PX)
        self.film(lambda seconds: signer.frame_at(min(seconds, performance.duration)).pixels, until)

    def wait(self, until: Callable[[View], object]) -> None:
        self.film(lambda _: self._empty, until)

    def rest(self, seconds: float) -> None:
        end = self.frame.seconds + seconds
        self.wait(lambda _: self.frame.seconds >= end)

    def point_at(self, entry: Entry, until: Callable[[View], object]) -> None:
        assert self.view.board
        left, top, width, height = next(area for card, area in targets_of(self.view.board) if entry in card)

        def picture_at(seconds: float) -> np.ndarray:
            pixels, below = self._empty.copy(), 0.2 * max(1 - seconds, 0)
            tip = (left + width / 2, top + height / 2 + below)
            draw_hand(pixels, pointing_at(self.alphabet, tip, (640, 480), 90), look=FILMED)
            return pixels

        self.film(picture_at, until)

    def press(self, button: int, long: bool = False) -> None:
        self.rest(0.8)
        self.runner.handle(Press(Button(button), long))

    def tap(self, *entries: Entry) -> None:
        for entry in entries:
            self.rest(0.8)
            board = self.view.board
            self.runner.handle(
                Tap(next(card for card, _ in board.areas() if entry in card) if board else (entry,))
            )
            self.class_files.catch_up()


def _spelling(walk: Walk) -> Iterator[str]:
    walk.rest(1)
    yield "start"
    walk.sign("HOLA", lambda view: view.unsettled.endswith("A") or view.word.endswith("A"))
    yield "screen"
    walk.rest(2)
    walk.press(3, long=True)
    yield "menu"
    walk.tap(Action.SKIN)
    yield "skin"
    walk.tap(Action.BACK, Doing("learn"))


def _lessons(walk: Walk) -> Iterator[str]:
    assert walk.view.board
    ana = walk.view.board.columns[0][0][0]
    assert isinstance(ana, Person)
    walk.point_at(ana, lambda view: view.held > 4)
    yield "pupils"
    walk.tap(ana)
    yield "few-pupils"
    walk.point_at(ana, lambda view: view.held > 4)
    yield "pointing"
    walk.tap(ana)
    walk.sign("T", lambda view: walk.hand)
    yield "learn"
    walk.sign("T", lambda view: view.mark is Mark.RIGHT)
    yield "right"
    walk.wait(lambda view: view.mark is Mark.UNSEEN)
    yield "advice"
    walk.sign("V", lambda view: view.mark is Mark.NOT_YET)
    yield "hint"
    walk.sign("W", lambda view: view.letter == "J")
    walk.sign("I", lambda view: view.say is Say.MOVE and walk.shows_first_shape)
    yield "movement"
    walk.press(1)
    yield "moving-on"
    walk.wait(lambda view: view.summary)
    yield "round"
    walk.wait(lambda view: view.board)
    yield "still-you"
    walk.tap(Action.STAY, Action.ACTIVITY, Doing("quiz"))
    yield "quiz"
    walk.tap(Action.ACTIVITY, Doing("words"))
    walk.sign("LA", lambda view: view.position == 2)
    yield "words"
    walk.tap(Action.ACTIVITY, Doing("letters"))
    walk.sign("ANA", lambda view: len(view.word + view.unsettled) == 3)
    yield "chart"


def _reading(walk: Walk) -> Iterator[str]:
    walk.tap(Action.ACTIVITY, Doing("read"))
    walk.rest(2.3)
    yield "read"
    assert walk.view.reference
    wrong = next(word for _, word in walk.view.presses if word != walk.view.reference.text)
    walk.tap(wrong)
    walk.rest(2.6)
    yield "read-miss"
    walk.wait(lambda view: view.board)
    walk.tap(Action.SIGN_BACK)
    walk.sign("LA", lambda view: view.word)
    yield "read-sign"
    walk.tap(Action.ACTIVITY, Action.PUPIL, Action.GUEST, Action.GUEST)
    yield "guest"


def _kiosk(walk: Walk) -> Iterator[str]:
    walk.wait(lambda view: view.idle and view.letter == "L")
    yield "invitation"
    walk.sign("HO", lambda view: not view.idle and view.position == 2)
    yield "greeting"
    walk.sign("LA", lambda view: view.chart)
    yield "visitors-chart"


def screens(walk: Walk) -> Iterator[tuple[str, View]]:
    """Go through every activity, pausing with a name at each screen."""
    for name in itertools.chain(_spelling(walk), _lessons(walk), _reading(walk), _kiosk(walk)):
        yield name, walk.view
        if name == "words":
            yield "warning", replace(walk.view, faults=(Fault.STORAGE,))
            yield "fault", replace(walk.view, faults=(Fault.CAMERA,))
            yield "address", replace(walk.view, address="https://192.168.1.20:8443/")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all", action="store_true", help="every screen at four sizes, to look through")
    parser.add_argument("--language", choices=("es", "en"), default="es")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    large = {suffix: LargeScreen(size) for suffix, size in (SIZES if args.all else {"": (1280, 720)}).items()}
    panels = {}
    with tempfile.TemporaryDirectory() as temporary:
        walk = Walk(Path(temporary), args.language)
        for name, view in screens(walk):
            panels[name] = np.asarray(small.draw(view).convert("L"))
            for suffix, screen in large.items() if args.all or name in DOCUMENTED else ():
                screen.draw(view, walk.frame, walk.hand)
                _save(args.folder / f"{name}{suffix}.png", screen.canvas)
        walk.class_files.close()
    _save(args.folder / "oled.png", _sheet([panels[name] for name in (panels if args.all else ON_THE_OLED)]))


def _save(path: Path, picture: np.ndarray) -> None:
    cv2.imwrite(str(path), picture, (cv2.IMWRITE_PNG_COMPRESSION, 9))


def _sheet(panels: list[np.ndarray]) -> np.ndarray:
    """Four OLEDs to a row, enlarged."""
    panels += [np.zeros_like(panels[0])] * (-len(panels) % 4)
    framed = [np.pad(np.pad(panel, 3), 2, constant_values=128) for panel in panels]
    sheet = np.block([framed[start : start + 4] for start in range(0, len(framed), 4)])
    return sheet.repeat(3, axis=0).repeat(3, axis=1)


if __name__ == "__main__":
    main()
