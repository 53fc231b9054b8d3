import contextlib
import functools
import io
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from appliance.classroom import clock
from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import MOST_PUPILS, Outcome, Standing, Tally, WordTry
from tests.classroom.practice import practise

ONE_RIGHT = Tally(right=1, asked=1, right_at_first=1)
FIXTURES = Path(__file__).with_name("fixtures")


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
        ("add", "lista.csv"),
        ("add", "Eva", "-"),
        ("add", "García, Ana"),
        ("rename", "Zoe", "Eva,Leo,Sol"),
        ("join", "Zoe", "zoe"),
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
        practise(progress, "Xóchitl Quintanilla", "A", "+B" * 50, "only-hers")
        practise(progress, "Pupil 7", "A", "+" * 50)
    progress.rename("Xóchitl Quintanilla", "Xóchitl Quintanilla R.")
    assert fingerspell("pupils", "erase", "xochitl quintanilla r.")[0] == 0
    assert list(progress.path.parent.iterdir()) == [progress.path]
    content = progress.path.read_bytes()
    assert b"Quintanilla" not in content
    assert b"only-hers" not in content
    assert progress.tallies("Pupil 7")["lsm"]["A"].right == 1000
    assert progress.tallies(*progress.add(["Newcomer"])) == {}


def test_a_file_of_format_1_opens_whole(progress):
    progress.path.parent.mkdir()
    shutil.copy(FIXTURES / "progress-1.sqlite", progress.path)
    progress.path.chmod(0o644)
    practise(progress, "Ángel", "Ñ", "+")
    progress.check()
    assert not (progress.path.stat().st_mode | progress.path.parent.stat().st_mode) & 0o077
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


WRITER = """
import sys, pathlib
from appliance.classroom.progress import *
zoe = Progress(pathlib.Path(sys.argv[1])).find("Zoe").id
while True:
    both = [Try(zoe, "lsm", letter, "quiz", Outcome.RIGHT) for letter in "AB"]
    Progress(pathlib.Path(sys.argv[1])).record(both)
    print(flush=True)
"""


def test_kills_lose_nothing_that_was_saved(practised):
    chance, saved = random.Random(0), 0
    for _ in range(8):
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


def test_a_file_of_format_2_opens_whole(progress):
    progress.path.parent.mkdir()
    shutil.copy(FIXTURES / "progress-2.sqlite", progress.path)
    progress.check()
    assert progress.pupils() == ["Ángel Ruiz", "Zoe"]
    assert progress.plan() == Plan((Week("Semana 1", ("Ñ",), ("NIÑO",)),), "Semana 1")
    assert progress.tallies("Ángel Ruiz", week="Semana 1") == {"lsm": {"Ñ": Tally(2, 1, 1, {"N": 1}, 3, 1)}}
    recent = {"Ñ": [Outcome.MISSED, Outcome.SKIPPED, Outcome.RIGHT]}
    assert progress.standing(progress.find("Ángel Ruiz").id, "lsm") == Standing(
        recent, {"Ñ"}, 40, 60, "NIÑO", 5
    )
    # Keys come from names. Were that to change, an upgraded station would not know the others' pupils.
    (fresh := type(progress)(progress.path.parent / "fresh")).add(["zoe"])
    assert fresh.find("Zoe").id == progress.find("Zoe").id


def test_a_pupils_standing_follows_their_tries_whatever_the_clock_does(practised):
    zoe = practised.find("Zoe").id
    practise(practised, "Zoe", "A", "++++", when=2e9)
    practise(practised, "Zoe", "A", "B+//", when=1e9)
    practise(practised, "Zoe", "B", "+", activity="learn")
    words = [("SOL", 50, 2e9), ("MAR", 30, 1e9)]
    practised.record(
        WordTry(zoe, "lsm", word, "words", Outcome.RIGHT, pace, when=when) for word, pace, when in words
    )
    practised.rename("Zoe", "Zoe M.")
    recent = [Outcome.RIGHT] * 3 + [Outcome.MISSED] + [Outcome.SKIPPED] * 2
    assert practised.standing(zoe, "lsm") == Standing({"A": recent}, {"A", "B"}, 50, None, "MAR")
    assert (practised.find("Zoe M.").id, practised.standing(zoe, "asl")) == (zoe, Standing())


def test_a_name_can_be_used_again_by_someone_new(practised):
    practised.rename("Ángel", "Ángel R.")
    practised.erase(["Ñandú"])
    assert practised.add(["Ángel", "Ñandú"]) == ["Ángel", "Ñandú"]
    assert [bool(practised.tallies(name)) for name in ("Ángel", "Ángel R.", "Ñandú")] == [False, True, False]


def test_a_list_in_one_argument_or_on_standard_input_adds_each_pupil(fingerspell, progress, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("Ana Sofía\nIván\n".encode())))
    assert fingerspell("pupils", "add", "Eva,Leo,Sol") == (0, "Added Eva, Leo, Sol.\n", "")
    assert fingerspell("pupils", "add", "-") == (0, "Added Ana Sofía, Iván.\n", "")
    assert fingerspell("pupils", "add", "ivan")[1] == "Already listed.\n"


def test_one_pupil_listed_twice_is_joined(fingerspell, practised):
    assert fingerspell("pupils", "join", "Ñandú", "Ángel")[0] == 0
    assert practised.pupils() == ["Ñandú", "Zoe"]
    assert practised.tallies("Ñandú")["lsm"]["M"].right == 4


def test_other_users_cannot_read_the_results(practised):
    assert not (practised.path.stat().st_mode | practised.path.parent.stat().st_mode) & 0o077


def test_erasing_on_a_nearly_full_card_succeeds_and_is_tidied_later(fingerspell, practised, monkeypatch):
    class Cramped(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement == "VACUUM":
                error = sqlite3.OperationalError("database or disk is full")
                error.sqlite_errorcode = sqlite3.SQLITE_FULL
                raise error
            return super().execute(statement, *values)

    def is_untidy():
        with practised.opened() as connection:
            return connection.execute("SELECT untidy FROM class").fetchone()[0]

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", functools.partial(sqlite3.connect, factory=Cramped))
        status, output, warning = fingerspell("pupils", "erase", "Ángel")
    assert (status, output, "free some room" in warning, is_untidy()) == (0, "Erased Ángel.\n", True, 1)
    assert (fingerspell("pupils", "add", "Eva")[2], is_untidy()) == ("", 0)


def test_a_pi_has_no_date_until_its_clock_is_set(tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "BOARD", tmp_path)
    monkeypatch.setattr(clock, "BATTERY_CLOCK", tmp_path / "hctosys")
    assert isinstance(clock._is_synchronised(), bool)
    monkeypatch.setattr(clock, "_is_synchronised", lambda: False)
    assert clock.trusted_time() is None
    (tmp_path / "hctosys").write_text("1\n")
    for battery_seconds, is_trusted in ((600, False), (int(time.time()), True)):
        (tmp_path / "since_epoch").write_text(f"{battery_seconds}\n")
        assert bool(clock.trusted_time()) == is_trusted
