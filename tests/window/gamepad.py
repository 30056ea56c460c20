"""A gamepad that is not there. It sends the events that pyglet's Controller and ControllerManager send."""

from types import SimpleNamespace

from pyglet.event import EventDispatcher

from sim.window.shell import Gamepads

CROSS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class Manager(EventDispatcher):
    event_types = ("on_connect", "on_disconnect")

    def __init__(self, stage, controllers=()):
        self.stage = stage
        self.controllers = controllers
        self.gamepads = Gamepads(stage.events, self)

    def get_controllers(self):
        return self.controllers

    def plug(self, name="Xbox 360 Controller"):
        """And press a button, as the window asks."""
        pad = Pad(self.stage, name)
        pad.manager = self  # pyglet holds handlers weakly, so the pad would go dead once its manager was collected.
        self.dispatch_event("on_connect", pad)
        pad.tap("a")
        return pad

    def unplug(self, pad):
        self.dispatch_event("on_disconnect", pad)
        self.stage.wait(0.06)


class Pad(EventDispatcher):
    event_types = ("on_button_press", "on_button_release", "on_stick_motion", "on_dpad_motion", "on_trigger_motion")

    def __init__(self, stage, name="Xbox 360 Controller"):
        self.stage = stage
        self.name = name

    def open(self):
        pass

    def close(self):
        pass

    def push(self, button, down):
        if button in CROSS:
            x, y = CROSS[button] if down else (0, 0)
            self.dispatch_event("on_dpad_motion", self, SimpleNamespace(x=x, y=y))
        elif button.endswith("trigger"):
            self.dispatch_event("on_trigger_motion", self, button, float(down))
        else:
            self.dispatch_event("on_button_press" if down else "on_button_release", self, button)

    def tilt(self, x, y, stick="leftstick"):
        self.dispatch_event("on_stick_motion", self, stick, SimpleNamespace(x=x, y=y))

    def tap(self, *buttons, seconds=0.03):
        for button in buttons:
            self.push(button, True)
            self.stage.wait(seconds)
            self.push(button, False)
            self.stage.wait(0.06)

    @property
    def focus(self):
        app = self.stage.app
        return app.buttons[app.focus].label

    def routes(self):
        """The shortest way with the cross to each button that can be reached, by its index."""
        app = self.stage.app
        start = app.focus
        routes = {start: []}
        waiting = [start]
        for index in waiting:
            for direction in CROSS:
                app.focus = index
                self.push(direction, True)
                self.push(direction, False)
                self.stage.events.read_gamepads(0)
                if app.focus not in routes:
                    routes[app.focus] = [*routes[index], direction]
                    waiting.append(app.focus)
        app.focus = start
        return routes

    def choose(self, label):
        index = [button.label for button in self.stage.app.buttons].index(label)
        self.tap(*self.routes()[index], "a")
