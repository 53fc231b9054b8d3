"""`fingerspell run`: the daemon."""

import argparse
import contextlib
from pathlib import Path

from appliance.commands.options import add_model_options, chosen_model
from appliance.devices.cameras import CAMERA_NAMES, is_drawn, is_video, open_camera
from appliance.devices.displays.view_logs import PngFolder
from appliance.errors import FingerspellError, SettingsError
from appliance.reading.classifier import Classifier
from appliance.station import process
from appliance.station.daemon import Station
from appliance.station.equipment import Equipment
from appliance.station.heap import share_one_heap
from appliance.station.home import Home
from appliance.station.live_pipeline import Models, OneModel
from appliance.station.model_store import ModelStore
from appliance.station.settings import DISPLAYS, LiveSettings, known_key, load_settings
from appliance.vision.tracker import TRACKERS, open_tracker


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Options override the settings for this run. On a video, it prints the text and exits."
    source = parser.add_mutually_exclusive_group()
    source.add_argument("video", nargs="?", metavar="VIDEO", help="a video file, in place of the camera")
    source.add_argument("--camera", help=CAMERA_NAMES)
    add_model_options(parser)
    parser.add_argument("--tracker", choices=TRACKERS)
    parser.add_argument("--display", action="append", help=f"{', '.join(DISPLAYS)} or none; may be repeated")
    parser.add_argument("--png", type=Path, metavar="FOLDER", help="also save the screens as they change")
    parser.add_argument("--png-camera", action="store_true", help="keep the camera's picture in those files")
    parser.add_argument("--json", action="store_true", help="print only events, one line of JSON for each")
    parser.add_argument("--fast", action="store_true", help="play a video as fast as it can be read")
    parser.add_argument("--settings", type=Path, metavar="FILE", help="in place of the station's own file")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="any other setting")


def run(args: argparse.Namespace) -> int:
    share_one_heap()
    home = Home.find()
    overrides = _overrides(args)
    models = _models(args, home, overrides)
    settings = LiveSettings(args.settings or home.settings, overrides)
    _check(args, LiveSettings(None, overrides), models, settings.current.alphabet)
    if not (plays_video := is_video(settings.current.camera)):
        process.refuse_second_station(home)
    extra = [PngFolder(args.png, args.png_camera)] if args.png else []
    station = Station(
        home, settings, models, Equipment(home, extra=extra, fast=args.fast, terminal=not args.json)
    )
    if args.json:
        station.listeners.append(lambda line: print(line, flush=True))
    process.serve(station, home)
    if plays_video and not args.json:
        print(station.transcript.text)
    return 0


def _overrides(args: argparse.Namespace) -> dict[str, object]:
    overrides: dict[str, object] = {}
    for pair in args.set:
        key, equals, value = pair.partition("=")
        if not equals:
            raise SettingsError(f"--set {pair}: give KEY=VALUE")
        overrides[known_key(key)] = value
    options = {
        "camera": args.video or args.camera,
        "alphabet": args.alphabet,
        "tracker": args.tracker,
        "displays": args.display and ",".join(args.display),
    }
    return overrides | {key: value for key, value in options.items() if value is not None}


def _check(args: argparse.Namespace, typed: LiveSettings, models: Models, alphabet: str) -> None:
    """A slip on the command line stops here. One in the station's own file must not, with nobody there."""
    if args.settings:
        args.settings.stat()
        load_settings(args.settings)
    if is_drawn(typed.current.camera):
        open_camera(
            typed.current.camera, models.open(alphabet, lambda model: model.manual_alphabet).value
        ).close()
    elif is_video(typed.current.camera):
        with contextlib.closing(open_camera(typed.current.camera)) as camera:
            camera.read()
    if typed.current.tracker != TRACKERS[0]:
        open_tracker(typed.current.tracker)
    if args.png:
        PngFolder(args.png).open()
    elif args.png_camera:
        raise FingerspellError("--png-camera: also give --png FOLDER")


def _models(args: argparse.Namespace, home: Home, overrides: dict[str, object]) -> Models:
    """A model file also overrides the alphabet."""
    if args.model or args.labels:
        model = Classifier(chosen_model(args, args.model)).model
        overrides["alphabet"] = model.alphabet
        return OneModel(model)
    store = ModelStore(home.models)
    store.active(LiveSettings(None, overrides).current.alphabet)
    return store
