"""The benchmark's results as text."""

from collections.abc import Iterator, Sequence
from typing import Any

_SPREAD = ("median", "p95", "p99")


def as_table(results: dict[str, Any]) -> str:
    return "\n".join(_lines(results))


def _lines(results: dict[str, Any]) -> Iterator[str]:
    machine = results["machine"]
    yield f"{machine['computer']}, {machine['cores']} cores, {machine['system']}, Python {machine['python']}"
    for scene, contenders in results["scenes"].items():
        yield f"\n{scene}: {contenders[0]['frames']} frames"
        rows = [["", "CPU ms", "× first", "frames/s", "with hand", *(f"{name} ms" for name in _SPREAD)]]
        for figures in contenders:
            totals = [figures[key] for key in ("name", "cpu_ms", "cpu_ratio", "fps", "frames_with_hand")]
            rows.append([*totals, *(figures["delay_ms"][name] for name in _SPREAD)])
            for stage, times in figures["stages_ms"].items():
                rows.append([f"  {stage}", "", "", "", "", *(times[name] for name in _SPREAD)])
        yield from _aligned(rows)
    yield "\nseconds, at 15 frames a second on the drawn hand"
    header = ["", "hand found", "letter shown", "letter typed", "start-up", "memory MB"]
    yield from _aligned([header, *(list(model.values()) for model in results["models"])])
    before, after = results["temperature_celsius"]
    throttling = results["throttling"]
    yield f"\ntemperature: {'not reported' if after is None else f'{before} to {after} °C'}"
    yield f"throttling: {'not reported' if throttling is None else ', '.join(throttling) or 'none'}"


def _aligned(rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    cells = [
        ["-" if v is None else f"{v:.2f}" if isinstance(v, float) else str(v) for v in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for name, *values in cells:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, values, widths[1:])])
