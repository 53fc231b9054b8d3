"""Where a station keeps its files, and who may change them."""

import contextlib
import errno
import getpass
import os
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from appliance.devices.board import CARD_FULL_ADVICE, CARD_READ_ONLY_ADVICE
from appliance.errors import FingerspellError
from appliance.files import locked, make_folder, remove_unfinished
from appliance.translation import N_, _

# The unit's StateDirectory= and RuntimeDirectory=.
STATION_FOLDER = Path("/var/lib/fingerspell")
STATION_RUNTIME = Path("/run/fingerspell")
KERNEL_COMMAND_LINE = Path("/proc/cmdline")
OVERLAY_WARNING = N_(
    "the card's overlay is on, so changes vanish at the next reboot; "
    "to keep them, turn it off in raspi-config, reboot and repeat them"
)
_changing: ContextVar[Path | None] = ContextVar("changing", default=None)


@dataclass(frozen=True)
class Home:
    """None of these paths need exist yet."""

    folder: Path
    """What must outlive a reboot and an upgrade."""
    runtime: Path
    """The running daemon's status and sockets. On a station it is in memory, not on the card."""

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
        """A folder for what concerns pupils. Only its owner, and on a station the group, may read it."""
        return self.folder / "progress"

    @property
    def unpacked(self) -> Path:
        """A folder for backups while they are restored or merged."""
        return self.progress / "unpacked"

    @property
    def unfinished_restore(self) -> Path:
        """What a restore has yet to do. See `restoring`."""
        return self.unpacked / "steps.json"

    @property
    def console(self) -> Path:
        """A folder, as private as `progress`, for the console's password and certificate."""
        return self.folder / "console"

    def require_writable(self) -> None:
        """Raise unless this user may change the station, saying how to become one who may."""
        with self._explained():
            make_folder(self.folder)
            if not os.access(self.folder, os.W_OK):
                code = errno.EROFS if os.statvfs(self.folder).f_flag & os.ST_RDONLY else errno.EACCES
                raise OSError(code, os.strerror(code), str(self.folder))

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Wrap every change. It checks the user, makes changes take turns and explains a failed write."""
        if _changing.get() == self.folder:
            yield
            return
        self.require_writable()
        token = _changing.set(self.folder)
        try:
            with self._explained(), locked(self.folder):
                remove_unfinished(self.folder)
                yield
        finally:
            _changing.reset(token)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            path = Path(error.filename or self.folder)
            if error.errno == errno.EROFS:
                advice = _(CARD_READ_ONLY_ADVICE)
            elif error.errno in (errno.ENOSPC, errno.EDQUOT):
                advice = _(CARD_FULL_ADVICE)
            elif error.errno == errno.EACCES and path == self.folder and path.is_dir():
                advice = _(
                    "only the group {group} may change the station; "
                    "run `sudo adduser {user} {group}` and log in again",
                    group=path.group(),
                    user=getpass.getuser(),
                )
            else:
                raise
            raise FingerspellError(f"{path}: {advice}") from error


def is_overlaid() -> bool:
    """Whether raspi-config's overlay is on, which keeps every write in memory."""
    return KERNEL_COMMAND_LINE.exists() and "overlayroot=tmpfs" in KERNEL_COMMAND_LINE.read_text()
