import contextlib
import csv
import io
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from appliance.classroom.class_files import ClassFiles
from appliance.classroom.progress import MOST_PUPILS, Outcome, Progress, Tally, Try

ONE_RIGHT = Tally(right=1, asked=1, right_at_first=1)
HOSTILE = ['=HYPERLINK("x")', "<script>alert(1)</script>", "O'Brien; DROP TABLE tries", "007", "Abril 2"]


@pytest.fixture
def progress(tmp_path, monkeypatch):
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path))
    return Progress(tmp_path / "progress")


def tries(pupil, letter, marks, alphabet="lsm", activity="quiz"):
    """In `marks`, + is right, / a skip, and a letter a miss that was read as that letter."""
    outcomes = {"+": (Outcome.RIGHT, ""), "/": (Outcome.SKIPPED, "")}
    return [
        Try(pupil, alphabet, letter, activity, *outcomes.get(mark, (Outcome.MISSED, mark))) for mark in marks
    ]


@pytest.fixture
def practised(progress):
    progress.add(["Ñandú", "Ángel", "Zoe"])
    progress.record(tries("Ángel", "M", "NNS+") + tries("Ñandú", "M", "N+++", activity="learn"))
    progress.record(tries("Ángel", "Ñ", "/") + tries("Stranger", "A", "+"))
    return progress


def test_pupils_are_listed_once_in_dictionary_order(fingerspell, progress):
    assert fingerspell("pupils") == (0, "", "")
    fingerspell("pupils", "add", "Zoe,", "Ñandú", "Oscar", "Nuria", " Ana   Sofía", "Ángel", "A\u0301NGEL")
    assert fingerspell("pupils", "add", "zoe")[1] == "Already listed.\n"
    assert fingerspell("pupils", "list")[1].splitlines() == [
        "Ana Sofía",
        "Ángel",
        "Nuria",
        "Ñandú",
        "Oscar",
        "Zoe",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ("add", "Eva", " "),
        ("add", "Eva", "x" * 61),
        ("add", "Eva", "a\x1b[2J"),
        ("add", *map(str, range(MOST_PUPILS))),
        ("erase", "Zoe", "Nobody"),
        ("rename", "Zoe", "ángel"),
    ],
)
def test_a_bad_change_is_refused_whole(fingerspell, practised, arguments):
    status, _, error = fingerspell("pupils", *arguments)
    assert (status, error.count("\n")) == (1, 1)
    assert practised.pupils() == ["Ángel", "Ñandú", "Zoe"]


def test_renaming_keeps_the_results(fingerspell, practised):
    fingerspell("pupils", "rename", "ñandú", "Nando")
    assert practised.tallies("Nando")["lsm"]["M"].right == 3


def test_an_erased_pupil_leaves_no_trace(fingerspell, progress):
    progress.add([f"Pupil {number}" for number in range(100)] + ["Xóchitl Quintanilla"])
    for _ in range(20):
        progress.record(
            tries("Xóchitl Quintanilla", "A", "+B" * 50, "only-hers") + tries("Pupil 7", "A", "+" * 50)
        )
    assert fingerspell("pupils", "erase", "xóchitl quintanilla")[0] == 0
    assert list(progress.path.parent.iterdir()) == [progress.path]
    content = progress.path.read_bytes()
    assert b"Quintanilla" not in content
    assert b"only-hers" not in content
    assert progress.tallies("Pupil 7")["lsm"]["A"].right == 1000
    assert progress.tallies(*progress.add(["Newcomer"])) == {}


def test_a_file_of_format_1_opens_whole(progress):
    progress.path.parent.mkdir()
    shutil.copy(Path(__file__).with_name("fixtures") / "progress-1.sqlite", progress.path)
    progress.record(tries("Ángel", "Ñ", "+"))
    assert progress.pupils() == ["Ángel", "Zoe"]
    assert progress.tallies("Ángel") == {
        "lsm": {"Ñ": Tally(2, 2, 1, {"N": 2}, 3, 2)},
        "asl": {"A": ONE_RIGHT},
    }


@pytest.mark.parametrize("damage", ["junk", "empty", "newer"])
def test_a_damaged_or_newer_file_is_named_and_left_alone(fingerspell, practised, damage):
    if damage == "newer":
        with contextlib.closing(sqlite3.connect(practised.path)) as database:
            database.execute("PRAGMA user_version = 3")
    else:
        practised.path.write_bytes(b"junk" * 999 * (damage == "junk"))
    before = practised.path.read_bytes()
    for command in (["report"], ["pupils", "add", "Eva"]):
        status, _, error = fingerspell(*command)
        assert (status, str(practised.path) in error, "upgrade" in error) == (1, True, damage == "newer")
    assert practised.path.read_bytes() == before


