"""Free play: one hand, any number of animals, and no race."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from sim.errors import folded
from sim.numbers import clamp
from sim.physics import moves
from sim.physics.settings import TICK
from sim.pieces.piece import Piece, all_flat
from sim.pieces.sets import table
from sim.play.hints import Goal
from sim.play.table import Command, Tabletop
from sim.referee.rules import ALL_RULES, Rule, Ruling, contact_graph, judge
from sim.stack.layout import TABLE, Event, Layout, Scene, height, loose
from sim.stack.material import Material

STEEPEST = 30.0
"""The table tilts this far to either side (degrees)."""

TILT_EAGERNESS = 3.0
"""The table turns by this many degrees a second for each degree that is left, so it stops without a jolt."""

SLOWEST_TILT = 0.01
"""Rather than turn more slowly (degrees a second), it snaps to the angle that is wanted."""

SHAKE_REACH = (3.0, 0.0)
SHAKE_FREQUENCY = 3.0
SHAKE_SECONDS = 2.0
"""In mm, Hz and s: a tenth of gravity, which fells a poor tower and spares a good one."""


class FreePlay(Tabletop):
    def __init__(self, layout: Layout = (), material: Material | None = None) -> None:
        super().__init__(layout, material)
        self._by_name = {folded(placed.piece.name): placed.piece for placed in layout}
        """All that have been on offer."""

    def suggest(self, pieces: Sequence[Piece]) -> None:
        """From now on, hints go by these. One that has the name of another set's piece is given a new one."""
        renamed = []
        for piece in pieces:
            names = (f"{'other ' * number}{piece.name}" for number in count())
            alike = (replace(piece, name=name) if name != piece.name else piece for name in names)
            renamed.append(next(each for each in alike if self._is_free_for(each)))
        self.goal = Goal(tuple(renamed), rules=ALL_RULES if all_flat(pieces) else ALL_RULES - {Rule.NARROW_SIDE})

    def _is_free_for(self, piece: Piece) -> bool:
        known = self._by_name.setdefault(folded(piece.name), piece)
        return known == piece or table(known) == table(piece)  # It may have been read back from a file.

    def _set_out(self, layout: Layout) -> None:
        super()._set_out(layout)
        self.tilt_wanted = 0.0
        self._shaking: moves.Ticks | None = None

    def apply_rules(self) -> None:
        super().apply_rules()
        self.at_rest &= self._tilt == self.tilt_wanted

    def _step(self, command: Command) -> list[Event]:
        """A tick of shaking, or else of the hand. Taking an animal ends any shaking."""
        if self._shaking and not command.hold:
            events = next(self._shaking, None)
            if events is not None:
                return events
        self._shaking = None
        self.world.sway_table()
        self._turn_table()
        return super()._step(command)

    @property
    def _tilt(self) -> float:
        to_the_right, _ = self.world.table.tilt
        return to_the_right

    def _turn_table(self) -> None:
        """One tick's way towards the tilt that is wanted."""
        rate = clamp(TILT_EAGERNESS * (self.tilt_wanted - self._tilt), -moves.TILT_RATE, moves.TILT_RATE)
        tilt = self._tilt + rate * TICK if abs(rate) > SLOWEST_TILT else self.tilt_wanted
        self.world.tilt_table((tilt, 0))

    # What the player can do

    def shake(self) -> None:
        if not any(self.world.table.sway):
            self._remember()
            self._shaking = moves.shake(self.world, SHAKE_REACH, SHAKE_FREQUENCY, SHAKE_SECONDS)

    def tilt(self, by: float) -> None:
        self._remember()
        self.tilt_wanted = clamp(self.tilt_wanted + by, -STEEPEST, STEEPEST)

    def clear(self) -> None:
        self._remember()
        self.start_from(())

    # What the player can ask

    def scene(self) -> Scene:
        """Without what is held. Falls are forgotten, as they are once the tower is saved."""
        return replace(self.world.scene().without(self.hand.holding), falls=())

    @property
    def is_pile(self) -> bool:
        """With a loose solid on the table, the rules of a tower are off. It need only stand."""
        return not all_flat(placed.piece for placed in loose(self.world.layout()))

    @property
    def rules(self) -> frozenset[Rule]:
        return frozenset({Rule.STANDING} if self.is_pile else Rule)

    def ruling(self) -> Ruling:
        return judge(self.scene(), rules=self.rules)

    def stacked_height(self) -> float:
        """Of what stands on other pieces only (mm): 0 if nothing does."""
        scene = self.scene()
        graph = contact_graph(scene)
        return height([placed for placed in loose(scene.layout) if not graph.touch(TABLE, placed.id)])
