"""What a guest can and cannot do, over the loopback only."""

import io
import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from http.client import HTTPConnection
from random import Random
from urllib.parse import urlsplit

import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from sim.window import server
from sim.window.games.duel.table import READY
from sim.window.input.actions import DEFAULT_KEYS, WINDOW_KEYS
from sim.window.server import AHEAD, MOST_GUESTS, MOST_MESSAGES
from tests.window.phones import Host
from tests.window.stage import Stage


class Client:
    def __init__(self, link, token="", **options):
        self.socket = connect(link.replace("http", "ws") + "socket", proxy=None, **options).__enter__()
        self.send("hello", size=[960, 720], word=token)
        self.token = json.loads(self.socket.recv(20))["token"]

    def send(self, kind, **rest):
        self.socket.send(json.dumps({"kind": kind, **rest}))

    def click(self, x, y):
        self.send("press", at=[x / 960, y / 720], word="left")
        self.send("release", word="left")

    def tap(self, key):
        self.send("down", word=key)
        self.send("up", word=key)

    def picture(self):
        while isinstance(data := self.socket.recv(60), str):
            pass
        self.send("seen")
        return Image.open(io.BytesIO(data))

    def sync(self, host):
        """The host has answered all that was sent."""
        assert self.socket.ping().wait(20)
        self.send("up", word="marker")
        browser = next(each for each in host.server.browsers if each.token == self.token)
        while not (browser.inbox and browser.inbox[-1].word == "marker"):
            assert self.socket.ping().wait(20)
        host.wait(0.1)

    def why_closed(self):
        with suppress(ConnectionClosed):
            while True:
                self.socket.recv(20)
        return self.socket.close_code


@pytest.fixture
def host(screen):
    host = Host((960, 720))
    yield host
    host.server.close()


def get(link):
    parts = urlsplit(link)
    connection = HTTPConnection(parts.netloc)
    connection.request("GET", parts.path)
    return connection.getresponse()


def test_nothing_listens_until_the_player_asks_and_then_the_window_shows_it(monkeypatch):
    monkeypatch.setattr(server, "own_address", lambda: "127.0.0.1")
    stage = Stage()
    stage.click("Phones")
    assert stage.app.server is None
    links = set()
    for _ in range(2):
        stage.click("Let them join")
        links.add(link := stage.app.server.link)
        assert (link in stage.words, get(link).status) == (True, 200)
        stage.clicks("Back", "Who is here", "Stop sharing")
        assert "Who is here" not in stage.labels
        with pytest.raises(ConnectionRefusedError):
            get(link)
    assert len({re.search(r"/([\w-]{22})/$", link)[1] for link in links}) == 2


def test_the_page_loads_nothing_from_elsewhere(host):
    reply = get(host.server.link)
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert not re.search(r"https?://", reply.read().decode())


@pytest.mark.parametrize("path", ["/", "/socket", "/{almost}/", "/{almost}/socket", "/%C3%A9/", "//{almost}x/"])
def test_without_the_secret_there_is_no_page_and_no_socket(host, path):
    parts = urlsplit(host.server.link)
    wrong = f"http://{parts.netloc}{path.format(almost=parts.path[1:-2])}"
    assert get(wrong).status == 404
    with pytest.raises(InvalidStatus, match="404"):
        Client(wrong)


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(host, origin):
    with pytest.raises(InvalidStatus, match="403"):
        Client(host.server.link, origin=origin)


@pytest.mark.parametrize(
    "messages",
    [
        ["x" * 2000],
        ["{"],
        [b"\xff"],
        ['{"kind": "quit"}'],
        ['{"kind": "move", "at": [NaN, 0]}'],
        ['{"kind": "size", "size": [1e9, 1]}'],
        ['{"kind": "move"}'] * 2 * MOST_MESSAGES,
    ],
    ids=["oversized", "no JSON", "bytes", "unknown", "NaN", "huge", "flood"],
)
def test_a_bad_message_ends_only_that_connection(host, messages):
    good, bad = Client(host.server.link), Client(host.server.link)
    with suppress(ConnectionClosed):
        for message in messages:
            bad.socket.send(message)
    assert bad.why_closed() in (1008, 1009, server.REFUSED)
    host.until(lambda: host.server.browsers[0].sent)
    assert good.picture().size == (1109, 831)


