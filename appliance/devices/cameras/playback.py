"""Cameras that need no hardware: a video file and the drawn hand."""

import itertools
import time
from collections.abc import Iterable, Iterator

from appliance.frame import Frame

DRAWN_FPS = 15  # drawing a frame costs more than reading it, and a Pi reads no faster
DRAWN_REST_SECONDS = 2.0  # between repeats: long enough to end the word


class Playback:
    """Recorded frames, every one of them, at their own speed unless `fast`.

    A `live` playback behaves as a camera pointed at the recording: it waits for nobody.
    """

    def __init__(self, name: str, frames: Iterable[Frame], fast: bool = False, live: bool = False) -> None:
        self.name = name
        self.live = live
        self._frames = iter(frames)
        self._fast = fast
        self._started: float | None = None

    def read(self) -> Frame | None:
        frame = next(self._frames, None)
        if frame is None or self._fast:
            return frame
        if self._started is None:
            self._started = time.monotonic() - frame.seconds
        if (early := self._started + frame.seconds - time.monotonic()) > 0:
            time.sleep(early)
        return Frame(frame.pixels, self._started + frame.seconds) if self.live else frame

    def close(self) -> None:
        self._frames = iter(())  # dropping a generator closes its file


def drawn_frames(alphabet: str, text: str, forever: bool = False) -> Iterator[Frame]:
    """The drawn hand spelling `text`. Raises at once if the alphabet cannot spell it."""
    from appliance.alphabets import load_alphabet
    from appliance.drawn.performance import Performance
    from appliance.drawn.signer import DrawnSigner

    performance = Performance(load_alphabet(alphabet), text)
    signer = DrawnSigner(performance)
    if not forever:
        return iter(signer.frames(DRAWN_FPS))
    period = performance.duration + DRAWN_REST_SECONDS
    times = (index / DRAWN_FPS for index in itertools.count())
    return (Frame(signer.frame_at(seconds % period).pixels, seconds) for seconds in times)
