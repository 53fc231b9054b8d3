"""The benchmark's results as Markdown, aligned so that it also reads well in a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

_SPREAD = ("median", "p95", "p99")


def as_markdown(results: dict[str, Any]) -> str:
    return "\n\n".join(_blocks(results))


def _blocks(results: dict[str, Any]) -> Iterator[str]:
    machine, repeats = results["machine"], results["repeats"]
    packages = ", ".join(f"{name} {version}" for name, version in machine["packages"].items())
    before, after = results["temperature_celsius"]
    yield (
        f"- Command: `{results['command']}`\n"
        f"- Computer: {machine['computer']}, {machine['cores']} cores, {machine['system']}\n"
        f"- Software: Python {machine['python']}, {packages}\n"
        f"- Temperature: {'not reported' if after is None else f'{before} to {after} °C'}\n"
        f"- Throttling: {_throttling(results['throttling'])}"
    )
    for scene, contenders in results["scenes"].items():
        runs = f"the median of {repeats} runs, with the least and the most" if repeats > 1 else "one run"
        yield f"**{scene}: {contenders[0]['frames']} frames**; {runs}."
        yield _table(list(_race_rows(contenders, repeats > 1)))
    if periods := results["live"]:
        yield f"**Live: {results['live_name']}.** The delay is from the frame's capture to a drawn screen."
        header = ["Until second", "frames/s", "CPU ms", *(f"{name} ms" for name in _SPREAD)]
        yield _table([[*header, "MHz", "°C", "throttling"], *map(_live_row, periods)])
    yield "**A signer's wait**, in seconds, at 15 frames a second on the drawn hand."
    header = ["Model", "hand found", "letter shown", "letter typed", "start-up", "memory MB"]
    yield _table([header, *(list(model.values()) for model in results["models"])])


def _race_rows(contenders: list[dict[str, Any]], with_ranges: bool) -> Iterator[list[Any]]:
    yield ["Pipeline", "CPU ms", "× first", "frames/s", "with hand", *(f"{name} ms" for name in _SPREAD)]
    for figures in contenders:
        costs = [
            "{:.2f} ({:.2f}–{:.2f})".format(figures[key], *figures[f"{key}_range"])
            if with_ranges
            else figures[key]
            for key in ("cpu_ms", "cpu_ratio")
        ]
        delays = (figures["delay_ms"][name] for name in _SPREAD)
        yield [figures["name"], *costs, figures["fps"], figures["frames_with_hand"], *delays]
        for stage, times in figures["stages_ms"].items():
            yield [f"· {stage}", "", "", "", "", *(times[name] for name in _SPREAD)]


def _live_row(period: dict[str, Any]) -> list[Any]:
    return [
        f"{period['seconds']:g}",
        period["fps"],
        period["cpu_ms"],
        *(period["sensor_to_screen_ms"][name] for name in _SPREAD),
        period["processor_mhz"],
        period["temperature_celsius"],
        _throttling(period["throttling"]),
    ]


def _throttling(flags: list[str] | None) -> str:
    return "not reported" if flags is None else ", ".join(flags) or "none"


def _table(rows: Sequence[Sequence[Any]]) -> str:
    cells = [list(map(_cell, row)) for row in rows]
    first, *others = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *(":".rjust(width, "-") for width in others)])
    lines = ([name.ljust(first), *map(str.rjust, values, others)] for name, *values in cells)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else str(value).replace("|", r"\|")
