"""The runner's side of the teacher's files. A fault in them is noted and outlasted, never raised."""

import contextlib
from collections import deque
from pathlib import Path

from appliance.classroom.progress import Progress, ProgressBusyError, ProgressError, Tally, Try
from appliance.classroom.word_list import stored_words
from appliance.errors import FingerspellError

POLL_SECONDS = 1.0
MOST_UNSAVED = 10_000  # more than a school day's tries
RECENT_TRIES = 6
_WAIT_SECONDS = 0.05  # for a teacher's command to release the file: about a frame


class ClassFiles:
    def __init__(self, words_file: Path | None, progress_folder: Path | None) -> None:
        self.words: list[str] = []
        self.pupils: list[str] = []
        self.fault = ""
        """Why progress cannot be read or saved, or ""."""
        self._words_file = words_file
        self._progress = Progress(progress_folder, _WAIT_SECONDS) if progress_folder else None
        self._unsaved: deque[Try] = deque(maxlen=MOST_UNSAVED)
        self._stamps: dict[Path, object] = {}
        self._polled_seconds = 0.0
        self._refresh()

    def poll(self, seconds: float) -> None:
        """Notice what the teacher has changed, and save what could not be saved. Cheap to call often."""
        if not 0 <= seconds - self._polled_seconds < POLL_SECONDS:
            self._polled_seconds = seconds
            self._refresh()

    def record(self, one: Try) -> None:
        if one.pupil:
            self._unsaved.append(one)
            self._refresh()

    def recent(self, pupil: str, alphabet: str) -> dict[str, Tally]:
        with contextlib.suppress(ProgressError):
            if pupil and self._progress:
                return self._progress.tallies(pupil, RECENT_TRIES).get(alphabet, {})
        return {}

    def _refresh(self) -> None:
        if self._words_file and self._has_changed(self._words_file):
            with contextlib.suppress(OSError, FingerspellError):
                self.words = stored_words(self._words_file)
        if self._progress and (self._has_changed(self._progress.path) or self._unsaved):
            try:
                if self._unsaved:
                    self._progress.record(self._unsaved)
                    self._unsaved.clear()
                self.pupils, self.fault = self._progress.pupils(), ""
            except ProgressError as error:
                del self._stamps[self._progress.path]
                if not isinstance(error, ProgressBusyError):
                    self.fault = str(error)

    def _has_changed(self, path: Path) -> bool:
        try:
            status = path.stat()
            stamp: object = status.st_ino, status.st_mtime_ns, status.st_size
        except OSError as error:
            stamp = error.errno
        changed = self._stamps.get(path) != stamp
        self._stamps[path] = stamp
        return changed
