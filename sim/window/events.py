"""From the mouse, the keys and the gamepads to the screen, its buttons and the window."""

from sim.draw.colours import BLUE, RED
from sim.window.app import App
from sim.window.input.actions import MENU_KEYS, WINDOW_KEYS, Action, Intent
from sim.window.input.devices import HAND_BUTTONS, MOUSE, WINDOW_BUTTONS, Device, Devices, Gamepad, Kind
from sim.window.input.person import NOTCH
from sim.window.ui.canvas import DIRECTIONS, Button, following, index_at, neighbour

OF_HAND_IN_MENUS = {Action.TAKE: Action.CONFIRM} | {direction: direction for direction in DIRECTIONS}


class Events:
    """Of one viewer, who must be the app's present one. A guest reaches only a game, and their own buttons."""

    def __init__(self, app: App) -> None:
        self.app = app
        self._orbiting = False

    @property
    def devices(self) -> Devices:
        return self.app.devices

    # The mouse

    def move(self, x: float, y: float) -> None:
        """In pixels from the top left."""
        old_x, old_y = self.devices.pointer
        new_x = x / self.app.scale
        new_y = y / self.app.scale
        self.devices.pointer = (new_x, new_y)
        self.devices.pointing = True
        self.app.screen.controls.move()
        if self._orbiting:
            self.app.camera.orbit(new_x - old_x, new_y - old_y)

    def press(self, button: str) -> None:
        app = self.app
        self.devices.pointing = True
        self.devices.use(MOUSE)
        app.browsing &= not app.is_host
        index = index_at(app.buttons, *self.devices.pointer)
        if button == "left" and index is not None:
            self._click(app.buttons[index])
        elif app.may_play:
            self._orbiting = not app.screen.press(button)

    def _click(self, button: Button) -> None:
        controls = self.app.screen.controls
        if controls.may_click(button.key):
            self._push(button)
        else:
            self.app.tell(f"This player does not have the mouse. Their key is {controls.label(button.key)}.", BLUE)

    def release(self, button: str) -> None:
        self._orbiting = False
        self.app.screen.release(button)

    def scroll(self, notches: float) -> None:
        self.pinch(NOTCH * notches, notches)

    def pinch(self, degrees: float, notches: float) -> None:
        """Two fingers turn what is in hand, or else zoom."""
        if self.app.may_play and not self.app.screen.scroll(degrees / NOTCH):
            self.app.camera.zoom_by(notches)

    # The keyboard

    def key_down(self, key: str) -> None:
        devices = self.devices
        devices.pointing = False
        devices.keys.add(key)
        if self.app.may_play and self.app.screen.key(key):
            return
        intent = devices.key_map.intents.get(key)
        if intent and intent.action is not Action.OUT_OF_PLANE:  # That one goes with the mouse too.
            devices.use(Device(Kind.KEYS, intent.bindings))
        of_hand = OF_HAND_IN_MENUS.get(intent.action) if intent else None
        self._route(intent, WINDOW_KEYS.get(key) or MENU_KEYS.get(key) or of_hand, key)

    def key_up(self, key: str) -> None:
        self.devices.keys.discard(key)

    def deactivate(self) -> None:
        """Another window has the keyboard. No key or button will be reported as it comes up, so all are up now."""
        self.let_go()
        if not self.app.guests or self.app.has_seat(self.app.host):
            self._pause_game()

    def let_go(self) -> None:
        self.devices.keys.clear()
        self._orbiting = False
        self.app.screen.controls.let_go()

    def _pause_game(self) -> None:
        screen = self.app.screen
        if screen.has_hands and screen.unfinished and not self.app.paused:
            self.app.pause()

    # Gamepads

    def plug(self, gamepad: Gamepad) -> None:
        self.devices.gamepads.append(gamepad)
        self.app.tell(f"A gamepad! Press {gamepad.label(Action.TAKE)} on it to play with it.")

    def unplug(self, gamepad: Gamepad) -> None:
        if bindings := self.devices.owner(gamepad):
            self.app.tell(f"The {bindings.value} player's gamepad has gone. Plug it in again, or use the keys.", RED)
            self._pause_game()
        self.devices.unplug(gamepad)

    def read_gamepads(self, seconds: float) -> None:
        for gamepad in self.devices.gamepads:
            for button in gamepad.take_presses(seconds):
                self._gamepad_press(gamepad, button)

    def _gamepad_press(self, gamepad: Gamepad, button: str) -> None:
        """The first press only finds the gamepad a player."""
        devices = self.devices
        is_new = devices.owner(gamepad) is None
        bindings = devices.owner(gamepad) or devices.hand_out(gamepad)
        if bindings is None:
            self.app.tell("Two gamepads can play. Unplug one to use this one.", BLUE)
            return
        devices.pointing = False
        devices.use(Device(Kind.GAMEPAD, bindings))
        if is_new:
            self.app.tell(f"This gamepad is the {bindings.value} player's.")
        else:
            intent = Intent(bindings, HAND_BUTTONS[button]) if button in HAND_BUTTONS else None
            self._route(intent, WINDOW_BUTTONS.get(button))

    # Actions

    def _route(self, intent: Intent | None, action: Action | None, key: str | None = None) -> None:
        """A press goes to the screen as its intent, or else to a button, or else to the window as its action."""
        app = self.app
        if intent and app.may_play and not (app.is_host and app.browsing) and app.screen.act(intent):
            return
        for button in app.buttons:
            if button.key == key or (intent and app.screen.controls.presses(intent, button.key)):
                self._push(button)
                return
        if action and (app.is_host or action is Action.RESET_CAMERA):
            self._act(action)

    def _act(self, action: Action) -> None:
        app = self.app
        if action is Action.BACK or (action is Action.CANCEL and app.in_buttons):
            app.back()
        elif action is Action.MUTE:
            app.toggle_sound()
        elif action is Action.OVERLAY:
            app.toggle_overlay()
        elif action is Action.RESET_CAMERA:
            app.camera.reset()
        elif action is Action.FULL_SCREEN:
            app.memory.change(full_screen=not app.preferences.full_screen)
        elif action is not Action.CANCEL:
            self._navigate(action)

    def _navigate(self, action: Action) -> None:
        app = self.app
        first = following(app.buttons, None)
        if first is None:
            return
        if not app.in_buttons:
            controls = app.screen.controls
            app.browsing = controls.can_rest and (action is Action.NEXT_BUTTON or controls.have_nothing)
        elif action is Action.CONFIRM:
            self._push(app.buttons[first if app.focus is None else app.focus])
        elif app.focus is None:
            app.focus = first
        elif action is Action.NEXT_BUTTON:
            app.focus = following(app.buttons, app.focus)
        else:
            app.focus = neighbour(app.buttons, app.focus, action)

    def _push(self, button: Button) -> None:
        app = self.app
        app.sound("tick", 0.4)
        app.attempt(button.on_press)
        if any(person.busy for person in app.screen.controls.people):
            app.browsing = False
