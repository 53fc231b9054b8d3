"""The `fingerspell` program.

Each subcommand is a module with `configure(parser)` and `run(args) -> int`. Only the one that was asked
for is imported, so `--help` and `status` never pay for OpenCV or TensorFlow.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from appliance.commands.terminal import add_command, warn
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.station.settings import teachers_language
from appliance.teacher.receipt import explain, recover
from appliance.translation import N_, _, speaking

STATION_COMMANDS = {
    "demo": N_("watch a drawn hand spell a word"),
    "run": N_("read the camera and show the letters"),
    "watch": N_("print a running station's letters, words and marks as JSON"),
    "read": N_("read pictures and videos"),
    "bench": N_("measure speed and memory"),
    "console": N_("serve the teacher's web console"),
    "doctor": N_("check each device and permission"),
    "status": N_("show what the running station is doing"),
    "settings": N_("get or set a setting"),
    "model": N_("list, install, use or roll back models"),
    "words": N_("check or set the teacher's word list"),
    "plan": N_("plan the weeks, and see who has done their words"),
    "pupils": N_("list, add or erase pupils"),
    "report": N_("show the class's progress"),
    "backup": N_("save all that the station stores as one file"),
    "restore": N_("replace all that the station stores with a backup"),
    "merge": N_("add the pupils and results in other stations' backups"),
    "room": N_("merge a room's stations with each other, over SSH"),
}
TRAINING_COMMANDS = {
    "record": N_("record one signer's alphabet"),
    "train": N_("train a model"),
    "evaluate": N_("measure a model"),
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Ñ must print in any locale, and so must a garbled file name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # argparse looks for its own words in a compiled catalogue, which Python does not ship.
    vars(argparse)["_"] = lambda message: message and _(message)
    home = Home.find()
    with speaking(teachers_language(home.settings)):
        warn(recover(home))
        return _run(list(sys.argv[1:] if argv is None else argv))


def _run(arguments: list[str]) -> int:
    try:
        args = _parser(arguments[0] if arguments else "").parse_args(arguments)
        return int(args.run_command(args))
    except ModuleNotFoundError as error:
        if arguments[0] not in TRAINING_COMMANDS:
            raise
        message = _(
            "{command} needs {module}; in the project's folder, run: pip install '.[train]'",
            command=arguments[0],
            module=error.name,
        )
    except BrokenPipeError:
        # The reader of our output has left, as `head` does; Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (FingerspellError, OSError) as error:
        message = explain(error)
    except KeyboardInterrupt:
        return 130
    print(f"fingerspell: {message}", file=sys.stderr)
    return 1


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fingerspell", description=_("Read LSM and ASL fingerspelling."))
    version = _version() if chosen.startswith("--v") else ""
    parser.add_argument("--version", action="version", version=version, help=_("show the version"))
    subparsers = parser.add_subparsers(metavar=_("COMMAND"), required=True)
    for name, summary in (STATION_COMMANDS | TRAINING_COMMANDS).items():
        subparser = add_command(subparsers, name, _(summary))
        if name == chosen:
            _configure(name, subparser)
    return parser


def _version() -> str:
    from importlib.metadata import version  # slow to import, and to look up

    return f"fingerspell {version('fingerspell')}"


def _configure(name: str, parser: argparse.ArgumentParser) -> None:
    package = "training" if name in TRAINING_COMMANDS else "appliance"
    command = importlib.import_module(f"{package}.commands.{name}")
    command.configure(parser)
    parser.set_defaults(run_command=command.run)
