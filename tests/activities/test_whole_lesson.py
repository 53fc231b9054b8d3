import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("gpiozero")


def sitting(name):
    """What the screen said at each mark. The daemon is then killed, with no chance to tidy up."""
    command = [sys.executable, "-X", "utf8", "-m", "tests.activities.classroom", name]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE) as daemon:
        try:
            lines = []
            while (line := daemon.stdout.readline().decode().strip()) != "done":
                assert line, lines
                lines.append(line)
            return lines
        finally:
            daemon.kill()


def test_a_lesson_through_the_daemon_survives_a_kill_and_is_reported(fingerspell, tmp_path, monkeypatch):
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path))
    fingerspell("pupils", "add", "Ana", "Íñigo")
    fingerspell("settings", "set", "activity", "learn")
    fingerspell("settings", "set", "idle_seconds", "86400")

    assert sitting("first") == [
        "Ana | A | Dobla el dedo índice",
        "Ana | A | ¡Muy bien!",
        "Íñigo | A | ¡Muy bien!",
        "Íñigo | B | ¡Muy bien!",
    ]
    assert sitting("second") == ["Ana | C | ¡Muy bien!"]

    _, *rows = csv.reader(io.StringIO(fingerspell("report", "--csv")[1]))
    assert [row for row in rows if row[3:6] != ["0", "0", "0"]] == [
        ["Ana", "LSM", "A", "1", "1", "0", "50", "L"],
        ["Ana", "LSM", "B", "0", "0", "1", "", ""],
        ["Ana", "LSM", "C", "1", "0", "0", "100", ""],
        ["Íñigo", "LSM", "A", "1", "0", "0", "100", ""],
        ["Íñigo", "LSM", "B", "1", "0", "0", "100", ""],
    ]
