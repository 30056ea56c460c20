"""One try at the tower that the dice ask for, with the referee's word after each animal."""

from typing import NamedTuple

from sim.physics import moves
from sim.physics.world import World
from sim.referee.roll import Roll
from sim.referee.rules import Rule, Ruling, judge
from sim.stack.layout import Layout, Placed
from sim.stack.material import Material


class Progress(NamedTuple):
    """What came of placing one animal."""

    gained: int
    """How many more animals the tower has than before."""
    faults: list[Rule]
    finished: bool
    """Whether the tower is whole and legal."""


class Episode:
    """A copy or a pickle plays the same moves again, in a world of its own.

    A copy of the world would be quicker, but it forgets its contacts, and so goes on a little differently.
    """

    def __init__(self, material: Material, roll: Roll) -> None:
        self.roll = roll
        self.over = False
        self._world = World(material)
        self._tower: tuple[str, ...] = ()
        self._aims: list[Placed] = []

    def __reduce__(self) -> tuple[object, ...]:
        return _played_again, (self._world.material, self.roll, self._aims)

    def close(self) -> None:
        self._world.close()

    def layout(self) -> Layout:
        return self._world.layout()

    def place(self, aim: Placed) -> Progress:
        """On top of the tower, from whose top animal the aim counts. One that is placed already is picked up first."""
        world = self._world
        if aim.id in world:
            world.remove(aim.id)
            moves.finish(moves.settle(world))
        others = [name for name in self._tower if name != aim.id]
        moves.place(world, aim, on=others[-1] if others else None)
        self._aims.append(aim)
        at_rest = moves.finish(moves.settle(world))
        ruling = judge(world.scene(at_rest=at_rest), self.roll)

        tower = ruling.order or ()
        progress = Progress(len(tower) - len(self._tower), _faults(ruling, self.roll), ruling.legal)
        self._tower = tower
        self.over = progress.finished or bool(progress.faults)
        return progress


def _played_again(material: Material, roll: Roll, aims: list[Placed]) -> Episode:
    episode = Episode(material, roll)
    for aim in aims:
        episode.place(aim)
    return episode


def _faults(ruling: Ruling, roll: Roll) -> list[Rule]:
    """The broken rules that no later animal can mend, each once."""
    # Until the last animal, a tower is bound to be incomplete.
    broken = [violation.rule for violation in ruling.violations if violation.rule != Rule.COMPLETE]
    if broken:
        return list(dict.fromkeys(broken))
    tower = ruling.order or ()
    beginnings = [order[: len(tower)] for order in roll.orders()]
    return [] if tower in beginnings else [Rule.DICE_ORDER]
