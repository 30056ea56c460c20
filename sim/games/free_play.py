"""Free play: one hand, any number of animals, and no race."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import count

from sim.errors import TeeterError
from sim.games.duel.player import Command
from sim.physics import moves
from sim.physics.hand import Hand
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.planner.search import search
from sim.referee.rules import contact_graph, judge, tower
from sim.stack.events import Event
from sim.stack.layout import Layout, Placed, Scene, height
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.statics.plane import require_plane

MOST_PIECES = 200
"""As in a scenario, so that everything can be saved."""

STEEPEST = 30.0
"""The table tilts this far to either side (degrees)."""

SHAKE = ((3.0, 0.0), 3.0, 2.0)
"""Reach (mm), frequency (Hz) and duration (s): a tenth of gravity, which fells a poor tower and spares a good one."""

HINT_BEAM = 6


class Sandbox:
    def __init__(self, layout: Layout = (), material: Material | None = None) -> None:
        self.material = material or Material()
        self._history: list[Layout] = []
        self._set_out(layout)

    def _set_out(self, layout: Layout) -> None:
        self.world = World(self.material)
        self.hand, self._stillness, self.at_rest = Hand(self.world), moves.Stillness(self.world), False
        self.tilt_wanted = 0.0
        self._shaking: moves.Ticks = iter(())
        self.events: list[Event] = []
        """What happened in the last tick."""
        for placed in layout:
            self.world.add(placed)
        self.world.let_go(self.world.ids)
        self._rested = layout

    def tick(self, command: Command) -> None:
        """Taking an animal ends any shaking."""
        world = self.world
        if command.hold not in (None, self.hand.holding):
            self._remember()
        events = None if command.hold else next(self._shaking, None)
        if events is None:
            self._shaking = iter(())
            world.sway_table()
            tilt = world.table.tilt[0]
            turn = min(max(3 * (self.tilt_wanted - tilt), -moves.TILT_RATE), moves.TILT_RATE)
            world.tilt_table((tilt + turn * TICK if abs(turn) > 0.01 else self.tilt_wanted, 0))
            events = self.hand.tick(command.hold, command.to, lower=command.lower)
        self.events = events
        for id in world.lost:
            world.remove(id)
        self.at_rest = self._stillness.look() and not self.hand.holding and world.table.tilt[0] == self.tilt_wanted
        if self.at_rest and not self.tilt_wanted:
            self._rested = world.layout()

    def add(self, piece: Piece) -> str:
        """Bring in a new animal, above all else, and give its id."""
        if len(self.world.ids) >= MOST_PIECES:
            raise TeeterError(f"The table is full: it holds {MOST_PIECES} animals.")
        ids = (piece.name if number == 1 else f"{piece.name} {number}" for number in count(1))
        id = next(id for id in ids if id.casefold() not in ("table", *map(str.casefold, self.world.ids)))
        self.world.add(Placed(id, piece, Pose(z=height(self.world.layout()) + 1.3 * piece.reach)))
        return id

    def shake(self) -> None:
        if not any(self.world.table.sway):
            self._remember()
            self._shaking = moves.shake(self.world, *SHAKE)

    def tilt(self, by: float) -> None:
        self._remember()
        self.tilt_wanted = min(max(self.tilt_wanted + by, -STEEPEST), STEEPEST)

    def clear(self) -> None:
        self._remember()
        self.world.close()
        self._set_out(())

    def undo(self) -> None:
        """Go back to how things last rested on a level table, before the latest change."""
        self.world.close()
        self._set_out(self._history.pop() if self._history else self._rested)

    def _remember(self) -> None:
        if self._history[-1:] != [self._rested]:
            self._history.append(self._rested)

    def scene(self) -> Scene:
        """Without what is held. Falls are forgotten, as they are once the tower is saved."""
        return replace(self.world.scene().without(self.hand.holding), stacked=frozenset())

    def hint(self, pieces: Sequence[Piece]) -> Generator[None, None, Placed]:
        """Where the held animal, or else the next of these that is not in the tower yet, could go."""
        scene = self.scene()
        scene = replace(scene, layout=tower(scene, contact_graph(scene)))
        if not (ruling := judge(scene)).legal:
            raise TeeterError(f"{ruling.violations[0].message} Mend that first.")
        standing = tuple(self.world.placed(id) for id in ruling.order or ())
        try:
            require_plane(standing)
        except TeeterError:
            raise TeeterError("Hints need animals that stand upright, and face you.") from None
        first = [self.world.placed(self.hand.holding).piece] if self.hand.holding else []
        unused = first + [piece for piece in pieces if piece not in (*first, *(placed.piece for placed in standing))]
        below = [(placed.id, placed.piece) for placed in standing]
        # Leave room for the others if that can be done.
        for tails in ([unused], [[piece] for piece in unused or pieces]):
            orders = [below + [(f"next {piece.name}", piece) for piece in tail] for tail in tails if tail]
            if orders and (
                towers := (
                    yield from search(
                        orders[: 1 if first else None], self.material.friction, HINT_BEAM, standing=standing
                    )
                )
            ):
                return towers[0].layout[len(standing)]
        raise TeeterError("I see no safe place on this tower.")
