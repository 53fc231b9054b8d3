"""Making one class of a room's stations, from a computer that reaches them over SSH."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.teacher.backups import merge, save_backup
from appliance.translation import _

_NOT_INSTALLED, _NO_CONNECTION, _UNKNOWN_COMMAND = 127, 255, 2


@dataclass(frozen=True)
class Answer:
    host: str
    fault: str
    """Empty if the station now has the whole class."""
    lines: list[str]


def merge_room(hosts: Sequence[str], ssh_config: Path | None, save_to: Path | None) -> Iterator[Answer]:
    """Fetch each station's class, merge them, and send the result back. One that fails holds up no other.

    The merging is done in a temporary folder, so that a computer that serves two rooms never mixes them.
    """
    with tempfile.TemporaryDirectory() as scratch:
        hub, merged = Home.at(Path(scratch, "hub")), Path(scratch, "class.zip")
        reached = []
        for host in dict.fromkeys(hosts):
            with tempfile.TemporaryFile(dir=scratch) as file:
                answer = _ask(host, ssh_config, "backup --class-only -", subprocess.DEVNULL, file)
                try:
                    if not answer.fault:
                        merge(hub, [(file, host)])
                        reached.append(host)
                        continue
                except FingerspellError as error:
                    answer = Answer(host, _("its backup cannot be used"), [str(error)])
            yield answer
        if not reached:
            return
        save_backup(hub, merged, class_only=True)
        for host in reached:
            with merged.open("rb") as file:
                yield _ask(host, ssh_config, "merge -", file, None)
        if save_to:
            save_backup(hub, save_to, class_only=True)


def _ask(
    host: str, config: Path | None, command: str, source: IO[bytes] | int, target: IO[bytes] | None
) -> Answer:
    options = [
        "-T",
        "-o",
        "ConnectTimeout=15",
        "-o",
        "ServerAliveInterval=15",
        *(["-F", str(config)] if config else []),
    ]
    try:
        done = subprocess.run(
            ["ssh", *options, "--", host, f"fingerspell {command}"],
            stdin=source,
            stdout=target or subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except FileNotFoundError as error:
        raise FingerspellError(_("this computer has no ssh; install the OpenSSH client")) from error
    faults = {
        0: "",
        _UNKNOWN_COMMAND: _("its Fingerspell is too old; upgrade it"),
        _NOT_INSTALLED: _("Fingerspell is not installed there"),
        _NO_CONNECTION: _("no connection; try: ssh {host}", host=host),
    }
    said = ((done.stdout or b"") + done.stderr).decode(errors="replace").splitlines()
    return Answer(host, faults.get(done.returncode, _("it refused")), said)
