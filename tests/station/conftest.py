import pytest

from tests.station.classroom import Classroom


@pytest.fixture
def room(monkeypatch, tmp_path_factory):
    """A station on fake hardware, not yet started. Its folder has a short name, as sockets need."""
    room = Classroom(monkeypatch, tmp_path_factory.mktemp("room"))
    yield room
    room.stop()
