"""The documentation's pictures: the drawn hand goes through each activity, read by the shipped model.

python -m tools.screenshots docs/images
"""

import argparse
import random
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from appliance.activities.runner import ActivityRunner, Options
from appliance.activities.view import Button, Fault, Mark, Say, View
from appliance.alphabets import load_alphabet
from appliance.classroom import reports
from appliance.classroom.progress import Outcome, Progress, Try
from appliance.classroom.results import gather
from appliance.classroom.word_list import store_words
from appliance.drawn.performance import Performance
from appliance.drawn.signer import WALL, DrawnSigner
from appliance.frame import Frame
from appliance.reading.model import load_model, shipped_model
from appliance.reading.pipeline import Pipeline
from appliance.screens import small
from appliance.screens.large import LargeScreen
from appliance.screens.reference import moment_of
from appliance.vision.hand import Hand
from appliance.vision.tracker import open_tracker

FPS = 15
PALM_PX = 150
PATIENCE_SECONDS = 70
DOCUMENTED = ("screen", "learn", "hint", "movement", "pupils", "words", "invitation")
ON_THE_OLED = ("screen", "start", "advice", "pupils", "hint", "right", "words", "fault")
PUPILS = [f"Alumno {number:02}" for number in range(1, 25)]


class Sitting:
    """The drawn hand at a desk."""

    def __init__(self, folder: Path, language: str) -> None:
        self.pipeline = Pipeline(load_model(shipped_model("lsm")), open_tracker())
        store_words(folder / "words.txt", ["LÁPIZ", "NIÑO"])
        Progress(folder).add(PUPILS)
        options = Options(language, buttons=True)
        self.runner = ActivityRunner(
            self.pipeline.observer.classifier, options, folder / "words.txt", folder, seed=1
        )
        self._empty = np.full((480, 640, 3), WALL, np.uint8)
        self.frame = Frame(self._empty, 0.0)
        self.hand: Hand | None = None

    def sign(self, text: str, until: Callable[[View], object]) -> None:
        """Spell the text and hold its last letter, or keep the hand down for "", until the view is so."""
        performance = Performance(load_alphabet("lsm"), text, enters=False)
        signer, start = DrawnSigner(performance, palm_px=PALM_PX), self.frame.seconds
        for count in range(1, PATIENCE_SECONDS * FPS):
            pixels = signer.frame_at(min(count / FPS, performance.duration)).pixels if text else self._empty
            self.frame = Frame(pixels, start + count / FPS)
            reading = self.pipeline.step(self.frame)
            self.hand = reading.sighting.hand
            if until(self.runner.step(reading)):
                return
        raise SystemExit(f"signing {text!r} led only to {self.runner.view}")

    @property
    def shows_first_shape(self) -> bool:
        reference = self.runner.view.reference
        return reference is not None and moment_of("lsm", reference, self.frame.seconds) == 0

    def rest(self, seconds: float) -> None:
        end = self.frame.seconds + seconds
        self.sign("", lambda _: self.frame.seconds >= end)

    def press(self, *buttons: int) -> None:
        for button in buttons:
            self.runner.press(Button(button))


