"""teeter balance"""

from typing import TYPE_CHECKING

import typer

from sim.cli.output import Json, say
from sim.cli.scenarios import Picture, Scenarios, for_each, simulate_with_progress

if TYPE_CHECKING:
    from sim import Balance


def balance(scenarios: Scenarios, picture: Picture = None, as_json: Json = False) -> None:
    """Say how near a tower is to falling, and where it is weak.

    Works out the statics of the start layout, or of the layout that the steps leave.

    \b
    Example:
      teeter balance first-tower --picture forces.png
    """
    statuses = for_each(scenarios, picture, as_json, _balance, _tell)
    raise typer.Exit(max(statuses))


def _balance(file: str) -> "Balance":
    from sim.api.balance import balance_after
    from sim.scenario.scenario import load

    return balance_after(load(file), simulate_with_progress)


def _tell(answer: "Balance") -> None:
    say(answer.name, "cyan")
    if answer.balanced:
        say(f"  Balanced. {answer}", "green")
        margins = [f"{side} {tilt:.1f}°" for side, tilt in answer.margins.items()]
        say(f"  Tilt margins: {', '.join(margins)}")
        if answer.least_heading is not None and round(answer.least_tilt, 1) < round(answer.tilt_margin, 1):
            say(f"  Least in any direction: {answer.least_tilt:.1f}°, at a heading of {answer.least_heading:.0f}°")
    else:
        say(f"  Not balanced. {answer}", "yellow")
