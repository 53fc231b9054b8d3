"""Backing a station up, restoring it, and merging other stations' classes into it."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from appliance import files
from appliance.classroom.merging import Merged, merge_file
from appliance.classroom.progress import Progress
from appliance.classroom.sheets import listed
from appliance.classroom.years import year_of
from appliance.station import restoring
from appliance.station.backup_file import PROGRESS, BackupError, is_backup, pack, require_room, unpack
from appliance.station.home import Home
from appliance.teacher.pupils import leave_no_trace
from appliance.teacher.receipt import Receipt
from appliance.translation import _, ngettext

Source = tuple[IO[bytes], str]
"""A file that can seek, and what to call it in a message."""


def save_backup(home: Home, path: Path, class_only: bool = False) -> None:
    """Only its owner may read the file. It replaces an earlier backup, but nothing else."""
    path.parent.stat()
    if path.exists() and not (path.is_file() and (is_backup(path) or not path.stat().st_size)):
        raise BackupError(_("{path}: something else has that name; choose another", path=path))
    with files.replacing(path, is_users_own=True) as unfinished, unfinished.open("wb") as file:
        pack(home, file, class_only)


def restore(home: Home, source: Source) -> Receipt:
    is_whole = restoring.restore(home, *source)
    if is_whole:
        line = _("Restored the class, plan, words, models and settings from {name}.", name=source[1])
    else:
        line = _("Restored the class and its plan from {name}.", name=source[1])
    return Receipt([line, class_size(home)])


def merge(home: Home, sources: Sequence[Source]) -> Receipt:
    """Every backup is checked before any is merged."""
    receipt, progress, erased = Receipt([]), Progress(home.progress), []
    with restoring.unpacking(home) as folder:
        paths = {}
        for number, (file, name) in enumerate(sources):
            if unpack(file, name, folder / str(number), class_only=True).members:
                paths[folder / str(number) / PROGRESS] = name
            else:
                receipt.lines.append(_("{name}: nothing new.", name=name))
        if paths:
            with contextlib.suppress(FileNotFoundError):  # the new rows, and a journal of the old
                needed = sum(path.stat().st_size for path in (*paths, progress.path))
                require_room(folder, needed, listed(paths.values()))
        # The latest year first, so that no earlier one is merged only to be archived.
        for path in sorted(paths, key=lambda path: -year_of(path).number):
            merged = merge_file(progress, path)
            erased += merged.erased
            _tell(receipt, paths[path], merged)
        receipt.warnings += leave_no_trace(home, erased)
    receipt.lines.append(class_size(home))
    return receipt


def class_size(home: Home) -> str:
    count = len(Progress(home.progress).roster())
    return ngettext("The class has {count} pupil.", "The class has {count} pupils.", count)


def _tell(receipt: Receipt, name: str, merged: Merged) -> None:
    if merged.is_of_earlier_year:
        receipt.warnings.append(_("{name}: left out, because it is of an earlier school year", name=name))
        return
    parts = []
    if merged.archived_year:
        parts.append(
            _(
                "it has begun a new school year, so ours is archived as year {number}",
                number=merged.archived_year,
            )
        )
    if merged.tries:
        parts.append(ngettext("{count} new try", "{count} new tries", merged.tries))
    if merged.added:
        parts.append(_("added {names}", names=listed(merged.added)))
    if merged.renamed:
        parts.append(
            _("renamed {names}", names=listed(f"{old} → {new}" for old, new in merged.renamed.items()))
        )
    if merged.erased:
        parts.append(_("erased {names}", names=listed(merged.erased)))
    if merged.kept_erased:
        parts.append(_("left out {names}, who had been erased", names=listed(merged.kept_erased)))
    if merged.has_new_plan:
        parts.append(_("took its plan, which is newer"))
    receipt.lines.append(f"{name}: {'; '.join(parts)}." if parts else _("{name}: nothing new.", name=name))
