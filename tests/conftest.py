import os
from pathlib import Path

import pytest
from hypothesis import settings

from appliance.commands import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public photos, clips and landmarks; tests that need it skip without it."""
    folder = Path(os.environ.get("FINGERSPELL_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set FINGERSPELL_DATA to the folder of public data")
    return folder


@pytest.fixture
def fingerspell(capsys):
    """Run the program in this process; returns its exit status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the settings and models of whoever runs it."""
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path / "home"))
