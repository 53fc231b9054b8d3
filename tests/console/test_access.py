import http.client
import io
import re
import socket
import ssl
from urllib.parse import urlsplit

import pytest

pytest.importorskip("flask")

from appliance.classroom.progress import Progress
from appliance.console import visits
from appliance.console.app import create_app
from appliance.console.password import is_password, set_password
from appliance.station.home import Home
from tests.console.serving import console

PASSWORD = "mañana lunes"


class Phone:
    def __init__(self, app, address="10.0.0.2"):
        self.client, self.address = app.test_client(), address

    def ask(self, path, method="GET", **options):
        base = {"REMOTE_ADDR": self.address}
        return self.client.open(path, method=method, base_url="https://station", environ_base=base, **options)

    def sign_in(self, password=PASSWORD):
        return self.ask("/sign-in", "POST", data={"password": password}).status_code

    @property
    def token(self):
        return re.search(r'name="token" value="(.+?)"', self.ask("/backups").text)[1]


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def app(clock, monkeypatch):
    monkeypatch.setattr("appliance.console.password._SCRYPT", {"n": 16, "r": 1, "p": 1})
    set_password(Home.find(), PASSWORD)
    Progress(Home.find().progress).add(["Quintanilla"])
    return create_app(Home.find(), visits=visits.Visits(lambda: clock[0]))


def test_a_stranger_gets_nothing_from_any_page(app):
    here = create_app(Home.find(), key="key")
    for served, refusal in ((app, 303), (here, 403)):
        for rule in served.url_map.iter_rules():
            if rule.endpoint not in ("static", "sign_in", "language"):
                for method in rule.methods:
                    answer = Phone(served).ask(rule.rule.replace("<int:key>", "1") + "?key=guess", method)
                    assert (answer.status_code in (refusal, 403), "Quintanilla" in answer.text) == (
                        True,
                        False,
                    )
    assert "Quintanilla" in Phone(here).ask("/class?key=key").text
    assert Phone(app).ask("/class?key=").status_code == 303


def test_a_visit_ends_with_the_day_a_new_password_or_signing_out(app, clock):
    def is_in():
        return phone.ask("/class").status_code == 200

    phone = Phone(app)
    cookie = phone.ask("/sign-in", "POST", data={"password": PASSWORD}).headers["Set-Cookie"]
    assert all(flag in cookie for flag in ("Secure", "HttpOnly", "SameSite"))
    assert (set_password(Home.find(), PASSWORD), is_in()) == (False, True)
    clock[0] += visits.VISIT_SECONDS
    assert (is_in(), phone.sign_in(), is_in()) == (False, 303, True)
    phone.ask("/sign-out", "POST", data={"token": phone.token})
    assert (is_in(), phone.sign_in(), is_in()) == (False, 303, True)
    change = {"do": "password", "old": PASSWORD, "new": "otra clave", "again": "otra clave"}
    phone.ask("/station", "POST", data={"token": phone.token, **change})
    assert (is_in(), phone.sign_in(), phone.sign_in("otra clave")) == (False, 403, 303)


def test_guesses_are_limited_for_each_address_and_in_all(app, clock):
    pupil = Phone(app, "10.0.0.3")
    assert [pupil.sign_in("guess") for _ in range(5)] + [pupil.sign_in()] == [403] * 5 + [429]
    assert Phone(app).sign_in() == 303
    assert [Phone(app, f"10.0.1.{n}").sign_in("guess") for n in range(46)][-2:] == [403, 429]
    clock[0] += visits.GUESS_SECONDS
    assert pupil.sign_in() == 303


@pytest.mark.parametrize(
    ("headers", "has_token", "status"),
    [
        ({"Origin": "https://station", "Sec-Fetch-Site": "same-origin"}, True, 303),
        ({"Origin": "https://station"}, False, 403),
        ({"Origin": "https://station.example"}, True, 403),
        ({"Origin": "https://station:8000"}, True, 403),
        ({"Origin": "null"}, True, 403),
        ({"Sec-Fetch-Site": "same-site"}, True, 403),
    ],
)
def test_only_our_own_forms_change_anything(app, headers, has_token, status):
    (phone := Phone(app)).sign_in()
    form = {"do": "add", "text": "Eva", "token": phone.token if has_token else "ñ"}
    assert phone.ask("/class", "POST", data=form, headers=headers).status_code == status
    assert Progress(Home.find().progress).lists("Eva") == (status == 303)


@pytest.mark.parametrize(
    ("path", "is_signed_in", "size"),
    [
        ("/class", True, 2**23),
        ("/models", True, 2**28),
        ("/backups", True, 2**31),
        ("/backups", False, 2**23),
    ],
)
def test_too_large_an_upload_is_refused_unread(app, path, is_signed_in, size):
    phone, body = Phone(app), io.BytesIO(b"x")
    if is_signed_in:
        phone.sign_in()
    answer = phone.ask(path, "POST", environ_overrides={"CONTENT_LENGTH": str(size), "wsgi.input": body})
    assert (answer.status_code, body.tell()) == (413, 0)


@pytest.mark.parametrize(("mode", "status"), [("navigate", 200), ("no-cors", 403), ("cors", 403)])
def test_another_site_may_link_to_a_page_but_not_fetch_it(app, mode, status):
    (phone := Phone(app)).sign_in()
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}
    assert phone.ask("/class", headers=headers).status_code == status


def test_the_network_needs_a_password_which_is_kept_hashed_and_private(fingerspell, monkeypatch):
    pytest.importorskip("cheroot")
    home = Home.find()
    assert "--set-password" in fingerspell("console", "--network", "127.0.0.1", "--port", 0)[2]
    for typed, status in (("corta", 1), (PASSWORD, 0)):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{typed}\r\n".encode())))
        assert (fingerspell("console", "--set-password")[0], fingerspell("console", "--has-password")[0]) == (
            status,
            status,
        )
    assert is_password(home, "man\N{COMBINING TILDE}ana lunes")
    assert "lunes" not in (home.console / "password").read_text()
    assert not home.console.stat().st_mode & 0o077


def test_tls_has_the_stations_certificate_and_a_silent_phone_holds_up_nobody():
    pytest.importorskip("cheroot")
    set_password(home := Home.find(), PASSWORD)
    with console(home, "--network", "127.0.0.1") as address:
        port = urlsplit(address).port
        context = ssl.create_default_context(cafile=home.console / "certificate.pem")
        with socket.create_connection(("127.0.0.1", port)) as silent:
            connection = http.client.HTTPSConnection("localhost", port, context=context)
            connection.request("GET", "/sign-in")
            assert connection.getresponse().status == 200
            connection.close()
            silent.setblocking(False)
            with pytest.raises(BlockingIOError):  # it has not had to time out first
                silent.recv(1)


def test_by_default_it_listens_on_loopback_and_needs_the_printed_key():
    pytest.importorskip("cheroot")
    with console(Home.find()) as address:
        parts, statuses = urlsplit(address), []
        for query in ("", parts.query):
            connection = http.client.HTTPConnection(parts.hostname, parts.port)
            connection.request("GET", f"/class?{query}")
            statuses.append(connection.getresponse().status)
            connection.close()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", parts.port))
    assert (parts.hostname, statuses) == ("127.0.0.1", [403, 200])
