import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from appliance.errors import FingerspellError
from appliance.station import home as homes
from appliance.station.home import Home


def test_the_variable_comes_first_then_the_station_then_the_user(tmp_path, monkeypatch):
    monkeypatch.setattr(homes, "STATION_FOLDER", tmp_path / "station")
    monkeypatch.delenv("FINGERSPELL_HOME", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path / "run"))
    assert Home.find() == Home(tmp_path / "data/fingerspell", tmp_path / "run/fingerspell")
    assert not Home.find().is_installed

    (tmp_path / "station").mkdir()
    assert Home.find() == Home(tmp_path / "station", Path("/run/fingerspell"))
    assert Home.find().is_installed

    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path / "chosen"))
    assert Home.find() == Home(tmp_path / "chosen", tmp_path / "chosen/run")


@pytest.mark.parametrize("command", ["model rollback", "model use shipped-asl", "settings set alphabet asl"])
def test_someone_outside_the_group_is_told_how_to_join(command):
    # Root may write anywhere, so it gives up its rights once the program is loaded.
    script = """if True:
        import os, sys
        import appliance.commands.model, appliance.commands.settings, gettext, grp, locale, pwd, shutil
        if os.geteuid() == 0:
            os.setgroups([]); os.setgid(65534); os.setuid(65534)
        sys.exit(appliance.commands.main())"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o555)
        result = subprocess.run(
            [sys.executable, "-c", script, *command.split()],
            env={**os.environ, "FINGERSPELL_HOME": folder, "LOGNAME": "ana"},
            capture_output=True,
            text=True,
        )
        group = Path(folder).group()
        assert not list(Path(folder).iterdir())
    assert result.returncode == 1
    assert result.stderr == (
        f"fingerspell: {folder}: only the group {group} may change the station; "
        f"run `sudo adduser ana {group}` and log in again\n"
    )


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "full"), (errno.EROFS, "read-only")])
def test_a_failed_write_blames_the_card(tmp_path, code, cause):
    with pytest.raises(FingerspellError, match=f"^file: the card is {cause}; "), Home.at(tmp_path).changing():
        raise OSError(code, os.strerror(code), "file")


@pytest.mark.parametrize(("option", "warnings"), [("overlayroot=tmpfs", 1), ("quiet", 0)])
def test_a_change_under_the_overlay_warns_once(tmp_path, monkeypatch, fingerspell, option, warnings):
    (tmp_path / "cmdline").write_text(f"{option} root=/dev/mmcblk0p2\n")
    monkeypatch.setattr(homes, "KERNEL_COMMAND_LINE", tmp_path / "cmdline")
    monkeypatch.setenv("FINGERSPELL_HOME", str(tmp_path))
    status, _, messages = fingerspell("model", "use", "shipped-asl")
    assert (status, messages.count("vanish at the next reboot")) == (0, warnings)
