"""Compare the catalogues in appliance/locale with the messages in the code.

python -m tools.translations

It prints each missing entry, ready to paste into a catalogue and fill in, and names each faulty one.
"""

import argparse
import string
import sys
from collections.abc import Iterator
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

from appliance.translation import FOLDER

ROOT = Path(__file__).parents[1]
_KEYWORDS = {"_": None, "N_": None, "translate": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
_EXTRACTORS = {".py": "python", ".html": "jinja2.ext:babel_extract"}
_Key = tuple[str | None, str, str]
"""A message's context, its English, and its English plural or ""."""


def messages(paths: list[Path]) -> dict[_Key, Path]:
    """Each message, with the first file that holds it."""
    found: dict[_Key, Path] = {}
    for path in paths:
        for *_, text, _comments, context in extract_from_file(_EXTRACTORS[path.suffix], path, _KEYWORDS):
            one, several = (text, "") if isinstance(text, str) else text
            found.setdefault((context, one, several), path)
    return found


def sources() -> list[Path]:
    paths = (path for package in ("appliance", "training") for path in (ROOT / package).rglob("*"))
    return sorted(path for path in paths if path.suffix in _EXTRACTORS and _may_translate(path))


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


def _may_translate(path: Path) -> bool:
    return path.suffix == ".html" or "appliance.translation" in path.read_text("utf-8")


def _fields(text: str) -> set[str]:
    return {field for _, field, _, _ in string.Formatter().parse(text) if field is not None}


if __name__ == "__main__":
    if report := "\n".join(all_faults()):
        print(report)
    sys.exit(bool(report))
