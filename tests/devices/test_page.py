import http.client
import http.server
import os
import shutil
import socket
import stat
import threading
import time

import cv2
import numpy as np
import pytest

from appliance.activities.events import Answer, Press, Tap
from appliance.activities.menu import Menu
from appliance.activities.view import Action, Button, Person, Say, View
from appliance.devices import sockets
from appliance.devices.device import Scene
from appliance.devices.displays import page_server
from appliance.devices.displays.page import SIZES, Page
from appliance.errors import DeviceError
from appliance.screens.large import LargeScreen
from tests.devices.fakes import wait_for

OURS = {"X-Fingerspell": "1"}
LESSON = View(
    letter="Ñ",
    word="<b>NIÑO</b>",
    presses=tuple(zip(Button, (Action.SKIP, Action.PUPIL, Action.ACTIVITY), strict=True)),
    has_buttons=True,
)
ANA = Person("Ana", 0)


class Station:
    """Shows a view on the page, over and over, as the daemon's loop does."""

    def __init__(self, address=0):
        self.view, self.inputs, self.running, self._closed = LESSON, [], True, False
        self.page = Page(address, lambda *press: self.inputs.append(Press(*press)), self.inputs.append)
        self.url = self.page.open()
        self._thread = threading.Thread(target=self._loop)
        self._thread.start()

    def close(self):
        self._closed = True
        self._thread.join()
        self.page.close()

    def _loop(self):
        while not self._closed:
            if self.running and self.page.wants_frames:
                self.page.show(Scene(self.view))
            time.sleep(0.02)


@pytest.fixture
def server():
    station = Station()
    yield station
    station.close()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("install chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(browser):
    tab = browser.new_page(viewport={"width": 640, "height": 420})
    tab.set_default_timeout(60_000)
    yield tab
    tab.close()


def port_of(url):
    return int(url.rpartition(":")[2].partition("/")[0])


def ask(url, method, path, headers):
    connection = http.client.HTTPConnection("127.0.0.1", port_of(url), timeout=60)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as answer:
        result = answer.status, answer.read()
    connection.close()
    return result


def decoded(picture):
    return cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "127.0.0.1:1", "[::1]:8321"])
def test_any_forwarded_port_of_this_machine_is_served(server, host):
    status, body = ask(server.url, "GET", "/screen?after=0", {"Host": host, **OURS})
    assert status == 200
    assert decoded(body).shape == (720, 1280, 3)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Host": "school.example", **OURS},
        {"Host": "localhost.school.example", **OURS},
        {"Origin": "http://school.example", **OURS},
        {"Origin": "http://127.0.0.1:1", **OURS},
        {"Origin": "null", **OURS},
    ],
)
def test_other_sites_get_no_picture_and_press_nothing(server, headers):
    assert ask(server.url, "GET", "/screen?after=0", headers)[0] == 403
    assert ask(server.url, "POST", "/press/1", headers)[0] == 403
    assert not server.inputs
    assert not server.page.wants_frames


@pytest.mark.parametrize(
    ("method", "path"), [("GET", "/page.py"), ("GET", "/screen?after=x"), ("POST", "/press/4")]
)
def test_nothing_else_is_served(server, method, path):
    assert ask(server.url, method, path, OURS)[0] == 404
    assert not server.inputs


def test_it_listens_on_loopback_alone_and_names_a_port_in_use(server):
    assert server.page._server._server.socket.getsockname()[0] == "127.0.0.1"
    with pytest.raises(DeviceError, match="change page_port"):
        Page(port_of(server.url)).open()


def test_a_unix_socket_is_for_the_group_alone_and_replaces_a_dead_one(tmp_path):
    path = tmp_path / "page.sock"
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))
    server = Station(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o660
    with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as answer:
        client.connect(str(path))
        client.sendall(b"GET / HTTP/1.0\r\nHost: localhost:8321\r\n\r\n")
        assert b"<title>Fingerspell</title>" in answer.read()
    server.close()
    assert not path.exists()


@pytest.mark.skipif(not sockets.CAN_TELL_USERS or os.getuid() != 0, reason="becoming another user needs root")
def test_another_user_of_this_computer_gets_no_picture_and_presses_nothing(server):
    def as_nobody(request):
        with socket.socket() as ours:
            os.seteuid(65534)  # a socket belongs to whoever makes it
            try:
                theirs = socket.socket()
            finally:
                os.seteuid(0)
            answers = []
            for connection in (theirs, ours):
                with connection, connection.makefile("rb") as answer:
                    connection.connect(("127.0.0.1", port_of(server.url)))
                    connection.sendall(request + b" HTTP/1.0\r\nHost: localhost\r\nX-Fingerspell: 1\r\n\r\n")
                    answers.append(int(answer.readline().split()[1]))
            return answers

    assert as_nobody(b"GET /screen?after=0") == [403, 200]
    assert as_nobody(b"POST /press/1") == [403, 204]
    assert server.inputs == [Press(Button.ONE)]


@pytest.mark.skipif(not sockets.CAN_TELL_USERS or os.getuid() == 0, reason="root's connections are let in")
def test_a_station_of_another_user_refuses_us(server, monkeypatch):
    other = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: other)
    assert ask(server.url, "GET", "/screen?after=0", OURS)[0] == 403
    assert ask(server.url, "POST", "/press/1", OURS)[0] == 403


