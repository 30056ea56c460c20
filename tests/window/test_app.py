"""The one tick loop, and the one list of games."""

import pytest

from sim.files.records import write_record
from sim.games.registry import RECORD_KINDS, Mode, load_record
from sim.window.app import Screen
from sim.window.menus.album import open_playback
from sim.window.menus.main import MainMenu
from tests.cli.test_duel import SAMPLE
from tests.window.stage import Stage


class Counter(Screen):
    pace = 1
    ticks = 0

    def tick(self):
        self.ticks += 1


@pytest.mark.parametrize("frame_rate", [24, 60, 144])
def test_sixty_ticks_a_second_at_any_frame_rate(frame_rate):
    app = Stage().app
    app.show(Counter(app))
    for _ in range(10 * frame_rate):
        app.update(1 / frame_rate)
    assert app.screen.ticks == pytest.approx(600, abs=1)


def test_a_hitch_is_not_caught_up():
    app = Stage().app
    app.show(Counter(app))
    app.update(5)
    app.update(0)
    assert app.screen.ticks == 3


@pytest.mark.parametrize("mode", Mode)
def test_every_mode_opens_from_the_main_menu(mode):
    stage = Stage()
    stage.clicks(*["Two players"] * (mode is Mode.TOURNAMENT), mode.value)
    assert not isinstance(stage.app.screen, MainMenu)


def test_every_kind_of_record_has_a_sample_that_can_be_watched():
    samples = list(SAMPLE.parent.glob("*.teeter"))
    assert {load_record(path).teeter for path in samples} == set(RECORD_KINDS)
    assert all(open_playback(str(path)).seconds > 0 for path in samples)


@pytest.mark.parametrize("kind", ["chess record", [], None])
def test_watch_explains_a_record_of_an_unknown_kind(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_record(tmp_path / "odd.teeter", {"teeter": kind})
    stage = Stage()
    stage.click("Album")
    stage.click("odd.teeter")
    assert "odd.teeter: this is not a duel record or a race record or a turns record." in stage.words
