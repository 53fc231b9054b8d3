import http.client
import http.server
import shutil
import socket
import stat
import threading

import cv2
import numpy as np
import pytest

from appliance.activities.view import Button, View
from appliance.devices.device import Scene
from appliance.devices.displays.page import SIZE, Page, PageServer
from appliance.errors import DeviceError
from appliance.screens.large import LargeScreen
from tests.devices.fakes import wait_for

OURS = {"X-Fingerspell": "1"}
RED = np.full((90, 160, 3), (0, 0, 255), np.uint8)


@pytest.fixture
def presses():
    return []


@pytest.fixture
def server(presses):
    server = PageServer(0, lambda *press: presses.append(press))
    server.publish(RED, "Ñ | <b>NIÑO</b>")
    yield server
    server.close()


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
    return int(url.rpartition(":")[2].strip("/"))


def ask(url, method, path, headers):
    connection = http.client.HTTPConnection("127.0.0.1", port_of(url), timeout=60)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as answer:
        result = answer.status, answer.read()
    connection.close()
    return result


def decoded(picture):
    return cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)


def middle_of(tab):
    return decoded(tab.screenshot())[180, 320]


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "127.0.0.1:1", "[::1]:8321"])
def test_any_forwarded_port_of_this_machine_is_served(server, host):
    status, body = ask(server.url, "GET", "/screen?after=0", {"Host": host, **OURS})
    assert status == 200
    assert decoded(body).shape == RED.shape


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
def test_other_sites_get_no_picture_and_press_nothing(server, presses, headers):
    assert ask(server.url, "GET", "/screen?after=0", headers)[0] == 403
    assert ask(server.url, "POST", "/press/1", headers)[0] == 403
    assert not presses
    assert not server.watched


@pytest.mark.parametrize(
    ("method", "path"), [("GET", "/page.py"), ("GET", "/screen?after=x"), ("POST", "/press/4")]
)
def test_nothing_else_is_served(server, presses, method, path):
    assert ask(server.url, method, path, OURS)[0] == 404
    assert not presses


def test_it_listens_on_loopback_alone_and_names_a_port_in_use(server):
    assert server._server.socket.getsockname()[0] == "127.0.0.1"
    with pytest.raises(DeviceError, match="change page_port"):
        PageServer(port_of(server.url))


def test_a_unix_socket_is_for_the_group_alone_and_replaces_a_dead_one(tmp_path):
    path = tmp_path / "page.sock"
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))
    server = PageServer(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o660
    with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as answer:
        client.connect(str(path))
        client.sendall(b"GET / HTTP/1.0\r\nHost: localhost:8321\r\n\r\n")
        assert b"<title>Fingerspell</title>" in answer.read()
    server.close()
    assert not path.exists()


def test_the_page_shows_the_large_screen_and_draws_only_while_watched():
    page, view = Page(0), View(letter="Ñ", word="NIÑ")
    url = page.open()
    assert not page.wants_frames
    answers = []
    threading.Thread(target=lambda: answers.append(ask(url, "GET", "/screen?after=0", OURS))).start()
    wait_for(lambda: page.wants_frames)
    page.show(Scene(view))
    wanted = LargeScreen(SIZE)
    wanted.draw(view)
    assert cv2.absdiff(decoded(wait_for(lambda: answers)[0][1]), wanted.canvas).mean() < 2
    page.close()


def test_chromium_follows_the_screen_and_outlasts_a_restart(tab):
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    server = PageServer(0)
    server.publish(RED, "Ñ | <b>NIÑO</b>")
    tab.goto(server.url)
    wait_for(lambda: middle_of(tab)[2] > 240)
    assert tab.text_content("#words") == "Ñ | <b>NIÑO</b>"
    server.publish(RED[..., ::-1])
    wait_for(lambda: middle_of(tab)[0] > 240)
    server.close()
    tab.wait_for_selector("#offline")
    assert not tab.is_visible("#screen")
    server = PageServer(port_of(server.url))
    server.publish(RED)
    wait_for(lambda: middle_of(tab)[2] > 240 and tab.is_visible("#screen"))
    server.close()
    assert not errors


def test_chromium_carries_short_and_long_presses(server, presses, tab):
    tab.clock.install(time=0)
    tab.goto(server.url)
    tab.wait_for_selector("#screen")
    tab.clock.pause_at(3600)  # so that a slow machine cannot turn a tap into a hold

    def hold_3():
        tab.keyboard.down("3")
        tab.clock.run_for(1100)
        tab.keyboard.up("3")

    steps = [
        (lambda: tab.keyboard.press("1"), (Button.ONE, False)),
        (lambda: tab.keyboard.press("Shift+Digit2"), (Button.TWO, True)),
        (hold_3, (Button.THREE, True)),
        (lambda: tab.click("button[value='2']"), (Button.TWO, False)),
        (lambda: tab.keyboard.press("Enter"), (Button.TWO, False)),
    ]
    tab.keyboard.press("4")
    for count, (act, _) in enumerate(steps, 1):
        act()
        wait_for(lambda count=count: len(presses) >= count)
    assert presses == [press for _, press in steps]


def test_chromium_lets_another_site_neither_see_nor_press(server, presses, tab):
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
    assert not presses
    assert not server.watched
