"""What the scripts can do without touching this machine. test_vm.py runs the installer whole."""

import os
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.deploy.tools import PROJECT, need, pins, playbook, run


@pytest.fixture
def installer(tmp_path):
    """Call one of the installer's functions, with the given shell scripts in the place of programs."""

    def call(line, **programs):
        for name, script in programs.items():
            (path := tmp_path / name.replace("_", "-")).write_text(f"#!/bin/sh\n{script}\n")
            path.chmod(0o755)
        environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return run(
            "bash", "-c", f"source deploy/install.sh; {line}", check=False, env=environment, cwd=PROJECT
        )

    return call


def test_the_scripts_pass_shellcheck():
    scripts = [*PROJECT.glob("deploy/*.sh"), *PROJECT.glob("tests/deploy/*.sh")]
    assert run(need("shellcheck"), "--external-sources", *scripts, cwd=PROJECT).stdout == ""


def test_the_pins_meet_every_dependency_of_the_package():
    versions = dict(pin.split("==") for pin in pins("WHEELS") + pins("BOOKWORM_VERSIONS"))
    for line in tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]:
        needed = Requirement(line)
        assert versions.get(needed.name, "0") in needed.specifier, f"deploy/pins.sh lacks {line}"


@pytest.mark.parametrize(
    ("architecture", "python", "refusal"),
    [
        ("armhf", "3.11", "this system is armhf, and LiteRT, which runs the networks, has no 32-bit build"),
        ("arm64", "3.9", "this system has Python 3.9"),
        ("arm64", "3.1", "this system has Python 3.1"),
        ("arm64", "3.11", ""),
        ("arm64", "3.13", ""),
    ],
)
def test_only_the_supported_systems_are_taken(installer, architecture, python, refusal):
    programs = {"dpkg": f"echo {architecture}", "uname": "echo aarch64", "python": f"echo {python}"}
    result = installer("PYTHON=python check_system", **programs)
    assert (result.returncode, result.stdout.split(";")[0]) == (
        (1, f"install.sh: {refusal}") if refusal else (0, "")
    )


@pytest.mark.parametrize("arguments", ["--wheels", "--teacher", "--purge", "--weels x"])
def test_a_slip_in_the_options_is_named(installer, arguments):
    result = installer(f"parse_options {arguments}")
    assert result.returncode == 1 and result.stdout.startswith(f"install.sh: {arguments.split()[0]}")


ON, FAST = "dtparam=i2c_arm=on\n", "dtparam=i2c_arm_baudrate=400000\n"
# As the real one edits: each line that sets i2c_arm, commented out or not, is replaced whole.
RASPI_CONFIG = "sed -i -E 's/^#?[[:space:]]*dtparam=i2c_arm=.*/dtparam=i2c_arm=on/' {}"


@pytest.mark.parametrize(
    ("config", "added"),
    [
        ("#dtparam=i2c_arm=on\n[cm4]\notg_mode=1", ON + FAST),
        ("#dtparam=i2c_baudrate=10000\n", ON + FAST),
        ("[pi5]\ndtparam=i2c_arm=on,i2c_arm_baudrate=50000\n", ON + FAST),
        ("dtparam=i2c_arm=on\ndtparam=i2c_arm=off,spi=on,i2c_baudrate=50000\n", ON),
        ("dtparam=audio=on,i2c\ndtparam=i2c_vc_baudrate=10000\n", FAST),
        ("dtparam=i2c_arm=on,i2c_arm_baudrate=50000\n", ""),
        ("[pi4]\r\ndtparam=i2c_arm=on\r\n[all]\r\ndtparam=i2c1_baudrate=50000\r\n", ""),
    ],
)
def test_i2c_is_set_up_once_and_the_owners_lines_are_kept(installer, tmp_path, config, added):
    (path := tmp_path / "config.txt").write_bytes(config.encode())
    results = [installer(f"enable_i2c {path}", raspi_config=RASPI_CONFIG.format(path)) for _ in range(2)]
    assert [(each.returncode, "Reboot" in each.stdout) for each in results] == [(0, bool(added)), (0, False)]
    assert path.read_bytes().decode() == config + (added and f"\n[all]\n{added}")


def test_the_speed_outlasts_the_owners_use_of_raspi_config(installer, tmp_path):
    (path := tmp_path / "config.txt").write_text("#dtparam=i2c_arm=on\n")
    line = f"enable_i2c {path} 2>/dev/null; raspi-config nonint do_i2c 0; enable_i2c {path}"
    assert installer(line, raspi_config=RASPI_CONFIG.format(path)).stdout == ""
    assert path.read_text() == f"{ON}\n[all]\n{ON}{FAST}"


@pytest.mark.parametrize(
    ("installed", "options", "chosen"),
    [
        (None, "", "hdmi"),
        (None, "--console --no-hdmi", "console"),
        ([], "", ""),
        (["hdmi.conf"], "--console", "hdmi console"),
        (["hdmi.conf", "fingerspell-console.service"], "", "hdmi console"),
        (["fingerspell-console.service"], "--no-console --hdmi", "hdmi"),
    ],
)
def test_the_console_is_off_until_asked_for_and_upgrades_remember(
    installer, tmp_path, installed, options, chosen
):
    if installed is not None:
        (tmp_path / "current").mkdir()
        for name in installed:
            (tmp_path / "current" / name).touch()
    say = 'for name in hdmi console; do [[ ${!name} != yes ]] || echo "$name"; done'
    assert installer(
        f"PROGRAM={tmp_path}; parse_options {options}; recall_options; {say}"
    ).stdout.split() == (chosen.split())


def test_a_failed_upgrade_gives_the_old_version_the_progress_that_it_left(installer, tmp_path):
    (progress := tmp_path / "state/progress").mkdir(parents=True)
    progress.chmod(0o2770)
    (progress / "progress.sqlite").write_text("format 1")
    (tmp_path / "release").mkdir()
    places = f"STATE={tmp_path}/state release={tmp_path}/release UNIT={tmp_path}/a CONSOLE_UNIT={tmp_path}/b"
    convert = f"echo format 2 | tee {progress}/progress.sqlite {progress}/progress.sqlite-journal"
    assert installer(f"{places}; set_progress_aside; {convert}; bring_progress_back", sync="").returncode == 0
    assert {path.name: path.read_text() for path in progress.iterdir()} == {"progress.sqlite": "format 1"}
    assert (list(progress.parent.iterdir()), progress.stat().st_mode & 0o7777) == ([progress], 0o2770)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give a model and at least one host"),
        (["LICENSE"], "give a model and at least one host"),
        (["absent.tflite", "pi"], "absent.tflite: no such file"),
        (["LICENSE", "--lables", "AB"], "--lables: unknown option"),
        (["LICENSE", "--labels"], "--labels needs a value"),
    ],
)
def test_deploy_names_a_slip_before_it_connects(arguments, cause):
    result = run("deploy/deploy.sh", *arguments, check=False, cwd=PROJECT)
    assert result.returncode == 2 and result.stdout.startswith(f"deploy.sh: {cause}")


def test_the_example_inventory_fits_the_playbook(tmp_path):
    (inventory := tmp_path / "room.yml").write_text((PROJECT / "deploy/inventory.example.yml").read_text())
    assert playbook(inventory, os.devnull, "--list-hosts").stdout.count("hosts (3)") == 2
