"""A person with a mouse and an assistant, on one side of a duel's table, with no screen. The benchmark uses it too."""

import time
from copy import copy
from dataclasses import replace

import numpy as np

from sim.draw.camera import Camera
from sim.games.duel.side import HALF, LEFT, MIDDLE_MARGIN, Side, four_pieces
from sim.physics import moves
from sim.play.assistant import Assistant, Assists
from sim.play.hints import Goal
from sim.referee.roll import Roll
from sim.referee.rules import contact_graph, judge
from sim.stack.layout import TABLE
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.window.input.devices import Devices
from sim.window.input.person import NOTCH, Person
from sim.window.input.picking import Picker
from sim.window.preferences import Memory

NO_ASSISTS = Assists(ghost=False, bottom=False, hints=False)


class Rig:
    def __init__(self, seed=0, assists=NO_ASSISTS, pieces=None, roll=None):
        self.rng = np.random.default_rng(seed)
        pieces = pieces or four_pieces(None)
        self.roll = roll or Roll.thrown(tuple(piece.name for piece in pieces), self.rng)
        self.side = Side(LEFT, pieces, Material(), close=True)
        self.world = self.side.world
        self.devices = Devices(Memory())
        self.camera = Camera()
        self.person = Person(self.devices, Picker(self.devices, self.camera), [])
        self.person.world = self.world
        self.assistant = Assistant(self.person, Goal(pieces, self.roll, -HALF, -MIDDLE_MARGIN, self.side.spot), assists)

    def wait(self, seconds):
        """Game time stands still while the assistant thinks."""
        for _ in range(round(60 * seconds)):
            command = self.person.steer(self.side.hand.touching)
            self.side.hand.tick(command.hold, command.to and self.side.within_reach(command.to), lower=command.lower)
            self.side.fetch_strays()
            self.assistant.tick()
            while self.assistant.is_thinking:
                time.sleep(0.001)

    def pose(self, id):
        return self.world.placed(id).pose

    def take(self, id):
        self.devices.pointer = self.camera.on_screen(self.pose(id).position)
        self.person.take(id, pointer_offset=np.zeros(3))
        self.wait(0.1)

    def drag_to(self, x, z, seconds=1.5):
        """The pointer leaps there."""
        self.devices.pointer = self.camera.on_screen((x, 0, z))
        self.wait(seconds)

    def let_go(self, seconds=1):
        self.person.put_down()
        while self.person.holding:
            self.wait(1 / 60)
        self.wait(seconds)

    def make_a_mess(self):
        """Each animal is left alone, or dropped near the middle at any angle."""
        for placed in self.rng.permutation(np.array(self.world.layout(), object)):
            if self.rng.random() < 0.8:
                x = self.side.spot + self.rng.uniform(-45, 45)
                pose = Pose(x, angle=self.rng.uniform(-180, 180), yaw=self.rng.choice([0, 180]))
                self.world.remove(placed.id)
                moves.place(self.world, replace(placed, pose=pose))
                moves.finish(moves.settle(self.world, 3))
        self.wait(1)

    def off_the_table(self):
        graph = contact_graph(self.world.scene())
        return {id for id in self.world.ids if not graph.touch(TABLE, id)}

    def follow_hints(self, most=16, error=12):
        """With a hand that never turns an animal, and errs by up to so much (mm). Gives how many it followed."""
        self.person.wants_hints = True
        for followed in range(most):
            hint = self.next_hint()
            if hint is None:
                return followed
            self.take(hint.target.id)
            x, z = np.add(hint.target.pose.position[::2], self.rng.uniform(-error, error, 2))
            self.drag_to(x, z, seconds=0.5)
            self.let_go(0.3)
        return most

    def next_hint(self):
        for _ in range(100):
            self.wait(0.3)
            if self.assistant.hint or self.assistant.is_finished:
                return self.assistant.hint
        raise AssertionError("No hint came.")

    def would_win(self):
        self.world.forget_falls()
        self.wait(2)
        return judge(self.world.scene(), self.roll).legal


def shove_of_a_drag(seed):
    """How far a drag across a mess moves the other animals (mm). None if they would move once it was merely gone."""
    rig = Rig(seed)
    rig.make_a_mess()
    id = str(rig.rng.choice(rig.world.ids))
    before = {other: rig.pose(other).position for other in rig.world.ids if other != id}

    def shove(world):
        return max(np.linalg.norm(np.subtract(world.placed(other).pose.position, at)) for other, at in before.items())

    with copy(rig.world) as without:
        without.remove(id)
        for _ in moves.wait(without, 2):
            pass
        if shove(without) > 0.5:
            return None
    rig.take(id)
    for _ in range(2):
        rig.drag_to(rig.side.spot + rig.rng.uniform(-110, 110), rig.rng.uniform(15, 60))
    return shove(rig.world)


def forecasts(seed):
    """One animal after another is put on the tower. Gives what the ghost said of each, and whether it stayed.

    It stayed if it is off the table three seconds later, and so is every other that was.
    """
    rig = Rig(seed, Assists(bottom=False))
    top, *others = map(str, rig.rng.permutation(rig.world.ids))
    rig.take(top)
    rig.drag_to(rig.side.spot, 40)
    rig.let_go()
    for id in others:
        for _ in range(3):
            rig.take(id)
            rig.drag_to(rig.pose(id).x, 200, seconds=0.5)
            rig.person.turn_by_wheel(rig.rng.integers(4) * 90 / NOTCH + rig.rng.integers(-2, 3))
            rig.drag_to(rig.pose(top).x + rig.rng.uniform(-12, 12), 200)
            said = rig.assistant.will_stay
            aloft = rig.off_the_table()
            rig.let_go(3)
            stayed = aloft <= rig.off_the_table()
            yield said, stayed
            if stayed:
                top = id
                break
            if aloft - {id} - rig.off_the_table() or abs(rig.pose(top).lean) > 5:
                return
        else:
            return
