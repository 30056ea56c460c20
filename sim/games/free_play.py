"""Free play: one hand, any number of animals, and no race."""

from dataclasses import replace

from sim.errors import TeeterError
from sim.games.duel.player import Command
from sim.numbers import clamp
from sim.physics import moves
from sim.physics.hand import Hand
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.pieces.solid import Solid, any_solid
from sim.referee.rules import Rule, Ruling, contact_graph, judge
from sim.stack.events import Event
from sim.stack.layout import MOST_PIECES, TABLE, Layout, Placed, Scene, free_id, height, loose
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.stack.stances import at_ease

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

ARRIVAL_HEIGHT = 1.3
"""A new animal's centre is this far above all else, in its own reaches: clear however it is turned."""


class Sandbox:
    def __init__(self, layout: Layout = (), material: Material | None = None) -> None:
        self.material = material or Material()
        self._history: list[Layout] = []
        """What `undo` goes back to, latest last."""
        self._set_out(layout)

    def _set_out(self, layout: Layout) -> None:
        self.world = World(self.material)
        self.hand = Hand(self.world)
        self.at_rest = False
        self.tilt_wanted = 0.0
        self.events: list[Event] = []
        """What happened in the last tick."""
        self._stillness = moves.Stillness(self.world)
        self._shaking: moves.Ticks | None = None
        self._rested = layout
        """How things last rested on a level table."""
        for placed in layout:
            self.world.add(placed)
        self.world.let_go(self.world.ids)

    # Time

    def tick(self, command: Command) -> None:
        if command.hold not in (None, self.hand.holding):
            self._remember()
        self.events = self._step(command)
        for id in self.world.lost:
            self.world.remove(id)
        is_still = self._stillness.look()
        self.at_rest = is_still and not self.hand.holding and self._tilt == self.tilt_wanted
        if self.at_rest and not self.tilt_wanted:
            self._rested = self.world.layout()

    def _step(self, command: Command) -> list[Event]:
        """A tick of shaking, or else of the hand. Taking an animal ends any shaking."""
        if self._shaking and not command.hold:
            events = next(self._shaking, None)
            if events is not None:
                return events
        self._shaking = None
        self.world.sway_table()
        self._turn_table()
        return self.hand.tick(command.hold, command.to, lower=command.lower)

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

    def add(self, piece: Piece, id: str = "") -> str:
        """Bring in a new animal, above all else, and give its id."""
        if len(self.world.ids) >= MOST_PIECES:
            raise TeeterError(f"The table is full: it holds {MOST_PIECES} animals.")
        id = id or free_id(piece.name, self.world.ids)
        z = height(self.world.layout()) + ARRIVAL_HEIGHT * piece.reach
        pose = at_ease(piece) if isinstance(piece, Solid) else Pose()
        self.world.add(Placed(id, piece, pose._replace(z=z)))
        return id

    def shake(self) -> None:
        if not any(self.world.table.sway):
            self._remember()
            self._shaking = moves.shake(self.world, SHAKE_REACH, SHAKE_FREQUENCY, SHAKE_SECONDS)

    def tilt(self, by: float) -> None:
        self._remember()
        self.tilt_wanted = clamp(self.tilt_wanted + by, -STEEPEST, STEEPEST)

    def clear(self) -> None:
        self._remember()
        self.world.close()
        self._set_out(())

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> None:
        """Go back to how things last rested on a level table, before the latest change."""
        self.world.close()
        self._set_out(self._history.pop() if self._history else self._rested)

    def _remember(self) -> None:
        if not self._history or self._history[-1] != self._rested:
            self._history.append(self._rested)

    # What the player can ask

    def scene(self) -> Scene:
        """Without what is held. Falls are forgotten, as they are once the tower is saved."""
        return replace(self.world.scene().without(self.hand.holding), falls=())

    @property
    def is_pile(self) -> bool:
        """With a loose solid on the table, the rules of a tower are off. It need only stand."""
        return any_solid(placed.piece for placed in loose(self.world.layout()))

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
