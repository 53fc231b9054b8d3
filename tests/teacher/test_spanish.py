import json

import pytest

from appliance.commands import main

COMMANDS = "console doctor status settings model words plan pupils report backup restore merge room"


@pytest.fixture(autouse=True)
def mexican_locale(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "FINGERSPELL_LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "es_MX.UTF-8")


def test_the_setting_comes_before_the_locale_and_the_variable_before_both(fingerspell, monkeypatch):
    assert fingerspell("settings", "set", "activity", "Aprender")[1] == "activity ahora es learn\n"
    assert "no está en la lista" in fingerspell("pupils", "erase", "Ana")[2]
    assert "No existe el archivo" in fingerspell("words", "set", "nada.txt")[2]
    assert json.loads(fingerspell("model", "list", "--json")[1])[0]["state"] == "in use"
    fingerspell("settings", "set", "idioma", "inglés")
    assert "no such pupil" in fingerspell("pupils", "erase", "Ana")[2]
    monkeypatch.setenv("FINGERSPELL_LANGUAGE", "es")
    assert "no está en la lista" in fingerspell("pupils", "erase", "Ana")[2]


@pytest.mark.parametrize("command", ["", *COMMANDS.split(), "model install", "pupils add", "words set"])
def test_help_is_in_spanish(capsys, command):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    text = capsys.readouterr().out
    assert text.startswith("uso: ")
    assert not {"the", "and", "of", "options:", "FILE"} & {*text.split()}


def test_a_slip_on_the_command_line_is_explained_in_spanish(capsys):
    with pytest.raises(SystemExit):
        main(["pupils", "import"])
    assert "faltan estos argumentos: ARCHIVO" in capsys.readouterr().err


def test_doctor_speaks_spanish(fingerspell, tmp_path):
    fingerspell("settings", "set", "displays", "ninguna")
    fingerspell("settings", "set", "camera", "drawn:A")
    assert "bien  tarjeta     tiene espacio\n" in fingerspell("doctor")[1]


def test_the_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.startswith("fingerspell 0.")
