"""How long a signer waits. The drawn hand is used, because only there is the true moment known."""

import dataclasses
import statistics
import time
from collections.abc import Callable, Iterator

from appliance.bench import scenes
from appliance.frame import Frame
from appliance.reading.pipeline import Pipeline, Reading
from appliance.spelling.events import Typed

FPS = 15


def signer_delays(pipeline: Pipeline) -> dict[str, float | None]:
    """Median seconds, counting the frames waited for and the work on the last one. None if it never came."""
    signer = scenes.drawn_signer(pipeline.model.manual_alphabet)
    readings = list(_timed(pipeline, scenes.as_from_a_camera(signer.frames(FPS))))

    def wait(since: float, until: float, done: Callable[[Reading], bool]) -> list[float]:
        held = [(reading, ready) for reading, ready in readings if since <= reading.sighting.seconds <= until]
        return [ready - held[0][0].sighting.seconds for reading, ready in held if done(reading)][:1]

    shown, typed = [], []
    for sign in signer.performance.formed:
        letter, span = sign.sign, (sign.seconds, sign.until_seconds)
        shown += wait(*span, lambda reading: reading.spelling.letter == letter)  # noqa: B023
        typed += wait(*span, lambda reading: letter in _typed(reading))  # noqa: B023
    held = signer.frame_at(signer.performance.formed[0].seconds)
    found = [delay for entry in range(16, 22) for delay in _found_after(pipeline, held, entry)]
    return {
        f"{name}_seconds": round(statistics.median(delays), 3) if delays else None
        for name, delays in (("hand_found", found), ("letter_shown", shown), ("letter_typed", typed))
    }


def _found_after(pipeline: Pipeline, hand: Frame, entry: int) -> list[float]:
    """An empty room, in which a hand stands from frame `entry` on."""
    empty = next(scenes.empty_room())
    frames = (dataclasses.replace(empty if n < entry else hand, seconds=n / FPS) for n in range(entry + 8))
    readings = list(_timed(pipeline, scenes.as_from_a_camera(frames)))
    return [ready - entry / FPS for reading, ready in readings if reading.sighting.hand][:1]


def _timed(pipeline: Pipeline, frames: Iterator[Frame]) -> Iterator[tuple[Reading, float]]:
    """Each reading, and when it was ready on the frames' clock."""
    for frame in frames:
        started = time.perf_counter()
        yield pipeline.step(frame), frame.seconds + time.perf_counter() - started
    pipeline.finish()


def _typed(reading: Reading) -> list[str]:
    return [event.letter for event in reading.spelling.events if isinstance(event, Typed)]
