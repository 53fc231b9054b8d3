"""Saying words aloud through espeak-ng and ALSA."""

import collections
import contextlib
import io
import logging
import subprocess
import threading
import wave
from pathlib import Path

from appliance.translation import _

VOICES = {"es": "es-419", "en": "en-us"}
WORDS_A_MINUTE = 140  # espeak-ng's 175 is hurried for a child
TIMEOUT_SECONDS = 10.0
LEAD_IN_SECONDS = 2.0  # televisions are reported to drop the first 1 to 2 s of a new HDMI sound stream
LONGEST_WORD = 64  # letters; more than this could not be said within the timeout
SOUND_CARDS = Path("/proc/asound/cards")
_PACKAGES = {"espeak-ng": "espeak-ng", "aplay": "alsa-utils"}

log = logging.getLogger(__name__)


class Speaker:
    """Speaks on a thread of its own, so a missing or stuck sound card costs nothing but the sound."""

    def __init__(self, device: str = "default") -> None:
        self.fault = ""
        """Why the last word was not heard, or ""."""
        self._device = device
        self._waiting: collections.deque[tuple[str, str]] = collections.deque(
            maxlen=2
        )  # late speech confuses
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._speak, name="speech", daemon=True)
        self._thread.start()

    def say(self, word: str, language: str) -> None:
        """Queue a word in a language such as "es". Never blocks or raises."""
        with self._changed:
            self._waiting.append((word, language))
            self._changed.notify()

    def close(self) -> None:
        """Drop the words that wait, without waiting for the one being said."""
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _speak(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                word, language = self._waiting.popleft()
            fault = _play(word, language, self._device)
            if fault and fault != self.fault:
                log.warning("%s", fault)
            self.fault = fault


def check(device: str = "default") -> str:
    """Play a moment of silence; returns what is wrong and how to mend it, or ""."""
    return _play(".", "en", device)


def _play(word: str, language: str, device: str) -> str:
    # In capitals, espeak-ng spells out words such as US. Its own player hides a bad device, so aplay plays.
    text = word.lower()[:LONGEST_WORD].encode() + b"\n"
    voice = ["-v", VOICES.get(language, language.lower()), "-s", str(WORDS_A_MINUTE)]
    program = "espeak-ng"
    try:
        sound = _run([program, *voice, "-b", "1", "--stdin", "--stdout"], text)
        program = "aplay"
        if _may_be_television(device):
            sound = _after_silence(sound)
        _run([program, "--quiet", f"--device={device}"], sound)
    except FileNotFoundError:
        return _(
            "speech: {program} is missing; run `sudo apt install {package}`",
            program=program,
            package=_PACKAGES[program],
        )
    except (OSError, ValueError, EOFError, wave.Error, subprocess.SubprocessError):
        if program == "aplay":
            return _(
                "speech: cannot play on the sound device {device!r}; choose one that `aplay -L` lists",
                device=device,
            )
        return _("speech: espeak-ng failed; run `sudo apt reinstall espeak-ng-data`")
    return ""


def _may_be_television(device: str) -> bool:
    """A device that names no card may lead to any of them."""
    with contextlib.suppress(OSError):
        device = device if "CARD=" in device else f"{device} {SOUND_CARDS.read_text()}"
    return "hdmi" in device.lower()


def _after_silence(sound: bytes) -> bytes:
    padded = io.BytesIO()
    with wave.open(io.BytesIO(sound)) as spoken, wave.open(padded, "wb") as written:
        written.setparams(spoken.getparams()._replace(nframes=0))  # a piped header gives no true length
        frame_bytes = spoken.getsampwidth() * spoken.getnchannels()
        written.writeframes(bytes(round(LEAD_IN_SECONDS * spoken.getframerate()) * frame_bytes))
        written.writeframes(spoken.readframes(len(sound)))
    return padded.getvalue()


def _run(command: list[str], given: bytes) -> bytes:
    return subprocess.run(
        command, input=given, capture_output=True, timeout=TIMEOUT_SECONDS, check=True
    ).stdout
