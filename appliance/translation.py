"""Every text that is translated goes through gettext, here. The code holds the English.

A language is a folder of `.po` files in `locale/`. They are read as they are, so there is no compiled copy
to go stale. `python -m tools.translations` lists what they lack.
"""

import contextlib
import functools
import gettext
import io
import os
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

FOLDER = Path(__file__).with_name("locale")
LANGUAGES = ("es", "en")
_spoken: ContextVar[str] = ContextVar("language", default="en")


def _(message: str, /, **values: object) -> str:
    """The message in the language being spoken, with `values` in its {fields}."""
    return translate(message, _spoken.get(), **values)


def N_(message: str) -> str:
    """Marks a message in a table, which is translated when it is used."""
    return message


def translate(message: str, language: str, /, **values: object) -> str:
    text = message and _translations(language).gettext(message)
    return text.format(**values) if values else text


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which is also the field {count}."""
    return _translations(_spoken.get()).ngettext(one, several, count).format(count=count, **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For English that is translated differently in different places."""
    return _translations(_spoken.get()).pgettext(context, message).format(**values)


def spoken_language() -> str:
    return _spoken.get()


@contextlib.contextmanager
def speaking(language: str) -> Iterator[None]:
    """Choose the language of `_` for this thread. It is English until chosen."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def locale_language() -> str:
    """The first of our languages that the user's locale asks for, by gettext's variables; else English."""
    names = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return next((name[:2] for name in names.split(":") if name[:2] in LANGUAGES), "en")


@functools.cache
def _translations(language: str) -> gettext.NullTranslations:
    translations = gettext.NullTranslations()
    for path in sorted(FOLDER.glob(f"{language}/*.po")):
        import polib  # English never pays for it

        translations.add_fallback(gettext.GNUTranslations(io.BytesIO(polib.pofile(str(path)).to_binary())))
    return translations
