"""What `teeter piece` says of a piece, in words."""

from typing import TYPE_CHECKING, Any

from sim.cli.output import say, say_table

if TYPE_CHECKING:
    from sim.workshop.check import Facts
    from sim.workshop.solid_check import SolidFacts

MOST_STANCES = 12
"""In a table."""


def say_measures(measures: dict[str, Any], colour: str) -> None:
    is_solid = "parts" in measures
    thickness = f"{measures['thickness']:.1f}" if is_solid else f"{measures['thickness']:g}"
    words = "{name}: {width:.1f} mm wide, {height:.1f} mm high and {} mm thick; {mass:.1f} g."
    holes = {0: "", 1: " It has 1 hole."}.get(measures.get("holes", 0), " It has {holes} holes.")
    say((words + holes).format(thickness, **measures), colour)
    if is_solid and measures["fit"]:
        parts = "one convex part" if measures["parts"] == 1 else f"{measures['parts']} convex parts"
        say("It collides as {}, within {strays:.2f} mm of the mesh. The fit is {fit:g} mm.".format(parts, **measures))


def say_cutout(facts: "Facts") -> None:
    figures = facts.to_dict()
    say_measures(figures, "cyan")
    x, z = figures["centre_of_mass"]
    say(f"Its centre of mass is {x:.1f} mm from the left and {z:.1f} mm up.")
    spots = ["({:.0f}, {:.0f})".format(*part["at"]) for part in figures["thin_parts"]]
    if spots:
        say(f"It is thinner than {facts.thinnest:g} mm at {', '.join(spots)}, from the lower left.", "yellow")
    else:
        say(f"It is nowhere thinner than {facts.thinnest:g} mm.")
    headings = {"angle": "Stands at angle", "sideways": "Tips sideways at", "forwards": "Tips forwards at"}
    rows = [[f"{stance[key]:z.1f}°" for key in headings] for stance in figures["stances"]]
    _say_stances(list(headings.values()), rows)


def say_solid(facts: "SolidFacts") -> None:
    figures = facts.to_dict()
    say_measures(figures, "cyan")
    x, y, z = figures["centre_of_mass"]
    say(f"Its centre of mass is {x:.1f} mm from the left, {y:.1f} mm from the front and {z:.1f} mm up.")
    rows = []
    for pose, margin, rolls in facts.rests:
        tips = f"{margin:.1f}°, and rolls" if rolls else f"{margin:.1f}°"
        rows.append([f"{pose.angle:z.1f}°", f"{pose.lean:z.1f}°", tips])
    _say_stances(["Rests at angle", "and lean", "Tips at"], rows)


def _say_stances(headings: list[str], rows: list[list[str]]) -> None:
    say_table(headings, rows[:MOST_STANCES] or [["none", "", ""]])
    if len(rows) > MOST_STANCES:
        say(f"… and in {len(rows) - MOST_STANCES} shakier ways.")
    say()
