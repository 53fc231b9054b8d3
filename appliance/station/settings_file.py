"""Changing the settings file. Its comments and layout are kept, and every change is all or nothing."""

from collections.abc import Mapping

import tomlkit

from appliance import files
from appliance.station.home import Home
from appliance.station.settings import clean_key, clean_value, known_key, read_table, read_text


def change_settings(home: Home, values: Mapping[str, object]) -> set[str]:
    """Check and store the values; None takes a key out of the file. Returns the keys that changed."""
    cleaned = {
        clean_key(key): None if value is None else clean_value(key, value) for key, value in values.items()
    }
    with home.changing():
        stored = read_table(home.settings)
        document = tomlkit.parse(read_text(home.settings))
        changed = set()
        for key, value in cleaned.items():
            spellings = [name for name in stored if clean_key(name) == key]
            if value is None and not spellings:
                known_key(key)
            wanted = [] if value is None else [list(value) if isinstance(value, tuple) else value]
            if repr([stored[name] for name in spellings]) == repr(wanted):  # since True == 1
                continue
            changed.add(key)
            for name in spellings[len(wanted) :]:
                del document[name]
            if wanted:
                document[spellings[0] if spellings else key] = wanted[0]
        if changed:
            files.write_atomically(home.settings, tomlkit.dumps(document).encode())
    return changed


def reset_settings(home: Home) -> None:
    """Go back to the defaults. The file, damaged or not, is kept beside as `settings.toml.old`."""
    with home.changing():
        if home.settings.exists():
            files.rename(home.settings, home.settings.with_suffix(".toml.old"))
