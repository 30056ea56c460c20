"""Free play cheers, and does not scold."""

from sim.draw.colours import RED
from sim.stack.layout import height
from sim.window.ui.cheering import FLOURISH
from tests.window.duels import sounds
from tests.window.stage import Stage


def put(stage, name, x):
    stage.click(name)
    stage.drag_to(x, 130)
    stage.wait(0.4)
    stage.click()
    stage.wait(1.2)


def goose_on_octopus(stage):
    put(stage, "octopus", 0)
    assert "fanfare" not in sounds(stage), "One animal is no tower."
    put(stage, "goose", 0)


def test_a_record_height_is_cheered_once_and_kept():
    stage = Stage()
    stage.click("Free play")
    goose_on_octopus(stage)
    stage.wait(1)
    tower = round(height(stage.person.world.layout()))
    assert f"A record: {tower / 10} cm!" in stage.words
    assert list(stage.app.preferences.best.values()) == [tower]
    stage.wait(FLOURISH)
    stage.clicks("Tools", "Clear")
    stage.app.sounds.clear()
    goose_on_octopus(stage)
    stage.wait(1)
    assert "fanfare" not in sounds(stage)


def test_a_crash_is_greeted_and_nothing_turns_red():
    stage = Stage()
    stage.click("Free play")
    put(stage, "octopus", 0)
    put(stage, "goose", -24)
    assert "Wheee" in stage.words
    for _ in range(8):
        picture = stage.app.picture()
        assert not any(RED in sprite.arguments for sprite in picture.sprites)
        assert not any(prop.tint[3] for prop in picture.props if prop.tint[0] > 2 * prop.tint[1])
        stage.wait(0.5)
