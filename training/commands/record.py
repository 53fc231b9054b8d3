"""`fingerspell record`: guide one signer through an alphabet, or erase what was kept."""

import argparse
import collections
import contextlib
import dataclasses
import os
import re
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Generator
from pathlib import Path

from appliance.activities.view import Button
from appliance.alphabets import DEFAULT_ALPHABET, Alphabet, shipped_alphabet, shipped_names
from appliance.alphabets.alphabet import LONGEST_SIGN
from appliance.devices.buttons import Buttons
from appliance.devices.cameras import CAMERA_NAMES, camera_frames, is_drawn
from appliance.devices.device import MIRROR_SECONDS, Device, Scene
from appliance.devices.displays.framebuffer import Framebuffer
from appliance.devices.displays.page import Page
from appliance.errors import FingerspellError
from appliance.files import locked
from appliance.frame import Frame
from appliance.reading.model import parse_labels
from appliance.sighting import NOT_LETTERS
from appliance.station.home import Home
from appliance.station.settings import Settings, load_settings, overridden
from appliance.translation import LANGUAGES
from appliance.vision.tracker import Tracker, open_tracker
from training.cache import default_cache, empty_cache
from training.recording import stand_in
from training.recording.album import Album, erase, signers_folder
from training.recording.note import NOTE, Note, joined_notes
from training.recording.session import Session
from training.starting import start_model, start_name

RECORDINGS = Path("recordings")
PICTURES = 30  # 12 to 15 s a letter with the drawn hand, so about five minutes an alphabet
MOST_PICTURES = 500
FAREWELL_SECONDS = 3.0  # to read the last screen, on a display that goes dark afterwards


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It stores pictures and paths of the hand alone. Run it again to go on where it stopped."
    add = parser.add_argument
    add("signer", help="a name or a code for the person, which becomes their folder")
    add("--alphabet", help=f"{', '.join(shipped_names())}, or a new one's name (default: the setting)")
    add("--from", dest="start", metavar="MODEL", help="the alphabet or model file that a new one starts from")
    add("--letters", default="", help="such as ABC or A,CH,NOTHING (default: all)")
    add("--moving", default="", metavar="LETTERS", help="letters that are made by moving")
    add("--still", default="", metavar="LETTERS", help="letters that are still, though they move in --from")
    add("--redo", default="", metavar="LETTERS", help="record only these, in place of what they have")
    add("--count", type=int, default=PICTURES, help=f"pictures of each still letter (default: {PICTURES})")
    add("--out", type=Path, metavar="FOLDER", help="for the signers' folders (default: recordings/ALPHABET)")
    add("--camera", help=CAMERA_NAMES)
    add("--rotation", help="degrees clockwise that turn the picture upright")
    add("--language", choices=LANGUAGES, help="of the screen (default: the alphabet's)")
    add("--display", choices=("page", "hdmi"), default="page", help="a browser page, or a Pi's screen")
    add("--port", type=int, default=0, help="the page's (default: any free one)")
    add("--no-browser", action="store_true", help="print the page's address without opening it")
    add("--yes", action="store_true", help="the signer has agreed already: start at once")
    add("--erase", action="store_true", help="delete the signer's recordings, and empty the training cache")
    add("--cache", type=Path, default=default_cache(), metavar="FOLDER", help="that cache, as train had it")


def run(args: argparse.Namespace) -> int:
    if args.erase:
        return _erase(args)
    typed = {key: getattr(args, key) for key in ("alphabet", "camera", "rotation", "language")}
    settings = overridden(load_settings(Home.find().settings), {**typed, "page_port": args.port})
    if not 1 <= args.count <= MOST_PICTURES:
        raise FingerspellError(f"--count {args.count}: give a number from 1 to {MOST_PICTURES}")
    if args.display == "hdmi" and not (args.yes or settings.buttons):
        raise FingerspellError("--display hdmi: no buttons are set up to start with; add --yes")
    root = args.out or RECORDINGS / settings.alphabet
    plan, guide = _plan(args, settings.alphabet, root)
    album = Album(root, args.signer, plan, args.count)
    if args.redo:
        album.redo_all()
    language = next(code for code in (settings.language, guide.language, *LANGUAGES) if code in LANGUAGES)
    tracker = open_tracker(settings.tracker)
    session = Session(album, guide, tracker, language)
    session.agreed = args.yes
    if not session.finished:
        print(f"This stores pictures of the hand, with no face or room, in {album.folder}.", file=sys.stderr)
        _record(session, tracker, album, _frames(session, plan, guide, settings), settings, args)
        if not session.agreed:
            print("The signer did not agree, so nothing was stored.")
            return 0
    _summarise(album)
    return 0


