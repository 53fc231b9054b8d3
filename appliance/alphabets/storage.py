"""An alphabet as members of a model file's zip. See docs/models.md."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from appliance.alphabets.alphabet import USUALLY_PLAIN, Alphabet

FOLDER = "alphabet/"
_TABLE = f"{FOLDER}alphabet.json"
_WEIGHTS = f"{FOLDER}movement_weights/"


def to_members(alphabet: Alphabet) -> dict[str, bytes]:
    """Alphabets with the same content give the same bytes."""
    table = {
        "titles": alphabet.titles,
        "language": alphabet.language,
        "letters": alphabet.letters,
        "greeting": alphabet.greeting,
        "near": alphabet.near,
        "thumb_places": alphabet.thumb_places,
        "spelled_plain": alphabet.spelled_plain,
        "poses": {sign: pose.astype(float).round(4).tolist() for sign, pose in alphabet.poses.items()},
        "forms": alphabet.forms,
        "movements": alphabet.movement_tables,
    }
    members = {_TABLE: json.dumps(table, ensure_ascii=False).encode()}
    for key, array in sorted(alphabet.movement_weights.items()):
        np.save(content := io.BytesIO(), array, allow_pickle=False)
        members[f"{_WEIGHTS}{key}.npy"] = content.getvalue()
    return members


def from_members(name: str, members: Mapping[str, bytes]) -> Alphabet:
    weights = {
        path.removeprefix(_WEIGHTS).removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(content))
        for path, content in members.items()
        if path.startswith(_WEIGHTS)
    }
    return from_table(name, json.loads(members[_TABLE]), weights)


def from_table(name: str, table: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> Alphabet:
    return Alphabet(
        name,
        table["titles"],
        table.get("language"),
        tuple(table["letters"]),
        {sign: np.array(points, np.float32) for sign, points in table.get("poses", {}).items()},
        tuple(map(tuple, table.get("near", ()))),
        table.get("thumb_places", {}),
        "".join(table.get("spelled_plain", USUALLY_PLAIN)),
        table.get("forms", {}),
        table.get("movements", {}),
        weights,
        table.get("greeting", ""),
    )
