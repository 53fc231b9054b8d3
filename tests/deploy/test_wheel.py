"""What a station gets. test_packaging.py installs it and runs it."""

import sys
import zipfile

import pytest

from tests.deploy.tools import PROJECT, run


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, PROJECT)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def test_it_holds_no_study_tool_or_test(wheel):
    folders = {name.split("/")[0] for name in wheel.namelist()}
    assert {name for name in folders if not name.endswith(".dist-info")} == {"appliance", "training"}


def test_it_holds_every_file_of_both_packages_and_the_models(wheel):
    committed = run("git", "ls-files", "appliance", "training", "models", cwd=PROJECT).stdout.splitlines()
    wanted = {f"appliance/{name}" if name.startswith("models/") else name for name in committed}
    assert wanted | {"appliance/vision/networks/palm_detection_full.tflite"} <= set(wheel.namelist())
