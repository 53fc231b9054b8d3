"""Reading and changing the station's settings."""

import importlib.util
from collections.abc import Mapping

from appliance.activities.view import Doing
from appliance.errors import SettingsError
from appliance.station.home import Home
from appliance.station.settings import Settings, as_text, clean_value, known_key, salvage_settings
from appliance.teacher.receipt import Receipt
from appliance.translation import _, spoken_language

# tomlkit, numpy and OpenCV are imported where they are needed, so that `settings get` answers at once.


def current_settings(home: Home) -> Settings:
    """As the station has them: what is damaged has its default."""
    return salvage_settings(home.settings)[0]


def activity_name(activity: str) -> str:
    """As the pupils' menu has it."""
    from appliance.screens import texts

    return texts.name(Doing(activity), spoken_language())


def change(home: Home, typed: Mapping[str, str]) -> Receipt:
    """All or none."""
    from appliance.station.settings_file import change_settings

    cleaned = {known_key(key): clean_value(key, text) for key, text in typed.items()}
    values = {key: _usable(home, key, value) for key, value in cleaned.items()}
    changed = change_settings(home, values)
    lines = [
        _("{key} is now {value}", key=key, value=as_text(value))
        if key in changed
        else _("{key} is already {value}", key=key, value=as_text(value))
        for key, value in values.items()
    ]
    return Receipt(lines, salvage_settings(home.settings)[1])


def reset(home: Home, key: str | None = None) -> Receipt:
    from appliance.station.settings_file import change_settings, reset_settings

    if key:
        change_settings(home, {key: None})
    else:
        reset_settings(home)
    line = _("{key} is back to its default", key=key) if key else _("every setting is back to its default")
    return Receipt([line], salvage_settings(home.settings)[1])


def _usable(home: Home, key: str, value: object) -> object:
    """Refuse a well-formed value that would stop this station from reading."""
    if key == "alphabet":
        from appliance.station.model_store import ModelStore

        if value not in (known := ModelStore(home.models).alphabets()):
            message = _(
                "no model reads {alphabet}; give one of {known}, or install a model",
                alphabet=value,
                known=", ".join(known),
            )
            raise SettingsError(message)
    if key == "tracker" and value == "mediapipe" and not importlib.util.find_spec("mediapipe"):
        raise SettingsError(_("the mediapipe package is not installed; keep the tracker litert"))
    if key == "camera":
        from appliance.devices.cameras import is_video, video_path

        if is_video(str(value)):
            return str(video_path(str(value)))  # absolute, since the daemon runs in another folder
    return value
