"""The console as a Flask application."""

import contextlib
import socket

import jinja2
from flask import Flask, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from appliance.classroom import report_page
from appliance.console.access import LARGEST_FORM_BYTES, LARGEST_UPLOAD_BYTES, Access
from appliance.console.pages import backups, models, plan, pupils, results, station
from appliance.console.visits import Visits
from appliance.errors import FingerspellError
from appliance.station.home import Home
from appliance.teacher.receipt import explain, recover
from appliance.teacher.settings import activity_name, current_settings
from appliance.translation import LANGUAGES, N_, _, speaking

_LANGUAGE_COOKIE = "fingerspell-language"
_REFUSALS = {
    403: N_("That form is out of date, or came from another site. Open the page again."),
    404: N_("There is no such page."),
    413: N_("That is too large, or you have been signed out. Open the page again."),
    500: N_("Something went wrong in the console. Its log says what."),
}


def create_app(home: Home, key: str = "", visits: Visits | None = None) -> Flask:
    """With a `key`, for this computer alone. Without one it asks for the password, and needs TLS."""
    app = Flask(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=max(LARGEST_UPLOAD_BYTES.values()), MAX_FORM_MEMORY_SIZE=LARGEST_FORM_BYTES
    )
    app.jinja_options = {
        "loader": jinja2.ChoiceLoader(
            [jinja2.PackageLoader(__package__), jinja2.FileSystemLoader(report_page.FOLDER)]
        ),
        "trim_blocks": True,
    }
    app.jinja_env.globals.update(
        report_page.GLOBALS,
        activity_name=activity_name,
        station_name=socket.gethostname(),
        has_password=not key,
    )

    @app.before_request
    def begin() -> None:
        g.home, g.leaving = home, contextlib.ExitStack()
        g.leaving.enter_context(speaking(_language(home)))

    @app.teardown_request
    def end(error: BaseException | None) -> None:
        g.get("leaving", contextlib.ExitStack()).close()

    Access(app, home, key, visits or Visits())

    @app.before_request
    def finish_any_restore() -> None:
        if g.visit and (fault := recover(home)):
            g.visit.messages.append(("fault", fault))

    app.add_url_rule("/language/<any(es, en):chosen>", "language", _choose_language)
    for tab in (results, pupils, plan, models, station, backups):
        app.register_blueprint(tab.tab)
    app.register_error_handler(HTTPException, _refused)
    for kind in (FingerspellError, OSError):
        app.register_error_handler(kind, _failed)
    return app


def _language(home: Home) -> str:
    """This browser's choice, or else the station's setting, or else the phone's language."""
    for language in (request.cookies.get(_LANGUAGE_COOKIE), current_settings(home).language):
        if language in LANGUAGES:
            return language
    wanted = (name[:2].lower() for name in request.accept_languages.values())
    return next((name for name in wanted if name in LANGUAGES), LANGUAGES[0])


def _choose_language(chosen: str) -> ResponseReturnValue:
    referrer = request.referrer or ""
    response = redirect(referrer if referrer.startswith(request.host_url) else "/")
    response.set_cookie(_LANGUAGE_COOKIE, chosen, max_age=365 * 86400, httponly=True, samesite="Lax")
    return response


def _refused(error: HTTPException) -> ResponseReturnValue:
    code = error.code or 500
    return render_template("fault.html", fault=_(_REFUSALS.get(code, _REFUSALS[403]))), code


def _failed(error: FingerspellError | OSError) -> ResponseReturnValue:
    return render_template("fault.html", fault=explain(error), offers_backups=True), 409
