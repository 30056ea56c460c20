"""One person's assists. It asks its slow questions in another process, and never waits for an answer."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import cache, partial
from typing import TypeVar

from sim import workers
from sim.errors import TeeterError
from sim.games.assists.forecast import Trial, are_alike, landing, stays, trial_of
from sim.games.assists.hint import Goal, Hint, find_hint, require_cutouts, wrong_bottom
from sim.games.duel.duel import Duel
from sim.games.duel.side import HALF, MIDDLE_MARGIN
from sim.physics.settings import TICK
from sim.stack.layout import Layout, Placed
from sim.window.input.person import Person
from sim.window.preferences import Assists

STEADY = 40.0
"""A held animal that is faster (mm/s) would be somewhere else by the time that its forecast came."""

CALM = 0.25
UNMOVED = 0.4
"""The table is calm once nothing has moved by more than UNMOVED (mm) for CALM (s)."""

LOOK_EVERY = 3
"""It looks at the table once in so many ticks, which is often enough for the eye."""

T = TypeVar("T")


@cache
def _pool() -> Executor:
    return workers.pool(1)


def _ask(question: Callable[[], T]) -> Future[T]:
    try:
        return _pool().submit(question)
    except BrokenExecutor:
        _pool.cache_clear()
        return _pool().submit(question)


@cache
def _warm_up() -> None:
    """So that the first answer need not wait for Python to start."""
    _ask(partial(require_cutouts, ()))


def _is_lost(answer: Future[T]) -> bool:
    """Whether its process died. The question is then asked again."""
    return isinstance(answer.exception(), BrokenExecutor)


class Assistant:
    """Tick it after the person's world, and show it with `draw_advice`."""

    def __init__(self, person: Person, goal: Goal, assists: Assists) -> None:
        self.person = person
        self.goal = goal
        self.assists = assists
        self.will_stay: bool | None = None
        """Of the held animal, if it were put down here. None while that is not known."""
        self.wrong_bottom: str | None = None
        self.hint: Hint | None = None
        self.is_finished = False
        """Whether the hint is to call Stop."""
        self._ticks = 0
        self._trial: Trial | None = None
        self._forecast: Future[bool] | None = None
        """For that trial."""
        self._table: Layout = ()
        """All but the held animal, as they were when they last moved."""
        self._held: str | None = None
        self._calm_for = 0.0
        self._search: Future[Hint | None] | None = None
        if assists.ghost or assists.hints:
            _warm_up()

    @property
    def in_hand(self) -> Placed | None:
        id = self.person.holding
        return self.person.world.placed(id) if id and id in self.person.world else None

    @property
    def is_thinking(self) -> bool:
        """Whether an answer is on its way."""
        return any(answer and not answer.done() for answer in (self._forecast, self._search))

    def tick(self) -> None:
        """If hints are wanted and there is none, it turns them off, and raises the reason."""
        self._ticks += 1
        if self._ticks % LOOK_EVERY:
            return
        person = self.person
        person.wants_hints &= self.assists.hints
        if self.assists.ghost:
            self._foresee()
        if person.wants_hints or (self.assists.bottom and self.goal.roll):
            self._watch_table()
        if not person.wants_hints:
            self._forget_hint()
        else:
            try:
                self._seek_hint()
            except TeeterError:
                person.wants_hints = False
                self._forget_hint()
                raise
        person.magnet.target = self.hint.target if self.hint else None

    def _foresee(self) -> None:
        world = self.person.world
        id = self.person.holding
        self.will_stay = None
        if id is None or id not in world:
            return
        is_sinking = not self.person.carrying
        if world.motion(id).fastest(world.placed(id).piece.reach) > STEADY and not is_sinking:
            return
        trial = trial_of(world, landing(world, id))
        if trial is None or (self._forecast and not self._forecast.done()):
            return
        if self._forecast and self._trial and trial.is_like(self._trial) and not _is_lost(self._forecast):
            self.will_stay = self._forecast.result()
        elif not is_sinking:
            self._trial = trial
            self._forecast = _ask(partial(stays, trial))

    def _watch_table(self) -> None:
        world = self.person.world
        held = self.person.holding
        table = tuple(placed for placed in world.layout() if placed.id != held and placed.id in world)
        if held == self._held and are_alike(table, self._table, UNMOVED):
            was_calm = self._calm_for >= CALM
            self._calm_for += LOOK_EVERY * TICK
            if self._calm_for >= CALM and not was_calm and self.assists.bottom and self.goal.roll:
                self.wrong_bottom = wrong_bottom(world.scene().without(held), self.goal)
            return
        if not self._hint_survives(table):
            self._forget_hint()
        if held == self.wrong_bottom:
            self.wrong_bottom = None
        self._table = table
        self._held = held
        self._calm_for = 0.0

    def _hint_survives(self, table: Layout) -> bool:
        """It does if all that has happened is that its animal has been taken."""
        held = self.in_hand
        if not (self.hint and held and held.id == self.hint.target.id):
            return False
        return are_alike(table, [placed for placed in self._table if placed.id != held.id], UNMOVED)

    def _seek_hint(self) -> None:
        world = self.person.world
        if self._search is None or (self._search.done() and _is_lost(self._search)):
            require_cutouts([*self.goal.pieces, *(placed.piece for placed in world.layout())])
            if any(world.table.tilt):
                raise TeeterError("Hints need a level table.")
            if self._calm_for < CALM:
                return
            scene = world.scene().without(self.person.holding)
            self._search = _ask(partial(find_hint, scene, self.in_hand, self.goal, world.material))
        elif self._search.done():
            self.hint = self._search.result()
            self.is_finished = self.hint is None

    def _forget_hint(self) -> None:
        if self._search:
            self._search.cancel()
        self._search = None
        self.hint = None
        self.is_finished = False


def duel_assistants(duel: Duel, assists: Sequence[Assists]) -> dict[int, Assistant]:
    """By side, for each person who plays. They also learn which side is theirs."""
    assistants = {}
    for number, player in enumerate(duel.players):
        if isinstance(player, Person):
            player.side = number
            spot = duel.sides[number].spot
            left, right = (-HALF, -MIDDLE_MARGIN) if spot < 0 else (MIDDLE_MARGIN, HALF)
            goal = Goal(duel.terms.pieces, duel.roll, left, right, patch=spot)
            assistants[number] = Assistant(player, goal, assists[number])
    return assistants
