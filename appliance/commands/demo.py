"""`fingerspell demo`: the drawn hand spells, and the station reads it as it would a pupil."""

import argparse
import sys
import tempfile
from pathlib import Path

from appliance.alphabets import DEFAULT_ALPHABET, shipped_names
from appliance.devices.cameras.playback import Playback, drawn_frames
from appliance.devices.displays.view_logs import PngFolder
from appliance.errors import FingerspellError
from appliance.reading.model import load_model, shipped_model
from appliance.station import process
from appliance.station.daemon import Station
from appliance.station.equipment import Equipment
from appliance.station.home import Home
from appliance.station.live_pipeline import OneModel
from appliance.station.settings import LiveSettings
from appliance.vision.tracker import TRACKERS, open_tracker

LONGEST_TEXT = 200  # three minutes of spelling, and a thousand files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To watch in a browser instead: fingerspell run --camera drawn:WORD"
    parser.add_argument("words", nargs="*", metavar="WORD", help="what to spell (default: a greeting)")
    parser.add_argument("--alphabet", type=str.lower, choices=shipped_names(), default=DEFAULT_ALPHABET)
    parser.add_argument("--tracker", choices=TRACKERS, default=TRACKERS[0])
    parser.add_argument(
        "--png",
        type=Path,
        default=Path("screens"),
        metavar="FOLDER",
        help="for the screens (default: screens)",
    )


def run(args: argparse.Namespace) -> int:
    model = load_model(shipped_model(args.alphabet))
    alphabet = model.manual_alphabet
    text = (
        " ".join(" ".join(args.words).split()).upper() or alphabet.greeting or "".join(alphabet.letters[:4])
    )
    if len(text) > LONGEST_TEXT:
        raise FingerspellError(f"the text has {len(text)} characters; give at most {LONGEST_TEXT}")
    camera = Playback("drawn hand", drawn_frames(alphabet, text), fast=True)
    if args.tracker != TRACKERS[0]:
        open_tracker(args.tracker)  # the daemon would go on without it
    screens = PngFolder(args.png, with_camera=True)  # the picture is of nobody
    screens.open()
    models = OneModel(model)
    settings = LiveSettings(
        None, {"alphabet": args.alphabet, "tracker": args.tracker, "displays": "terminal"}
    )
    print(f"The drawn hand spells {text} in {args.alphabet.upper()}.", file=sys.stderr)
    # An empty home, so that the demo is the same on a station with its own models, words and pupils.
    with tempfile.TemporaryDirectory() as folder:
        home = Home.at(Path(folder))
        station = Station(home, settings, models, Equipment(home, lambda: camera, [screens]))
        process.serve(station, quiet=True)
    print(f"The screens are in {args.png}. The station read:", file=sys.stderr)
    print(station.transcript.text)
    return 0