def test_a_try_waits_while_a_teachers_command_has_the_file(practised):
    records = ClassFiles(None, practised.path.parent)
    with contextlib.closing(sqlite3.connect(practised.path)) as database:
        database.execute("BEGIN EXCLUSIVE")
        records.record(*tries("Zoe", "A", "+"))
    assert records.fault == ""
    records.poll(5)
    assert practised.tallies("Zoe") == {"lsm": {"A": ONE_RIGHT}}


WRITER = """
import sys, pathlib
from appliance.classroom.progress import *
while True:
    both = [Try("Zoe", "lsm", letter, "quiz", Outcome.RIGHT) for letter in "AB"]
    Progress(pathlib.Path(sys.argv[1])).record(both)
    print(flush=True)
"""


def test_kills_lose_nothing_that_was_saved(practised):
    chance, saved = random.Random(0), 0
    for _ in range(15):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, practised.path.parent], stdout=subprocess.PIPE
        ) as child:
            saved += len(child.stdout.readline())
            time.sleep(chance.uniform(0, 0.02))
            child.kill()
            saved += len(child.stdout.read())
        tallies = practised.tallies("Zoe")["lsm"]
        assert saved <= tallies["A"].right == tallies["B"].right <= saved + 1
        saved = tallies["A"].right


def test_the_terminal_report(fingerspell, practised):
    status, output, _ = fingerspell("report", "--language", "en")
    heading, *rows = (line.split() for line in output.splitlines()[3:8])
    table = {row[0]: dict(zip(heading, row[1:], strict=True)) for row in rows}
    assert [table[name]["M"] for name in ("Ángel", "Ñandú", "Zoe", "Class")] == ["25", "75", "·", "50"]
    assert (status, table["Ángel"]["Ñ"], table["Class"]["All"]) == (0, "0", "44")
    assert output.splitlines()[-2:] == ["  N instead of M: 3", "  S instead of M: 1"]


def test_the_terminal_report_fits_a_narrow_window(fingerspell, practised, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert max(map(len, fingerspell("report")[1].splitlines())) <= 80


def read_csv(fingerspell, *options):
    output = fingerspell("report", *options, "--csv")[1]
    assert output.startswith("\ufeff")
    return {tuple(row[:3]): row[3:] for row in csv.reader(io.StringIO(output[1:]))}


def test_the_csv_report_and_its_filters(fingerspell, practised):
    practised.record(tries("Zoe", "A", "+", "asl"))
    rows = read_csv(fingerspell)
    assert len(rows) == 1 + 3 * (27 + 26)
    assert rows["Ángel", "LSM", "M"] == ["1", "3", "0", "25", "N S"]
    assert rows["Ángel", "LSM", "Ñ"] == ["0", "0", "1", "0", ""]
    assert rows["Zoe", "ASL", "A"][0] == "1"
    assert read_csv(fingerspell, "--last", 2)["Ángel", "LSM", "M"] == ["1", "1", "0", "50", "S"]
    assert read_csv(fingerspell, "--activity", "learn")["Ángel", "LSM", "M"][:3] == ["0", "0", "0"]
    assert {key[0] for key in read_csv(fingerspell, "zoe")} == {"Alumno", "Zoe"}


def test_names_stay_text_in_a_spreadsheet(fingerspell, progress):
    progress.add([*HOSTILE, "María"])
    expected = {"Alumno", "María", HOSTILE[2], *(f"'{name}" for name in HOSTILE if name != HOSTILE[2])}
    assert {key[0] for key in read_csv(fingerspell)} == expected


def test_the_page_shows_names_as_text_and_prints_a_class_on_two_sheets(fingerspell, practised, tmp_path):
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
    names = practised.add([*HOSTILE, *(f"Pupil {number}" for number in range(32))])
    practised.record(one for name in names for one in tries(name, "A", "+"))
    assert fingerspell("report", "--html", tmp_path / "class.html") == (0, "", "")
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "class.html").as_uri())
        assert page.locator("tbody th").all_text_contents() == [*practised.pupils(), "Grupo"]
        assert page.locator("script").count() == 0
        assert page.locator("li").first.text_content() == "N en vez de M: 3"
        weak, strong = (
            page.locator("tr", has_text=name).locator("td").nth(12) for name in ("Ángel", "Ñandú")
        )
        colour = "cell => getComputedStyle(cell).backgroundColor"
        assert weak.inner_text().split() == ["25", "4"]
        assert weak.evaluate(colour) != strong.evaluate(colour)
        assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") in (1, 2)


def test_a_report_without_pupils_says_how_to_add_them(fingerspell, progress):
    status, _, error = fingerspell("report")
    assert (status, "pupils add" in error) == (1, True)
