"""Playing the window as a person would, with no OpenGL."""

import math
import time

import numpy as np

import sim
from sim.games.duel.side import four_pieces
from sim.pieces.sets import read_set
from sim.window.app import App
from sim.window.events import Events
from sim.window.input.person import NOTCH
from sim.window.menus.main import MainMenu
from sim.window.preferences import Options

MOST_FRAMES = 30 * 60 * 30
"""Half an hour of play. A test that is still waiting for something by then fails, and does not hang."""


class Stage:
    """Sends events straight to the app. A subclass sends them through a real window."""

    def __init__(self, size=(1280, 720), seed=1, pieces=None, app=None):
        self.app = app or App(Options(tuple(read_set(pieces)) if pieces else four_pieces(None), seed), MainMenu)
        self.events = Events(self.app)
        self.frames_run = 0
        self.app.resize(*size)
        self.begin(size)
        self.wait(0.1)

    def begin(self, size):
        pass

    def run_frame(self):
        self.frames_run += 1
        assert self.frames_run < MOST_FRAMES
        self.events.read_gamepads(1 / 30)
        self.app.update(1 / 30)
        self.app.picture()

    def point(self, x, y):
        self.events.move(x * self.app.scale, y * self.app.scale)

    def mouse(self, button, down):
        (self.events.press if down else self.events.release)(button)

    def wheel(self, notches):
        self.events.scroll(notches)

    def key(self, name, down):
        (self.events.key_down if down else self.events.key_up)(name)

    def wait(self, seconds):
        for _ in range(math.ceil(30 * seconds)):
            self.run_frame()

    def tap(self, *names, seconds=0.03):
        for name in names:
            self.key(name, True)
            self.wait(seconds)
            self.key(name, False)
            self.wait(0.03)

    @property
    def labels(self):
        return [button.label for button in self.app.picture().buttons]

    def find(self, label):
        assert label in self.labels
        return next(each for each in self.app.buttons if each.label == label)

    def clicks(self, *labels):
        for label in labels:
            self.click(label)

    def click(self, label=None, button="left"):
        if label:
            target = self.find(label)
            self.point(target.x, target.y)
        self.mouse(button, True)
        self.mouse(button, False)
        self.wait(0.06)

    def saved(self):
        """The latest file in the album."""
        return self.app.album.entries()[0]

    @property
    def words(self):
        return " ".join(self.app.picture().words)

    @property
    def person(self):
        return self.app.screen.controls.people[0]

    def think(self, assistant, seconds=0.6):
        """Game time stands still while the assistant's process works, so a slow machine changes nothing."""
        for _ in range(math.ceil(30 * seconds)):
            self.run_frame()
            while assistant.is_thinking:
                time.sleep(0.002)

    def hint(self, assistant):
        """The next one, once the table is calm. None if it is to call Stop."""
        for _ in range(20):
            self.think(assistant, 0.4)
            if assistant.advice:
                return assistant.hint
        raise AssertionError(f"No hint came: {self.words}")

    def pose(self, id, person=None):
        return (person or self.person).world.placed(id).pose

    def grab(self, id, person=None):
        self.point(*self.app.camera.on_screen(self.pose(id, person).position))
        self.mouse("left", True)
        self.wait(0.06)

    def drag_to(self, x, z):
        """Until the animal's centre is there."""
        controls = self.app.screen.controls
        if not controls.with_mouse:
            self.grab(controls.hovering.holding, controls.hovering)
        person = controls.with_mouse
        self.point(*self.app.camera.on_screen(np.array([x, 0, z]) - person.pointer_offset * (1, 0, 1)))
        self.wait(0.15 + math.dist((x, z), self.pose(person.holding, person).position[::2]) / 330)

    def move_to(self, pose, hover=8):
        id, x = self.person.holding, self.app.screen.duel.sides[0].spot + pose.x
        self.drag_to(self.pose(id).x, max(100, pose.z + 45))
        if abs(math.remainder(self.pose(id).yaw - pose.yaw, 360)) > 90:
            self.click(button="right")
        turn = math.remainder(pose.angle - self.pose(id).angle, 360)
        self.wheel(round(turn / NOTCH) * (-1 if abs(pose.yaw) > 90 else 1))
        self.drag_to(x, max(100, pose.z + 45))
        self.wait(0.3)
        self.drag_to(x, pose.z + hover)

    def build(self, up_to=4, first=0):
        """Drag animals into a tower that obeys the dice."""
        if not first:
            roll = self.app.screen.duel.roll
            easy = ("tiger", "squirrel", "octopus", "goose")
            self.plan = sim.run("first-tower") if roll.allows(easy) else sim.solve(bottom=roll.bottom, top=roll.top)
            self.order = self.plan.order
        for id in self.order[first:up_to]:
            self.grab(id)
            self.move_to(self.plan.poses[id])
            self.mouse("left", False)
            self.wait(0.8)
