"""From one player's actions to the commands of a hand."""

import math
from collections.abc import Callable, Sequence

from sim.games.duel.side import View
from sim.numbers import clamp
from sim.physics.settings import TICK
from sim.physics.world import World
from sim.pieces.piece import Floats, Piece
from sim.play.assistant import CATCH, Assistant, Assists
from sim.play.route import Route, lowest_aim
from sim.play.table import Command, Tabletop
from sim.referee.rules import MOST_LEAN
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH, Placed, loose
from sim.stack.pose import Pose, multiply
from sim.stack.stances import at_ease
from sim.window.input.actions import Action, Bindings, Held
from sim.window.input.picking import Picker

NOTCH = 7.5
"""One notch of the wheel turns an animal this far (degrees)."""

KEY_SPEED = 170.0
KEY_SPIN = 170.0
"""A held key moves (mm/s) and turns (degrees a second) this fast at most."""

KEY_START = 0.15
KEY_RAMP = 0.4
"""It starts at this share of that, so that a tap is fine, and gains the whole of it in this time (s)."""

LEASH = 15.0
"""Keys never aim further from the animal (mm), so it does not leap once it is free of an obstacle."""

FURTHEST_X = 0.6 * TABLE_WIDTH
"""Far enough past the table's edge to drop an animal off it (mm)."""

LIFT = 12.0
"""Taking an animal with the keys lifts it this far (mm)."""

INTO_PLANE = 2.5
"""An animal that lay in front or behind comes back to the towers' plane by this much a tick (mm)."""

LOWERING = 4.0
"""An animal that has touched nothing after this long (s) is let go anyway."""

ARRIVED = 8.0
"""One that is put down on its way goes on to its aim first, until it is slower than this (mm/s)."""

COLUMN = 40.0
"""The keys go through the animals from left to right in columns this wide (mm), and up each column."""

CHOICE_STEPS = {Action.LEFT: -1, Action.DOWN: -1, Action.RIGHT: 1, Action.UP: 1}


