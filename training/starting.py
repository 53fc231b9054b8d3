"""The model that `--from` names."""

from pathlib import Path

from appliance.alphabets import shipped_names
from appliance.errors import ModelError
from appliance.reading.model import Model, load_model, shipped_model


def start_name(typed: str) -> str:
    """A shipped alphabet's name, or a path that holds from any working folder."""
    return typed.lower() if typed.lower() in shipped_names() else str(Path(typed).absolute())


def start_model(typed: str) -> Model:
    if typed.lower() in shipped_names():
        return load_model(shipped_model(typed.lower()))
    if not Path(typed).exists():
        raise ModelError(f"--from {typed}: give {', '.join(shipped_names())} or the path of a model file")
    return load_model(Path(typed))
