"""What the teacher's commands share: their actions, their input files and their output."""

import argparse
import contextlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from appliance.teacher.receipt import Receipt
from appliance.translation import _

STANDARD_STREAM = "-"


def add_command(
    commands: "argparse._SubParsersAction[Any]", name: str, summary: str
) -> argparse.ArgumentParser:
    return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")


def add_action(
    actions: "argparse._SubParsersAction[Any]", name: str, summary: str, action: Callable[..., object]
) -> argparse.ArgumentParser:
    parser = add_command(actions, name, summary)
    parser.set_defaults(action=action)
    return parser


def read_input(argument: str, largest_bytes: int) -> tuple[bytes, str]:
    """The content, to one byte past the limit, and what to call it in a message."""
    if argument == STANDARD_STREAM:
        return sys.stdin.buffer.read(largest_bytes + 1), _("standard input")
    with Path(argument).open("rb") as file:
        return file.read(largest_bytes + 1), argument


@contextlib.contextmanager
def seekable_input(argument: str) -> Iterator[tuple[IO[bytes], str]]:
    is_piped = argument == STANDARD_STREAM
    with contextlib.nullcontext(sys.stdin.buffer) if is_piped else Path(argument).open("rb") as file:
        if file.seekable() and not is_piped:
            yield file, argument
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield copy, _("standard input") if is_piped else argument


def show(receipt: Receipt) -> None:
    for line in receipt.lines:
        print(line, flush=True)
    warn(*receipt.warnings)


def warn(*warnings: str) -> None:
    for warning in filter(None, warnings):
        print(_("fingerspell: warning: {warning}", warning=warning), file=sys.stderr)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