def walk(sitting: Sitting) -> Iterator[str]:
    """Go through every activity, pausing with a name at each screen."""
    runner, sign, press = sitting.runner, sitting.sign, sitting.press
    sitting.rest(1)
    yield "start"
    sign("HOL", lambda view: view.word.endswith("L"))
    sign("A", lambda view: view.word.endswith("A"))
    yield "screen"
    runner.faults = (Fault.CARD_FULL,)
    yield "warning"
    runner.faults = (Fault.CAMERA,)
    yield "fault"
    runner.faults = ()
    runner.press(Button.THREE, long=True)
    yield "menu"
    press(1)
    yield "pupils"
    press(1, 1)
    yield "few-pupils"
    press(1)
    sitting.rest(1)
    yield "learn"
    sign("", lambda view: view.mark is Mark.UNSEEN)
    yield "advice"
    sign("A", lambda view: view.mark is Mark.RIGHT)
    yield "right"
    for letter, mistake, name in (("J", "I", "movement"), ("W", "V", "hint")):
        while runner.view.letter != letter:
            press(1)
            sitting.rest(1.3)
        sign(mistake, lambda view: view.mark is Mark.NOT_YET and sitting.shows_first_shape)
        yield name
    sign("V", lambda view: view.say is Say.OFFER_BUTTON)
    yield "offer"
    sign("", lambda view: view.say is Say.OFFER)
    yield "offer-lowered"
    sign("", lambda view: view.say is Say.MOVING_ON)
    yield "moving-on"
    press(3, 2)
    yield "quiz"
    sign("C" if runner.view.letter != "C" else "L", lambda view: view.mark is Mark.NOT_YET)
    yield "quiz-miss"
    press(3, 3)
    sign("L", lambda view: view.position == 1)
    sign("A", lambda view: view.position == 2)
    yield "words"
    press(1, 1, 1)
    yield "word-skipped"
    sign("", lambda view: view.idle and view.letter == "L")
    yield "invitation"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all", action="store_true", help="every screen at three sizes, to look through")
    parser.add_argument("--language", choices=("es", "en"), default="es")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    sizes = {"-800": (800, 480), "-1920": (1920, 1080)} if args.all else {"": (1280, 720)}
    screens = {suffix: LargeScreen(size) for suffix, size in sizes.items()}
    panels = {}
    with tempfile.TemporaryDirectory() as temporary:
        sitting = Sitting(Path(temporary), args.language)
        for name in walk(sitting):
            view = sitting.runner.view
            panels[name] = np.asarray(small.draw(view).convert("L"))
            for suffix, screen in screens.items():
                screen.draw(view, sitting.frame, sitting.hand)
                if args.all or name in DOCUMENTED:
                    _save(args.folder / f"{name}{suffix}.png", screen.canvas)
        _save(
            args.folder / "oled.png", _sheet([panels[name] for name in (panels if args.all else ON_THE_OLED)])
        )
        _photograph_report(Path(temporary, "report"), args.folder / "report.png", args.language)


def _save(path: Path, picture: np.ndarray) -> None:
    cv2.imwrite(str(path), picture, (cv2.IMWRITE_PNG_COMPRESSION, 9))


def _sheet(panels: list[np.ndarray]) -> np.ndarray:
    """Four OLEDs to a row, enlarged."""
    panels += [np.zeros_like(panels[0])] * (-len(panels) % 4)
    framed = [np.pad(np.pad(panel, 3), 2, constant_values=128) for panel in panels]
    sheet = np.block([framed[start : start + 4] for start in range(0, len(framed), 4)])
    return sheet.repeat(3, axis=0).repeat(3, axis=1)


def made_up_tries(pupils: list[str], count: int, chance: random.Random) -> Iterator[Try]:
    """`count` tries by each pupil, weakest at the letters that look alike."""
    letters = load_alphabet("lsm").letters
    alike = {"M": "N", "N": "M", "R": "U", "T": "S", "Ñ": "N", "C": "O", "H": "G", "K": "P"}
    for pupil in pupils:
        skill = chance.uniform(0.7, 1)
        for letter in chance.choices(letters, k=count):
            if chance.random() < skill * (0.6 if letter in alike else 1):
                yield Try(pupil, "lsm", letter, "quiz", Outcome.RIGHT)
            else:
                yield Try(pupil, "lsm", letter, "quiz", Outcome.MISSED, alike.get(letter, ""))


def _photograph_report(folder: Path, picture: Path, language: str) -> None:
    from playwright.sync_api import sync_playwright

    progress = Progress(folder)
    progress.record(made_up_tries(progress.add(PUPILS[:12]), 150, random.Random(0)))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 400})
        page.set_content(
            reports.as_page(gather(progress, progress.pupils(), "lsm", None, None), language).decode()
        )
        page.screenshot(path=picture, full_page=True)


if __name__ == "__main__":
    main()
