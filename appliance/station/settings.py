"""The settings: one optional TOML file of flat keys. See docs/settings.md."""

import dataclasses
import difflib
import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from appliance import files
from appliance.activities.view import ACTIVITIES
from appliance.errors import SettingsError
from appliance.translation import LANGUAGES, _, locale_language

DISPLAYS = ("auto", "oled", "hdmi", "page", "terminal")
LARGEST_BYTES = 64 * 1024  # every key with a paragraph of comment is a tenth of this
_YES = ("true", "on", "yes", "si", "sí", "verdadero", "1")
_NO = ("false", "off", "no", "falso", "0")
# What a teacher may type in Spanish. It is understood in any locale, and stored in English.
_SPANISH_KEYS = {
    "alfabeto": "alphabet",
    "idioma": "language",
    "actividad": "activity",
    "piel": "skin",
    "gestos": "gestures",
    "voz": "speech",
    "camara": "camera",
    "cámara": "camera",
    "rotacion": "rotation",
    "rotación": "rotation",
    "pantallas": "displays",
    "botones": "buttons",
}
_SPANISH_VALUES = {
    "libre": "free",
    "deletreo libre": "free",
    "aprender": "learn",
    "repaso": "quiz",
    "palabras": "words",
    "leer": "read",
    "lectura": "read",
    "español": "es",
    "espanol": "es",
    "inglés": "en",
    "ingles": "en",
    "página": "page",
    "pagina": "page",
}

# A rule takes a value from TOML, or text as typed, and returns it clean. Its ValueError says what it takes.
Rule = Callable[[object], Any]


def english_value(text: str) -> str:
    typed = unicodedata.normalize("NFC", text.strip().lower())
    return _SPANISH_VALUES.get(typed, typed)


def _one_of(*choices: object) -> Rule:
    by_text = {str(choice): choice for choice in choices}

    def rule(value: object) -> object:
        if (text := english_value(str(value))) not in by_text:
            raise ValueError(_("one of {choices}", choices=", ".join(by_text)))
        return by_text[text]

    return rule


def _switch(value: object) -> bool:
    if (text := str(value).strip().lower()) not in _YES + _NO:
        raise ValueError(_("true or false"))
    return text in _YES


def _whole(least: int, most: int) -> Rule:
    def rule(value: object) -> int:
        digits = re.fullmatch(r"(0x[0-9a-f]{1,4})|([0-9]{1,9})", str(value).strip().lower())
        if not digits or not least <= (number := int(digits[0], 16 if digits[1] else 10)) <= most:
            raise ValueError(_("a whole number from {least} to {most}", least=least, most=most))
        return number

    return rule


def _text(value: object) -> str:
    if type(value) not in (str, int) or not (text := str(value).strip()) or not text.isprintable():
        raise ValueError(_("a name or a path"))
    return text


def _alphabet(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"\w[\w-]{0,31}", value.strip()):
        raise ValueError(_("an alphabet that `fingerspell model list` shows"))
    return unicodedata.normalize("NFKC", value.strip()).lower()


def _items(value: object) -> list[object]:
    """A TOML array, or a list as typed: `a,b`, `a b`, `["a", "b"]` or `none`."""
    if isinstance(value, list | tuple):
        return list(value)
    words = re.findall(r"""[^\s,;\[\]"']+""", str(value).lower())
    return [] if words in (["none"], ["off"], ["false"], ["ninguno"], ["ninguna"]) else list(words)


def _displays(value: object) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(map(_one_of(*DISPLAYS), _items(value))))
    except ValueError:
        raise ValueError(_("a list of {choices}", choices=", ".join(DISPLAYS))) from None


def _pins(value: object) -> tuple[int, ...]:
    """GPIO 2 and 3 are the OLED's."""
    wanted = _("none, or three different GPIO numbers from 4 to 27, such as 17,27,22")
    try:
        pins = tuple(map(_whole(4, 27), _items(value)))
    except ValueError:
        raise ValueError(wanted) from None
    if pins and not len(pins) == len(set(pins)) == 3:
        raise ValueError(wanted)
    return pins


def default_threads() -> int:
    """All the cores but one, which is left to the camera and the screens, and at most a Pi 4's three."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(3, cores - 1))


def _setting(default: object, rule: Rule) -> Any:
    return dataclasses.field(default=default, metadata={"rule": rule})


@dataclass(frozen=True)
class Settings:
    alphabet: str = _setting("lsm", _alphabet)
    """The teacher's alphabet, to which an idle station returns."""
    language: str = _setting("auto", _one_of("auto", *LANGUAGES))
    """With `auto`, screens and reports follow the alphabet, and commands the locale."""
    activity: str = _setting("free", _one_of(*ACTIVITIES))
    skin: int = _setting(3, _whole(1, 6))
    """The drawn hand's tone, from light to dark, for whoever has not chosen one."""
    gestures: bool = _setting(False, _switch)
    """Whether the SPACE and DELETE gestures count."""
    speech: bool = _setting(False, _switch)
    speech_device: str = _setting("default", _text)
    """An ALSA name, as `aplay -L` lists them."""
    idle_seconds: int = _setting(120, _whole(1, 86400))
    """How long without a hand or a button before the station rests."""
    camera: str = _setting("auto", _text)
    """Any name that `devices.cameras.open_camera` takes."""
    rotation: int = _setting(0, _one_of(0, 90, 180, 270))
    """Degrees clockwise that turn the camera's picture upright."""
    displays: tuple[str, ...] = _setting(("auto",), _displays)
    """`auto` is the OLED and HDMI on a station, and the page and the terminal elsewhere."""
    oled_controller: str = _setting("ssd1306", _one_of("ssd1306", "sh1106"))
    oled_bus: int = _setting(1, _whole(0, 255))
    oled_address: int = _setting(0x3C, _whole(0x08, 0x77))
    oled_rotation: int = _setting(0, _one_of(0, 180))
    framebuffer: str = _setting("/dev/fb0", _text)
    page_port: int = _setting(8321, _whole(0, 65535))
    """On loopback; 0 takes any free one. The installed service has no network, and uses a Unix socket."""
    buttons: tuple[int, ...] = _setting((), _pins)
    """The GPIO numbers of the left, middle and right buttons, or none."""
    tracker: str = _setting("litert", _one_of("litert", "float", "mediapipe"))
    threads: int = _setting(default_threads(), _whole(1, 16))
    """For each network."""


