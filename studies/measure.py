"""Evaluating a new model as a user would: saved to a file, through `fingerspell evaluate`."""

import contextlib
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from appliance.commands import main
from appliance.files import write_atomically
from appliance.reading.model import Model
from training.sources import Source


def measure(model: Model, sources: Iterable[Source], stem: Path) -> dict[str, Any]:
    """The model's entry in the evaluation. The model, the JSON and the page are left beside `stem`."""
    file = stem.with_suffix(".tflite")
    write_atomically(file, model.to_bytes())
    with contextlib.redirect_stdout(sys.stderr):
        if main(
            ["evaluate", *(str(source.path) for source in sources), "--model", str(file), "--out", str(stem)]
        ):
            sys.exit(1)
    return json.loads(stem.with_suffix(".json").read_bytes())["models"][0]
