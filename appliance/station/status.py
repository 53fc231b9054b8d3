"""Asking the running daemon what it is doing. It answers on a socket, so status costs the card nothing."""

import dataclasses
import json
import socket
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from appliance.devices.sockets import Listener
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.translation import _

ANSWER_SECONDS = 5.0  # a busy Pi answers in a hundredth of this
_SOCKET = "status.sock"


@dataclass(frozen=True)
class Status:
    pid: int = 0
    uptime_seconds: float = 0.0
    model: str = ""
    """The name of the model in use; empty if none works."""
    alphabet: str = ""
    activity: str = ""
    idle: bool = False
    frames: int = 0
    """How many have been read since the start."""
    fps: float = 0.0
    delay_ms: float | None = None
    """From a frame's capture until the displays have its result: the median of the last few seconds."""
    devices: dict[str, str] = field(default_factory=dict)
    """Each device in the settings: what it is, or what is wrong with it."""
    faults: dict[str, str] = field(default_factory=dict)
    """One line with the next step, for each part that does not work."""
    unsaved: int = 0
    """How many results wait in memory, because they cannot be saved."""


def frozen_error(path: Path) -> FingerspellError:
    message = _(
        "{path}: the station does not answer; "
        "if systemd does not restart it in a minute, run: sudo systemctl restart fingerspell",
        path=path,
    )
    return FingerspellError(message)


def read_status(home: Home) -> Status | None:
    """The daemon's status, or None when none runs. Raises if it is frozen."""
    path = home.runtime / _SOCKET
    try:
        if not path.exists():
            return None
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as answer:
            connection.settimeout(ANSWER_SECONDS)
            connection.connect(str(path))
            values = json.loads(answer.read() or "null")
    except (FileNotFoundError, ConnectionError):
        return None
    except (TimeoutError, BlockingIOError) as error:
        raise frozen_error(path) from error
    # During an upgrade, the daemon and this program are different releases.
    known = {field.name for field in dataclasses.fields(Status)}
    return values and Status(**{key: value for key, value in values.items() if key in known})


class StatusServer(Listener):
    """Answers each connection with `status()`, which it calls on a thread of its own."""

    def __init__(self, home: Home, status: Callable[[], Status]) -> None:
        def answer(connection: socket.socket) -> None:
            with connection:
                connection.settimeout(ANSWER_SECONDS)
                connection.sendall(json.dumps(dataclasses.asdict(status())).encode())

        super().__init__(home.runtime / _SOCKET, 0o666, answer)  # it holds nothing about any pupil
