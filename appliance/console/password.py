"""The console's password, which is kept as a salted hash."""

import contextlib
import hashlib
import hmac
import secrets
import unicodedata
from pathlib import Path

from appliance import files
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.translation import _

SHORTEST, LONGEST = 8, 200
_SCRYPT = {"n": 2**14, "r": 8, "p": 5}  # 16 MB a guess, which a small Pi can spare


def stored_password(home: Home) -> str:
    """The hash, or "" if no password is set."""
    return _path(home).read_text() if _path(home).exists() else ""


def set_password(home: Home, password: str) -> bool:
    """Returns whether it is a new one. Whoever was signed in with the old must sign in again."""
    if not SHORTEST <= len(password) <= LONGEST:
        raise FingerspellError(_("a password has {least} to {most} characters", least=SHORTEST, most=LONGEST))
    with home.changing():
        if is_password(home, password):
            return False
        files.make_private_folder(home.console)
        files.write_atomically(_path(home), _hashed(password, secrets.token_hex(16)).encode())
    return True


def is_password(home: Home, password: str) -> bool:
    stored = stored_password(home)
    return bool(stored) and hmac.compare_digest(
        stored.encode(), _hashed(password, stored.split(":")[0]).encode()
    )


def _hashed(password: str, salt: str) -> str:
    """A phone and a Mac may send the same Ñ in different forms."""
    typed = unicodedata.normalize("NFC", password).encode(errors="replace")
    return f"{salt}:{hashlib.scrypt(typed, salt=salt.encode(), **_SCRYPT).hex()}"


def _path(home: Home) -> Path:
    return home.console / "password"


def has_been_visited(home: Home) -> bool:
    """Whether anyone has ever signed in, and so knows where the console is."""
    return (home.console / "visited").exists()


def note_first_visit(home: Home) -> None:
    if not has_been_visited(home):
        with contextlib.suppress(OSError):  # a full card must not keep the teacher out
            files.write_atomically(home.console / "visited", b"")
