import pytest

from appliance.classroom.progress import Outcome, Progress, Try
from appliance.station.home import Home
from tests.classroom.practice import practise


@pytest.fixture
def progress(own_home):
    (home := Home.find()).folder.mkdir()
    return Progress(home.progress)


@pytest.fixture
def practised(progress):
    progress.add(["Ñandú", "Ángel", "Zoe"])
    practise(progress, "Ángel", "M", "NNS+")
    practise(progress, "Ángel", "Ñ", "/")
    practise(progress, "Ñandú", "M", "N+++", activity="learn")
    progress.record([Try(1234, "lsm", "A", "quiz", Outcome.RIGHT)])  # a stranger
    return progress
