"""The model file: one `.tflite` with a zip appended, which describes it. See docs/models.md."""

import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from appliance.errors import ModelError

FORMAT = 1
DESCRIPTION = "fingerspell.json"
ANNOTATIONS = ("paper", "coloured")
LARGEST_BYTES = 128 * 2**20  # the first paper's largest network is 76 MB
PLAIN_THRESHOLD = 0.9  # a plain network is overconfident, and has no "not a letter"
SHIPPED_ALPHABETS = ("lsm", "asl")


@dataclass(frozen=True)
class Model:
    name: str
    """What to call it in a message: usually its file."""
    network: bytes = field(repr=False)
    """The TFLite flatbuffer, without the zip."""
    alphabet: str
    labels: tuple[str, ...]
    annotation: str = "paper"
    threshold: float = PLAIN_THRESHOLD
    """The least score at which one frame shows a letter."""
    card: Mapping[str, Any] = field(default_factory=dict, repr=False)
    attachments: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """Further files in the zip, for training. The station ignores them."""

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise ModelError(f"{self.name}: {fault}")

    def _fault(self) -> str:
        if not (isinstance(self.alphabet, str) and re.fullmatch(r"\w[\w-]{0,31}", self.alphabet)):
            return f"the alphabet's name {self.alphabet!r} must be up to 32 letters, digits, - or _"
        if len(self.labels) < 2:
            return "a model needs at least two labels"
        for label in self.labels:
            if not (isinstance(label, str) and label.isprintable() and 0 < len(label) <= 16):
                return f"the label {label!r} must be 1 to 16 printable characters"
            if self.labels.count(label) > 1:
                return f"the label {label} appears twice"
        if self.annotation not in ANNOTATIONS:
            return f"it wants the unknown annotation {self.annotation!r}; upgrade Fingerspell"
        if not (isinstance(self.threshold, int | float) and 0 < self.threshold < 1):
            return f"its threshold {self.threshold!r} must lie between 0 and 1"
        return "" if isinstance(self.card, Mapping) else "its card must be a JSON object"

    def to_bytes(self) -> bytes:
        """The file's content. The same model always gives the same bytes."""
        description = {
            "format": FORMAT,
            "alphabet": self.alphabet,
            "labels": self.labels,
            "annotation": self.annotation,
            "threshold": self.threshold,
            "network_crc32": zlib.crc32(self.network),
            "card": self.card,
        }
        members = {DESCRIPTION: json.dumps(description, ensure_ascii=False, indent=1).encode()}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, member in {**members, **self.attachments}.items():
                archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
        return self.network + content.getvalue()


def shipped_model(alphabet: str) -> Path:
    """The default model's file: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = package / "models" if (package / "models").is_dir() else package.parent / "models"
    return folder / f"{alphabet}.tflite"


def clean_label(text: str) -> str:
    """One spelling for a label, whatever its letter case and however its Ñ is encoded."""
    label = unicodedata.normalize("NFC", text.strip()).upper()
    return "DELETE" if label == "DEL" else label


def parse_labels(text: str) -> tuple[str, ...]:
    """Labels as typed after `--labels`: `ABC`, or `A,B,C` with commas, semicolons or spaces."""
    parts = [part for part in re.split(r"[\s,;]+", unicodedata.normalize("NFC", text)) if part]
    return tuple(clean_label(label) for label in (parts[0] if len(parts) == 1 else parts))


def load_model(path: Path, labels: Sequence[str] | None = None, alphabet: str = "lsm") -> Model:
    """Read a model file. `labels` and `alphabet` describe a plain one that does not describe itself."""
    try:
        with path.open("rb") as file:
            too_large = file.seek(0, io.SEEK_END) > LARGEST_BYTES
            file.seek(0)
            content = b"" if too_large else file.read(LARGEST_BYTES)
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror or error}; give the path of a .tflite file") from error
    if too_large:
        raise ModelError(f"{path}: larger than {LARGEST_BYTES // 2**20} MB, the limit for a model")
    return parse_model(content, str(path), labels, alphabet)


def parse_model(
    content: bytes, name: str, labels: Sequence[str] | None = None, alphabet: str = "lsm"
) -> Model:
    if content[4:8] != b"TFL3":
        raise ModelError(f"{name}: not a TFLite model; give a .tflite file")
    try:
        described = _described(content, name)
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, RuntimeError, EOFError) as error:
        raise ModelError(f"{name}: its description is damaged; copy the file again") from error
    if described and labels and tuple(labels) != described.labels:
        raise ModelError(f"{name}: it has labels of its own; leave out --labels")
    if not described and not labels:
        raise ModelError(f"{name}: it has no labels, or was cut short; copy it again, or give --labels")
    return described or Model(name, content, alphabet, tuple(labels or ()))


def _described(content: bytes, name: str) -> Model | None:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return None
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if DESCRIPTION not in archive.namelist():
            return None
        if sum(member.file_size for member in archive.infolist()) > LARGEST_BYTES:
            raise ValueError("the zip unpacks to more than a model may hold")
        members = {member: archive.read(member) for member in archive.namelist()}
        network = content[: min(member.header_offset for member in archive.infolist())]
    description = json.loads(members.pop(DESCRIPTION))
    if description["format"] != FORMAT:
        raise ModelError(f"{name}: format {description['format']} is unknown here; upgrade Fingerspell")
    if description["network_crc32"] != zlib.crc32(network):
        raise ModelError(f"{name}: its network is damaged; copy the file again")
    return Model(
        name,
        network,
        description["alphabet"],
        tuple(description["labels"]),
        description["annotation"],
        description["threshold"],
        description["card"],
        members,
    )
