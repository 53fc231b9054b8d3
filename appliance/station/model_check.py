"""Trying a model before the station trusts it.

The trial runs in a child process, since a bad network can crash LiteRT, hang or take all the memory.
"""

import dataclasses
import json
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from appliance.errors import ModelError
from appliance.reading.model import Model
from appliance.translation import _, spoken_language

LONGEST_TRIAL_SECONDS = 120  # at the slowest pace allowed, a Pi needs about a tenth of this
SLOWEST_MS = 200  # with the tracker's share, a slower model leaves under five frames a second
LARGEST_MB = 600  # the smallest Pi 4 has 1 GB, and the running station and the system need the rest


@dataclass(frozen=True)
class Trial:
    milliseconds: float
    """Processor time for one hand, on this machine."""
    megabytes: float
    readings: dict[str, str | None]
    """What it took each of its letters' reference hands for; None where it was unsure."""

    @property
    def right(self) -> int:
        return sum(letter == reading for letter, reading in self.readings.items())


def check_model(model: Model, force: bool = False) -> Trial:
    """Raise a `ModelError` that names the model unless it is fit to use. `force` trusts its labels."""
    trial = _try_in_child(model)
    if trial.milliseconds > SLOWEST_MS:
        message = _(
            "{name}: it takes {taken:.0f} ms a hand here, and the limit is {most}; use a smaller network",
            name=model.name,
            taken=trial.milliseconds,
            most=SLOWEST_MS,
        )
        raise ModelError(message)
    if trial.megabytes > LARGEST_MB:
        message = _(
            "{name}: it needs {taken:.0f} MB of memory, and the limit is {most}; use a smaller network",
            name=model.name,
            taken=trial.megabytes,
            most=LARGEST_MB,
        )
        raise ModelError(message)
    if not force and (wrong := contradictions(trial.readings)):
        pairs = sorted(wrong.items())[:4]
        message = _(
            "{name}: its labels contradict {wrong} of {hands} reference hands of {alphabet} "
            "(it reads {examples}); check the labels' order and the alphabet, or give --force",
            name=model.name,
            wrong=len(wrong),
            hands=len(trial.readings),
            alphabet=model.alphabet,
            examples=", ".join(_("{letter} as {reading}", letter=one, reading=other) for one, other in pairs),
        )
        raise ModelError(message)
    return trial


def contradictions(readings: Mapping[str, str | None]) -> dict[str, str]:
    """The wrong readings, if they show that the labels are wrong; otherwise nothing.

    A model that is merely weak on drawn hands merges letters: it reads both M and N as N. One with wrong
    labels keeps the hands apart but gives them each other's names. So count the labels that answer only
    to other letters' hands, and allow more of them the fewer hands the model tells apart.
    """
    wrong = {letter: reading for letter, reading in readings.items() if reading not in (None, letter)}
    answers = set(readings.values()) - {None}
    misplaced = sum(label in answers and reading != label for label, reading in readings.items())
    merged = len(readings) - len(answers)
    # Two is the least that a slip in the order displaces. The last case is a model with one answer for all.
    is_plain = misplaced >= 2 + merged // 3 or len(wrong) > max(2, 0.75 * len(readings))
    return {letter: reading for letter, reading in wrong.items() if reading and is_plain}


def _try_in_child(model: Model) -> Trial:
    try:
        child = subprocess.run(
            # -P, or a teacher's own `numpy.py` in the working folder would be imported.
            [sys.executable, "-P", "-m", "appliance.station.model_trial", model.name, spoken_language()],
            input=dataclasses.replace(model, attachments={}).to_bytes(),
            capture_output=True,
            timeout=LONGEST_TRIAL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ModelError(
            _(
                "{name}: its trial did not end in {most} s; use a smaller network",
                name=model.name,
                most=LONGEST_TRIAL_SECONDS,
            )
        ) from None
    if child.returncode < 0:
        cause = signal.strsignal(-child.returncode)
        raise ModelError(
            _("{name}: it crashed its trial ({cause}); copy or export it again", name=model.name, cause=cause)
        )
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ModelError(
            _("{name}: it cannot be run ({cause}); copy or export it again", name=model.name, cause=cause)
        )
    report = json.loads(child.stdout)
    if "error" in report:
        raise ModelError(report["error"])
    return Trial(**report)
