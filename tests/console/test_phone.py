"""A teacher's week in Chromium, in Spanish at a phone's size, over TLS with the password."""

import csv
import datetime
import os
import shutil

import pytest

from appliance.classroom.progress import Outcome, Progress, WordTry
from appliance.classroom.reports import written_date
from appliance.console.password import set_password
from appliance.station.home import Home
from appliance.station.model_store import ModelStore
from appliance.teacher import backups, pupils
from appliance.translation import speaking
from tests.classroom.practice import practise
from tests.console.serving import PHONE, console
from tests.station.networks import reference_model

GIVEN = ["Ana Sofía", "Ángel", "Begoña", "Diego", "Iñaki", "José Luis", "María Guadalupe", "Ximena"]
SURNAMES = [("Cruz", "Peña"), ("de la Rosa", "López"), ("Hernández", "Hernández"), ("Núñez", "O'Farrill")]
CLASS = [(given, *surnames) for surnames in SURNAMES for given in GIVEN]
ANA, ANGEL, DIEGO = (f"{given} Cruz Peña" for given in ("Ana Sofía", "Ángel", "Diego"))


@pytest.fixture
def spreadsheet(tmp_path):
    """As Excel saves it in Spanish."""
    lines = [
        "Escuela Primaria;;;;",
        "Tercero B;;;;",
        ";;;;",
        "No.;Apellido paterno;Apellido materno;Nombre(s);Notas",
    ]
    lines += [
        f'{n};{first};{second};{given};"zurda; lentes"' for n, (given, first, second) in enumerate(CLASS, 1)
    ]
    (path := tmp_path / "lista de 3º.csv").write_bytes("\r\n".join([*lines, ";;;;"]).encode("cp1252"))
    return path


@pytest.fixture
def other_stations(tmp_path, spreadsheet):
    homes = [Home.at(tmp_path / name) for name in ("dos", "tres")]
    for home in homes:
        pupils.import_list(home, spreadsheet.read_bytes(), "lista")
    two, three = (Progress(home.progress) for home in homes)
    practise(two, ANA, "M", "N++")
    practise(three, ANA, "M", "N+/")
    practise(two, ANGEL, "A", "+")
    practise(three, DIEGO, "A", "+++")
    three.record(
        WordTry(three.find(ANA).id, "lsm", word, "words", Outcome.RIGHT, plan="Semana 1")
        for word in ("MAMÁ", "NIÑO")
    )
    for home in homes:
        backups.save_backup(home, home.folder.with_suffix(".zip"))
    return [home.folder.with_suffix(".zip") for home in homes]


@pytest.fixture
def phone():
    pytest.importorskip("cheroot")
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
    set_password(Home.find(), "mañana lunes")
    with console(Home.find(), "--network", "127.0.0.1") as address, sync_api.sync_playwright() as playwright:
        environment = os.environ | {"LC_ALL": "C.UTF-8"}  # or it cannot open a file with ñ in its name
        page = (
            playwright.chromium.launch(executable_path=chromium, env=environment)
            .new_context(**PHONE)
            .new_page()
        )
        page.set_default_timeout(120_000)
        slips = []
        page.on("pageerror", lambda error: slips.append(error))
        page.on("request", lambda request: request.url.startswith(address) or slips.append(request.url))
        page.goto(address)
        yield page
        assert slips == []


def test_a_teachers_week(phone, spreadsheet, other_stations, tmp_path):
    def tap(text, within=phone):
        with phone.expect_navigation():
            within.locator("a, button").get_by_text(text, exact=True).first.tap()
        assert phone.evaluate("document.documentElement.scrollWidth") <= phone.evaluate("innerWidth")
        return " ".join(phone.locator(".message").all_inner_texts())

    def model():
        return ModelStore(Home.find().models).active("lsm").name

    phone.get_by_label("Contraseña").fill("mañana lunes")
    tap("Entrar")
    phone.get_by_label("O elige un archivo CSV").set_input_files(spreadsheet)
    assert "Son 32 alumnos nuevos" in tap("Agregar")
    assert {*phone.locator("#pupils span").all_inner_texts()} == {" ".join(parts) for parts in CLASS}
    assert phone.evaluate("innerWidth") == 360
    tap(ANGEL)
    phone.get_by_label("Nombre", exact=True).fill("Ángel <b>Cruz</b>")
    tap("Cambiar el nombre")
    tap(DIEGO)
    phone.get_by_text("Borrar de la lista").tap()
    phone.get_by_label("Borrar para siempre").check()
    assert tap("Borrar") == f"Se borró a {DIEGO}."

    tap("Plan")
    tap("Agregar una semana")
    for letter in "MÑ":
        phone.get_by_label(letter, exact=True).check()
    phone.get_by_label("Palabras").fill("mamá, r2d2")
    assert "R2D2" in tap("Guardar la semana")
    assert phone.get_by_label("Palabras").input_value() == "mamá, r2d2"
    phone.get_by_label("Palabras").fill("mamá, niño")
    assert "El grupo está en Semana 1" in tap("Guardar la semana")
    week = Progress(Home.find().progress).plan().current
    assert (week.letters, week.words) == (("M", "Ñ"), ("MAMÁ", "NIÑO"))

    tap("Modelos")
    (tmp_path / "otoño.tflite").write_bytes(reference_model().to_bytes())
    phone.get_by_text("Subir un modelo").tap()
    phone.get_by_label("Elegir un archivo").set_input_files(tmp_path / "otoño.tflite")
    assert ("manos de referencia" in tap("Subir y probar"), model()) == (True, "shipped-lsm")
    assert phone.locator("#model-otoño dl").is_visible()
    tap("Usar", phone.locator("#model-otoño"))
    assert model() == "otoño"
    tap("Volver a shipped-lsm")
    assert model() == "shipped-lsm"

    tap("Estación")
    tap("Respaldar, combinar o restaurar")
    phone.get_by_label("Elegir los respaldos").set_input_files(other_stations)
    assert "El grupo tiene 31 alumnos" in tap("Combinar")

    tap("Resultados")
    assert "1 de 31 alumnos" in phone.inner_text("#words")
    assert "25% de aciertos; se confunde con la N" in phone.inner_text("#next")
    with phone.expect_download() as download:
        phone.get_by_text("Descargar CSV").tap()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [ANA, "LSM", "M", "3", "2", "1", "25", "N", "4", "1"] in csv.reader(file)
    tap("Imprimir")
    with speaking("es"):
        assert (
            phone.inner_text(".scope")
            == f"{written_date(datetime.date.today())} · Todos los alumnos y actividades"
        )
    rows = phone.evaluate(
        "[...document.querySelectorAll('tr')].map(row => [...row.cells].map(cell => cell.firstChild.data))"
    )
    table = {row[0]: dict(zip(rows[0], row, strict=True)) for row in rows[1:]}
    scores = {name: [row[column] for column in ("A", "M", "Todas", "Saltos")] for name, row in table.items()}
    assert len(scores) == 1 + 31
    assert {name: row for name, row in scores.items() if row[2] != "·"} == {
        "Grupo": ["100", "25", "40", "1"],
        ANA: ["·", "25", "25", "1"],
        "Ángel <b>Cruz</b>": ["100", "·", "100", "0"],
    }
    assert phone.pdf(format="Letter").count(b"/Type /Page\n") == 1
