"""What every request must pass: its size, the site that sent it, and a key or a password."""

from flask import Flask, abort, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from appliance.console import password
from appliance.console.visits import GUESS_SECONDS, Visits, is_same
from appliance.reading.model import LARGEST_BYTES as LARGEST_MODEL_BYTES
from appliance.station.home import Home
from appliance.translation import _

LARGEST_FORM_BYTES = 4 * 2**20  # a pasted list of 1 MB, with every letter escaped
LARGEST_UPLOAD_BYTES = {"/models": LARGEST_MODEL_BYTES + 2**20, "/backups": 2**30}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self' 'unsafe-inline'; script-src 'self'; img-src 'self' data:; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Access:
    """On one computer a `key` in the address keeps its other users out. Without one, the password does."""

    def __init__(self, app: Flask, home: Home, key: str, visits: Visits) -> None:
        self._home, self._key, self._visits = home, key, visits
        app.before_request(self._check)
        app.after_request(self._finish)
        if not key:
            app.add_url_rule("/sign-in", "sign_in", self._sign_in, methods=["GET", "POST"])
            app.add_url_rule("/sign-out", "sign_out", self._sign_out, methods=["POST"])

    def _check(self) -> ResponseReturnValue | None:
        g.visit = self._visits.find(request.cookies.get(_cookie_name(), ""), self._credential())
        if not g.visit and self._key and is_same(self._key, request.args.get("key", "")):
            self._let_in()
        is_own = _is_from_this_site()
        _refuse_too_large(may_upload=bool(g.visit) and is_own and request.method == "POST")
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Mode") == "navigate"
        if not (is_own or is_link):
            abort(403)
        if request.endpoint in ("static", "sign_in", "language"):
            return None
        if not g.visit:
            return (render_template("locked.html"), 403) if self._key else redirect("/sign-in", 303)
        if request.method == "POST" and not is_same(g.visit.form_token, request.form.get("token", "")):
            abort(403)
        return None

    def _finish(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        if visit := g.get("new_visit"):
            response.set_cookie(
                _cookie_name(), visit.cookie, secure=not self._key, httponly=True, samesite="Lax"
            )
        return response

    def _sign_in(self) -> ResponseReturnValue:
        if request.method != "POST":
            return redirect("/") if g.visit else render_template("sign_in.html")
        address = request.remote_addr or ""
        if not self._visits.may_guess(address):
            fault = _("Too many tries. Wait {minutes} minutes.", minutes=GUESS_SECONDS // 60)
            return render_template("sign_in.html", fault=fault), 429, {"Retry-After": str(GUESS_SECONDS)}
        if not password.is_password(self._home, request.form.get("password", "")[: password.LONGEST + 1]):
            return render_template("sign_in.html", fault=_("That is not the password.")), 403
        self._visits.forgive(address)
        self._let_in()
        password.note_first_visit(self._home)
        return redirect("/", 303)

    def _sign_out(self) -> ResponseReturnValue:
        self._visits.end(g.visit)
        return redirect("/sign-in", 303)

    def _let_in(self) -> None:
        g.visit = g.new_visit = self._visits.begin(self._credential())

    def _credential(self) -> str:
        return self._key or password.stored_password(self._home)


def _refuse_too_large(may_upload: bool) -> None:
    """It comes first, because the server drops the connection after a 413 but reads the body otherwise."""
    largest = LARGEST_UPLOAD_BYTES.get(request.path, LARGEST_FORM_BYTES) if may_upload else LARGEST_FORM_BYTES
    if (request.content_length or 0) > largest or "Transfer-Encoding" in request.headers:
        abort(413)


def _cookie_name() -> str:
    """A browser shares one host's cookies among its ports."""
    return f"fingerspell-{request.environ['SERVER_PORT']}"


def _is_from_this_site() -> bool:
    """Browsers say where a request came from, and a page cannot change that."""
    if request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        return False
    origin = request.headers.get("Origin")
    return origin is None or f"{origin}/" == request.host_url
