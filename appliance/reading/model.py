"""The model file: one `.tflite` with a zip appended, which describes it. See docs/models.md."""

import functools
import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from appliance.alphabets import DEFAULT_ALPHABET, Alphabet, shipped_alphabet, shipped_names, storage
from appliance.alphabets.alphabet import LONGEST_SIGN, is_printable
from appliance.errors import ModelError
from appliance.sighting import DELETE, NOT_LETTERS
from appliance.translation import _

FORMAT = 2
DESCRIPTION = "fingerspell.json"
ANNOTATIONS = ("paper", "coloured")
LARGEST_BYTES = 128 * 2**20  # the first paper's largest network is 76 MB
PLAIN_THRESHOLD = 0.9  # a plain network is overconfident, and has no "not a letter"
INPUTS = ("crop", "pose", "features")
FIRST_TRACKER = "mediapipe-224"
"""The landmark network whose features every model of format 1 learned from."""
QUICK_TRACKER = "mediapipe-224+follower-160"
"""The same, with a small network following between held shapes. Stored models hold this name."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError, OverflowError)
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class Model:
    name: str
    """What to call it in a message: usually its file."""
    network: bytes = field(repr=False)
    """The TFLite flatbuffer, without the zip."""
    alphabet: str
    """The name of `manual_alphabet`."""
    labels: tuple[str, ...]
    annotation: str = "paper"
    threshold: float = PLAIN_THRESHOLD
    """The least score at which one frame shows a letter."""
    card: Mapping[str, Any] = field(default_factory=dict, repr=False)
    attachments: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """Further files in the zip, for training. The station ignores them."""
    own_alphabet: Alphabet | None = field(default=None, repr=False, compare=False)
    """The alphabet in its file. Plain networks and models of format 1 have none."""
    inputs: tuple[str, ...] = ()
    """What the network takes, in order, from INPUTS. Where they are not named, their shapes tell."""
    tracker: str = FIRST_TRACKER
    """The tracker that it learned from, and is fed by."""

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise ModelError(f"{self.name}: {fault}")

    @functools.cached_property
    def manual_alphabet(self) -> Alphabet:
        """Its own alphabet; or else the shipped one that it names; or else only the names of its labels."""
        if own := self.own_alphabet:
            return own if own.name == self.alphabet else replace(own, name=self.alphabet)
        if self.alphabet.lower() not in shipped_names():
            return Alphabet.bare(self.alphabet, self._letters)
        shipped = shipped_alphabet(self.alphabet.lower())
        further = tuple(label for label in self._letters if label not in shipped.letters)
        return replace(shipped, letters=shipped.letters + further) if further else shipped

    @property
    def _letters(self) -> list[str]:
        return [label for label in self.labels if label not in NOT_LETTERS]

    def _fault(self) -> str:
        if not (isinstance(self.alphabet, str) and re.fullmatch(r"\w[\w-]{0,31}", self.alphabet)):
            return _(
                "the alphabet's name {name!r} must be up to 32 letters, digits, - or _", name=self.alphabet
            )
        if len(self.labels) < 2:
            return _("a model needs at least two labels")
        for label in self.labels:
            if not is_printable(label, LONGEST_SIGN):
                return _(
                    "the label {label!r} must be 1 to {most} printable characters",
                    label=label,
                    most=LONGEST_SIGN,
                )
            if self.labels.count(label) > 1:
                return _("the label {label} appears twice", label=label)
        if self.own_alphabet and (strays := {*self._letters} - {*self.own_alphabet.letters}):
            return _("the label {label} is no letter of its alphabet", label=min(strays))
        if unknown := [name for name in self.inputs if name not in INPUTS]:
            return _("it wants the unknown input {name!r}; upgrade Fingerspell", name=unknown[0])
        if self.annotation not in ANNOTATIONS:
            return _("it wants the unknown annotation {name!r}; upgrade Fingerspell", name=self.annotation)
        if not (isinstance(self.threshold, int | float) and 0 < self.threshold < 1):
            return _("its threshold {value!r} must lie between 0 and 1", value=self.threshold)
        return "" if isinstance(self.card, Mapping) else _("its card must be a JSON object")

    def to_bytes(self) -> bytes:
        """The file's content. The same model always gives the same bytes."""
        description = {
            "format": 1,
            "alphabet": self.alphabet,
            "labels": self.labels,
            "annotation": self.annotation,
            "threshold": self.threshold,
            "network_crc32": zlib.crc32(self.network),
            "card": self.card,
        }
        members = storage.to_members(self.own_alphabet) if self.own_alphabet else {}
        # A model that says no more than format 1 can stays as it was, and is known when installed again.
        if self.own_alphabet or self.inputs or self.tracker != FIRST_TRACKER:
            description |= {
                "format": FORMAT,
                "inputs": self.inputs,
                "tracker": self.tracker,
                "members": [*members],
            }
        members = {DESCRIPTION: json.dumps(description, ensure_ascii=False, indent=1).encode(), **members}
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
    return DELETE if label == "DEL" else label


