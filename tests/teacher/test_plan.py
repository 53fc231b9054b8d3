import json
import threading

import pytest

from appliance import files
from appliance.classroom.progress import Outcome, Progress, WordTry
from appliance.station.home import Home
from appliance.teacher import plan, settings


@pytest.fixture
def planned(fingerspell, tmp_path):
    (tmp_path / "plan.csv").write_text('Semana,Letras,Palabras\n1,A-C,"cab, baca"\n2,D E,dedo\n')
    assert (
        fingerspell("words", "set", tmp_path / "plan.csv")[1]
        == "The plan has 2 weeks.\nThe class is on Semana 1.\n"
    )
    return Progress(Home.find().progress)


def test_a_term_of_weeks(fingerspell, planned, tmp_path):
    assert fingerspell("words", "show")[1].split() == ["CAB", "BACA", "DEDO"]
    assert fingerspell("plan", "next")[1] == "The class is on Semana 2.\n"
    assert planned.plan().reached_letters == {*"ABCDE"}
    assert "no further week" in fingerspell("plan", "next")[2]
    fingerspell("words", "set", tmp_path / "plan.csv")
    fingerspell("plan", "set", "semana 2", "--words", "dado")
    fingerspell("plan", "set", "Repaso", "--letters", "ñ")
    assert json.loads(fingerspell("plan", "show", "--json")[1])[1:] == [
        {"name": "Semana 2", "letters": ["D", "E"], "words": ["DADO"], "current": True},
        {"name": "Repaso", "letters": ["Ñ"], "words": [], "current": False},
    ]
    assert fingerspell("plan", "remove", "2")[1] == "Removed Semana 2.\nThe class is on Repaso.\n"
    assert "the plan has: Semana 1, Repaso" in fingerspell("plan", "use", "9")[2]


def test_a_plain_list_is_practised_until_a_week_is_chosen(fingerspell, planned):
    plan.set_words(Home.find(), b"sol", "list")
    assert (planned.plan().current, fingerspell("words", "show")[1]) == (None, "SOL\n")
    fingerspell("plan", "use", "1")
    assert plan.this_week(Home.find()).words == ("CAB", "BACA")


def test_a_word_is_done_when_it_was_spelled_to_its_end_in_its_week(fingerspell, planned):
    planned.add(["Ana", "Leo"])
    ana, leo = (pupil.id for pupil in planned.roster())
    tries = [
        (ana, "CAB", "words", Outcome.MISSED, "Semana 1"),
        (ana, "CAB", "words", Outcome.SKIPPED, "Semana 1"),
        (ana, "BACA", "words", Outcome.RIGHT, "Semana 1"),
        (leo, "CAB", "words", Outcome.SKIPPED, "Semana 1"),
        (leo, "BACA", "read", Outcome.RIGHT, "Semana 1"),
        (leo, "BACA", "words", Outcome.RIGHT, ""),
    ]
    planned.record(WordTry(pupil, "lsm", *rest, plan=week) for pupil, *rest, week in tries)
    assert fingerspell("plan", "done")[1] == "Ana  2/2  CAB BACA\nLeo  0/2\n"


def test_a_setting_changed_meanwhile_does_not_disturb_a_word_list(monkeypatch):
    home, rename = Home.find(), files.rename
    meanwhile = threading.Thread(target=settings.change, args=(home, {"rotation": "90"}))

    def slow_rename(path, new_path):
        if new_path == home.words:
            meanwhile.start()
            meanwhile.join(0.3)
        rename(path, new_path)

    monkeypatch.setattr(files, "rename", slow_rename)
    plan.set_words(home, b"sol", "list")
    meanwhile.join()
    assert (plan.station_words(home), settings.current_settings(home).rotation) == (["SOL"], 90)
