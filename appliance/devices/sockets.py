"""Unix sockets. By default only the owner and its group can reach one."""

import errno
import os
import socket
from pathlib import Path

from appliance.files import make_folder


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
