"""The ghost, hints, the wrong bottom animal, and lifting over."""

import pytest

from benchmarks.fixtures.rig import Rig, shove_of_a_drag
from sim.play.assistant import Assists
from sim.referee.roll import Roll
from sim.referee.rules import contact_graph
from sim.window.games.duel.screen import ASKING, DuelScreen
from sim.window.games.duel.table import READY
from sim.window.preferences import PERSON, Competitor
from sim.window.ui.advice import TARGET
from tests.window import duels
from tests.window.stage import Stage


def on_the_patch(rig, id):
    rig.take(id)
    rig.drag_to(rig.side.spot, 40)
    rig.let_go()


@pytest.mark.parametrize(("beside", "stays"), [(0, True), (-24, False)])
def test_the_ghost_says_what_then_happens(beside, stays):
    rig = Rig(assists=Assists())
    on_the_patch(rig, "octopus")
    rig.take("goose")
    rig.drag_to(rig.pose("octopus").x + beside, 120)
    assert rig.assistant.will_stay is stays
    rig.let_go(3)
    assert ("goose" in rig.off_the_table()) is stays


@pytest.mark.parametrize(("bottom", "pointed_out"), [("tiger", "octopus"), ("octopus", None), ("?", None)])
def test_a_wrong_bottom_is_pointed_out_on_the_patch_and_under_a_tower(bottom, pointed_out):
    rig = Rig(assists=Assists(ghost=False), roll=Roll(bottom, "squirrel"))
    rig.wait(1)
    assert rig.assistant.wrong_bottom is None, "None of those that wait."
    on_the_patch(rig, "octopus")
    assert rig.assistant.wrong_bottom == pointed_out
    rig.take("goose")
    rig.drag_to(rig.pose("octopus").x, 120)
    rig.let_go(3)
    assert rig.assistant.wrong_bottom == pointed_out


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_hints_lead_a_clumsy_hand_from_a_mess_to_a_winning_tower(seed):
    rig = Rig(seed, Assists(ghost=False))
    rig.make_a_mess()
    assert not rig.would_win()
    rig.follow_hints()
    assert rig.would_win()


def test_a_hint_in_a_duel_is_one_target_that_the_animal_settles_into():
    stage = duels.start("easy")
    stage.click("Hint")
    target = stage.hint(stage.person.assistant).target
    assert TARGET not in [prop.tint for prop in stage.app.picture().props], "At first it shows only a good place."
    assert "plain-star" in [sprite.arguments[0] for sprite in stage.app.picture().sprites]
    assert stage.person.magnet.target is None
    stage.click("Hint")
    stage.wait(0.1)
    assert [prop.tint for prop in stage.app.picture().props].count(TARGET) == 1
    stage.grab(target.id)
    stage.drag_to(target.pose.x + 12, target.pose.z + 30)
    stage.mouse("left", False)
    stage.wait(2)
    assert stage.pose(target.id).position == pytest.approx(target.pose.position, abs=1)


def test_one_player_can_go_without_assists_while_the_other_has_them():
    stage = Stage()
    none = Assists(ghost=False, bottom=False, hints=False)
    stage.app.show(
        DuelScreen(stage.app, [Competitor(name="Left", assists=none), Competitor(name="Right", plays=PERSON)])
    )
    stage.wait(READY + 0.05)
    stage.tap("h", "slash", "space", "enter")
    left, right = (person.assistant for person in stage.app.screen.controls.people)
    stage.think(right, 1.5)
    assert (left.hint, left.will_stay) == (None, None)
    assert right.hint
    assert right.will_stay is not None
    assert [button.label for button in stage.app.picture().buttons].count("Hint") == 1


def test_an_animal_that_is_dragged_through_another_goes_over_it():
    rig = Rig()
    on_the_patch(rig, "octopus")
    before = rig.pose("octopus").position
    rig.take("tiger")
    for side in (-1, 1):
        rig.drag_to(rig.side.spot + 58 * side, 20)
        assert rig.pose("tiger").x == pytest.approx(rig.side.spot + 58 * side, abs=5)
    assert rig.pose("octopus").position == pytest.approx(before, abs=0.1)


@pytest.mark.parametrize("seed", range(4))
def test_a_drag_across_a_mess_moves_nothing_else(seed):
    assert (shove_of_a_drag(seed) or 0) < 2


def test_one_press_stands_an_animal_on_its_feet_again():
    rig = Rig()
    rig.take("tiger")
    rig.drag_to(rig.side.spot, 80)
    rig.person.turn_by_wheel(24)
    rig.wait(1)
    rig.let_go()
    assert abs(rig.pose("tiger").angle) > 150
    rig.person.stand_upright()
    rig.wait(3)
    assert rig.person.holding is None
    assert rig.pose("tiger").angle == pytest.approx(0, abs=2)
    assert contact_graph(rig.world.scene()).touch("table", "tiger")


@pytest.mark.parametrize("reminds", [True, False])
def test_stop_asks_again_only_with_the_assist_and_only_if_animals_are_missing(reminds):
    stage = Stage()
    player = Competitor(name="Left", assists=Assists(ghost=False, bottom=reminds))
    stage.app.show(DuelScreen(stage.app, [player, Competitor(name="Rival", plays="buddy")]))
    stage.wait(READY + 0.05)
    stage.build(3)
    stage.click("STOP!")
    assert (stage.app.screen.duel.caller, "Not on your tower yet" in stage.words) == (
        (None, True) if reminds else (0, False)
    )
    if reminds:
        stage.build(first=3)
        stage.wait(ASKING)
        stage.click("STOP!")
        assert stage.app.screen.duel.caller == 0


def test_one_animal_on_the_patch_is_the_tower_however_low_it_is():
    stage = duels.start()
    stage.grab("tiger")
    stage.drag_to(stage.app.screen.duel.sides[0].spot, 40)
    stage.mouse("left", False)
    stage.wait(2)
    duels.call(stage)
    assert set(stage.app.screen.duel.report.violations[0].pieces) == {"goose", "octopus", "squirrel"}
