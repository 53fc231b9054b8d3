import concurrent.futures
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.errors import SettingsError
from appliance.station.home import Home
from appliance.station.settings import (
    KEYS,
    LiveSettings,
    Settings,
    as_text,
    clean_value,
    default_threads,
    load_settings,
    salvage_settings,
)
from appliance.station.settings_file import change_settings

FIRST_RELEASE = Path(__file__).with_name("fixtures") / "settings-1.toml"
ALL_SET = Settings(
    alphabet="asl",
    language="es",
    activity="quiz",
    gestures=True,
    speech=True,
    speech_device="sysdefault:CARD=Headphones",
    idle_seconds=45,
    camera="usb",
    rotation=270,
    displays=("oled", "hdmi", "page"),
    oled_controller="sh1106",
    oled_bus=3,
    oled_address=0x3D,
    oled_rotation=180,
    framebuffer="/dev/fb1",
    page_port=9000,
    buttons=(17, 27, 22),
    tracker="mediapipe",
    threads=2,
)


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path))
    return Home.at(tmp_path)


def test_the_first_releases_file_opens_whole():
    assert load_settings(FIRST_RELEASE) == ALL_SET


def test_no_file_means_the_defaults(home):
    assert load_settings(home.settings) == Settings()


def test_a_file_from_notepad_reads_the_same(home):
    home.settings.write_bytes(FIRST_RELEASE.read_text().replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert load_settings(home.settings) == ALL_SET


def test_letter_case_dashes_and_quoted_numbers_do_not_matter(home):
    home.settings.write_text(
        'Alphabet = " AＳL"\nidle-seconds = "45"\nspeech = "Sí"\ndisplays = "OLED; hdmi"'
    )
    assert load_settings(home.settings) == Settings(
        "asl", idle_seconds=45, speech=True, displays=("oled", "hdmi")
    )


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b'alfabet = "asl"', "'alfabet'; did you mean alphabet"),
        (b"[station]\nrotation = 90", "unknown setting 'station'"),
        (b"rotation = 45", "rotation cannot be '45'; give one of 0, 90, 180, 270"),
        (b"threads = true", "threads cannot be"),
        (b"idle_seconds = 1.5", "a whole number"),
        (b'displays = ["lcd"]', "a list of auto, oled"),
        (b"buttons = [2, 3, 4]", "from 4 to 27"),
        (b"buttons = [17, 17, 22]", "three different"),
        (b"rotation = 0\nRotation = 90", "set twice"),
        (b"\nalphabet = asl", "line 2"),
        ("rotation = 90".encode("utf-16"), "save it again as UTF-8"),
        (b"\0" * 100, "line 1"),
        (b"a = " + b"[" * 5000, "settings reset"),
        (b"#" * 100_000, "not a settings file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(fingerspell, home, content, named):
    home.settings.write_bytes(content)
    status, out, error = fingerspell("settings", "get")
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert str(home.settings) in error
    assert named in error


@pytest.mark.parametrize("key", KEYS)
def test_what_get_prints_set_takes(key):
    for settings in (Settings(), ALL_SET):
        assert clean_value(key, as_text(getattr(settings, key))) == getattr(settings, key)


@given(
    st.sampled_from(KEYS),
    st.recursive(
        st.text() | st.integers() | st.floats() | st.booleans() | st.dates(), st.lists, max_leaves=4
    ),
)
def test_any_value_is_cleaned_for_good_or_refused_in_one_line(key, value):
    try:
        cleaned = clean_value(key, value)
    except SettingsError as error:
        assert key in str(error)
        assert "\n" not in str(error)
    else:
        assert type(cleaned) is type(getattr(Settings(), key))
        assert clean_value(key, cleaned) == cleaned


def test_one_slip_keeps_the_rest_and_what_was_running(home):
    home.settings.write_text('rotation = 90\nalphabet = "asl"')
    live = LiveSettings(home.settings, {"threads": "2"})
    home.settings.write_text('rotation = 95\nlanguage = "en"')
    live.refresh()
    assert live.current == Settings(rotation=90, language="en", threads=2)
    home.settings.write_text("rotation = ")
    live.refresh()
    assert live.current == Settings(rotation=90, language="en", threads=2)
    assert live.problems
    home.settings.unlink()
    live.refresh()
    assert (live.current, live.problems) == (Settings(threads=2), [])


def test_set_keeps_the_teachers_comments_and_says_when_nothing_changes(fingerspell, home):
    home.settings.write_text('# Salón 3\nAlphabet = "lsm"  # for now\n')
    assert fingerspell("settings", "set", "alphabet", "ASL")[:2] == (0, "alphabet is now asl\n")
    assert home.settings.read_text() == '# Salón 3\nAlphabet = "asl"  # for now\n'
    stamp = home.settings.stat().st_ino
    assert "already" in fingerspell("settings", "set", "alphabet", "asl")[1]
    assert home.settings.stat().st_ino == stamp
    assert fingerspell("settings", "set", "displays", "auto,", "page")[0] == 0
    assert fingerspell("settings", "get", "displays")[1] == "auto,page\n"
    assert json.loads(fingerspell("settings", "get", "--json")[1])["alphabet"] == "asl"


@pytest.mark.parametrize(
    ("key", "value", "named"),
    [
        ("rotation", "45", "0, 90, 180, 270"),
        ("alphabet", "bsl", "lsm, asl"),
        ("camera", "picam", "auto, pi, usb"),
        ("colour", "red", "unknown setting 'colour'"),
        ("speech_device", 'x"\nalphabet = "asl', "speech_device cannot be"),
    ],
)
def test_set_refuses_a_bad_value_and_changes_nothing(fingerspell, home, key, value, named):
    status, _, error = fingerspell("settings", "set", key, value)
    assert status == 1
    assert named in error
    assert not home.settings.exists()


def test_quotes_and_backslashes_stay_text(fingerspell, home):
    fingerspell("settings", "set", "speech_device", text := 'a"b\\n #ñ')
    assert load_settings(home.settings) == Settings(speech_device=text)


def test_a_damaged_file_can_be_mended_without_an_editor(fingerspell, home):
    home.settings.write_text('rotation = 45\nalfabet = "asl"\nthreads = true\n')
    assert "alfabet" in fingerspell("settings", "set", "rotation", "90")[2]
    fingerspell("settings", "set", "threads", default_threads())
    assert fingerspell("settings", "reset", "alfabet")[::2] == (0, "")
    assert load_settings(home.settings) == Settings(rotation=90)
    home.settings.write_text("rotation = = 90")
    assert fingerspell("settings", "set", "rotation", "90")[0] == 1
    assert fingerspell("settings", "reset")[0] == 0
    assert load_settings(home.settings) == Settings()
    assert home.settings.with_suffix(".toml.old").read_text() == "rotation = = 90"


def test_changes_made_at_once_are_all_kept_and_always_readable(home):
    def change(key):
        change_settings(home, {key: getattr(ALL_SET, key)})
        return salvage_settings(home.settings)[1]

    with concurrent.futures.ThreadPoolExecutor(len(KEYS)) as pool:
        assert not any(pool.map(change, KEYS))
    assert load_settings(home.settings) == ALL_SET


def test_only_the_group_may_change_a_setting(fingerspell, home, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anywhere
    status, _, error = fingerspell("settings", "set", "rotation", "90")
    assert status == 1
    assert "only the group" in error
    assert not home.settings.exists()


@pytest.mark.parametrize("command", ["settings get", "settings set rotation 90", "status"])
def test_commands_that_need_no_networks_do_not_load_them(home, command):
    program = f"from appliance.commands import main; import sys; main({command.split()}); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert not {"cv2", "ai_edge_litert", "numpy"} & set(modules.split())


def test_the_manual_lists_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    for key in KEYS:
        default = "All cores but one" if key == "threads" else f"`{as_text(getattr(Settings(), key))}` |"
        assert f"| `{key}` | {default}" in manual


@pytest.mark.parametrize(("cores", "threads"), [(1, 1), (2, 1), (4, 3), (16, 3)])
def test_the_networks_leave_a_core_free(monkeypatch, cores, threads):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(cores), raising=False)
    assert default_threads() == threads
