"""A table with one hand, undo and a record of where things went. A game is a subclass that adds its rules."""

import math
from dataclasses import dataclass
from functools import partial
from numbers import Real

from sim.errors import TeeterError
from sim.jobs.pools import Job
from sim.physics.moves import Hand, Stillness
from sim.physics.world import World
from sim.pieces.piece import Piece
from sim.play.hints import Advice, Goal, advise
from sim.play.record import Tracker
from sim.stack.layout import MOST_PIECES, Event, Layout, Placed, free_id, height
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.stack.stances import at_ease

ARRIVAL_HEIGHT = 1.3
"""A new piece's centre is this far above all else, in its own reaches: clear however it is turned."""


@dataclass(frozen=True)
class Command:
    """What the hand does in this tick. `Command()` lets go, and does nothing else."""

    hold: str | None = None
    """The animal to pick up, or to go on holding."""
    to: Pose | None = None
    """Where to carry it. Without this, it is held still."""
    lower: bool = False
    """Lower it gently until it touches, whatever the z of `to`."""
    stop: bool = False
    """Call "Stop!"."""

    def __post_init__(self) -> None:
        if self.to is not None and not _is_finite_pose(self.to):
            raise TeeterError(f"cannot carry an animal to {self.to!r}. Give a sim.Pose of finite numbers.")


class Tabletop:
    """A game overrides `may_take` and `allowed` to limit the hand, and `apply_rules` to judge what follows."""

    goal = Goal()
    """What hints lead to, unless the game has an `ask_for_hint` of its own."""

    lets_pieces_sleep = False

    at_rest: bool
    _stillness: Stillness

    def __init__(self, layout: Layout = (), material: Material | None = None, *, tracked: bool = False) -> None:
        self.material = material or Material()
        self.tracker = Tracker() if tracked else None
        self._history: list[Layout] = []
        """What `undo` goes back to, latest last."""
        self.vanished: list[Placed] = []
        """What the rules have taken off the table, as it last was, for whoever shows that to take."""
        self._earlier = 0.0
        """How long the game had gone on before this world was made (s)."""
        self._set_out(layout)

    def _set_out(self, layout: Layout) -> None:
        self.world = World(self.material, sleeping=self.lets_pieces_sleep)
        self.hand = Hand(self.world)
        self.events: list[Event] = []
        """What happened in the last tick."""
        self.rested = layout
        """How things last rested on a level table."""
        for placed in layout:
            self.world.add(placed)
            if self.lets_pieces_sleep:
                self.world.let_sleep(placed.id)  # Until it is first picked up, so never in a tower.
        self.world.let_go(self.world.ids)
        self.disturb()

    # The rules

    def may_take(self, id: str) -> bool:
        """Of a loose piece."""
        return True

    def allowed(self, command: Command) -> Command:
        """What the hand does, when the player asks for this."""
        return command

    def apply_rules(self) -> None:
        """After each tick. Unless the game says otherwise, what has left the table is put away."""
        for id in self.world.lost:
            self.world.remove(id)

    def ask_for_hint(self, held: Placed | None, *, is_calm: bool) -> Job[Advice] | Advice | None:
        """None means that it is too soon to say. The table is calm if nothing but the held piece has moved lately."""
        if any(self.world.table.tilt):
            raise TeeterError("Hints need a level table.")
        if not is_calm:
            return None
        scene = self.world.scene().without(held.id if held else None)
        return Job(partial(advise, scene, held, self.goal, self.material))

    # Time

    def tick(self, command: Command) -> None:
        command = self.allowed(command)
        if command.hold not in (None, self.hand.holding):
            self._remember()
        self.events = self._step(command)
        if self.hand.holding:
            self.disturb()
        else:
            self.at_rest = self._stillness.look()
        self.apply_rules()
        if self.at_rest and not any(self.world.table.tilt):
            self.rested = self.world.layout()
        self._track()

    def _step(self, command: Command) -> list[Event]:
        return self.hand.tick(command.hold, command.to, lower=command.lower)

    def _track(self) -> None:
        if self.tracker:
            self.tracker.note(self.seconds, self.world.layout())

    def disturb(self) -> None:
        """From now on, it must show anew that it is at rest."""
        self.at_rest = False
        self._stillness = Stillness(self.world)
        self._disturbed_at = self.world.time

    @property
    def seconds(self) -> float:
        return self._earlier + self.world.time

    @property
    def left_alone(self) -> float:
        """For how long (s)."""
        return self.world.time - self._disturbed_at

    # What the player can do

    def add(self, piece: Piece, id: str = "") -> str:
        """Bring in a new piece, above all else, and give its id."""
        if len(self.world.ids) >= MOST_PIECES:
            raise TeeterError(f"The table is full: it holds {MOST_PIECES} animals.")
        id = id or free_id(piece.name, self.world.ids)
        z = height(self.world.layout()) + ARRIVAL_HEIGHT * piece.reach
        self.world.add(Placed(id, piece, as_offered(piece)._replace(z=z)))
        return id

    def take_away(self, id: str) -> None:
        self.vanished.append(self.world.placed(id))
        self.world.remove(id)

    def start_from(self, layout: Layout) -> None:
        """In a new world, with a new hand."""
        self.world.close()
        self._set_out(layout)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> None:
        """Go back to how things last rested on a level table, before the latest change."""
        self.start_from(self._history.pop() if self._history else self.rested)

    def _remember(self) -> None:
        if not self._history or self._history[-1] != self.rested:
            self._history.append(self.rested)

    # What the player can see

    @property
    def shown(self) -> World:
        """The world to draw. A game may show a copy, while it tries something out."""
        return self.world

    @property
    def poses(self) -> dict[str, Pose]:
        return {placed.id: placed.pose for placed in self.world.layout()}

    @property
    def touching(self) -> bool:
        """Whether the piece that is being lowered has arrived."""
        return self.hand.touching

    def landing(self, id: str) -> Placed:
        """Where a held piece would touch down."""
        held = self.world.placed(id)
        return held.moved(z=held.pose.z - self.world.clearance(id))


def as_offered(piece: Piece) -> Pose:
    """How a new piece is turned when it comes to the hand."""
    return Pose() if piece.is_flat else at_ease(piece)


def _is_finite_pose(pose: object) -> bool:
    return isinstance(pose, Pose) and all(isinstance(number, Real) and math.isfinite(number) for number in pose)
