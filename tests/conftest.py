import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from appliance.commands import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores SIGINT, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLOW_TEST_SECONDS = 2 * 3600  # the others have the limit in pyproject.toml


def data_folder():
    """The one that FINGERSPELL_DATA names, or else `data` or `shared/data` beside the checkout, or None."""
    if named := os.environ.get("FINGERSPELL_DATA"):
        if not Path(named).is_dir():
            raise pytest.UsageError(f"FINGERSPELL_DATA: {named}: no such folder")
        return Path(named).absolute()
    beside = (Path(__file__).parents[2] / name for name in ("data", "shared/data"))
    return next((folder for folder in beside if (folder / "lsm/photos").is_dir()), None)


def pytest_report_header():
    return f"real hands: {data_folder() or 'no data folder, so their tests skip'}"


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.timeout(SLOW_TEST_SECONDS))


@pytest.fixture(scope="session")
def data():
    """The folder of public photos, clips and landmarks; tests that need it skip without it."""
    return data_folder() or pytest.skip("set FINGERSPELL_DATA to the folder of public data")


@pytest.fixture
def fingerspell(capsys):
    """Run the program in this process; returns its exit status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the settings and models of whoever runs it, or speaks their language."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", "FINGERSPELL_LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path / "home"))
