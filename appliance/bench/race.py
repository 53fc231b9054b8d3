"""Running the contenders over the same frames, taking turns, and summing up."""

import itertools
import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from appliance.bench.contenders import Contender
from appliance.frame import Frame

TURN_FRAMES = 30  # long enough for warm caches, short enough that all meet the same load and heat


def race(contenders: Sequence[Contender], clips: Iterable[Iterable[Frame]]) -> list[dict[str, Any]]:
    """Each contender's figures over all the clips together."""
    for contender in contenders:
        contender.start()
    for clip in clips:
        frames = iter(clip)
        while turn := list(itertools.islice(frames, TURN_FRAMES)):
            for contender in contenders:
                started = time.process_time()
                for frame in turn:
                    contender.step(frame)
                contender.cpu_seconds += time.process_time() - started
                contender.show(turn)
        for contender in contenders:
            contender.finish()
    return [_figures(contender, contenders[0]) for contender in contenders]


def _figures(contender: Contender, first: Contender) -> dict[str, Any]:
    delays = np.sum(list(contender.stage_seconds.values()), axis=0)
    return {
        "name": contender.name,
        "frames": len(delays),
        "frames_with_hand": contender.hand_frames,
        "text": contender.transcript.text,
        "cpu_ms": round(1000 * contender.cpu_seconds / len(delays), 3),
        "cpu_ratio": round(contender.cpu_seconds / max(first.cpu_seconds, 1e-9), 2),
        "fps": round(1 / delays.mean(), 1),
        "delay_ms": _spread(delays),
        "stages_ms": {name: _spread(seconds) for name, seconds in contender.stage_seconds.items()},
    }


def _spread(seconds: Sequence[float] | np.ndarray) -> dict[str, float]:
    figures = 1000 * np.append(np.mean(seconds), np.percentile(seconds, (50, 95, 99)))
    return dict(zip(("mean", "median", "p95", "p99"), figures.round(3).tolist(), strict=True))
