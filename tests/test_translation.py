from concurrent.futures import ThreadPoolExecutor

import pytest

from appliance.translation import FOLDER, locale_language, speaking, spoken_language
from tools import translations as tool


def test_the_catalogues_match_the_code():
    assert tool.all_faults() == [], "run: python -m tools.translations"


def test_each_kind_of_slip_in_a_catalogue_is_found(tmp_path):
    (code := tmp_path / "code.py").write_text('_("Hi {name}"); N_("New"); _("Blank"); _("Twice")')
    entries = [("Hi {name}", "Hola {nombre}"), ("Gone", "Ido"), ("Blank", ""), ("Twice", "a"), ("Twice", "b")]
    (tmp_path / "a.po").write_text("".join(f'msgid "{one}"\nmsgstr "{other}"\n\n' for one, other in entries))
    found = tool.faults(tmp_path, tool.messages([code]), {})
    causes = ["other fields", "no longer", "not translated", "differently", 'msgid "New"']
    assert all(cause in fault for cause, fault in zip(causes, found, strict=True))


def test_every_catalogue_declares_its_encoding():
    assert all("charset=UTF-8" in path.read_text("utf-8") for path in FOLDER.glob("*/*.po"))


def test_each_thread_speaks_its_own_language():
    with speaking("es"), ThreadPoolExecutor() as pool:
        assert (spoken_language(), pool.submit(spoken_language).result()) == ("es", "en")
    assert spoken_language() == "en"


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({}, "en"),
        ({"LANG": "es_MX.UTF-8"}, "es"),
        ({"LANG": "es_MX.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "ca:es:en"}, "es"),
    ],
)
def test_the_locale_is_read_as_gettext_reads_it(monkeypatch, variables, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert locale_language() == language
