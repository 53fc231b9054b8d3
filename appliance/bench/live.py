"""One pipeline behind a camera that waits for nobody, as on a station: its pace, its delay and its heat."""

import time
from collections.abc import Iterator
from typing import Any

from appliance.bench.contenders import Contender
from appliance.bench.race import spread_ms
from appliance.devices import board
from appliance.frame import Frame

LONGEST_PERIOD_SECONDS = 60.0
FEWEST_PERIODS = 5


def live_run(contender: Contender, frames: Iterator[Frame], seconds: float) -> list[dict[str, Any]]:
    """Figures for each period of the run. The frames bear the sensor's time, on the clock of this process."""
    count = max(FEWEST_PERIODS, round(seconds / LONGEST_PERIOD_SECONDS))
    next(frames)  # opening the camera is not timed
    started = time.monotonic()
    periods = [
        _period(contender, frames, started, seconds * number / count) for number in range(1, count + 1)
    ]
    contender.finish()
    return periods


def _period(contender: Contender, frames: Iterator[Frame], origin: float, until: float) -> dict[str, Any]:
    contender.start()
    started, cpu_started, delays = time.monotonic(), time.process_time(), []
    for frame in frames:
        contender.step(frame)
        contender.show([frame])
        delays.append(time.monotonic() - frame.seconds)
        if time.monotonic() - origin >= until:
            break
    return {
        "seconds": round(time.monotonic() - origin, 1),
        "fps": round(len(delays) / (time.monotonic() - started), 1),
        "cpu_ms": round(1000 * (time.process_time() - cpu_started) / len(delays), 3),
        "sensor_to_screen_ms": spread_ms(delays),
        "processor_mhz": board.processor_mhz(),
        "temperature_celsius": board.temperature_celsius(),
        "throttling": board.throttling(),
    }
