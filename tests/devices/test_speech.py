"""The real espeak-ng and aplay; ALSA's file plug-in stands in for the sound card."""

import shutil
import subprocess

import pytest

from appliance.devices import speech
from tests.devices.fakes import wait_for

pytestmark = pytest.mark.skipif(
    not (shutil.which("espeak-ng") and shutil.which("aplay")), reason="needs espeak-ng and alsa-utils"
)


@pytest.fixture(autouse=True)
def sound_cards(tmp_path, monkeypatch):
    """Not those of the machine that runs the tests."""
    monkeypatch.setattr(speech, "SOUND_CARDS", tmp_path / "cards")


def samples(text, voice):
    command = ["espeak-ng", "-v", voice, "-s", str(speech.WORDS_A_MINUTE), "--stdout", "--", text]
    return subprocess.run(command, capture_output=True, check=True).stdout[44:].rstrip(b"\0")


@pytest.mark.parametrize(
    ("word", "language", "text", "voice"),
    [("NIÑO", "es", "niño", "es-419"), ("US", "en", "us", "en-us"), ("--HELP", "en", "--help", "en-us")],
)
def test_a_word_reaches_the_card_as_a_word_in_its_language(tmp_path, word, language, text, voice):
    card = tmp_path / "card.raw"
    speaker = speech.Speaker(f"file:FILE={card},FORMAT=raw")
    speaker.say(word, language)
    expected = samples(text, voice)
    assert len(expected) > 5000
    wait_for(lambda: card.exists() and card.read_bytes().startswith(expected))
    speaker.close()


def test_a_missing_card_is_named_once_and_speech_returns_with_it(tmp_path, caplog):
    card = tmp_path / "absent" / "card.raw"
    speaker = speech.Speaker(f"file:FILE={card},FORMAT=raw")
    for _ in range(100):
        speaker.say("HOLA", "es")
    wait_for(lambda: speaker.fault)
    assert str(card) in speaker.fault and "aplay -L" in speaker.fault
    card.parent.mkdir()
    speaker.say("HOLA", "es")
    wait_for(lambda: not speaker.fault)
    speaker.close()
    assert len(caplog.records) == 1


def test_check_names_a_missing_card_or_program(monkeypatch, tmp_path):
    assert speech.check("null") == ""
    assert "'sysdefault:CARD=Absent'" in speech.check("sysdefault:CARD=Absent")
    (tmp_path / "espeak-ng").symlink_to(shutil.which("espeak-ng"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install alsa-utils" in speech.check("null")
    (tmp_path / "espeak-ng").unlink()
    assert "apt install espeak-ng" in speech.check("null")


@pytest.mark.parametrize(("cards", "silent_seconds"), [("0 [vc4hdmi0]: vc4-hdmi", 2), ("0 [Headphones]", 0)])
def test_a_television_gets_silence_to_swallow_before_the_word(tmp_path, cards, silent_seconds):
    speech.SOUND_CARDS.write_text(cards)
    card = tmp_path / "card.raw"
    speaker = speech.Speaker(f"file:FILE={card},FORMAT=raw")
    speaker.say("HOLA", "es")
    expected = bytes(silent_seconds * 2 * 22050) + samples("hola", "es-419")
    wait_for(lambda: card.exists() and card.read_bytes().startswith(expected))
    speaker.close()