def _plan(args: argparse.Namespace, name: str, root: Path) -> tuple[Note, Alphabet]:
    """What to record, and the alphabet to copy. What is not typed is as the earlier signers had it."""
    earlier = joined_notes(name, [*sorted(root.glob("*")), signers_folder(root, args.signer)])
    start = start_name(args.start) if args.start else earlier.start
    if start:
        guide = start_model(start).manual_alphabet
    else:
        guide = shipped_alphabet(name) if name in shipped_names() else Alphabet.bare(name)
    asked, redo, still, moves = (
        parse_labels(text, (*guide.letters, *earlier.letters))
        for text in (args.letters, args.redo, args.still, args.moving)
    )
    if asked and redo:
        raise FingerspellError("--redo names its own letters; leave out --letters")
    if both := [letter for letter in moves if letter in (*still, *NOT_LETTERS)]:
        raise FingerspellError(f"{both[0]} is a still sign; take it out of --moving")
    usual = guide.letters if name in shipped_names() else earlier.letters or guide.letters
    letters = tuple(dict.fromkeys(redo or (*asked, *still, *moves) or usual))
    if not letters:
        raise FingerspellError(f"{name}: not a shipped alphabet; name its letters with --letters")
    for letter in letters:
        if not re.fullmatch(rf"\w{{1,{LONGEST_SIGN}}}", letter):
            raise FingerspellError(f"{letter!r}: name a letter with up to {LONGEST_SIGN} letters or digits")
    known = Note(name, guide.letters, guide.moving_letters).joined(earlier).moving
    moving = tuple(letter for letter in letters if letter in (*known, *moves) and letter not in still)
    if guide.name != name:
        guide = dataclasses.replace(guide, name=name, titles=Alphabet.bare(name).titles)
    return Note(name, letters, moving, start), guide


def _frames(
    session: Session, plan: Note, guide: Alphabet, settings: Settings
) -> Generator[Frame, None, None]:
    if is_drawn(settings.camera):
        lender, word = shipped_alphabet(DEFAULT_ALPHABET), settings.camera.partition(":")[2]
        signs = stand_in.cast(plan.letters, plan.moving, guide, lender, word)
        yield from stand_in.StandIn(session, signs).frames()
    else:
        yield from camera_frames(settings.camera, settings.rotation)


def _record(
    session: Session,
    tracker: Tracker,
    album: Album,
    frames: Generator[Frame, None, None],
    settings: Settings,
    args: argparse.Namespace,
) -> None:
    presses: collections.deque[Button] = collections.deque()
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.suppress(KeyboardInterrupt))
        stack.enter_context(contextlib.closing(frames))
        first = next(frames, None)  # a camera that fails should leave no folder and no browser tab
        if is_locked := album.folder.exists():
            stack.enter_context(locked(album.folder, wait_seconds=0))
        screen = _open_devices(stack, settings, args, lambda button, _: presses.append(button))
        stack.callback(_say_farewell, session, screen)
        shown = Scene(session.view, first)
        for frame in frames:
            began = time.monotonic()
            while presses:
                session.press(presses.popleft())
            if session.agreed and not is_locked:  # locking makes the folder
                stack.enter_context(locked(album.folder, wait_seconds=0))
                is_locked = True
            hand = tracker.follow(frame)
            session.step(frame, hand)
            view = session.view
            if view != shown.view or not (
                shown.frame and frame.seconds - shown.frame.seconds < MIRROR_SECONDS
            ):
                screen.show(shown := Scene(view, frame, hand))
            if session.finished:
                return
            if is_drawn(settings.camera) and (screen.wants_frames or not session.agreed):
                time.sleep(max(0.0, began + 1 / stand_in.FPS - time.monotonic()))  # unwatched, it hurries


def _say_farewell(session: Session, screen: Device) -> None:
    session.stopped = session.stopped or not session.finished
    if isinstance(screen, Page):
        screen.finish(str(session.view.say))
    else:
        screen.show(Scene(session.view))
        time.sleep(FAREWELL_SECONDS)


def _summarise(album: Album) -> None:
    parts = []
    for moves, kind in ((False, "pictures"), (True, "strokes")):
        counts = [len(album.kept(letter)) for letter in album.letters if album.moves(letter) == moves]
        letters = sum(map(bool, counts))
        parts += [f"{sum(counts)} {kind} of {letters} letter{'s' * (letters != 1)}"] if counts else []
    print(f"{album.folder}: {', and '.join(parts)}")
    if due := album.due():
        print(f"Still to record: {' '.join(due)}. Run the same command to go on.", file=sys.stderr)


def _erase(args: argparse.Namespace) -> int:
    """The cache goes first, and even if the folders have been deleted by hand."""
    roots = [args.out] if args.out else sorted(RECORDINGS.glob("*"))
    roots = [root for root in roots if args.out or root.name == (args.alphabet or root.name).lower()]
    folders = [folder for root in roots if (folder := signers_folder(root, args.signer)).is_dir()]
    for folder in folders:
        if not (folder / NOTE).exists() and any(folder.iterdir()):
            raise FingerspellError(
                f"{folder}: record did not make it; delete it yourself, then run this again"
            )
    if empty_cache(args.cache):
        print(f"Emptied the training cache, {args.cache}.")
    if not folders:
        raise FingerspellError(f"{args.signer}: no such signer in {args.out or RECORDINGS}; give their --out")
    erase(folders)
    print(f"Erased {', '.join(map(str, folders))}. Train again any model that learned from this signer.")
    return 0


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
    print(f"Open {url}" + ("" if args.yes else " to be asked whether to start."), file=sys.stderr)
    if not args.no_browser and _has_desktop():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()  # some browsers block
    return page


def _has_desktop() -> bool:
    """Without one, `webbrowser` would fill the terminal with a text browser."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
