"""What an operation tells the teacher, and what both faces do before any of them."""

import errno
import os
from dataclasses import dataclass, field

from appliance.errors import FingerspellError
from appliance.station.home import OVERLAY_WARNING, Home, is_overlaid
from appliance.translation import N_, _

_CAUSES = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EROFS: N_("Read-only file system"),
}


@dataclass
class Receipt:
    """Of a change that was made. One that was refused raises, and has changed nothing."""

    lines: list[str]
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if is_overlaid():
            self.warnings = [*self.warnings, _(OVERLAY_WARNING)]


def recover(home: Home) -> str:
    """Finish a restore that was cut off. Returns why that failed, or ""."""
    if os.access(home.unfinished_restore, os.R_OK):
        from appliance.station.restoring import finish_restore

        try:
            finish_restore(home)
        except (FingerspellError, OSError) as error:
            return _("a restore has not finished: {cause}", cause=explain(error))
    return ""


def explain(error: FingerspellError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {_(_CAUSES.get(error.errno or 0, error.strerror or ''))}"
    return str(error)