_RULES: dict[str, Rule] = {field.name: field.metadata["rule"] for field in dataclasses.fields(Settings)}
KEYS = tuple(_RULES)


def clean_key(key: str) -> str:
    """A key in any letter case, with - or _."""
    name = key.strip().lower().replace("-", "_")
    return _SPANISH_KEYS.get(name, name)


def known_key(key: str) -> str:
    if (name := clean_key(key)) in _RULES:
        return name
    near = difflib.get_close_matches(name, KEYS, n=1)
    advice = (
        _("did you mean {key}?", key=near[0]) if near else _("`fingerspell settings get` lists the settings")
    )
    raise SettingsError(_("unknown setting {key!r}; {advice}", key=key[:40], advice=advice))


def clean_value(key: str, value: object) -> Any:
    """The value as `Settings` holds it, from TOML or from text as typed."""
    key = known_key(key)
    try:
        return _RULES[key](value)
    except ValueError as error:
        message = _("{key} cannot be {value!r}; give {wanted}", key=key, value=str(value)[:40], wanted=error)
        raise SettingsError(message) from None


def read_text(path: Path) -> str:
    """The file's text, which is empty when there is no file."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_BYTES + 1)
        if len(content) > LARGEST_BYTES:
            raise SettingsError(
                _(
                    "{path}: over {most} KB, so not a settings file; replace it",
                    path=path,
                    most=LARGEST_BYTES // 1024,
                )
            )
        return content.decode("utf-8-sig")
    except FileNotFoundError:
        return ""
    except OSError as error:
        message = _(
            "{path}: {cause}; make it a file that the station can read", path=path, cause=error.strerror
        )
        raise SettingsError(message) from error
    except UnicodeDecodeError as error:
        raise SettingsError(_("{path}: not UTF-8 text; save it again as UTF-8", path=path)) from error


def read_table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        advice = _('write each line as key = "value", or run `fingerspell settings reset`')
        raise SettingsError(f"{path}: {error}; {advice}") from error


def salvage_settings(path: Path, fallback: Settings | None = None) -> tuple[Settings, list[str]]:
    """All that is sound in the file, and a line about each part that is not.

    What is damaged keeps its value in `fallback`, so one slip does not undo a running station's setup.
    """
    fallback = fallback or Settings()
    try:
        table = read_table(path)
    except SettingsError as error:
        return fallback, [str(error)]
    values: dict[str, Any] = {}
    problems = []
    for key, value in table.items():
        name = clean_key(key)
        try:
            if name in values:
                raise SettingsError(_("{key} is set twice; remove one", key=name))
            values[name] = clean_value(key, value)
        except SettingsError as error:
            problems.append(f"{path}: {error}")
            if name in _RULES:
                values.setdefault(name, getattr(fallback, name))
    return Settings(**values), problems


def load_settings(path: Path) -> Settings:
    """The file's settings, or the defaults when there is no file. Raises on its first fault."""
    settings, problems = salvage_settings(path)
    if problems:
        raise SettingsError(problems[0])
    return settings


def teachers_language(path: Path) -> str:
    """That of the commands: `FINGERSPELL_LANGUAGE`, or else the setting, or else the locale's."""
    chosen = os.environ.get("FINGERSPELL_LANGUAGE") or salvage_settings(path)[0].language
    return chosen if chosen in LANGUAGES else locale_language()


def overridden(settings: Settings, values: Mapping[str, object]) -> Settings:
    """The settings with checked values, such as a command line's, laid over them. None changes nothing."""
    given = {key: clean_value(key, value) for key, value in values.items() if value is not None}
    return dataclasses.replace(settings, **given)


class LiveSettings:
    """The file's settings as it changes, with `overrides` laid over them. A damaged file never raises."""

    def __init__(self, path: Path | None, overrides: Mapping[str, object] | None = None) -> None:
        self.problems: list[str] = []
        self._path = path
        self._overrides = overrides or {}
        self._stamp: object = None
        self._stored = Settings()
        self.current = overridden(self._stored, self._overrides)
        self.refresh()

    def refresh(self) -> None:
        """Costs one `stat` while the file stays the same."""
        if self._path is None:
            return
        if (stamp := files.stamp(self._path)) != self._stamp:
            self._stamp = stamp
            self._stored, self.problems = salvage_settings(self._path, self._stored)
            self.current = overridden(self._stored, self._overrides)


def as_text(value: object) -> str:
    """A value as `settings set` takes it."""
    if isinstance(value, tuple):
        return ",".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)
