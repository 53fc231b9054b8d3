"""A browser page that shows the large screen and carries the buttons. Only this machine can reach it."""

import contextlib
import errno
import http.server
import math
import os
import re
import socket
import socketserver
import threading
import time
import urllib.parse
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

import cv2
import numpy as np

from appliance.activities.view import Button, Fault
from appliance.devices.device import Device, Scene
from appliance.devices.sockets import listen_at
from appliance.errors import DeviceError
from appliance.screens import texts
from appliance.screens.large import LargeScreen

SIZE = (1280, 720)
JPEG_QUALITY = 80  # text stays crisp, at about 60 KB a picture
WAIT_SECONDS = 5.0  # how long a request for the next picture is held open
MOST_CONNECTIONS = 32  # each has a thread; a browser opens up to 6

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

WhenPressed = Callable[[Button, bool], None]


class PageServer:
    """Serves the newest published picture at a loopback port (0 for any) or a Unix socket."""

    def __init__(self, address: int | Path, when_pressed: WhenPressed | None = None) -> None:
        self.when_pressed = when_pressed
        self._address = address
        self._asked_at = -math.inf
        self._picture = (0, b"", "")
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
                "close what uses it, or change page_port"
                if error.errno == errno.EADDRINUSE
                else "choose another"
            )
            raise DeviceError(f"page: cannot listen at {address}: {reason}; {advice}") from error
        self.url = (
            str(address) if isinstance(address, Path) else f"http://127.0.0.1:{listener.getsockname()[1]}/"
        )
        self._server = _Server(listener, self)
        threading.Thread(target=self._server.serve_forever, name="page", daemon=True).start()

    @property
    def watched(self) -> bool:
        """Whether a browser is asking for pictures. There is no need to publish otherwise."""
        return time.monotonic() - self._asked_at < WAIT_SECONDS + 1

    def publish(self, pixels: np.ndarray, words: str = "") -> None:
        """A picture in B, G, R order, and what it says, for screen readers."""
        jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
        with self._changed:
            self._picture = (self._picture[0] + 1, jpeg, words)
            self._changed.notify_all()

    def picture_after(self, number: int) -> tuple[int, bytes, str] | None:
        """The newest picture with its number and words, once it is another than `number`."""
        self._asked_at = time.monotonic()
        with self._changed:
            came = self._changed.wait_for(
                lambda: self._picture[0] not in (0, number) or self._closed, WAIT_SECONDS
            )
            return self._picture if came and not self._closed else None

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

    def handle(self) -> None:
        with contextlib.suppress(OSError):  # a tab was closed
            super().handle()

    def finish(self) -> None:
        with contextlib.suppress(OSError):
            super().finish()

    def log_message(self, format: str, *args: object) -> None:
        """A dozen requests a second would flood the journal."""

    def do_GET(self) -> None:
        asked = re.fullmatch(r"/screen\?after=([0-9]{1,18})", self.path)
        if not self._allowed(private=bool(asked)):
            return
        if self.path in _FILES:
            name, kind = _FILES[self.path]
            self._answer(HTTPStatus.OK, Path(__file__).with_name(name).read_bytes(), {"Content-Type": kind})
        elif not asked:
            self._answer(HTTPStatus.NOT_FOUND)
        elif picture := self.server.page.picture_after(int(asked[1])):
            number, jpeg, words = picture
            about = {"X-Number": str(number), "X-Words": urllib.parse.quote(words)}
            self._answer(HTTPStatus.OK, jpeg, {"Content-Type": "image/jpeg", **about})
        else:
            self._answer(HTTPStatus.NO_CONTENT)

    def do_POST(self) -> None:
        self.close_connection = True  # any body is left unread
        if not self._allowed(private=True):
            return
        asked = re.fullmatch(r"/(press|hold)/([123])", self.path)
        if asked and self.server.page.when_pressed:
            self.server.page.when_pressed(Button(int(asked[2])), asked[1] == "hold")
        self._answer(HTTPStatus.NO_CONTENT if asked else HTTPStatus.NOT_FOUND)

    def _allowed(self, private: bool) -> bool:
        """Another site's page can send a header of ours only after asking leave, which is never given."""
        host = self.headers.get("Host", "")
        allowed = (
            _LOCAL_HOST.fullmatch(host) is not None
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and (not private or "X-Fingerspell" in self.headers)
        )
        if not allowed:
            self._answer(
                HTTPStatus.FORBIDDEN, b"Open this page as localhost.\n", {"Content-Type": "text/plain"}
            )
        return allowed

    def _answer(self, status: HTTPStatus, body: bytes = b"", headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        closing = {"Connection": "close"} if self.close_connection else {}
        for name, value in {**_HEADERS, **(headers or {}), **closing, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


class Page(Device):
    """Draws only while a browser watches."""

    name = "page"
    fault_kind = Fault.PAGE
    is_large = has_buttons = True

    def __init__(self, address: int | Path, when_pressed: WhenPressed | None = None) -> None:
        self._address = address
        self._when_pressed = when_pressed
        self._server: PageServer | None = None
        self._screen: LargeScreen | None = None

    @property
    def wants_frames(self) -> bool:
        server = self._server
        return server is not None and server.watched

    def open(self) -> str:
        self._server = PageServer(self._address, self._when_pressed)
        return self._server.url

    def show(self, scene: Scene) -> None:
        if self._server and self._server.watched:
            self._screen = self._screen or LargeScreen(SIZE)
            if self._screen.draw(scene.view, scene.frame, scene.hand):
                self._server.publish(self._screen.canvas, texts.describe(scene.view))

    def close(self) -> None:
        server, self._server, self._screen = self._server, None, None
        if server:
            server.close()
