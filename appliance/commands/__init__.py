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

from appliance.errors import FingerspellError

STATION_COMMANDS = {
    "demo": "watch a drawn hand spell a word",
    "run": "read the camera and show the letters",
    "read": "read pictures and videos",
    "bench": "measure speed and memory",
    "doctor": "check each device and permission",
    "status": "show what the running station is doing",
    "settings": "get or set a setting",
    "model": "list, install, use or roll back models",
    "words": "check or set the teacher's word list",
    "pupils": "list, add or erase pupils",
    "report": "show the class's progress",
}
TRAINING_COMMANDS = {
    "record": "record one signer's alphabet",
    "train": "train a model",
    "evaluate": "measure a model",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(
            stream, io.TextIOWrapper
        ):  # Ñ must print in any locale, and so must a garbled file name
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        args = _parser(arguments[0] if arguments else "").parse_args(arguments)
        return int(args.run_command(args))
    except FingerspellError as error:
        message = str(error)
    except ModuleNotFoundError as error:
        if arguments[0] not in TRAINING_COMMANDS:
            raise
        message = f"{arguments[0]} needs {error.name}; in the project's folder, run: pip install '.[train]'"
    except BrokenPipeError:
        # The reader of our output has left, as `head` does; Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        return 130
    print(f"fingerspell: {message}", file=sys.stderr)
    return 1


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fingerspell", description="Read LSM and ASL fingerspelling.")
    parser.add_argument("--version", action="version", version=_version() if chosen.startswith("--v") else "")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in (STATION_COMMANDS | TRAINING_COMMANDS).items():
        subparser = subparsers.add_parser(name, help=summary, description=summary.capitalize() + ".")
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
