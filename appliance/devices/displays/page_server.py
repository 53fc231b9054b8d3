"""The page's HTTP server. Only the user who runs the station can see or press, and only on this machine."""

import contextlib
import errno
import functools
import http.server
import json
import math
import os
import re
import secrets
import socket
import socketserver
import threading
import time
import urllib.parse
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from appliance.devices.sockets import CAN_TELL_USERS, is_own_connection, listen_at
from appliance.errors import DeviceError
from appliance.translation import _

WAIT_SECONDS = 2.0  # how long a request for the next picture is held open
FROZEN_SECONDS = 4.0  # with no sign of life from the station's loop; a press that old is dropped
MOST_CONNECTIONS = 32  # each has a thread; a browser opens up to 6
SHAPES = ("wide", "upright")

_FILES = {
    "/": ("page.html", "text/html; charset=utf-8"),
    "/page.css": ("page.css", "text/css; charset=utf-8"),
    "/page.js": ("page.js", "text/javascript; charset=utf-8"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src blob: data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Any port, since `ssh -L` chooses its own. Another name means another site's name pointed at this machine.
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)


class Picture(NamedTuple):
    number: int
    jpeg: bytes
    about: dict[str, object]
    """What it says and where it can be tapped, for page.js."""


class PageServer:
    """Serves the newest picture of each shape at a loopback port (0 for any) or a Unix socket.

    `when_posted` gets a request's path and text, and returns whether it knows that path.
    """

    def __init__(self, address: int | Path, when_posted: Callable[[str, str], bool]) -> None:
        self.when_posted = when_posted
        self.key = "" if CAN_TELL_USERS or isinstance(address, Path) else secrets.token_urlsafe(12)
        """Where the system does not say who is connecting, it is part of the address."""
        self._address = address
        self._asked_at = dict.fromkeys(SHAPES, -math.inf)
        self._alive_at = time.monotonic()
        self._pictures: dict[str, Picture] = {}
        self._number = (
            time.time_ns() // 1000
        )  # so that a tab cannot mistake a new station's picture for its own
        self._closed = False
        self._changed = threading.Condition()
        try:
            listener = (
                listen_at(address)
                if isinstance(address, Path)
                else socket.create_server(("127.0.0.1", address))
            )
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else error
            advice = (
                _("close what uses it, or change page_port")
                if error.errno == errno.EADDRINUSE
                else _("choose another")
            )
            message = _(
                "page: cannot listen at {address}: {reason}; {advice}",
                address=address,
                reason=reason,
                advice=advice,
            )
            raise DeviceError(message) from error
        self.url = str(address)
        if not isinstance(address, Path):
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/" + (self.key and f"#{self.key}")
        self._server = _Server(listener, self)
        threading.Thread(target=self._server.serve_forever, name="page", daemon=True).start()

    @property
    def watched(self) -> list[str]:
        """The shapes that browsers are asking for. There is no need to publish others."""
        return [shape for shape in SHAPES if time.monotonic() - self._asked_at[shape] < WAIT_SECONDS + 2]

    @property
    def frozen(self) -> bool:
        return time.monotonic() - self._alive_at > FROZEN_SECONDS

    def note_alive(self) -> None:
        self._alive_at = time.monotonic()

    def publish(self, shape: str, jpeg: bytes, about: dict[str, object]) -> None:
        with self._changed:
            self._number += 1
            self._pictures[shape] = Picture(self._number, jpeg, about)
            self._changed.notify_all()

    def picture_after(self, shape: str, number: int) -> Picture | None:
        """The newest picture, once it is another than `number`."""

        def newer() -> Picture | None:
            picture = self._pictures.get(shape)
            return picture if picture and picture.number != number else None

        with self._changed:
            if not self.watched:  # the loop had no reason to call
                self.note_alive()
            self._asked_at[shape] = time.monotonic()
            self._changed.wait_for(lambda: newer() or self._closed, WAIT_SECONDS)
            return newer()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._server.shutdown()
        self._server.server_close()
        if isinstance(self._address, Path):
            self._address.unlink(missing_ok=True)


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, listener: socket.socket, page: PageServer) -> None:
        socketserver.BaseServer.__init__(self, ("", 0), _Handler)  # TCPServer's would open another socket
        self.socket = listener
        self.page = page
        self.connections: set[socket.socket] = set()

    def verify_request(self, request: socket.socket, client_address: object) -> bool:  # type: ignore[override]
        self.connections.add(request)
        return len(self.connections) <= MOST_CONNECTIONS

    def close_request(self, request: socket.socket) -> None:  # type: ignore[override]
        self.connections.discard(request)
        request.close()

    def server_close(self) -> None:
        self.socket.close()
        for connection in list(self.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(http.server.BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    timeout = 4 * WAIT_SECONDS
    wbufsize = 2**20  # one write for each answer, or Nagle's algorithm holds its end back

    @functools.cached_property
    def _is_ours(self) -> bool:
        """Whether the user who runs the station made the connection. A Unix socket's mode sees to that."""
        return self.connection.family != socket.AF_INET or is_own_connection(self.connection)

    def handle(self) -> None:
        with contextlib.suppress(OSError):  # a tab was closed
            super().handle()

    def finish(self) -> None:
        with contextlib.suppress(OSError):
            super().finish()

    def log_message(self, format: str, *args: object) -> None:
        """A dozen requests a second would flood the journal."""

    def do_GET(self) -> None:
        asked = re.fullmatch(rf"/screen\?after=([0-9]{{1,18}})(?:&shape=({'|'.join(SHAPES)}))?", self.path)
        if not self._allowed(private=bool(asked)):
            return
        if self.path in _FILES:
            name, kind = _FILES[self.path]
            self._answer(HTTPStatus.OK, Path(__file__).with_name(name).read_bytes(), {"Content-Type": kind})
        elif asked:
            self._send_picture(asked[2] or SHAPES[0], int(asked[1]))
        else:
            self._answer(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        self.close_connection = True  # any body is left unread
        if not self._allowed(private=True):
            return
        address = urllib.parse.urlsplit(self.path)
        query = dict(urllib.parse.parse_qsl(address.query))
        # `at` is our own clock as the page last heard it, so a press made at a frozen screen is old.
        at = query.get("at", "")
        if at.isdecimal() and not 0 <= time.monotonic() - float(at) / 1000 <= WAIT_SECONDS + FROZEN_SECONDS:
            self._answer(HTTPStatus.CONFLICT)
        else:
            known = self.server.page.when_posted(address.path, query.get("text", ""))
            self._answer(HTTPStatus.NO_CONTENT if known else HTTPStatus.NOT_FOUND)

    def _send_picture(self, shape: str, after: int) -> None:
        page = self.server.page
        picture = page.picture_after(shape, after)
        clock = {"X-Clock": str(int(time.monotonic() * 1000))}
        if page.frozen and not (picture and "finished" in picture.about):
            self._answer(HTTPStatus.SERVICE_UNAVAILABLE)
        elif picture:
            about = {"X-Number": str(picture.number), "X-About": json.dumps(picture.about), **clock}
            self._answer(HTTPStatus.OK, picture.jpeg, {"Content-Type": "image/jpeg", **about})
        else:
            self._answer(HTTPStatus.NO_CONTENT, headers=clock)

    def _allowed(self, private: bool) -> bool:
        """Another site's page can send a header of ours only after asking leave, which is never given."""
        host, key = self.headers.get("Host", ""), self.server.page.key
        allowed = bool(_LOCAL_HOST.fullmatch(host)) and self.headers.get("Origin") in (None, f"http://{host}")
        if allowed and private:
            given = self.headers.get("X-Fingerspell")
            allowed = given is not None and (
                secrets.compare_digest(given.encode(), key.encode()) if key else self._is_ours
            )
        if not allowed:
            refusal = b"Open the address that the station printed, as the user who started it.\n"
            self._answer(HTTPStatus.FORBIDDEN, refusal, {"Content-Type": "text/plain"})
        return allowed

    def _answer(self, status: HTTPStatus, body: bytes = b"", headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        closing = {"Connection": "close"} if self.close_connection else {}
        for name, value in {**_HEADERS, **(headers or {}), **closing, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
