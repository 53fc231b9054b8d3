"""The installed models, and which one each alphabet uses.

The folder has no index that could disagree with it. A file is named `ALPHABET.TURN.NAME.tflite`, and an
alphabet uses its model with the latest turn; one that was rolled back has turn 0. Each change is therefore
one rename, which a power cut cannot split. An empty file holds the turn of a shipped model.
"""

import contextlib
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from appliance import files
from appliance.alphabets import Alphabet, shipped_alphabet, shipped_names
from appliance.errors import ModelError
from appliance.reading.model import Model, load_model, shipped_model
from appliance.translation import _

SHIPPED = "shipped"
LONGEST_NAME = 40  # with the alphabet and turn, it fits a file name in any script
FILE_NAME = re.compile(r"([\w-]+)\.([0-9]+)\.([\w-]+)\.tflite")
Built = TypeVar("Built")


@dataclass(frozen=True)
class StoredModel:
    name: str
    alphabet: str
    turn: int = 0
    entry: Path | None = None
    """Its file in the store. A shipped model that was never chosen has none."""

    @property
    def is_shipped(self) -> bool:
        return self.name == _shipped_name(self.alphabet)

    @property
    def path(self) -> Path:
        return self.entry if self.entry and not self.is_shipped else shipped_model(self.alphabet)


@dataclass(frozen=True)
class Opened(Generic[Built]):
    value: Built
    name: str
    fault: str
    """Why the chosen model was passed over for this one; empty if it was not."""


class ModelStore:
    """Anyone may read at any time. Make changes inside `changing`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def models(self) -> list[StoredModel]:
        """Every model, shipped ones too, the latest chosen first."""
        found = [
            StoredModel(parts[3], parts[1], int(parts[2]), path)
            for path in self.folder.glob("*.tflite")
            if (parts := FILE_NAME.fullmatch(path.name))
        ]
        chosen = {model.name for model in found}
        shipped = [StoredModel(_shipped_name(alphabet), alphabet) for alphabet in shipped_names()]
        found += [model for model in shipped if model.name not in chosen]
        return sorted(found, key=lambda model: (-model.turn, not model.is_shipped, model.name))

    def alphabets(self) -> list[str]:
        """The alphabets that have a model: the shipped ones, then the teacher's."""
        others = {model.alphabet for model in self.models()} - set(shipped_names())
        return [*shipped_names(), *sorted(others)]

    def active(self, alphabet: str) -> StoredModel:
        return self._candidates(alphabet)[0]

    def alphabet(self, name: str) -> Alphabet:
        """As its model carries it. Where no model opens, the shipped one, or else one without letters."""
        try:
            return self.open(name, lambda model: model.manual_alphabet).value
        except ModelError:
            return shipped_alphabet(name) if name in shipped_names() else Alphabet.bare(name)

    def find(self, name: str) -> StoredModel:
        models = self.models()
        for model in models:
            if model.name == _clean_name(name):
                return model
        names = ", ".join(model.name for model in models)
        raise ModelError(_("{name}: no such model; choose from {names}", name=name, names=names))

    def stamp(self, alphabet: str) -> object:
        """Differs from the last stamp whenever `open` may give another result. It reads no file's content."""
        return [
            (model.name, files.stamp(model.path)) for model in self.models() if model.alphabet == alphabet
        ]

    def open(self, alphabet: str, build: Callable[[Model], Built]) -> Opened[Built]:
        """Build on the alphabet's model or, if it is damaged, on the last one before it that works.

        `build` rejects a model by raising `ModelError`; so does this, if no model works.
        Take the `stamp` first, so that a change made meanwhile is not missed.
        """
        faults: list[ModelError] = []
        candidates = self._candidates(alphabet)
        for stored in candidates:
            try:
                built = build(replace(load_model(stored.path), name=stored.name))
                return Opened(built, stored.name, str(faults[0]) if faults else "")
            except ModelError as error:
                if self._candidates(alphabet) != candidates:
                    return self.open(alphabet, build)  # not damaged: renamed as we were opening it
                faults.append(error)
        raise faults[0]

    def previous(self, model: StoredModel) -> StoredModel:
        """What was in use before `model` was chosen, in whichever alphabet."""
        models = self.models()
        earlier = [
            other
            for other in models[models.index(model) + 1 :]
            if (other.turn or other.is_shipped)
            and (other.alphabet == model.alphabet or (other.turn and other == self.active(other.alphabet)))
        ]
        if not model.turn or not earlier:
            raise ModelError(
                _("{name}: no model came before it; choose one with: fingerspell model use", name=model.name)
            )
        return earlier[0]

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        with files.locked(self.folder):
            files.remove_unfinished(self.folder)
            yield

    def add(self, model: Model, name: str, choose: bool = True) -> StoredModel:
        """Keep a model and `choose` it for its alphabet. A name that is taken gets a number."""
        content = model.to_bytes()
        models = self.models()
        for stored in models:
            if not stored.is_shipped and _holds(stored.path, content):
                return self.use(stored) if choose else stored
        name = stem = _clean_name(_clean_name(name)[:LONGEST_NAME])
        number = 1
        while name in {SHIPPED, _shipped_name(model.alphabet), *(stored.name for stored in models)}:
            number += 1
            name = f"{stem}-{number}"
        files.write_atomically(
            self._entry(model.alphabet, models[0].turn + 1 if choose else 0, name), content
        )
        return self.find(name)

    def use(self, model: StoredModel) -> StoredModel:
        """Make a model its alphabet's, and the latest chosen of all."""
        latest = self.models()[0]
        if model.turn and model == latest:
            return model
        entry = self._entry(model.alphabet, latest.turn + 1, model.name)
        if model.entry:
            files.rename(model.entry, entry)
        else:
            files.write_atomically(entry, b"")
        return self.find(model.name)

    def retire(self, model: StoredModel) -> None:
        """Undo the choice of a model. It stays installed."""
        if model.entry:
            files.rename(model.entry, self._entry(model.alphabet, 0, model.name))

    def remove(self, model: StoredModel) -> None:
        if model.is_shipped:
            raise ModelError(
                _("{name}: it is part of the program; only installed models can be removed", name=model.name)
            )
        files.remove(model.path)

    def _candidates(self, alphabet: str) -> list[StoredModel]:
        if models := [model for model in self.models() if model.alphabet == alphabet]:
            return models
        raise ModelError(
            _(
                "{alphabet}: no model reads this alphabet; add one with: fingerspell model install",
                alphabet=alphabet,
            )
        )

    def _entry(self, alphabet: str, turn: int, name: str) -> Path:
        return self.folder / f"{alphabet}.{turn}.{name}.tflite"


def _shipped_name(alphabet: str) -> str:
    return f"{SHIPPED}-{alphabet}"


def _clean_name(name: str) -> str:
    """`Año 2 (final).tflite` is `año-2-final`: a name that needs no quoting in a shell."""
    stem = unicodedata.normalize("NFC", name).lower().removesuffix(".tflite")
    return re.sub(r"\W+", "-", stem).strip("-") or "model"


def _holds(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content
