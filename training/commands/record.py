"""`fingerspell record`: guide one signer through an alphabet, and keep pictures of the hand."""

import argparse
import collections
import contextlib
import os
import re
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Sequence
from pathlib import Path

from appliance.activities.view import Button
from appliance.alphabets import Alphabet, load_alphabet
from appliance.devices.buttons import Buttons
from appliance.devices.cameras import CAMERA_NAMES, camera_frames
from appliance.devices.device import MIRROR_SECONDS, Device, Scene
from appliance.devices.displays.framebuffer import Framebuffer
from appliance.devices.displays.page import Page
from appliance.errors import FingerspellError
from appliance.files import locked
from appliance.reading.model import parse_labels
from appliance.screens.texts import LANGUAGES
from appliance.station.home import Home
from appliance.station.settings import Settings, load_settings, overridden
from appliance.vision.tracker import Tracker, open_tracker
from training.recording.album import Album
from training.recording.session import Session

PICTURES = 30  # 12 to 15 s a letter with the drawn hand, so about five minutes an alphabet
MOST_PICTURES = 500
FAREWELL_SECONDS = 0.3  # for a browser to fetch the last screen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It stores pictures of the hand alone. Run it again to go on where it stopped."
    add = parser.add_argument
    add("signer", help="a name or a code for the person, which becomes their folder")
    add("--alphabet", help="lsm, asl, or a new one's name with --letters (default: the setting)")
    add("--letters", type=parse_labels, help="such as ABC or A,B,NOTHING (default: every still letter)")
    add("--redo", type=parse_labels, metavar="LETTERS", help="record only these, in place of their pictures")
    add("--count", type=int, default=PICTURES, help=f"pictures of each letter (default: {PICTURES})")
    add("--out", type=Path, metavar="FOLDER", help="for the signers' folders (default: recordings/ALPHABET)")
    add("--camera", help=CAMERA_NAMES)
    add("--rotation", help="degrees clockwise that turn the picture upright")
    add("--language", choices=LANGUAGES, help="of the screen (default: the alphabet's)")
    add("--display", choices=("page", "hdmi"), default="page", help="a browser page, or a Pi's screen")
    add("--port", type=int, default=0, help="the page's (default: any free one)")
    add("--no-browser", action="store_true", help="print the page's address without opening it")
    add("--yes", action="store_true", help="the signer has agreed already: start at once")


def run(args: argparse.Namespace) -> int:
    typed = {key: getattr(args, key) for key in ("alphabet", "camera", "rotation", "language")}
    settings = overridden(load_settings(Home.find().settings), {**typed, "page_port": args.port})
    alphabet = load_alphabet(settings.alphabet)
    letters = _letters(args, alphabet)
    if args.display == "hdmi" and not (args.yes or settings.buttons):
        raise FingerspellError("--display hdmi: no buttons are set up to start with; add --yes")
    album = Album(args.out or Path("recordings", alphabet.name), args.signer, alphabet.name)
    language = (alphabet.language or "es") if settings.language == "auto" else settings.language
    tracker = open_tracker(settings.tracker)
    session = Session(album, alphabet, letters, tracker, args.count, args.redo or (), language)
    session.started = args.yes
    if not session.finished:
        print(f"This stores pictures of the hand, with no face or room, in {album.folder}.", file=sys.stderr)
        with contextlib.suppress(KeyboardInterrupt):
            _record(session, tracker, album, settings, args)

    counts = {letter: len(album.pictures(letter)) for letter in letters}
    print(f"{album.folder}: {sum(counts.values())} pictures of {sum(map(bool, counts.values()))} letters")
    if short := [letter for letter, count in counts.items() if count < args.count]:
        print(f"Still to record: {' '.join(short)}. Run the same command to go on.", file=sys.stderr)
    return 0


def _letters(args: argparse.Namespace, alphabet: Alphabet) -> Sequence[str]:
    if not 1 <= args.count <= MOST_PICTURES:
        raise FingerspellError(f"--count {args.count}: give a number from 1 to {MOST_PICTURES}")
    if args.letters and args.redo:
        raise FingerspellError("--redo names its own letters; leave out --letters")
    letters = list(dict.fromkeys(args.redo or args.letters or alphabet.still_letters))
    if not letters:
        raise FingerspellError(f"{alphabet.name}: not a shipped alphabet; name its letters with --letters")
    for letter in letters:
        if letter in alphabet.movements:
            raise FingerspellError(f"{letter} moves, and is read from its path; give only still letters")
        if not re.fullmatch(r"\w{1,16}", letter):
            raise FingerspellError(f"{letter!r}: name a letter with up to 16 letters or digits")
    return letters


def _record(
    session: Session, tracker: Tracker, album: Album, settings: Settings, args: argparse.Namespace
) -> None:
    presses: collections.deque[Button] = collections.deque()
    with contextlib.ExitStack() as stack:
        frames = stack.enter_context(
            contextlib.closing(camera_frames(settings.camera, settings.rotation, settings.alphabet))
        )
        first = next(frames, None)  # a camera that fails should leave no folder and no browser tab
        stack.enter_context(locked(album.folder, wait_seconds=0))
        screen = _open_devices(stack, settings, args, lambda button, _: presses.append(button))
        shown = Scene(session.view, first)
        for frame in frames:
            while presses:
                session.press(presses.popleft())
            hand = tracker.follow(frame)
            session.step(frame, hand)
            view = session.view
            if view != shown.view or not (
                shown.frame and frame.seconds - shown.frame.seconds < MIRROR_SECONDS
            ):
                screen.show(shown := Scene(view, frame, hand))
            if session.finished:
                time.sleep(FAREWELL_SECONDS)
                return


def _open_devices(
    stack: contextlib.ExitStack,
    settings: Settings,
    args: argparse.Namespace,
    when_pressed: Callable[[Button, bool], None],
) -> Device:
    if args.display == "hdmi":
        screen = stack.enter_context(contextlib.closing(Framebuffer(settings.framebuffer)))
        screen.open()
        if settings.buttons:
            stack.enter_context(contextlib.closing(Buttons(settings.buttons, when_pressed))).open()
        return screen
    page = stack.enter_context(contextlib.closing(Page(settings.page_port, when_pressed)))
    url = page.open()
    print(f"Open {url}" + ("" if args.yes else " and press 1 to agree and start."), file=sys.stderr)
    if not args.no_browser and _has_desktop():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()  # some browsers block
    return page


def _has_desktop() -> bool:
    """Without one, `webbrowser` would fill the terminal with a text browser."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
