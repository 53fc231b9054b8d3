import io
import itertools
import os
import random
import shutil
from pathlib import Path

import pytest

from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import Outcome, Progress, WordTry
from appliance.classroom.years import archives
from appliance.errors import FingerspellError
from appliance.station.backup_file import pack
from appliance.station.home import Home
from appliance.teacher import backups, pupils
from tests.classroom.practice import practise

FORMAT_1 = Path(__file__).parents[1] / "classroom/fixtures/progress-1.sqlite"
WEIGHTS = {"practise": 8, "word": 2, "add": 3, "rename": 4, "erase": 1, "join": 1, "plan": 1, "merge": 2}


class Station:
    def __init__(self, folder, *names):
        self.home = Home.at(folder)
        self.progress = Progress(self.home.progress)
        if names:
            self.progress.add(names)

    def backup(self):
        pack(self.home, content := io.BytesIO())
        return content, self.home.folder.name

    def merge(self, *others):
        return backups.merge(
            self.home, [other.backup() if isinstance(other, Station) else other for other in others]
        )

    @property
    def right(self):
        tallies = {name: self.progress.tallies(name).get("lsm", {}) for name in self.progress.pupils()}
        return {name: sum(tally.right for tally in own.values()) for name, own in tallies.items()}

    @property
    def state(self):
        progress = self.progress
        return progress.plan(), [
            (
                pupil,
                progress.tallies(pupil.name),
                progress.tallies(pupil.name, 2),
                progress.standing(pupil.id, "lsm"),
            )
            for pupil in progress.roster()
        ]


@pytest.fixture
def station(tmp_path):
    numbers = itertools.count()
    return lambda *names: Station(tmp_path / f"station{next(numbers)}", *names)


def test_stations_that_never_met_share_their_pupils_and_a_second_merge_changes_no_byte(station):
    a, b = station("Ana", "Jose"), station("ANA", "José", "Leo")
    practise(a.progress, "Ana", "A", "++")
    practise(b.progress, "Ana", "A", "++")
    b.progress.record([WordTry(b.progress.find("Ana").id, "lsm", "SOL", "words", Outcome.RIGHT, 40)])
    assert a.merge(b).lines[0] == "station1: 2 new tries; added Leo; renamed Jose → José."
    assert a.right == {"Ana": 4, "José": 0, "Leo": 0}
    assert a.progress.standing(a.progress.find("Ana").id, "lsm").last_word == "SOL"
    before = a.progress.path.read_bytes()
    assert a.merge(b, a).lines[:2] == ["station1: nothing new.", "station0: nothing new."]
    assert a.progress.path.read_bytes() == before


def test_a_rename_is_followed_and_an_erased_pupil_stays_erased(station):
    a, b, c = station("Ana", "Quintanilla"), station("Ana", "Quintanilla"), station("Ana López")
    for each, name in ((a, "Ana"), (b, "Ana"), (c, "Ana López"), (b, "Quintanilla")):
        practise(each.progress, name, "A", "+")
    old = b.backup()
    a.progress.rename("Ana", "Ana López")
    pupils.erase(a.home, ["Quintanilla"])
    assert "left out Quintanilla" in a.merge(b, c).lines[0]
    assert "erased Quintanilla" in b.merge(a).lines[0]
    b.merge(old)
    assert a.right == b.right == {"Ana López": 3}
    assert b"Quintanilla" not in a.progress.path.read_bytes() + b.progress.path.read_bytes()


def test_stations_cloned_from_one_backup_keep_each_try_once(station):
    a, b = station("Ana"), station()
    practise(a.progress, "Ana", "A", "+++", when=1e9)
    backups.restore(b.home, a.backup())
    for each in (a, b):
        practise(each.progress, "Ana", "A", "+", when=1e9)
    a.merge(b)
    assert a.right == {"Ana": 5}


def test_copies_of_a_format_1_file_count_once(station):
    a = station()
    a.home.progress.mkdir(parents=True)
    shutil.copy(FORMAT_1, a.progress.path)
    before = a.state
    a.merge((io.BytesIO(FORMAT_1.read_bytes()), "copy"))
    assert a.state == before


def test_a_new_year_archives_the_old_one_and_spreads_by_merging(station, fingerspell, monkeypatch):
    a, b = station("Ana", "Quintanilla"), station("Ana")
    practise(b.progress, "Ana", "A", "++")
    a.progress.set_plan(Plan((Week("1"), Week("2")), "2"))
    pupils.start_year(a.home)
    a.progress.add(["Ana"])
    assert "earlier school year" in a.merge(b).warnings[0]
    assert "archived as year 1" in b.merge(a).lines[0]
    bought_later = station("Ana")
    practise(bought_later.progress, "Ana", "A", "+")
    a.merge(bought_later)
    assert (a.right, b.right, b.progress.plan().current_name) == ({"Ana": 1}, {"Ana": 0}, "1")
    monkeypatch.setenv("FINGERSPELL_HOME", str(b.home.folder))
    assert '"Ana","LSM","A",2,' in fingerspell("report", "--year", 1, "--csv")[1]
    pupils.erase(a.home, ["Quintanilla"])
    assert b"Quintanilla" not in archives(a.home.progress)[1].path.read_bytes()


def test_one_bad_backup_stops_the_merge_of_all(station):
    a, b = station("Ana"), station("Leo")
    with pytest.raises(FingerspellError, match=r"^half: it is damaged or cut short"):
        a.merge(b, (io.BytesIO(b.backup()[0].getvalue()[:-30]), "half"))
    assert (a.progress.pupils(), list(a.home.progress.iterdir())) == (["Ana"], [a.progress.path])


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 40))])
def test_any_history_merges_the_same_in_any_order(station, seed, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    chance, names = random.Random(seed), ["Ana", "ana", "Leo", "Eva", "Sol", "Paz"]
    room = [station(*chance.sample(names, 3)) for _ in range(3)]
    for step in range(40):
        one, other = chance.sample(room, 2)
        name, progress = chance.choice(one.progress.pupils() or names), one.progress
        try:
            match chance.choices([*WEIGHTS], WEIGHTS.values())[0]:
                case "practise":
                    practise(progress, name, chance.choice("AB"), chance.choice(["+", "N+", "/"]))
                case "word":
                    progress.record(
                        [WordTry(progress.find(name).id, "lsm", f"W{step}", "words", Outcome.RIGHT, step)]
                    )
                case "add":
                    progress.add([chance.choice(names)])
                case "rename":
                    progress.rename(name, chance.choice(names))
                case "erase":
                    progress.erase([name])
                case "join":
                    progress.join(name, chance.choice(names))
                case "plan":
                    progress.set_plan(Plan((Week(str(step)),)))
                case "merge":
                    one.merge(other)
        except FingerspellError as error:
            assert any(cause in str(error) for cause in ("no such pupil", "another pupil", "two different"))
    saved = [each.backup() for each in room]
    room[0].merge(saved[1], saved[2])
    room[1].merge(saved[2], saved[0], saved[2])
    room[2].merge(room[1])
    (fresh := station()).merge(*saved[::-1])
    assert room[0].state == room[1].state == room[2].state == fresh.state
    assert len({*fresh.progress.pupils()}) == len(fresh.progress.roster())
