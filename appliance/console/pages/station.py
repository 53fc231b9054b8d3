"""The Station tab: its health, its camera and its settings."""

from flask import Blueprint, abort, g, render_template, request
from werkzeug import Response

from appliance.console import password
from appliance.console.address import network_address
from appliance.console.forms import Leaving, add_page, field
from appliance.errors import FingerspellError
from appliance.station.findings import part_name
from appliance.station.link import camera_picture
from appliance.station.model_store import ModelStore
from appliance.teacher import settings, station
from appliance.teacher.receipt import Receipt
from appliance.translation import _, spoken_language

SETTINGS = ("alphabet", "language", "skin", "speech", "gestures", "idle_seconds", "rotation")
"""Those that a class changes. The ones about wiring stay with whoever has a shell."""

tab = Blueprint("station", __name__)


def _overview() -> str:
    store = ModelStore(g.home.models)
    return render_template(
        "station.html",
        findings=station.health(g.home),
        settings=settings.current_settings(g.home),
        alphabets={name: store.alphabet(name).titles[spoken_language()] for name in store.alphabets()},
    )


def _save_settings() -> Receipt:
    receipt = settings.change(g.home, {key: field(key) for key in SETTINGS if key in request.form})
    receipt.lines = [_("The settings are saved.")]
    return receipt


def _show_address() -> Receipt:
    return station.show_address(g.home, network_address(int(request.environ["SERVER_PORT"])))


def _change_password() -> Leaving:
    if not password.is_password(g.home, field("old")[: password.LONGEST + 1]):
        raise FingerspellError(_("That is not the password."))
    if field("new") != field("again"):
        raise FingerspellError(_("the two passwords differ; nothing was changed"))
    password.set_password(g.home, field("new"))
    return Leaving(Receipt([]), "/sign-in")


def _camera() -> str:
    return render_template("camera.html", rotation=settings.current_settings(g.home).rotation)


@tab.get("/station/picture.jpg")
def picture() -> Response:
    return Response(camera_picture(g.home) or abort(404), mimetype="image/jpeg")


@tab.get("/station/check")
def check() -> str:
    return render_template("check.html", findings=station.full_check(g.home), part_name=part_name)


add_page(
    tab, "/station", _overview, settings=_save_settings, address=_show_address, password=_change_password
)
add_page(tab, "/station/camera", _camera, settings=_save_settings)
