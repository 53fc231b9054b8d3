import os

import pytest

from appliance.devices import board


@pytest.mark.parametrize(
    ("answer", "flags"),
    [
        ("throttled=0x0", []),
        ("throttled=0x50005", ["under-voltage now", "throttled now"]),
        ("throttled=0x50000", ["under-voltage since boot", "throttled since boot"]),
        ("VCHI initialization failed", None),
    ],
)
def test_throttling_is_put_in_words(monkeypatch, tmp_path, answer, flags):
    (tool := tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho '{answer}'\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert board.throttling() == flags


def test_temperature_is_in_degrees_or_unknown(monkeypatch, tmp_path):
    monkeypatch.setattr(board, "THERMAL_ZONE", tmp_path / "temp")
    assert board.temperature_celsius() is None
    (tmp_path / "temp").write_text("61348\n")
    assert board.temperature_celsius() == 61.3


def test_a_folder_that_is_not_there_yet_is_judged_by_its_parent(tmp_path):
    assert board.card_faults(tmp_path / "a" / "b") == {}
    assert not list(tmp_path.iterdir())