class Person:
    """A player at the computer, who must `sit_at` a table."""

    picker: Picker
    """Of the viewer whose seat this is."""
    bindings: Sequence[Bindings] = ()

    def __init__(self, seat: int = 0) -> None:
        self.seat = seat
        """Among the people who play."""
        self.side = 0
        """Of the table, which gives this player's colour."""
        self.holding: str | None = None
        self.last_held: str | None = None
        self.chosen: str | None = None
        """The animal that TAKE would take, once the keys have been used."""
        self.pointer_offset: Floats | None = None
        """From the pointer to the animal's centre, while the mouse has it."""
        self._aim = Pose()
        self._route = Route()
        self._sent: Pose | None = None
        """Where the hand was last sent, on its way to the aim."""
        self._sinking = False
        self._once_taken: list[Callable[[], object]] = []
        self._wanted_y = 0.0
        self._lowering_left: float | None = None
        """In seconds, while an animal is being put down."""
        self._to_take: str | None = None
        self._steered_for = 0.0
        """How long keys have been held without a break (s)."""
        self._calling = False

    def sit_at(self, table: Tabletop, assists: Assists) -> None:
        self.table = table
        self.assistant = Assistant(table, assists)
        self.magnet = self.assistant.magnet

    @property
    def world(self) -> World:
        return self.table.world

    @property
    def carrying(self) -> bool:
        return self.holding is not None and self._lowering_left is None

    @property
    def busy(self) -> bool:
        return bool(self.holding or self._to_take)

    @property
    def may_take(self) -> list[Placed]:
        return [placed for placed in loose(self.world.layout()) if self.table.may_take(placed.id)]

    @property
    def in_hand(self) -> Placed | None:
        return self.world.placed(self.holding) if self.holding and self.holding in self.world else None

    @property
    def turns_freely(self) -> bool:
        """Whether what is in hand turns about every axis, rather than keep its face to the player."""
        return self.in_hand is not None and not self.in_hand.piece.is_flat

    # What the player asks for

    def take(self, id: str, pointer_offset: Floats | None = None) -> None:
        """Once whatever is in hand has been put down."""
        self.put_down()
        self._to_take = id
        self.pointer_offset = pointer_offset

    def put_down(self) -> None:
        self._to_take = None
        self._once_taken = []
        self.pointer_offset = None
        if self.carrying:
            self._lowering_left = LOWERING

    def then(self, move: Callable[[], object]) -> None:
        """At once, or as soon as the animal that is being taken is in hand."""
        if self._to_take:
            self._once_taken.append(move)
        elif self.carrying:
            move()

    def leave_the_pointer(self, *, lift: bool = False) -> None:
        """The animal goes on to where the pointer last was, and waits there."""
        self._follow_pointer()
        self.pointer_offset = None
        self._aim = self._aim._replace(z=self._aim.z + LIFT * lift)

    def call_stop(self) -> None:
        self._calling = True

    def flip(self) -> None:
        """A solid goes only a quarter of the way round, to lie crosswise."""
        self.spin(90 if self.turns_freely else 180)

    def stand_upright(self) -> None:
        """What is in hand. An empty hand does it to the chosen animal, or else to the last one that it held."""
        id = self.holding or self.chosen or self.last_held
        if id is None or id not in self.world:
            return
        if self.carrying:
            self._aim = _on_its_feet(self.world.placed(id).piece, self._aim)
        else:
            self.take(id)
            self.then(self.stand_upright)
            self.then(self.put_down)

    def go_to_depth(self, y: float) -> None:
        self._wanted_y = clamp(y, -TABLE_DEPTH / 2, TABLE_DEPTH / 2)

    def go_back(self, distance: float) -> None:
        self.go_to_depth(self._wanted_y + distance)

    def spin(self, degrees: float) -> None:
        """About the vertical."""
        self._aim = self._aim._replace(yaw=self._aim.yaw + degrees)

    def turn_by_wheel(self, notches: float) -> None:
        held = self.picker.devices.held(self.bindings)
        self.turn(NOTCH * notches, lean=held.has(Action.OUT_OF_PLANE))

    def act(self, action: Action) -> None:
        """As it begins. What is held down is read at every tick."""
        if action is Action.HINT:
            self.assistant.more_help()
        elif action is Action.UPRIGHT:
            self.stand_upright()
        elif self.carrying or self._to_take:
            if action is Action.TAKE:
                self.put_down()
            elif action is Action.FLIP:
                self.flip()
        elif action in CHOICE_STEPS:
            self._choose(CHOICE_STEPS[action])
        elif action is Action.TAKE:
            self._choose(0)
            if self.chosen:
                self.take(self.chosen)

    def _choose(self, step: int) -> None:
        """The animal this far along from the chosen one, or the first if none is chosen."""
        in_order = sorted(self.may_take, key=lambda placed: (round(placed.pose.x / COLUMN), placed.pose.z))
        ids = [placed.id for placed in in_order]
        if self.chosen in ids:
            self.chosen = ids[(ids.index(self.chosen) + step) % len(ids)]
        else:
            self.chosen = ids[0] if ids else None

    # What the hand is told

    def command(self, view: View) -> Command:
        """As a player of the Duel."""
        return self.steer()

    def consult(self) -> None:
        """Let the assistant look, after a tick."""
        self.assistant.tick(self.in_hand, is_lowering=not self.carrying)

    def steer(self) -> Command:
        """The command for this tick."""
        if self._calling:
            self._calling = False
            self.holding = None
            return Command(stop=True)
        if self._lowering_left is not None:
            self._lowering_left -= TICK
            if self._lowering_left > 0 and not self.table.touching and self.in_hand:
                return self._lower(self.in_hand)
            self.holding = None
            self._lowering_left = None
        if self._to_take and self._to_take in self.world:
            self._pick_up(self._to_take)
        self._to_take = None
        held = self.in_hand
        if held is None:
            self.holding = None
            self.put_down()
            return Command()
        self._carry(held)
        while self._once_taken:
            self._once_taken.pop(0)()
        return self._go_on(held)

    def _go_on(self, held: Placed) -> Command:
        """One tick's way towards the aim."""
        y = self._aim.y + clamp(self._wanted_y - self._aim.y, -INTO_PLANE, INTO_PLANE)
        self._aim = self._aim._replace(y=y, z=max(self._aim.z, lowest_aim(held.piece, self._aim)))
        aim = self.magnet.pull(held.piece, self._aim)
        # If the player moves it away from the magnet, turning goes on from here.
        self._aim = self._aim._replace(angle=aim.angle, lean=aim.lean, yaw=aim.yaw)
        others = (self.world.placed(id) for id in self.world.ids if id != held.id)
        self._sent = self._route.next_pose(held, aim, others)
        return Command(held.id, self._sent)

    def _lower(self, held: Placed) -> Command:
        is_slow = self.world.motion(held.id).fastest(held.piece.reach) < ARRIVED
        self._sinking = self._sinking or (is_slow and not self.magnet.is_pulling)
        return Command(held.id, self._sent, lower=True) if self._sinking else self._go_on(held)

    def _pick_up(self, id: str) -> None:
        """A cut-out rights itself, and comes to the towers' plane. A solid stays as it lies, to the nearest notch."""
        pose = self.world.placed(id).pose
        self.holding = id
        self.last_held = id
        self._sinking = False
        self._route = Route()
        self.magnet.let_go()
        if self.turns_freely:
            self._wanted_y = pose.y if self.table.goal.patch is None else 0.0  # In a duel, it waited out of the way.
            self._aim = Pose(pose.x, pose.y, pose.z + LIFT, *map(_notched, (pose.angle, pose.lean, pose.yaw)))
            return
        stands = abs(pose.lean) < MOST_LEAN
        angle = _notched(pose.angle) if stands else 0.0
        yaw = 180.0 if abs(pose.yaw) > 90 else 0.0
        self._wanted_y = 0.0
        self._aim = Pose(pose.x, pose.y, pose.z + LIFT, angle=angle, yaw=yaw)

    def _carry(self, placed: Placed) -> None:
        """Move the aim for one tick."""
        held = self.picker.devices.held(self.bindings)
        self._steer_by_keys(held, placed.pose)
        self._follow_pointer()

    def _follow_pointer(self) -> None:
        x, y, z = self._aim.position
        if self.pointer_offset is not None:
            x, _, z = (self.picker.point(y) + self.pointer_offset).tolist()
            if self.turns_freely:
                # It goes straight back. Under the pointer, it would sink into the pile as it went.
                next_y = y + clamp(self._wanted_y - y, -INTO_PLANE, INTO_PLANE)
                self.pointer_offset = self.pointer_offset + self.picker.point(y) - self.picker.point(next_y)
        self._aim = self._aim._replace(x=clamp(x, -FURTHEST_X, FURTHEST_X), z=z)

    def _steer_by_keys(self, held: Held, pose: Pose) -> None:
        across = held.axis(Action.LEFT, Action.RIGHT)
        up = held.axis(Action.DOWN, Action.UP)
        turn = held.axis(Action.CLOCKWISE, Action.ANTICLOCKWISE)
        out_of_plane = held.has(Action.OUT_OF_PLANE)

        self._steered_for = self._steered_for + TICK if across or up or turn else 0
        seconds = TICK * min(1, KEY_START + self._steered_for / KEY_RAMP)
        distance = KEY_SPEED * seconds
        degrees = KEY_SPIN * seconds

        self.turn(turn * degrees, lean=out_of_plane)
        if out_of_plane:
            self.go_back(up * distance)
            self.spin(across * degrees)
        elif self.pointer_offset is None and (across or up):
            leash = LEASH + CATCH if self.magnet.has_it else LEASH  # Or the keys could never get it away.
            x = clamp(self._aim.x + across * distance, pose.x - leash, pose.x + leash)
            z = clamp(self._aim.z + up * distance, pose.z - LEASH, pose.z + LEASH)
            self._aim = self._aim._replace(x=x, z=z)

    def turn(self, degrees: float, *, lean: bool = False) -> None:
        """Anticlockwise as the player sees it, whichever way the animal faces."""
        if self.turns_freely:
            if degrees:
                turn = Pose(lean=degrees) if lean else Pose(angle=degrees)
                self._aim = Pose.of(self._aim.position, multiply(turn.quaternion, self._aim.quaternion))
            return
        if math.cos(math.radians(self._aim.yaw)) < 0:
            degrees = -degrees
        if lean:
            self._aim = self._aim._replace(lean=self._aim.lean + degrees)
        else:
            self._aim = self._aim._replace(angle=self._aim.angle + degrees)


def _on_its_feet(piece: Piece, aim: Pose) -> Pose:
    """A cut-out goes on looking the way that it looks, and a solid keeps its yaw."""
    if not piece.is_flat:
        stance = at_ease(piece)
        return aim._replace(angle=stance.angle, lean=stance.lean)
    return aim._replace(angle=at_ease(piece).angle, lean=0, yaw=180 * round(aim.yaw / 180))


def _notched(degrees: float) -> float:
    return NOTCH * round(degrees / NOTCH)
