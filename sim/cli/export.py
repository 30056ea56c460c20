from pathlib import Path
from typing import Annotated

import typer

from sim.cli.output import note
from sim.cli.scenarios import simulate_with_progress
from sim.errors import TeeterError, at


def export(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A file, or a bundled name.")],
    out: Annotated[Path, typer.Option(metavar="F.xml|F.glb", help="MJCF for MuJoCo, or a painted glTF scene.")],
) -> None:
    """Write a scenario's layout for other tools: its start, or what is left once it has placed its pieces.

    \b
    Examples:
      teeter export first-tower --out tower.xml
      teeter export first-tower --out tower.glb
    """
    from sim.files.writing import require_writable, write_atomically
    from sim.scenario.format import Place, Remove
    from sim.scenario.runner import checked_start
    from sim.scenario.scenario import load
    from sim.workshop import export, mjcf

    suffix = out.suffix.lower()
    if suffix not in (".xml", ".glb"):
        raise TeeterError(f"{out}: cannot export under this name. End it in .xml for MuJoCo, or in .glb.")
    loaded = load(scenario)
    require_writable(out)
    if any(isinstance(step, Place | Remove) for step in loaded.steps):
        note("note: this is the layout that its steps leave.")
        scene = simulate_with_progress(loaded).scene
        layout = scene.present
    else:
        layout = checked_start(loaded)
    with at(loaded.origin):
        if not layout:
            raise TeeterError("there is nothing on the table to export. Give it a start, or a place step.")
    data = mjcf.model(loaded.name, layout, loaded.material) if suffix == ".xml" else export.scene(layout)
    write_atomically(out, data)
    note(f"Saved {out}")
