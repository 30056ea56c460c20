"""teeter balance"""

from pathlib import Path

import typer

from sim.cli.output import DONE, Json, note, say, say_json
from sim.cli.scenarios import Picture, Scenarios, for_each


def balance(scenarios: Scenarios, picture: Picture = None, as_json: Json = False) -> None:
    """Say how near a tower is to falling, and where it is weak.

    Works out the statics of the start layout, or of the layout that the steps leave.
    Exits with 2 unless all pieces are upright and in one plane.

    \b
    Example:
      teeter balance first-tower --picture forces.png
    """
    import sim

    def one(file: str, picture: Path | None) -> int:
        answer = sim.balance(file)
        if picture:
            answer.save_picture(picture)
        if as_json:
            say_json(answer.to_dict())
        else:
            say(answer.name, "cyan")
            say(
                f"  {'Balanced' if answer.balanced else 'Not balanced'}. {answer}",
                "green" if answer.balanced else "yellow",
            )
            if answer.balanced:
                say(
                    f"  Tilt that it takes: {', '.join(f'{side} {tilt:.1f}°' for side, tilt in answer.margins.items())}"
                )
        if picture:
            note(f"Saved {picture}")
        return DONE

    raise typer.Exit(max(for_each(scenarios, picture, as_json, one)))
