"""Compare the catalogues in appliance/locale with the messages in the code.

python -m tools.translations

It prints each missing entry, ready to paste into a catalogue and fill in, and names each faulty one.
"""

import argparse
import ast
import itertools
import string
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import polib

from appliance.translation import FOLDER

ROOT = Path(__file__).parents[1]
_FUNCTIONS = ("_", "N_", "translate", "ngettext", "pgettext")
_Key = tuple[str | None, str, str]
"""A message's context, its English, and its English plural or ""."""


def messages(paths: list[Path]) -> dict[_Key, Path]:
    """Each message, with the first file that holds it."""
    found: dict[_Key, Path] = {}
    for path in paths:
        for function, texts in _calls(path):
            if function == "ngettext" and len(texts) > 1:
                found.setdefault((None, texts[0], texts[1]), path)
            elif function == "pgettext" and len(texts) > 1:
                found.setdefault((texts[0], texts[1], ""), path)
            elif function in _FUNCTIONS[:3] and texts:
                found.setdefault((None, texts[0], ""), path)
    return found


def sources() -> list[Path]:
    paths = (path for package in ("appliance", "training") for path in (ROOT / package).rglob("*"))
    return sorted(path for path in paths if path.suffix in (".py", ".html") and _may_translate(path))


def faults(language: Path, wanted: dict[_Key, Path], optional: dict[_Key, Path]) -> Iterator[str]:
    """What is wrong with the folder of one language's catalogues."""
    translated: dict[_Key, list[str]] = {}
    for path in sorted(language.glob("*.po")):
        for entry in polib.pofile(str(path)):
            key = entry.msgctxt, entry.msgid, entry.msgid_plural
            texts = list(entry.msgstr_plural.values()) or [entry.msgstr]
            where = f"# {path.name}:{entry.linenum}: {entry.msgid!r}"
            if key not in wanted and key not in optional:
                yield f"{where} is no longer in the code"
            elif not entry.translated():
                yield f"{where} is not translated"
            elif not _fields(texts[-1]) == _fields(key[2] or key[1]) >= _fields(texts[0]):
                yield f"{where} has other fields in its translation"
            elif translated.get(key, texts) != texts:
                yield f"{where} is translated differently elsewhere; agree, or use pgettext"
            translated[key] = texts
    for (context, one, several), path in wanted.items():
        if (context, one, several) not in translated:
            forms = {0: "", 1: ""} if several else {}
            entry = polib.POEntry(msgctxt=context, msgid=one, msgid_plural=several, msgstr_plural=forms)
            yield f"# missing, from {path}\n{entry.__unicode__(0)}"


def all_faults() -> list[str]:
    wanted, optional = messages(sources()), messages([Path(argparse.__file__)])
    return [fault for language in FOLDER.iterdir() for fault in faults(language, wanted, optional)]


def _calls(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each call of a plain name in a module or template, with the texts that its arguments start with."""
    text = path.read_text("utf-8")
    calls: list[tuple[Any, Any]]
    if path.suffix == ".py":
        nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
        calls = [(getattr(node.func, "id", ""), node.args) for node in nodes]
    else:
        template = jinja2.Environment().parse(text)
        calls = [(getattr(node.node, "name", ""), node.args) for node in template.find_all(jinja2.nodes.Call)]
    for function, arguments in calls:
        values = (getattr(argument, "value", None) for argument in arguments)
        yield (
            function,
            [str(value) for value in itertools.takewhile(lambda value: isinstance(value, str), values)],
        )


def _may_translate(path: Path) -> bool:
    return path.suffix == ".html" or "appliance.translation" in path.read_text("utf-8")


def _fields(text: str) -> set[str]:
    return {field for _, field, _, _ in string.Formatter().parse(text) if field is not None}


if __name__ == "__main__":
    if report := "\n".join(all_faults()):
        print(report)
    sys.exit(bool(report))
