"""Running a station as this whole process: its log, its signals, its status socket and its exit."""

import contextlib
import errno
import logging
import os
import signal
import sys
from collections.abc import Iterator

from appliance.errors import FingerspellError
from appliance.station.daemon import Station
from appliance.station.home import Home
from appliance.station.link import LinkServer
from appliance.station.status import StatusServer, read_status

log = logging.getLogger(__name__)


def refuse_second_station(home: Home) -> None:
    """Two would fight over the camera and the screens."""
    if status := read_status(home):
        stop = "sudo systemctl stop fingerspell" if home.is_installed else f"kill {status.pid}"
        raise FingerspellError(f"a station is already running; stop it first with: {stop}")


def serve(station: Station, home: Home | None = None, quiet: bool = False) -> None:
    """Run until a signal or a video's end, answering `status` at `home`. It leaves the screens blank."""
    failure = None
    with (
        _logging(logging.WARNING if quiet else logging.INFO),
        _stopped_by_signals(station),
        _answering(station, home),
    ):
        try:
            station.run()
        except FingerspellError as error:
            failure = error
        finally:
            released = station.close()
        if station.lost_results:
            lost = (
                f"results that could not be saved are lost: {station.lost_results}; {station.storage_fault}"
            )
            failure = FingerspellError(f"{failure}; {lost}" if failure else lost)
        if not released:
            # picamera2's exit hook would wait on the same driver for ever.
            log.error("%s", failure or "a device did not let go; if it stays dark, unplug the power")
            os._exit(1 if failure else 0)
    if failure:
        raise failure


@contextlib.contextmanager
def _logging(level: int) -> Iterator[None]:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("fingerspell: %(message)s"))
    logger = logging.getLogger("appliance")
    logger.setLevel(level)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextlib.contextmanager
def _stopped_by_signals(station: Station) -> Iterator[None]:
    """SIGHUP comes when an SSH connection drops. One that is ignored, as under nohup, stays so."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)]
    before = {
        number: signal.signal(number, lambda *_: station.stop())
        for number in numbers
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def _answering(station: Station, home: Home | None) -> Iterator[None]:
    """A station that cannot be asked for its status still reads."""
    with contextlib.ExitStack() as stack:
        try:
            if home:
                stack.callback(StatusServer(home, station.status).close)
                link = LinkServer(home, station)
                stack.callback(link.close)
                station.listeners.append(link.tell)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:  # a video, played beside the real station
                log.warning("`fingerspell status` will not see this run: %s", error)
        yield