def test_where_the_system_does_not_name_the_user_the_address_holds_a_key(monkeypatch):
    monkeypatch.setattr(page_server, "CAN_TELL_USERS", False)
    station = Station()
    assert ask(station.url, "GET", "/screen?after=0", OURS)[0] == 403
    assert (
        ask(station.url, "GET", "/screen?after=0", {"X-Fingerspell": station.url.partition("#")[2]})[0] == 200
    )
    station.close()


@pytest.mark.parametrize("shape", SIZES)
def test_the_page_shows_the_large_screen_and_draws_only_while_watched(server, shape):
    assert not server.page.wants_frames
    wanted = LargeScreen(SIZES[shape])
    wanted.draw(LESSON)
    picture = ask(server.url, "GET", f"/screen?after=0&shape={shape}", OURS)[1]
    assert cv2.absdiff(decoded(picture), wanted.canvas).mean() < 2


def test_a_press_made_at_an_old_picture_is_dropped(server):
    now = int(time.monotonic() * 1000)
    assert ask(server.url, "POST", f"/press/1?at={now - 10_000}", OURS)[0] == 409
    assert ask(server.url, "POST", f"/press/2?at={now}", OURS)[0] == 204
    assert server.inputs == [Press(Button.TWO)]


def test_chromium_follows_the_screen_notices_a_freeze_and_outlasts_a_restart(tab, monkeypatch):
    monkeypatch.setattr(page_server, "WAIT_SECONDS", 0.2)
    errors, station = [], Station()
    tab.on("pageerror", lambda error: errors.append(error))
    tab.goto(station.url)
    tab.wait_for_selector("#screen")
    assert tab.text_content("#words") == "Ñ | <b>NIÑO</b>"
    with monkeypatch.context() as hurried:
        hurried.setattr(page_server, "FROZEN_SECONDS", 0.5)
        station.running = False
        tab.wait_for_selector("#offline")
        tab.keyboard.press("1")
    station.running = True
    tab.wait_for_selector("#screen")
    station.close()
    tab.wait_for_selector("#offline")
    assert not (tab.is_visible("#screen") or station.inputs)
    station = Station(port_of(station.url))
    tab.wait_for_selector("#screen")
    station.running = False
    station.page.finish("¡Listo!")
    assert tab.wait_for_selector("#finished").text_content() == "¡Listo!"
    station.close()
    assert not errors


def test_chromium_carries_short_and_long_presses(server, tab):
    tab.clock.install(time=0)
    tab.clock.pause_at(3600)  # so that a slow machine cannot turn a tap into a hold
    tab.goto(server.url)
    tab.wait_for_selector("#screen")

    def hold(key):
        for _ in range(5):  # as a keyboard repeats
            tab.keyboard.down(key)
        tab.clock.run_for(1100)
        tab.keyboard.down(key)
        tab.keyboard.up(key)

    steps = [
        (lambda: tab.keyboard.press("1"), (Button.ONE, False)),
        (lambda: tab.keyboard.press("Shift+Digit2"), (Button.TWO, True)),
        (lambda: hold("3"), (Button.THREE, True)),
        (lambda: tab.get_by_role("button", name="Quién").dblclick(), (Button.TWO, False)),
        (lambda: tab.keyboard.press("Enter"), (Button.TWO, False)),
        (lambda: hold("Enter"), (Button.TWO, True)),
        (lambda: hold("Space"), (Button.TWO, True)),
        (lambda: tab.keyboard.press("3"), (Button.THREE, False)),
    ]
    tab.keyboard.press("4")
    for count, (act, _) in enumerate(steps, 1):
        act()
        wait_for(lambda count=count: len(server.inputs) >= count)
    assert server.inputs == [Press(*press) for _, press in steps]


def test_on_a_phone_the_picture_is_upright_a_card_is_tapped_and_an_answer_is_typed(server, browser):
    server.view = View(board=Menu(Say.WHO, (ANA, Action.GUEST)).board, has_buttons=True, typing=True)
    with browser.new_context(viewport={"width": 390, "height": 720}, has_touch=True) as phone:
        tab = phone.new_page()
        tab.goto(server.url)
        assert tab.wait_for_selector("#screen").bounding_box()["height"] > 600
        assert all(
            min(list(button.bounding_box().values())[2:]) >= 44 for button in tab.locator("nav button").all()
        )
        tab.get_by_role("button", name="Ana").first.tap()
        wait_for(lambda: server.inputs)
        tab.get_by_placeholder("Escribe lo que viste").press_sequentially("año 1 & 2\n")
        wait_for(lambda: server.inputs[1:])
    assert server.inputs == [Tap((ANA,)), Answer("año 1 & 2")]


def test_chromium_lets_another_site_neither_see_nor_press(server, tab):
    class Blank(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other:
        threading.Thread(target=other.serve_forever).start()
        tab.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    reached = tab.evaluate(
        """async (url) => {
            const headers = {"X-Fingerspell": "1"};
            await fetch(url + "press/1", {method: "POST", mode: "no-cors"}).catch(() => {});
            const tries = await Promise.allSettled([
                Object.assign(new Image(), {src: url + "screen?after=0"}).decode(),
                fetch(url + "screen?after=0", {headers}),
                fetch(url + "press/1", {method: "POST", headers}),
            ]);
            return tries.map((one) => one.status);
        }""",
        server.url,
    )
    assert reached == ["rejected"] * 3
    assert not server.inputs
    assert not server.page.wants_frames
