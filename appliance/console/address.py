"""Where a phone on the same network finds this station's console."""

import contextlib
import ipaddress
import socket
import subprocess

PORT = 8443


def local_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}.local"


def network_address(port: int = PORT) -> str:
    """By number where the system tells it, since many phones cannot look up a name in .local."""
    return f"https://{_own_number() or local_name()}:{port}/"


def _own_number() -> str:
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        listed = subprocess.run(["hostname", "-I"], capture_output=True, text=True, timeout=5, check=True)
        return next((word for word in listed.stdout.split() if ipaddress.ip_address(word).version == 4), "")
    return ""
