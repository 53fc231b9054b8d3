"""What is known about the public data sets: whom to credit, and what may be learned from."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class PublicSource:
    credit: str
    terms: str
    measure_only: bool = False
    not_textbook: str = ""
    """Letters that its signer forms in another way (model-labelled)."""


def public_source(signer: str) -> PublicSource | None:
    """The data set of a signer named `SOURCE/SIGNER`, if it is a public one."""
    return _sources().get(signer.partition("/")[0])


def may_teach(signer: str, label: str) -> bool:
    """Whether a model that is passed on to others may, and should, learn from this."""
    source = public_source(signer)
    return is_textbook(signer, label) and not (source and source.measure_only)


def is_textbook(signer: str, label: str) -> bool:
    """False for a letter that this signer is known to form in another way."""
    source = public_source(signer)
    return not (source and label in tuple(source.not_textbook))


@functools.cache
def _sources() -> dict[str, PublicSource]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: PublicSource(**entry) for name, entry in table.items()}
