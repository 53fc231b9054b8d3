import html
import io
import re

import pytest

pytest.importorskip("flask")

from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import Progress
from appliance.station.home import Home
from appliance.teacher.settings import current_settings
from tests.classroom.practice import practise
from tests.console.browser import Browser

HOSTILE = "<script>{{ 7*7 }}\"'&{x}#?/"


@pytest.fixture
def progress():
    (progress := Progress(Home.find().progress)).add(["Ana", HOSTILE])
    progress.set_plan(Plan((Week(HOSTILE, ("A",), ("SOL",)), Week("2")), HOSTILE))
    practise(progress, HOSTILE, "A", "B+B+/", plan=HOSTILE, when=1.79e9)
    practise(progress, "Ana", "A", "+", "asl")
    return progress


@pytest.fixture
def browser():
    return Browser(Home.find())


@pytest.mark.parametrize("has_class", [False, True])
def test_every_link_leads_to_a_page_on_which_names_stay_text(browser, request, has_class):
    if has_class:
        request.getfixturevalue("progress")
    waiting, seen = ["/"], {"/station/check", "/language/es"}
    while waiting:
        answer = browser.client.get(path := waiting.pop(), follow_redirects=True)
        assert answer.status_code == 200, path
        if answer.mimetype == "text/html":
            assert "<script>" not in answer.text
            links = {html.unescape(link) for link in re.findall(r'(?:href|src)="(/.*?)"', answer.text)}
            waiting += links - seen
            seen |= links
        answer.close()
    assert len(seen) > (20 if has_class else 10)


def test_the_language_is_the_browsers_choice_then_the_setting_then_the_phones(browser):
    assert "Add pupils" in browser.text("/class")
    browser.send("/station", "settings", language="es")
    assert "Agregar alumnos" in browser.text("/class")
    assert (
        browser.client.get("/language/en", headers={"Referer": "https://elsewhere.example/"}).location == "/"
    )
    assert "Add pupils" in browser.text("/class")


def test_nothing_is_destroyed_without_the_tick(browser, progress):
    pupil = f"/class/{progress.find('Ana').id}"
    for path, do in (
        (pupil, "erase"),
        (pupil, "join"),
        ("/class", "year"),
        ("/backups", "restore"),
        ("/plan/week?name=2", "remove"),
    ):
        assert "Tick the box" in browser.send(path, do, twin=HOSTILE)
    assert (len(progress.roster()), len(progress.plan().weeks)) == (2, 2)


def test_a_new_year_keeps_the_old_one_to_look_at(browser, progress):
    assert "archived as year 1" in browser.send("/class", "year", sure="on")
    assert (progress.pupils(), "year=1" in browser.text("/results")) == ([], True)
    assert HOSTILE in browser.text("/results/print?year=1")
    assert browser.send("/class", "erase", name=HOSTILE, sure="on") == f"Erased {HOSTILE}."
    assert HOSTILE not in browser.text("/results/print?year=1")


def test_a_damaged_class_leads_to_the_backups_and_is_restored_there(browser, progress):
    with browser.client.get("/backups/download") as answer:
        saved = answer.data
    progress.path.write_bytes(b"junk" * 999)
    assert 'href="/backups"' in browser.text("/results")
    assert "it is damaged" in browser.text("/station")
    assert "has 2 pupils" in browser.send("/backups", "restore", sure="on", file=(io.BytesIO(saved), "a.zip"))


def test_a_pasted_plan_the_activity_and_the_settings(browser):
    assert "has 2 weeks" in browser.send("/plan", "sheet", text="Week 1\tWeek 2\r\nsun\tsea")
    assert "on Week 2" in browser.send("/plan", "choose", week="Week 2")
    browser.send("/plan", "activity", activity="quiz")
    assert "idle_seconds cannot be" in browser.send("/station", "settings", rotation=90, idle_seconds=0)
    browser.send("/station", "settings", speech="true", framebuffer="/elsewhere")
    settings = current_settings(Home.find())
    assert (settings.activity, settings.rotation, settings.speech, settings.framebuffer) == (
        "quiz",
        0,
        True,
        "/dev/fb0",
    )


def test_a_bad_model_is_refused_by_name(browser):
    assert browser.send("/models", "upload") == "Choose a file first."
    assert browser.send("/models", "upload", file=(io.BytesIO(b"%PDF"), "a.pdf")).startswith(
        "a.pdf: not a TFLite"
    )


def test_the_full_check_is_doctors_in_the_pages_language(browser, tmp_path):
    Home.find().folder.mkdir(exist_ok=True)
    Home.find().settings.write_text(f'camera = "{tmp_path}/none.mp4"\ndisplays = []\n')
    browser.client.get("/language/es")
    page = browser.text("/station/check")
    assert ("✗ cámara" in page, "✓ tarjeta:</b> tiene espacio" in page) == (True, True)
