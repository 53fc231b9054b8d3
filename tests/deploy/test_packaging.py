"""A built wheel and a git URL, each installed outside the checkout under each supported Python."""

import json
import shutil
import sys

import pytest

from tests.deploy.tools import PROJECT, find_python, pins, run, save_letter

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The wheel holds the working tree, by way of its source archive. The URL holds the last commit."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, PROJECT)
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{PROJECT.as_uri()}"}


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("version", [system.split(":")[1] for system in pins("SYSTEMS")])
def test_demo_and_read_run(sources, source, version, tmp_path):
    run(find_python(version), "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--quiet", sources[source], cwd=tmp_path, timeout=1800)
    program = tmp_path / "venv/bin/fingerspell"
    assert run(program, "demo", "HOLA", cwd=tmp_path).stdout.splitlines()[-1] == "HOLA"
    reading = run(program, "read", "--json", save_letter(tmp_path / "l.png", "L"), cwd=tmp_path)
    assert json.loads(reading.stdout)["text"] == "L"
    shutil.rmtree(tmp_path / "venv")
