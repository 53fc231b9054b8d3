"""Following a running station from another process: its events, its picture, and an address to show.

These tell what pupils do, so the socket is for the station's own user or, once installed, its group.
"""

import contextlib
import json
import queue
import select
import socket
import threading
from collections.abc import Iterator
from typing import BinaryIO, Protocol

from appliance.devices.sockets import Listener
from appliance.errors import FingerspellError
from appliance.station import systemd
from appliance.station.home import Home
from appliance.station.status import ANSWER_SECONDS, frozen_error
from appliance.translation import _

MOST_CONNECTIONS = 16
MOST_WAITING_LINES = 10_000
LONGEST_ADDRESS = 200
_SOCKET = "link.sock"
_OK, _BEHIND = b"ok\n", b"behind\n"


class Linked(Protocol):
    """The part of the station that the link calls, from its own threads."""

    def picture(self) -> bytes: ...

    def show_address(self, address: str, seconds: float) -> None: ...


def camera_picture(home: Home) -> bytes | None:
    """The camera's newest picture as a JPEG, upright and unmirrored; None without a station or a picture."""
    with _asking(home, ask="picture") as answer:
        return (answer and answer.read()) or None


def show_address(home: Home, url: str, seconds: float = 120.0) -> bool:
    """Put a QR code on the screens until a press, or for that long. False when no station runs."""
    with _asking(home, ask="address", address=url, seconds=seconds) as answer:
        return answer is not None


def event_lines(home: Home) -> Iterator[str]:
    """Each event from now until the station stops."""
    with _asking(home, patient=True, ask="events") as answer:
        if answer is None:
            raise FingerspellError(_("no station is running here; start one with: fingerspell run"))
        for line in answer:
            if line == _BEHIND:
                raise FingerspellError(_("events were lost, since they were not read fast enough"))
            yield line.decode().rstrip("\n")


@contextlib.contextmanager
def _asking(home: Home, patient: bool = False, **request: object) -> Iterator[BinaryIO | None]:
    path = home.runtime / _SOCKET
    with contextlib.ExitStack() as stack:
        answer = None
        try:
            if path.exists():
                connection = stack.enter_context(socket.socket(socket.AF_UNIX))
                connection.settimeout(ANSWER_SECONDS)
                connection.connect(str(path))
                connection.sendall(json.dumps(request).encode() + b"\n")
                reader = stack.enter_context(connection.makefile("rb"))
                answer = reader if reader.readline() == _OK else None
                connection.settimeout(None if patient else ANSWER_SECONDS)
        except (FileNotFoundError, ConnectionError):
            pass
        except (TimeoutError, BlockingIOError) as error:
            raise frozen_error(path) from error
        except PermissionError as error:
            message = _("{path}: only the station's own user or group may follow it", path=path)
            raise FingerspellError(message) from error
        yield answer


class LinkServer:
    """Answers each connection on a thread of its own, so no reader can delay the station."""

    def __init__(self, home: Home, station: Linked) -> None:
        self._station = station
        self._watchers: list[queue.SimpleQueue[bytes]] = []
        self._answering: list[threading.Thread] = []
        mode = 0o660 if home.is_installed or systemd.is_service() else 0o600
        self._listener = Listener(home.runtime / _SOCKET, mode, self._accept)

    def tell(self, line: str) -> None:
        """Never waits. A watcher that has fallen far behind is told so, and dropped."""
        for lines in list(self._watchers):
            if (waiting := lines.qsize()) <= MOST_WAITING_LINES:
                lines.put(_BEHIND if waiting == MOST_WAITING_LINES else f"{line}\n".encode())

    def close(self) -> None:
        self._listener.close()
        for lines in list(self._watchers):
            lines.put(b"")
        for thread in self._answering:
            thread.join(0.2)

    def _accept(self, connection: socket.socket) -> None:
        self._answering = [thread for thread in self._answering if thread.is_alive()]
        if len(self._answering) >= MOST_CONNECTIONS:
            connection.close()
        else:
            self._answering.append(threading.Thread(target=self._answer, args=[connection], daemon=True))
            self._answering[-1].start()

    def _answer(self, connection: socket.socket) -> None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError), connection:
            connection.settimeout(ANSWER_SECONDS)
            with connection.makefile("rb") as reader:
                request = json.loads(reader.readline(4096))
            if request["ask"] == "picture":
                connection.sendall(_OK + self._station.picture())
            elif request["ask"] == "address" and len(request["address"]) <= LONGEST_ADDRESS:
                self._station.show_address(str(request["address"]), float(request["seconds"]))
                connection.sendall(_OK)
            elif request["ask"] == "events":
                self._send_events(connection)

    def _send_events(self, connection: socket.socket) -> None:
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._watchers.append(lines)
        try:
            connection.settimeout(None)
            line = _OK
            while line:
                connection.sendall(line)
                line = b"" if line == _BEHIND else self._next(lines, connection)
        finally:
            self._watchers.remove(lines)

    def _next(self, lines: "queue.SimpleQueue[bytes]", connection: socket.socket) -> bytes:
        """Empty once the watcher has left, which makes its socket readable."""
        while not select.select([connection], [], [], 0)[0]:
            with contextlib.suppress(queue.Empty):
                return lines.get(timeout=1)
        return b""
