"""Starting a duel in the window, and reading its picture."""

from sim.window.games.duel.screen import DuelScreen
from sim.window.games.duel.table import READY
from sim.window.preferences import PERSON, Competitor
from sim.window.ui import players
from tests.window.stage import Stage


def start(rival=PERSON, size=(1280, 720), head_start=0, **preferences):
    """A person plays on the left, and building has just begun."""
    stage = Stage(size)
    stage.app.memory.change(**preferences)
    stage.app.show(
        DuelScreen(
            stage.app, [Competitor(name="Left", plays=PERSON), Competitor(name="Rival", plays=rival)], head_start
        )
    )
    stage.wait(READY + 0.05)
    return stage


def call(stage, key="b"):
    """Until the first frame of the ruling."""
    stage.tap(key)
    if stage.app.screen.duel.caller is None:
        stage.tap(key)  # It has asked again, for animals are missing.
    stage.app.sounds.clear()
    assert stage.app.screen.duel.caller is not None
    while not stage.app.screen.duel.report:
        stage.run_frame()


def painted(stage, paint):
    return [sprite for sprite in stage.app.picture().sprites if sprite.paint is paint]


def moods(stage):
    return [sprite.arguments[-1] for sprite in painted(stage, players.face)]


def sounds(stage):
    return {name for name, _ in stage.app.sounds}
