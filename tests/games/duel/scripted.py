"""Players that follow a script, on bricks that anyone can stack."""

import numpy as np

from benchmarks.fixtures.shapes import block, cut
from sim import Command, Pose
from sim.games.duel.duel import Duel, Terms
from sim.referee.roll import Roll

BRICKS = tuple(cut(name, block(30, 12)) for name in "abcd")


def scripted(script):
    class Scripted:
        moves = None

        def command(self, view):
            self.moves = self.moves or script(view)
            return next(self.moves, Command())

    return Scripted


def hold(id, pose, seconds, **more):
    yield from [Command(id, pose, **more)] * round(60 * seconds)


def idle(seconds):
    yield from [Command()] * round(60 * seconds)


def put(view, id, x=0, *, let_go=True, **turns):
    yield from hold(id, view.poses[id]._replace(z=70), 0.25)
    yield from hold(id, aim := Pose(view.spot + x, 0, 70, **turns), 0.6)
    while not view.touching:
        yield Command(id, aim, lower=True)
    yield from idle(0.1 * let_go)


def build(view, order=None):
    for id in order or view.roll.orders()[0]:
        yield from put(view, id)


def builds(view):
    yield from build(view)
    yield Command(stop=True)


def waits(view):
    yield Command()


def calls(view):
    yield Command(stop=True)


def duel_of(left, right=waits, roll=("?", "?"), **terms):
    """With the first seed that gives this roll."""
    names = tuple("abcd")
    seed = next(n for n in range(999) if Roll.thrown(names, np.random.default_rng(n)) == Roll(*roll, names))
    return Duel([scripted(left)(), scripted(right)()], (0, 1), Terms(BRICKS, **terms), np.random.default_rng(seed))


def broken(report):
    return {violation.rule for violation in report.violations}
