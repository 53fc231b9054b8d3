"""Local sockets, and who can reach them."""

import contextlib
import errno
import os
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from appliance.files import make_folder

_CONNECTIONS = Path("/proc/net/tcp")
CLOSING_SECONDS = 5.0
CAN_TELL_USERS = _CONNECTIONS.exists()


def is_own_connection(connection: socket.socket) -> bool:
    """Whether this process's user, or root, is at the other end of a loopback connection. For Linux."""
    ends = [
        f"{int.from_bytes(socket.inet_aton(host), sys.byteorder):08X}:{port:04X}"
        for host, port in (connection.getpeername(), connection.getsockname())
    ]
    # Java and others connect from an IPv6 socket, where an IPv4 address has a prefix.
    tables = (path for path in (_CONNECTIONS, _CONNECTIONS.with_name("tcp6")) if path.exists())
    rows = (line.split() for path in tables for line in path.read_text().splitlines()[1:])
    # A socket that its process has closed has no inode, and is listed as root's.
    owners = {int(row[7]) for row in rows if [end[-13:] for end in row[1:3]] == ends and row[9] != "0"}
    return bool(owners) and owners <= {0, os.getuid()}


def listen_at(path: Path, mode: int = 0o660) -> socket.socket:
    """Listen at `path`, in place of a dead process's socket. EADDRINUSE means a live one has it."""
    if not hasattr(socket, "AF_UNIX"):
        raise OSError(errno.ENOSYS, "this system has no Unix sockets", str(path))
    make_folder(path.parent)
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)  # a frozen owner's queue may be full
        if probe.connect_ex(str(path)) == errno.ECONNREFUSED and path.is_socket():
            path.unlink()
    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(os.fspath(path))
        path.chmod(mode)  # before listen(), so that nobody else can ever connect
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener


class Listener:
    """Hands each connection to a Unix socket to `answer`, which must close it, on a thread of its own."""

    def __init__(self, path: Path, mode: int, answer: Callable[[socket.socket], None]) -> None:
        self._path, self._answer = path, answer
        self._socket = listen_at(path, mode)
        self._closing = False
        self._thread = threading.Thread(target=self._serve, name=path.stem, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as alarm:
            alarm.connect(str(self._path))
            self._thread.join(CLOSING_SECONDS)
            self._path.unlink()
        self._socket.close()

    def _serve(self) -> None:
        while not self._closing:
            with contextlib.suppress(OSError):
                connection = self._socket.accept()[0]
                if self._closing:
                    connection.close()
                else:
                    self._answer(connection)
