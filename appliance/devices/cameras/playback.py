"""Cameras that need no hardware: a video file and the drawn hand."""

import itertools
import time
from collections.abc import Iterable, Iterator

from appliance.alphabets import Alphabet, CannotSpellError, shipped_alphabet, shipped_names
from appliance.frame import Frame
from appliance.translation import _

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


def drawn_frames(alphabet: Alphabet | str, text: str = "", forever: bool = False) -> Iterator[Frame]:
    """The drawn hand spelling `text`, or its greeting. Raises CannotSpellError at once if it cannot."""
    from appliance.drawn.performance import Performance
    from appliance.drawn.signer import DrawnSigner

    if isinstance(alphabet, str):
        alphabet = shipped_alphabet(alphabet) if alphabet in shipped_names() else Alphabet.bare(alphabet, ())
    if not alphabet.poses:
        raise CannotSpellError(
            _("drawn hand: the model for {name} has no hand to draw; use a camera", name=alphabet.name)
        )
    performance = Performance(alphabet, text or alphabet.greeting or "".join(alphabet.letters[:3]))
    signer = DrawnSigner(performance)
    if not forever:
        return iter(signer.frames(DRAWN_FPS))
    period = performance.duration + DRAWN_REST_SECONDS
    times = (index / DRAWN_FPS for index in itertools.count())
    return (Frame(signer.frame_at(seconds % period).pixels, seconds) for seconds in times)
