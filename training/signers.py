"""Matching the names that a user gives, to `train` or `evaluate`, with the signers in the data."""

from collections.abc import Collection, Iterable

from appliance.errors import FingerspellError
from appliance.reading.model import clean_label
from training.sources import left_out

ROLES = ("test", "tune", "conditions")
"""The names that stand for groups of the public data's signers, in `left_out.toml`."""
_CROWDS = ("MIXED", "MANY", "UNKNOWN")  # folders that may hold anyone in their source


def split_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def with_roles(names: Iterable[str], groups: Collection[str]) -> list[str]:
    """The names, with each role replaced by those who have it in these groups of `left_out.toml`."""
    return [
        member
        for name in names
        for member in (
            [each for group in groups for each in left_out(group, name.lower())]
            if name.lower() in ROLES
            else [name]
        )
    ]


def check_names(names: Iterable[str], signers: Collection[str]) -> None:
    """Refuse a name that matches nobody. Its signer would be learned from, and then pass for a stranger."""
    for name in names:
        if name.lower() not in ROLES and not any(same_signer(name, signer) for signer in signers):
            examples = ", ".join(sorted(signers)[:3])
            raise FingerspellError(f"{name}: no such signer in the data; give names like {examples}")


def same_signer(first: str, second: str) -> bool:
    """Names depend on the folder that was given, so `itesm/s01` is also `s01`, and is part of `itesm`."""
    short, long = sorted((_path(first), _path(second)), key=len)
    return short in long


def may_include(signer: str, name: str) -> bool:
    """Whether the pictures filed under `signer` are, or could be, of the person named."""
    source = signer.rpartition("/")[0]
    return same_signer(signer, name) or (is_crowd(signer) and bool(source) and same_signer(source, name))


def may_be_left_out(signer: str, roles: Iterable[str], groups: Collection[str]) -> bool:
    """Whether the photos filed under `signer` could show someone who has one of those roles."""
    return any(may_include(signer, name) for name in with_roles(roles, groups))


def is_crowd(signer: str) -> bool:
    return _path(signer).split("/")[-2] in _CROWDS


def _path(signer: str) -> str:
    return f"/{clean_label(signer).strip('/')}/"
