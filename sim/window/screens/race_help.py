"""What to do next in a race, and with which keys."""

from collections.abc import Mapping

from sim.draw.palette import INK
from sim.race.rules import COLOURS, State
from sim.window.input.actions import Action
from sim.window.input.devices import Devices, Kind
from sim.window.screens.race_pace import PacedRace
from sim.window.ui.canvas import Canvas
from sim.window.ui.race_cards import room_between_cards


def draw_help(canvas: Canvas, devices: Devices, race: PacedRace, rattle_labels: Mapping[int, str]) -> None:
    x = canvas.width / 2
    room = room_between_cards(canvas)
    prompt = _movers_prompt(race.game.state) if race.persons_turn else _rattle_prompt(race, rattle_labels)
    if prompt:
        canvas.notice(prompt, x, canvas.height - 62, 18, INK, bold=True, room=room)
    canvas.notice(_legend(devices), x, canvas.height - 22, 14, room=room)


def _movers_prompt(state: State) -> str:
    colour = COLOURS[state.mover]
    if not state.to_use:
        return f"{colour}, it is your turn."
    if state.touched is None:
        prompt = f"{colour}: pick a die, then a figure."
        return f"{prompt} {state.to_use} to go." if state.to_use > 1 else prompt
    return "Touched means moved: pick a die." if state.moves() else "It must go back. Pick a die to spend."


def _rattle_prompt(race: PacedRace, labels: Mapping[int, str]) -> str:
    keys = [label for seat, label in labels.items() if seat in race.game.undecided]
    if keys and race.at_rest:
        return f"Want it? Click your crocodile, or press {' or '.join(keys)}!"
    return ""


def _legend(devices: Devices) -> str:
    """For the device that was used last, or for the keys if that was the mouse."""
    device = devices.latest(mouse=False)

    def labels(*actions: Action) -> str:
        return " ".join(devices.label(device, action) for action in actions)

    if device.kind is Kind.GAMEPAD:
        return f"← → die · ↑ ↓ figure · {labels(Action.TAKE)} move · {labels(Action.STOP)} rattle"
    die = labels(Action.LEFT, Action.RIGHT)
    figure = labels(Action.UP, Action.DOWN)
    return f"{die} die · {figure} figure · {labels(Action.TAKE)} move"
