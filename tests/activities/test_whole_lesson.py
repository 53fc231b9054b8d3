import csv
import io
import subprocess
import sys
from pathlib import Path

from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import Progress
from appliance.station.home import Home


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


def test_a_lesson_with_no_buttons_goes_from_pointing_at_a_name_to_the_report(fingerspell):
    fingerspell("pupils", "add", "Ana", "Íñigo")
    fingerspell("settings", "set", "activity", "learn")
    Progress(Home.find().progress).set_plan(Plan((Week("Semana 1", ("A", "B")),), "Semana 1"))

    assert sitting("first") == [
        "Ana | A | Dobla el dedo índice",
        "Ana | A | ¡Muy bien!",
        "Ana | B | ¡Muy bien!",
        "Ana | ¡Buen trabajo! | 1 de 2 | Practica: A",
        "Íñigo | A | ¡Muy bien!",
    ]
    assert sitting("second") == ["Íñigo | B | ¡Muy bien!"]

    _, *rows = csv.reader(io.StringIO(fingerspell("report", "--csv")[1]))
    assert [row[:8] for row in rows if row[3:6] != ["0", "0", "0"]] == [
        ["Ana", "LSM", "A", "1", "1", "0", "0", "L"],
        ["Ana", "LSM", "B", "1", "0", "0", "100", ""],
        ["Íñigo", "LSM", "A", "1", "0", "0", "100", ""],
        ["Íñigo", "LSM", "B", "1", "0", "0", "100", ""],
    ]
