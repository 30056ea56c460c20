"""Playing from phones, in real Chromium."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from sim.games.turns.game import Phase
from sim.window.games.duel.table import READY
from sim.window.preferences import Options
from tests.window.phones import SIDEWAYS, UPRIGHT, Host, Phone, launch
from tests.window.test_turns import PLAIN, begin, put_down

pytestmark = pytest.mark.slow


@pytest.fixture
def chromium(screen):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def host():
    host = Host()
    yield host
    host.server.close()


def carry_by_a_hint(phone):
    """It ends with the finger still down."""
    phone.person.assistant.wants_hints = True
    target = phone.hint(phone.person.assistant).target
    if not phone.person.holding:
        phone.grab(target.id)
    phone.drag_to(target.pose.x + 6, target.pose.z + 25)
    phone.wait(0.5)


@pytest.mark.parametrize("sizes", [(UPRIGHT, SIDEWAYS), (SIDEWAYS, UPRIGHT)])
def test_a_guest_wins_a_coin_while_a_second_also_builds(host, chromium, sizes, tmp_path):
    winner, second = (Phone(host, chromium, size) for size in sizes)
    winner.page.once("dialog", lambda dialog: dialog.accept("<b>Zoë</b>"))
    winner.screenshot(tmp_path / "waiting.png")
    winner.page.tap("button")
    host.until(lambda: winner.viewer.browser.given_name)
    host.app.memory.change(left={"assists": PLAIN}, right={"assists": PLAIN})
    host.clicks("Two players", "Start")
    host.wait(READY + 1)
    duel = host.app.screen.duel

    for phone in (winner, second):
        with phone:
            to_css = phone.size[0] / phone.app.camera.size[0]
            assert min(min(each.width, each.height) for each in phone.app.picture().buttons) * to_css > 44
            for placed in phone.person.world.layout():
                corners = to_css * np.array([phone.app.camera.on_screen(corner) for corner in placed.corners])
                assert ((corners > 0) & (corners < phone.size)).all()
                assert np.ptp(corners, axis=0).max() > 70
    for number in range(4):
        with winner:
            carry_by_a_hint(winner)
        if number < 2:
            with second:
                carry_by_a_hint(second)
                assert all(side.hand.holding for side in duel.sides)
                second.mouse("left", False)
        with winner:
            winner.mouse("left", False)
            winner.wait(1.5)
    second.screenshot(tmp_path / "second.png")
    winner.screenshot(tmp_path / "winner.png")
    red, green, blue = np.moveaxis(np.asarray(Image.open(tmp_path / "winner.png").convert("RGB"), int), -1, 0)
    assert ((blue > red) & (red > green + 20)).mean() > 0.002, "The page shows the purple octopus."
    with winner:
        winner.click("STOP!")
        winner.wait(3)
        assert "<b>Zoë</b> gets the coin!" in winner.words
    winner.screenshot(tmp_path / "coin.png")
    assert host.app.screen.outcome.wins == [0, 1]


def test_a_guest_takes_turns_with_the_host_and_turns_with_two_fingers_or_the_handle(host, chromium, tmp_path):
    phone = Phone(host, chromium)
    host.app.options = Options.of_set(Path("herd"), 1)
    game = begin(host, "person", "person")
    for _ in range(2):
        player, idle = (phone, host) if game.report.seat else (host, phone)
        with host.app.through(getattr(idle, "viewer", host.app.host)):
            idle.point(*host.app.camera.on_screen(game.world.placed(game.animal).pose.position))
            idle.click()
        assert game.phase is Phase.WAITING, "It is not their turn."
        if player is phone:
            with phone:
                phone.click("Turn")
                phone.wait(0.7)
                assert phone.pose(game.animal).angle == pytest.approx(45, abs=1)
                phone.screenshot(tmp_path / "handle.png")
                phone.grab(game.animal)
                phone.twist(-45)
                phone.wait(0.7)
                assert phone.pose(game.animal).angle == pytest.approx(0, abs=2)
                carry_by_a_hint(phone)
                phone.mouse("left", False)
                phone.wait(4)
        else:
            put_down(host, -25)
    assert sorted((move.seat, move.result) for move in game.report.moves) == [(0, "stays"), (1, "stays")]


def test_a_guest_who_drops_out_is_waited_for_and_gets_their_seat_back(host, chromium, tmp_path):
    phone = Phone(host, chromium, SIDEWAYS)
    host.clicks("Two players", "Start")
    host.wait(READY + 1)
    duel = host.app.screen.duel
    with phone:
        phone.grab("goose")
        phone.drag_to(duel.sides[1].spot, 90)
    phone.page.close()
    host.until(lambda: host.app.paused)
    seconds = duel.seconds
    host.wait(1)
    assert (duel.seconds, "Waiting for Guest 1" in host.words) == (seconds, True)

    phone.open(host.server.link)
    host.until(lambda: not host.app.paused)
    with phone:
        phone.wait(0.5)
        phone.screenshot(tmp_path / "back.png")
        phone.click("Put down")
        phone.wait(2)
    assert host.app.guests == [phone.viewer]
    assert (duel.sides[1].hand.holding, duel.sides[1].poses["goose"].x) == (
        None,
        pytest.approx(duel.sides[1].spot, abs=3),
    )


def test_another_sites_page_cannot_connect_even_with_the_secret(host, chromium):
    page = chromium.new_page()
    # Plain text, with no policy of its own.
    page.goto(host.server.link.replace("127.0.0.1", "localhost").rsplit("/", 2)[0])
    socket = host.server.link.replace("http", "ws") + "socket"
    script = "url => new Promise(f => Object.assign(new WebSocket(url), { onopen: f, onerror: f })).then(e => e.type)"
    assert page.evaluate(script, socket) == "error"
    assert host.server.browsers == []
