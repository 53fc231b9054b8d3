"""Serving the console with Cheroot, a threaded production server that Debian ships."""

import secrets
import signal
import socket
import ssl
from collections.abc import Callable
from typing import Any

from cheroot import wsgi
from cheroot.server import HTTPConnection
from cheroot.ssl.builtin import BuiltinSSLAdapter

from appliance.console.app import create_app
from appliance.console.certificate import certificate_file
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.translation import _

THREADS = 12
SILENCE_SECONDS = 10
LARGEST_HEADER_BYTES = 2**15


class _Tls(BuiltinSSLAdapter):
    """Cheroot shakes hands in the thread that accepts, where one silent phone would hold up everyone."""

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class _TlsConnection(HTTPConnection):
    def communicate(self) -> Any:
        try:
            if not self.socket.version():
                self.socket.do_handshake()
        except OSError:  # as every browser does, until it is told to accept the certificate
            return False
        return super().communicate()


def serve_here(home: Home, port: int, when_ready: Callable[[int, str], None]) -> None:
    """For this computer alone. `when_ready` gets the port and the key."""
    key = secrets.token_urlsafe(16)
    _serve(_server(home, key, "127.0.0.1", port), lambda bound: when_ready(bound, key))


def serve_network(home: Home, host: str, port: int, when_ready: Callable[[int], None]) -> None:
    server = _server(home, "", host, port)
    pem = str(certificate_file(home))
    server.ssl_adapter = _Tls(pem, pem)
    server.ssl_adapter.context.minimum_version = ssl.TLSVersion.TLSv1_2
    server.ConnectionClass = _TlsConnection
    _serve(server, when_ready)


def _server(home: Home, key: str, host: str, port: int) -> Any:
    server = wsgi.Server(
        (host, port),
        create_app(home, key),
        THREADS,
        "Fingerspell",
        request_queue_size=32,
        timeout=SILENCE_SECONDS,
    )
    server.max_request_header_size = LARGEST_HEADER_BYTES
    return server


def _serve(server: Any, when_ready: Callable[[int], None]) -> None:
    try:
        server.prepare()
    except OSError as error:
        message = _(
            "port {port} cannot be used ({cause}); give another with --port",
            port=server.bind_addr[1],
            cause=error,
        )
        raise FingerspellError(message) from error
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        when_ready(server.bind_addr[1])
        server.serve()
    except KeyboardInterrupt:
        pass
    finally:
        server.stop()
