"""Running the contenders over the same frames, taking turns, and summing up."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from appliance.bench.contenders import Contender
from appliance.frame import Frame

TURN_FRAMES = 30  # long enough for warm caches, short enough that all meet the same load and heat
Clips = Callable[[], Iterable[Iterable[Frame]]]
"""Gives a scene's clips afresh for each repeat."""


@dataclass(frozen=True)
class _Lap:
    """One contender's way through all the clips."""

    cpu_seconds: float
    stage_seconds: dict[str, list[float]]
    hand_frames: int
    text: str

    @property
    def delays_seconds(self) -> np.ndarray:
        return np.sum(list(self.stage_seconds.values()), axis=0)


def race(contenders: Sequence[Contender], clips: Clips, repeats: int) -> list[dict[str, Any]]:
    """Each contender's figures over all the clips together. Ratios are taken within each repeat."""
    laps = list(zip(*(_laps(contenders, clips()) for _ in range(repeats)), strict=True))
    return [_figures(contender.name, own, laps[0]) for contender, own in zip(contenders, laps, strict=True)]


def spread_ms(seconds: Sequence[float] | np.ndarray) -> dict[str, float]:
    figures = 1000 * np.append(np.mean(seconds), np.percentile(seconds, (50, 95, 99)))
    return dict(zip(("mean", "median", "p95", "p99"), figures.round(3).tolist(), strict=True))


def _laps(contenders: Sequence[Contender], clips: Iterable[Iterable[Frame]]) -> list[_Lap]:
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
    return [_Lap(c.cpu_seconds, c.stage_seconds, c.hand_frames, c.transcript.text) for c in contenders]


def _figures(name: str, laps: Sequence[_Lap], firsts: Sequence[_Lap]) -> dict[str, Any]:
    delays = np.concatenate([lap.delays_seconds for lap in laps])
    cpu_ms = [1000 * lap.cpu_seconds / len(lap.delays_seconds) for lap in laps]
    ratios = [lap.cpu_seconds / max(first.cpu_seconds, 1e-9) for lap, first in zip(laps, firsts, strict=True)]
    return {
        "name": name,
        "frames": len(laps[0].delays_seconds),
        "frames_with_hand": laps[0].hand_frames,
        "text": laps[0].text,
        "cpu_ms": round(statistics.median(cpu_ms), 3),
        "cpu_ms_range": [round(min(cpu_ms), 3), round(max(cpu_ms), 3)],
        "cpu_ratio": round(statistics.median(ratios), 2),
        "cpu_ratio_range": [round(min(ratios), 2), round(max(ratios), 2)],
        "fps": round(1 / delays.mean(), 1),
        "delay_ms": spread_ms(delays),
        "stages_ms": {
            stage: spread_ms(np.concatenate([lap.stage_seconds[stage] for lap in laps]))
            for stage in laps[0].stage_seconds
        },
    }