def parse_labels(text: str, known: Iterable[str] = ()) -> tuple[str, ...]:
    """Labels as people type them: `A,B,CH` with commas, semicolons or spaces, or run together as `ABC`.

    In a run, each character is a label, but for the longer names that are `known`.
    """
    text = unicodedata.normalize("NFC", text.strip())
    if re.search(r"[\s,;]", text):
        return tuple(clean_label(part) for part in re.split(r"[\s,;]+", text) if part)
    names = map(re.escape, sorted({*known, *NOT_LETTERS}, key=len, reverse=True))
    return tuple(map(clean_label, re.findall("|".join([*names, "."]), text, re.IGNORECASE)))


def load_model(path: Path, labels: Sequence[str] | None = None, alphabet: str = DEFAULT_ALPHABET) -> Model:
    """Read a model file. `labels` and `alphabet` describe a plain one that does not describe itself."""
    try:
        with path.open("rb") as file:
            too_large = file.seek(0, io.SEEK_END) > LARGEST_BYTES
            file.seek(0)
            content = b"" if too_large else file.read(LARGEST_BYTES)
    except OSError as error:
        raise ModelError(
            _("{path}: {cause}; give the path of a .tflite file", path=path, cause=error.strerror or error)
        ) from error
    if too_large:
        raise ModelError(
            _("{path}: larger than {most} MB, the limit for a model", path=path, most=LARGEST_BYTES // 2**20)
        )
    return parse_model(content, str(path), labels, alphabet)


def parse_model(
    content: bytes, name: str, labels: Sequence[str] | None = None, alphabet: str = DEFAULT_ALPHABET
) -> Model:
    if content[4:8] != b"TFL3":
        raise ModelError(_("{name}: not a TFLite model; give a .tflite file", name=name))
    try:
        described = _described(content, name)
    except (*_DAMAGE, *_MISSHAPEN) as error:
        raise ModelError(_("{name}: its description is damaged; copy the file again", name=name)) from error
    if described and labels and tuple(labels) != described.labels:
        raise ModelError(_("{name}: it has labels of its own; leave out --labels", name=name))
    if not described and not labels:
        raise ModelError(
            _("{name}: it has no labels, or was cut short; copy it again, or give --labels", name=name)
        )
    return described or Model(name, content, alphabet, tuple(labels or ()))


def with_alphabet(content: bytes, name: str, alphabet: Alphabet) -> Model:
    """The model in a file, with another alphabet. The one that it had is not read."""
    if not (model := _described(content, name, alphabet)):
        raise ModelError(f"{name}: it does not describe itself; give a model that Fingerspell trained")
    return model


def _described(content: bytes, name: str, alphabet: Alphabet | None = None) -> Model | None:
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
    if description["format"] not in (1, FORMAT):
        raise ModelError(
            _(
                "{name}: format {number} is unknown here; upgrade Fingerspell",
                name=name,
                number=description["format"],
            )
        )
    if description["network_crc32"] != zlib.crc32(network):
        raise ModelError(_("{name}: its network is damaged; copy the file again", name=name))
    carried = {path: members.pop(path) for path in list(members) if path.startswith(storage.FOLDER)}
    if {*description.get("members", ())} - {*carried}:
        raise ValueError("the zip has lost a member")
    if carried and not alphabet:
        alphabet = storage.from_members(description["alphabet"], carried)
    named = (tuple(description["inputs"]), str(description["tracker"])) if description["format"] > 1 else ()
    return Model(
        name,
        network,
        description["alphabet"],
        tuple(description["labels"]),
        description["annotation"],
        description["threshold"],
        description["card"],
        members,
        alphabet,
        *named,
    )