def test_a_guest_reaches_neither_quit_nor_files_nor_settings_and_sees_no_menu(host):
    guest = Client(host.server.link)
    host.click("Free play")
    host.wait(0.1)
    guest.tap("1")
    guest.tap("space")
    guest.sync(host)
    host.wait(2)
    assert host.app.screen.game.world.ids == ["tiger"], "Their own seat works."
    preferences = host.app.preferences

    for way in ([], ["Tools"], ["Pause the game"], ["Main menu"], ["Settings"], ["Back", "Album"]):
        host.clicks(*way)
        before = (host.app.screen, host.app.paused)
        for button in host.app.picture().buttons:
            guest.click(button.x, button.y)
        for key in (*WINDOW_KEYS, "enter", "v", "g"):
            guest.tap(key)
        guest.sync(host)
        assert (host.app.screen, host.app.paused) == before
        with host.app.through(host.app.guests[0]):
            assert not set(host.labels) & HOSTS_OWN
            assert host.app.screen.is_shared or host.words.startswith("Hello, Guest 1!")
    assert (host.app.closed, host.app.preferences.replace(best={}), host.app.shows_overlay) == (
        False,
        preferences,
        False,
    )
    assert host.app.album.entries() == []


HOSTS_OWN = {"Quit", "Main menu", "Pause the game", "Save", "Make a puzzle", "Who is here", "Settings", "Back"}


@pytest.mark.parametrize("path", [("Two players", "Start"), ("Take turns", "Start"), ("Jungle race", "Add", "Start")])
def test_a_guest_who_tries_everything_never_plays_for_the_host(host, path):
    guest, rng = Client(host.server.link), Random(1)
    host.clicks(*path)
    host.wait(READY)
    screen = host.app.screen
    for _ in range(12):
        for _ in range(8):
            guest.click(rng.uniform(0, 960), rng.uniform(0, 720))
            guest.tap(rng.choice([*DEFAULT_KEYS.values(), *"zqpnt123"]))
        guest.sync(host)
    assert host.app.screen is screen
    if path[0] == "Two players":
        assert not screen.duel.sides[0].can_undo
        assert screen.duel.sides[1].can_undo or screen.duel.caller == 1
    elif path[0] == "Take turns":
        assert {move.seat for move in screen.game.report.moves} <= {1}
    else:
        assert screen.game.actions == []


def test_a_guest_who_reads_nothing_is_sent_no_more(host):
    Client(host.server.link)
    host.until(lambda: host.server.browsers[0].sent == AHEAD)
    frames = iter(range(40))
    host.until(lambda: next(frames, None) is None)
    assert host.server.browsers[0].sent == AHEAD


def test_there_is_a_limit_to_guests(host):
    guests = [Client(host.server.link) for _ in range(MOST_GUESTS)]
    with pytest.raises(ConnectionClosed, match="The table is full"):
        Client(host.server.link)
    assert len({guest.token for guest in guests}) == MOST_GUESTS


def test_a_guest_who_is_sent_away_cannot_come_back_but_the_others_can(host):
    link = host.server.link
    rude, other = Client(link), Client(link)
    rude.send("name", word="\x1b[2J\n" + "Rude" * 9)
    rude.sync(host)
    host.click("Who is here")
    assert "[2JRudeRudeRud " in host.words
    host.click("Send away")
    assert rude.why_closed() == server.REFUSED
    for token in (rude.token, ""):
        with pytest.raises(ConnectionClosed, match="no longer right"):
            Client(link, token)
    assert Client(link, other.token).token == other.token


def test_the_host_can_go_on_without_a_guest_who_has_dropped_out(host):
    guest = Client(host.server.link)
    host.clicks("Free play")
    assert "tiger" not in host.labels
    guest.socket.close()
    host.until(lambda: host.app.paused)
    host.clicks("Go on", "tiger")
    assert host.person.holding == "tiger"


@pytest.mark.slow
def test_without_a_window_the_first_browser_is_the_host_and_only_it_can_quit(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    command = [sys.executable, "-m", "sim", "play", "--headless", "--share", "127.0.0.1:0", "--mode", "turns"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as game:
        try:
            link = game.stdout.readline().strip()
            first = Client(link)
            assert first.picture().size == (1109, 831)
            first.socket.close()
            for client in (Client(link), Client(link, first.token)):
                assert game.poll() is None
                for key in ("escape", "escape", "enter"):
                    client.tap(key)
                    with suppress(ConnectionClosed):
                        for _ in range(2 * AHEAD):
                            client.picture()
            assert game.wait(30) == 0
        finally:
            game.send_signal(signal.SIGINT)
        assert "Traceback" not in game.stderr.read()


@pytest.mark.parametrize("address", ["8000", "127.0.0.1:99999", "127.0.0.1:x", "taken"])
def test_a_bad_address_is_explained(teeter, address):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}" if address == "taken" else address
        status, out, err = teeter("play", "--headless", "--share", address)
    assert (status, out, address in err) == (2, "", True)
