import csv
import datetime
import io
import shutil

import pytest

from appliance.classroom.plan import Plan, Week
from appliance.classroom.reports import written_date
from tests.classroom.practice import practise

HOSTILE = ['=HYPERLINK("x")', "<script>alert(1)</script>", "O'Brien; DROP TABLE tries", "007", "Abril 2"]


def test_the_terminal_report_scores_first_tries_and_shows_skips(fingerspell, practised, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    practise(practised, "Zoe", "A", "+/////////")
    status, output, _ = fingerspell("report", "--language", "en")
    heading, *rows = (line.split() for line in output.splitlines()[4:9])
    table = {row[0]: dict(zip(heading, row[1:], strict=True)) for row in rows}
    assert [table[name]["M"] for name in ("Ángel", "Ñandú", "Zoe", "Class")] == ["0", "66", "·", "50"]
    assert (status, table["Zoe"]["All"], table["Zoe"]["Skips"], table["Class"]["Skips"]) == (
        0,
        "10",
        "9",
        "10",
    )
    assert "Teach again: A M\n" in output
    assert output.splitlines()[-2:] == ["  N instead of M: 3", "  S instead of M: 1"]


def test_the_terminal_report_fits_a_narrow_window(fingerspell, practised, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert max(map(len, fingerspell("report")[1].splitlines())) <= 80


def read_csv(fingerspell, *options):
    output = fingerspell("report", *options, "--csv")[1]
    assert output.startswith("\ufeff")
    return {tuple(row[:3]): row[3:] for row in csv.reader(io.StringIO(output[1:]))}


def test_the_csv_report_and_its_filters(fingerspell, practised):
    practised.set_plan(Plan((Week("Semana 1"), Week("Semana 2"))))
    practise(practised, "Zoe", "A", "+", "asl", plan="Semana 2")
    rows = read_csv(fingerspell)
    assert len(rows) == 1 + 3 * (27 + 26)
    assert rows["Ángel", "LSM", "M"] == ["1", "3", "0", "0", "N S", "1", "0"]
    assert rows["Ángel", "LSM", "Ñ"] == ["0", "0", "1", "0", "", "1", "0"]
    assert rows["Zoe", "ASL", "A"][0] == "1"
    assert read_csv(fingerspell, "--last", 2)["Ángel", "LSM", "M"] == ["1", "1", "0", "0", "S", "1", "0"]
    assert read_csv(fingerspell, "--last", 2)["Ñandú", "LSM", "M"][3] == "100"
    assert read_csv(fingerspell, "--activity", "aprender")["Ángel", "LSM", "M"][:3] == ["0", "0", "0"]
    assert {key[0] for key in read_csv(fingerspell, "zoe")} == {"Alumno", "Zoe"}
    assert {key[1] for key in read_csv(fingerspell, "--week", 2)} == {"Alfabeto", "ASL"}


def test_any_signs_name_is_reported_even_with_its_model_gone(fingerspell, progress):
    progress.add(["Ana"])
    for sign in ("10", "CH", "9"):
        practise(progress, "Ana", sign, "+", "old")
    assert [key[2] for key in read_csv(fingerspell)] == ["Letra", "9", "10", "CH"]
    assert fingerspell("report")[1].splitlines()[4].split()[:3] == ["9", "10", "CH"]


@pytest.mark.parametrize("option", ["--html", "--csv"])
def test_a_pupils_name_is_not_taken_for_a_file_and_a_file_is_private(
    fingerspell, practised, tmp_path, monkeypatch, option
):
    (folder := tmp_path / "here").mkdir()
    monkeypatch.chdir(folder)
    practised.add(["J.R"])
    for name in ("Zoe", "Zoee", "Ana M.", "j.r"):
        status, _, error = fingerspell("report", option, name)
        assert (status, "a pupil or a file?" in error, list(folder.iterdir())) == (1, True, [])
    assert fingerspell("report", "Zoe", option, "zoe.out")[0] == 0
    assert (folder / "zoe.out").stat().st_mode & 0o777 == 0o600


def test_names_stay_text_in_a_spreadsheet(fingerspell, progress):
    progress.add([*HOSTILE, "María"])
    expected = {"Alumno", "María", HOSTILE[2], *(f"'{name}" for name in HOSTILE if name != HOSTILE[2])}
    assert {key[0] for key in read_csv(fingerspell)} == expected


def test_the_page_is_dated_says_what_it_counts_and_prints_a_class_on_one_sheet(
    fingerspell, practised, tmp_path
):
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
    names = practised.add([*HOSTILE, *(f"María Guadalupe Hernández de la Cruz {n}" for n in range(32))])
    for name in names:
        practise(practised, name, "A", "+")
    practise(practised, "Zoe", "A", "+", "asl")
    options = ("--activity", "quiz", "--last", 10, "--html", tmp_path / "class.html")
    assert fingerspell("report", *options, "--language", "en") == (0, "", "")
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "class.html").as_uri())
        assert page.locator("tbody th").all_text_contents() == ["Class", *practised.pupils(), "Zoe"]
        assert page.locator("script").count() == 0
        today = written_date(datetime.date.today())
        assert page.inner_text(".scope") == f"{today} · Only Quiz · The last 10 tries at each letter"
        assert "N instead of M: 2" in page.inner_text(".mix-ups")
        weak, strong = (page.locator("tr", has_text=name).locator("td") for name in ("Ángel", "007"))
        colour = "cell => getComputedStyle(cell).backgroundColor"
        assert weak.nth(12).inner_text().split() == ["0", "1"]
        assert weak.nth(12).evaluate(colour) != strong.first.evaluate(colour)
        for paper in ("Letter", "A4"):
            assert page.pdf(format=paper).count(b"/Type /Page\n") == 1


def test_a_report_without_pupils_says_how_to_add_them(fingerspell, progress):
    status, _, error = fingerspell("report")
    assert (status, "pupils add" in error) == (1, True)
