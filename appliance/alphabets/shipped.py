"""The alphabets that come with the program: a folder each, beside this file.

These folders are what `make pack` puts into the shipped models. They also serve a model that names one of
them and carries no alphabet, as every model of format 1 does.
"""

import functools
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from appliance.alphabets.alphabet import Alphabet
from appliance.alphabets.storage import from_table

FOLDER = Path(__file__).parent
DEFAULT_ALPHABET = "lsm"
POSES = "poses.json"
MOVEMENT_WEIGHTS = "movement_weights.npz"


@functools.cache
def shipped_names() -> tuple[str, ...]:
    """The default comes first."""
    names = (path.parent.name for path in FOLDER.glob("*/alphabet.toml"))
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_ALPHABET, name)))


@functools.cache
def shipped_alphabet(name: str) -> Alphabet:
    """Raises KeyError for any other name. Where there is a model, use its own alphabet instead."""
    if name not in shipped_names():
        raise KeyError(name)
    folder = FOLDER / name
    table = _toml(folder / "alphabet.toml")
    table["letters"] = table["letters"].split()
    table["near"] = [group.split() for group in table.get("near", ())]
    table["forms"] = _toml(folder / "forms.toml")
    table["movements"] = _toml(folder / "movements.toml").get("movements", {})
    if (folder / POSES).exists():
        table["poses"] = json.loads((folder / POSES).read_text("utf-8"))
    weights = {}
    if (folder / MOVEMENT_WEIGHTS).exists():
        with np.load(folder / MOVEMENT_WEIGHTS) as file:
            weights = dict(file)
    return from_table(name, table, weights)


def save_poses(poses: Mapping[str, np.ndarray], folder: Path) -> None:
    rounded = {sign: (pose.astype(float).round(3) + 0.0).tolist() for sign, pose in poses.items()}
    rows = (f'"{sign}": {json.dumps(pose)}' for sign, pose in rounded.items())
    (folder / POSES).write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


def _toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
