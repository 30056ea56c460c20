"""teeter balance and teeter risk"""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from sim.cli.output import Json, Seed, Workers, progress_bar, say
from sim.cli.scenarios import Picture, Scenarios, for_each, simulate_with_progress
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim import Balance, Risk


class _Asked(NamedTuple):
    """A balance, with the flags that add to it."""

    balance: "Balance"
    flags: dict[str, bool]

    def to_dict(self) -> dict[str, Any]:
        return self.balance.to_dict(**self.flags)

    def save_picture(self, path: Path) -> None:
        self.balance.save_picture(path, **self.flags)


def balance(
    scenarios: Scenarios,
    picture: Picture = None,
    removable: Annotated[bool, typer.Option("--removable", help="Say which pieces can be taken away.")] = False,
    strength: Annotated[bool, typer.Option("--strength", help="Say how much each piece can bear from above.")] = False,
    as_json: Json = False,
) -> None:
    """Say how near a tower is to falling, and where it is weak.

    Works out the statics of the start layout, or of the layout that the steps leave.

    \b
    Examples:
      teeter balance first-tower --picture forces.png
      teeter balance crossed-tower --removable --strength --picture strength.png
    """
    from sim.api.balance import balance_after
    from sim.scenario.scenario import load

    def ask(file: str) -> _Asked:
        return _Asked(balance_after(load(file), simulate_with_progress), {"removable": removable, "strength": strength})

    raise typer.Exit(max(for_each(scenarios, picture, as_json, ask, _tell)))


def _tell(asked: _Asked) -> None:
    answer = asked.balance
    say(answer.name, "cyan")
    if answer.balanced:
        say(f"  Balanced. {answer}", "green")
        margins = [f"{side} {tilt:.1f}°" for side, tilt in answer.margins.items()]
        say(f"  Tilt margins: {', '.join(margins)}")
        if answer.least_heading is not None and round(answer.least_tilt, 1) < round(answer.tilt_margin, 1):
            say(f"  Least in any direction: {answer.least_tilt:.1f}°, at a heading of {answer.least_heading:.0f}°")
    else:
        say(f"  Not balanced. {answer}", "yellow")

    if asked.flags["removable"]:
        say(f"  Can be taken away, one at a time: {', '.join(answer.removable) or 'nothing'}")
    for piece in asked.to_dict()["strength"] if asked.flags["strength"] else ():
        least, most = (_load(**piece[end]) for end in ("least", "most"))
        say(
            f"  The {piece['id']} bears "
            + (f"from {least} to {most}." if piece["least"]["grams"] is not None else "any load.")
        )


def _load(grams: float | None, at: list[float]) -> str:
    load = "any load" if grams is None else f"{grams:,.1f} g"
    return f"{load} at ({', '.join(str(round(length)) for length in at)})"


def _deviation(unit: str, what: str) -> Any:
    return typer.Option(metavar=unit, help=f"The standard deviation of each piece's {what}.")


def risk(
    scenarios: Scenarios,
    x: Annotated[float, _deviation("MM", "place to the right")] = 0,
    y: Annotated[float, _deviation("MM", "place to the back")] = 0,
    angle: Annotated[float, _deviation("DEGREES", "turn, as seen from the front")] = 0,
    yaw: Annotated[float, _deviation("DEGREES", "turn, as seen from above")] = 0,
    trials: Annotated[int, typer.Option(metavar="N", help="More give a narrower interval.")] = 200,
    out: Annotated[Path | None, typer.Option(metavar="F.toml", help="Save the pile with its gaps closed.")] = None,
    picture: Picture = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Say how likely a pile is to fall, if its poses are known only roughly.

    \b
    Example:
      teeter risk first-tower --x 1 --angle 2 --picture risk.png
    """
    import sim
    from sim.scenario.write import save

    if out and (len(scenarios) > 1 or Path(scenarios[0]).is_dir()):
        raise TeeterError("--out saves one pile. Give only one scenario.")

    def ask(file: str) -> "Risk":
        with progress_bar() as progress:
            answer = sim.risk(
                file, x=x, y=y, angle=angle, yaw=yaw, trials=trials, seed=seed, workers=workers, progress=progress
            )
        if out:
            save(answer.scenario, out)
        return answer

    def tell(answer: "Risk") -> None:
        say(answer.name, "cyan")
        say(textwrap.indent(str(answer), "  "))

    raise typer.Exit(max(for_each(scenarios, picture, as_json, ask, tell)))
