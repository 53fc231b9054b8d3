"""Where a station keeps its files, and who may change them."""

import contextlib
import errno
import getpass
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from appliance.devices.board import CARD_FULL_ADVICE, CARD_READ_ONLY_ADVICE
from appliance.errors import FingerspellError
from appliance.files import make_folder

# The unit's StateDirectory= and RuntimeDirectory=.
STATION_FOLDER = Path("/var/lib/fingerspell")
STATION_RUNTIME = Path("/run/fingerspell")
KERNEL_COMMAND_LINE = Path("/proc/cmdline")
OVERLAY_WARNING = (
    "the card's overlay is on, so changes vanish at the next reboot; "
    "to keep them, turn it off in raspi-config, reboot and repeat them"
)


@dataclass(frozen=True)
class Home:
    """None of these paths need exist yet."""

    folder: Path
    """What must outlive a reboot and an upgrade."""
    runtime: Path
    """The running daemon's status and sockets. On a station it is in memory, not on the card."""
    _warned: list[str] = field(default_factory=list, init=False, repr=False, compare=False)

    @classmethod
    def find(cls) -> "Home":
        """`FINGERSPELL_HOME` if set, else the installed station's folders, else the user's own."""
        if chosen := os.environ.get("FINGERSPELL_HOME"):
            return cls.at(Path(chosen).absolute())
        if STATION_FOLDER.is_dir():
            return cls(STATION_FOLDER, STATION_RUNTIME)
        folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share", "fingerspell")
        runtime = os.environ.get("XDG_RUNTIME_DIR")
        return cls(folder, Path(runtime, "fingerspell")) if runtime else cls.at(folder)

    @classmethod
    def at(cls, folder: Path) -> "Home":
        """Everything in one folder."""
        return cls(folder, folder / "run")

    @property
    def is_installed(self) -> bool:
        return self.folder == STATION_FOLDER

    @property
    def settings(self) -> Path:
        return self.folder / "settings.toml"

    @property
    def words(self) -> Path:
        return self.folder / "words.txt"

    @property
    def models(self) -> Path:
        return self.folder / "models"

    @property
    def progress(self) -> Path:
        """A folder for what concerns pupils. On a station only the service's group may read it."""
        return self.folder / "progress"

    def require_writable(self) -> None:
        """Raise unless this user may change the station, saying how to become one who may."""
        with self._explained():
            make_folder(self.folder)
            if not os.access(self.folder, os.W_OK):
                code = errno.EROFS if os.statvfs(self.folder).f_flag & os.ST_RDONLY else errno.EACCES
                raise OSError(code, os.strerror(code), str(self.folder))

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Wrap a command's change: it checks the user, explains a failed write and warns of the overlay."""
        self.require_writable()
        with self._explained():
            yield
        if is_overlaid() and not self._warned:
            self._warned.append(OVERLAY_WARNING)
            print(f"fingerspell: warning: {OVERLAY_WARNING}", file=sys.stderr)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            path = Path(error.filename or self.folder)
            if error.errno == errno.EROFS:
                advice = CARD_READ_ONLY_ADVICE
            elif error.errno in (errno.ENOSPC, errno.EDQUOT):
                advice = CARD_FULL_ADVICE
            elif error.errno == errno.EACCES and path == self.folder and path.is_dir():
                advice = (
                    f"only the group {path.group()} may change the station; "
                    f"run `sudo adduser {getpass.getuser()} {path.group()}` and log in again"
                )
            else:
                raise
            raise FingerspellError(f"{path}: {advice}") from error


def is_overlaid() -> bool:
    """Whether raspi-config's overlay is on, which keeps every write in memory."""
    return KERNEL_COMMAND_LINE.exists() and "overlayroot=tmpfs" in KERNEL_COMMAND_LINE.read_text()
