"""The machine that the benchmark runs on, and what a new process costs on it."""

import importlib.metadata
import json
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from appliance.devices.board import peak_memory_bytes
from appliance.reading.model import Model, parse_model

_PACKAGES = ("fingerspell", "ai-edge-litert", "numpy", "opencv-python-headless", "mediapipe")


def details() -> dict[str, Any]:
    installed = {package.name: package.version for package in importlib.metadata.distributions()}
    return {
        "computer": _from_proc("cpuinfo", "Model")
        or _from_proc("cpuinfo", "model name")
        or platform.processor(),
        "cores": os.cpu_count(),
        "system": platform.platform(),
        "python": platform.python_version(),
        "packages": {name: installed[name] for name in _PACKAGES if name in installed},
    }


def peak_memory_mb() -> float | None:
    peak = peak_memory_bytes()
    return round(peak / 1e6, 1) if peak else None


def fresh_process(model: Model) -> dict[str, float | None]:
    """Seconds from starting Python until it has read a frame with a hand, and its memory after a word."""
    started = time.time()
    child = subprocess.run(
        [sys.executable, "-m", __name__], input=model.to_bytes(), capture_output=True, check=True
    )
    ready, memory_mb = json.loads(child.stdout)
    return {"start_up_seconds": round(ready - started, 2), "memory_mb": memory_mb}


def _from_proc(file: str, key: str) -> str:
    path = Path("/proc", file)
    line = re.search(rf"^{key}\s*:\s*(.+)$", path.read_text(), re.MULTILINE) if path.exists() else None
    return line[1] if line else ""


def _be_fresh_process() -> None:
    from appliance.bench.scenes import FPS, drawn_signer
    from appliance.reading.pipeline import Pipeline
    from appliance.vision.tracker import open_tracker

    model = parse_model(sys.stdin.buffer.read(), "the model")
    pipeline, signer = Pipeline(model, open_tracker()), drawn_signer(model.manual_alphabet)
    formed = signer.performance.formed[0].seconds
    for count in range(FPS):
        if pipeline.step(signer.frame_at(formed + count / FPS)).sighting.hand:
            break
    ready = time.time()
    pipeline.finish()
    for frame in signer.frames(5):
        pipeline.step(frame)
    print(json.dumps([ready, peak_memory_mb()]))


if __name__ == "__main__":
    _be_fresh_process()
