"""The station's side of the teacher's files. A thread does the reading and saving, so no frame waits."""

import contextlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from appliance import files
from appliance.classroom.plan import Plan
from appliance.classroom.progress import (
    Progress,
    ProgressBusyError,
    ProgressError,
    Pupil,
    Standing,
    Try,
    WordTry,
)
from appliance.classroom.word_list import stored_words
from appliance.errors import FingerspellError

POLL_SECONDS = 1.0
MOST_UNSAVED = 100_000  # a month of lessons
_WAIT_SECONDS = 2.0  # for a teacher's command to release the file, before the screens say that results wait


class ClassFiles:
    """A fault in the files is noted and outlasted, never raised. Without files there are only guests."""

    def __init__(self, words_file: Path | None = None, progress_folder: Path | None = None) -> None:
        self.pupils: list[Pupil] = []
        self.plan = Plan()
        self.fault = ""
        """Why progress cannot be read or saved, or ""."""
        self._listed_words: list[str] = []
        self._words_file = words_file
        self._progress = Progress(progress_folder, _WAIT_SECONDS) if progress_folder else None
        self._unsaved: deque[Try | WordTry] = deque()
        self._overflowed = 0
        self._stamps: dict[Path, object] = {}
        self._polled_seconds = 0.0
        self._worker = ThreadPoolExecutor(1, "class-files")
        self._refreshing: Future[None] | None = None
        self._refresh()

    @property
    def words(self) -> list[str]:
        """The teacher's: this week's, or else the station's list."""
        week = self.plan.current
        return list(week.words) if week and week.words else self._listed_words

    @property
    def unsaved(self) -> int:
        """How many results a fault keeps from the card."""
        return len(self._unsaved) + self._overflowed if self.fault else 0

    def poll(self, seconds: float) -> None:
        """Notice what the teacher has changed, and save what could not be saved. Cheap to call often."""
        if (self._words_file or self._progress) and not 0 <= seconds - self._polled_seconds < POLL_SECONDS:
            self._polled_seconds = seconds
            if self._refreshing is None or self._refreshing.done():
                self._refreshing = self._worker.submit(self._refresh)

    def record(self, one: Try | WordTry) -> None:
        if len(self._unsaved) >= MOST_UNSAVED:
            self._overflowed += 1
            return
        self._unsaved.append(one)
        if not self.fault:
            self._refreshing = self._worker.submit(self._refresh)

    def set_skin(self, pupil: Pupil, skin: int) -> None:
        self._worker.submit(self._using_progress, lambda progress: progress.set_skin(pupil.id, skin))

    def standing(self, pupil: Pupil, alphabet: str) -> Future[Standing]:
        """Read after all that was recorded before. It is a newcomer's if the file cannot be read."""

        def read() -> Standing:
            with contextlib.suppress(ProgressError):
                if self._progress:
                    return self._progress.standing(pupil.id, alphabet)
            return Standing()

        return self._worker.submit(read)

    def catch_up(self) -> None:
        """Wait until all that can be saved is saved, and the teacher's changes are known."""
        self._worker.submit(self._refresh).result()

    def close(self) -> int:
        """Try once more to save; returns how many results are lost."""
        self.catch_up()
        self._worker.shutdown()
        return len(self._unsaved) + self._overflowed

    def _refresh(self) -> None:
        if self._words_file and self._has_changed(self._words_file):
            with contextlib.suppress(OSError, FingerspellError):
                self._listed_words = stored_words(self._words_file)
        if self._progress and (self._has_changed(self._progress.path) or self._unsaved):
            self._using_progress(self._save_and_read)

    def _save_and_read(self, progress: Progress) -> None:
        if tries := list(self._unsaved.copy()):
            progress.record(tries)
            for _ in tries:
                self._unsaved.popleft()
        self.pupils, self.plan, self.fault = progress.roster(), progress.plan(), ""

    def _using_progress(self, work: Callable[[Progress], None]) -> None:
        assert self._progress
        try:
            work(self._progress)
        except ProgressError as error:
            self._stamps.pop(self._progress.path, None)
            if self._unsaved or not isinstance(error, ProgressBusyError):
                self.fault = str(error)

    def _has_changed(self, path: Path) -> bool:
        stamp = files.stamp(path)
        changed = path not in self._stamps or self._stamps[path] != stamp
        self._stamps[path] = stamp
        return changed
