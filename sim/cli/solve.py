from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.output import FAILED, Json, Pieces, Seed, note, say, say_json

if TYPE_CHECKING:
    from sim import Plan, Result


def solve(
    bottom: Annotated[str, typer.Option(metavar="ANIMAL", help="The big die: the bottom animal, or ?.")] = "?",
    top: Annotated[str, typer.Option(metavar="ANIMAL", help="The small die: the top animal, or ?.")] = "?",
    order: Annotated[str | None, typer.Option(metavar="A,B,C,D", help="The exact order, bottom first.")] = None,
    pieces: Pieces = None,
    out: Annotated[Path | None, typer.Option(metavar="F.toml", help="Write the tower as a scenario.")] = None,
    tower: Annotated[
        str | None, typer.Option(metavar="SCENARIO", help="Go on from the tower that this scenario leaves.")
    ] = None,
    friction: Annotated[float | None, typer.Option(help="Plan for another friction than 0.45.")] = None,
    tallest: Annotated[bool, typer.Option("--tallest", help="Aim for height, not for forgiving a shaky hand.")] = False,
    rules: Annotated[
        str | None, typer.Option(metavar="A,B", help="The rules to obey, such as standing,one_by_one.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find a legal tower for a roll or an order.

    Exits with 1 if it finds none.

    \b
    Examples:
      teeter solve --bottom goose --top tiger --out tower.toml
      teeter solve --order octopus,tiger,goose,squirrel --tallest --out tall.toml
      teeter solve --pieces stones.toml --rules standing,one_by_one --out cairn.toml
    """
    import sim

    begun = sim.run(tower) if tower else None
    plan = sim.solve(
        order,
        bottom=bottom,
        top=top,
        pieces=pieces,
        tower=begun,
        friction=friction,
        tallest=tallest,
        seed=seed,
        rules=rules,
    )
    if not plan:
        note(f"Found no tower within the search's budget. {_advice(begun)}")
        if as_json:
            say_json({"order": None, "tilt_margin": None, "height": None})
        raise typer.Exit(FAILED)
    if out:
        plan.save(out)
    if as_json:
        say_json({"order": plan.order, "tilt_margin": round(plan.tilt_margin, 3), "height": round(plan.height, 3)})
    else:
        _tell(plan)
    if out:
        note(f"Saved {out}")


def _advice(begun: "Result | None") -> str:
    if begun and begun.order:
        return f"Check that the order, the roll and the piece set let it begin with {', '.join(begun.order)}."
    return "Try another order, or pieces with more ledges."


def _tell(plan: "Plan") -> None:
    say(f"Found a tower {plan.height:.1f} mm high, which takes a tilt of {plan.tilt_margin:.1f}°.", "green")
    for step in plan.scenario["step"]:
        name = step.get("id", step["place"])
        say(f"  {name}: {_how_turned(step)}, {_where(step)}")


def _how_turned(step: dict[str, Any]) -> str:
    angle, lean, yaw = (step.get(key, 0) for key in ("angle", "lean", "yaw"))
    if lean or yaw not in (0, 180):
        return f"angle {angle:z.0f}°, lean {lean:z.0f}°, yaw {yaw:z.0f}°"
    return f"turned by {angle:z.0f}°{' and flipped' if yaw else ''}"


def _where(step: dict[str, Any]) -> str:
    if "on" not in step:
        return "on the table"
    x = step.get("x", 0)
    side = "left" if x < 0 else "right"
    y = step.get("y", 0)
    depth = f" and {abs(y):.1f} mm {'in front' if y < 0 else 'to the back'}" if y else ""
    return f"{abs(x):.1f} mm {side}{depth} of the {step['on']}'s centre"
