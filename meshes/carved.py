"""The set `carved`: four animals in the round. `make meshes` writes carved.toml from this.

Each is a union of convex lumps, which are also the parts that collide, so nothing has to be split.
Lengths are in millimetres. An animal stands on z = 0 and faces +x, except that the octopus faces the player.
"""

import math
from typing import NamedTuple

import numpy as np
import tomlkit
from manifold3d import Manifold, OpType
from PIL import ImageColor

from sim.assets import MESHES
from sim.files.writing import write_atomically
from sim.pieces.meshes.bodies import Gauge, mesh_of
from sim.pieces.piece import Surface
from sim.pieces.sets import FORMAT, table
from sim.pieces.solid import Form, Sculpture

SEEN = 0.06
FELT = 0.3
"""How far the facets of a lump may be from its curve (mm): as it is drawn, and as it collides."""

COAT = 0.012
"""Each patch of paint is so much thicker (mm) than the last on its lump: too little to see or feel."""

FIT = 0.9
"""What an imported mesh of this size would get (mm)."""

DARK = "#38241f"
WHITE = "#ffffff"
CREAM = "#fdf0d5"
BLUSH = "#f79a8c"


class Egg(NamedTuple):
    centre: tuple[float, float, float]
    radii: tuple[float, float, float]

    def solid(self, error: float = SEEN, grown: float = 0) -> Manifold:
        sides = math.pi / math.acos(1 - error / max(self.radii))
        ball = Manifold.sphere(1, 4 * max(2, math.ceil(sides / 4)))
        return ball.scale(np.add(self.radii, grown)).translate(self.centre)


def egg(x: float, y: float, z: float, *radii: float) -> Egg:
    """With one radius, or three."""
    return Egg((x, y, z), tuple(np.broadcast_to(radii, 3).tolist()))


class Lump:
    """The hull of some eggs, planed flat below `low` and above `high`."""

    def __init__(self, colour: str, *eggs: Egg, low: float = 0, high: float = 100) -> None:
        self._eggs = eggs
        self._low = low
        self._high = high
        self.coats = [(colour, self.solid())]

    def solid(self, error: float = SEEN, grown: float = 0) -> Manifold:
        hull = Manifold.batch_hull([each.solid(error, grown) for each in self._eggs])
        return hull.trim_by_plane((0, 0, 1), self._low - grown).trim_by_plane((0, 0, -1), -self._high - grown)

    def paint(self, colour: str, *stencils: Egg | Manifold) -> "Lump":
        """Wherever its surface is inside a stencil."""
        inside = union([each.solid(SEEN / 2) if isinstance(each, Egg) else each for each in stencils])
        self.coats.append((colour, self.solid(grown=COAT * len(self.coats)) ^ inside))
        return self

    def spot(self, heading: float, rise: float, radius: float, squash: float = 1) -> Manifold:
        """A round stencil, seen from the middle of its first egg in this direction (degrees)."""
        rod = Manifold.cylinder(30, radius, radius, 20).scale((squash, 1, 1))
        return rod.rotate((0, 90 - rise, heading)).translate(self._eggs[0].centre)

    def eyes(self, facing: float, apart: float, rise: float, radius: float) -> "Lump":
        """With a glint in each, and a cheek below."""
        headings = (facing - apart, facing + apart)
        cheeks = (facing - apart - 17, facing + apart + 17)
        self.paint(BLUSH, *(self.spot(heading, rise - 23, 0.95 * radius, 0.7) for heading in cheeks))
        self.paint(DARK, *(self.spot(heading, rise, radius, 1.15) for heading in headings))
        return self.paint(WHITE, *(self.spot(heading + 3, rise + 4, 0.36 * radius) for heading in headings))


def union(solids: list[Manifold]) -> Manifold:
    return Manifold.batch_boolean(solids, OpType.Add)


def tiger() -> list[Lump]:
    orange = "#f0902d"
    body = Lump(orange, egg(-13, 0, 19, 9, 11, 10), egg(7, 0, 19, 10, 11.5, 10), low=11, high=26)
    body.paint(CREAM, egg(3, 0, 8, 18, 11, 7.5))
    body.paint(DARK, *(egg(x, 0, 26, 1.8, 17, 11) for x in (-16, -9.5, -3, 3.5)))
    head = Lump(orange, egg(19.5, 0, 29, 11, 12.5, 10.5))
    head.paint(DARK, *(egg(x, 0, 40, 1.2, wide, 6) for x, wide in ((24, 3.5), (20, 5), (14.5, 4))))
    head.paint(DARK, *(egg(13.5, y, z, 5.5, 6, 1.1) for y in (-11, 11) for z in (26.5, 30.5)))
    head.eyes(0, 36, 13, 1.9)
    muzzle = Lump(CREAM, egg(28, 0, 25.3, 4.6, 6.4, 4.4))
    muzzle.paint("#e8655f", muzzle.spot(0, 28, 2, 0.65))
    muzzle.paint(DARK, muzzle.spot(0, -22, 2.4, 0.55) - muzzle.spot(0, -12, 2.9, 0.5))
    tail = Lump(orange, egg(-20, 0, 21, 2.8), egg(-27.5, 0, 17.5, 2.6)).paint(DARK, egg(-24.5, 0, 19, 1.1, 6, 6))
    tip = Lump(orange, egg(-27.5, 0, 17.5, 2.65), egg(-32, 0, 22.3, 2.9)).paint(DARK, egg(-33, 0, 23.5, 4.6))
    lumps = [body, head, muzzle, tail, tip]
    for side in (-1, 1):
        ear = Lump(orange, egg(17.5, 9 * side, 38, 2.4, 4.2, 4.2), high=41.5)
        lumps.append(ear.paint(BLUSH, egg(20, 9.4 * side, 38.6, 2, 2.4, 2.4)))
        for x in (-14, 8):
            leg = Lump(orange, egg(x, 6.5 * side, 15, 4.8), egg(x + 0.8, 7.2 * side, 2, 5.3, 4.6, 4.6))
            lumps.append(leg.paint(CREAM, egg(x + 2, 7.2 * side, -1, 10, 9, 5.5)))
    return lumps


def goose() -> list[Lump]:
    feathers = "#f7f3ea"
    orange = "#f08a24"
    body = Lump(feathers, egg(1, 0, 19, 16, 12.5, 11.5), egg(-21, 0, 26.5, 3.5, 5, 2.5), high=27)
    neck = Lump(feathers, egg(12.5, 0, 22, 5.8), egg(16, 0, 40, 4.1))
    neck.paint("#2a9aa5", Manifold.cube((30, 30, 3.6), center=True).rotate((0, 11, 0)).translate((14.5, 0, 32.5)))
    head = Lump(feathers, egg(17.5, 0, 43.5, 7, 6.1, 6.3)).eyes(0, 58, 17, 1.45)
    beak = Lump(orange, egg(23, 0, 42.3, 3, 3.5, 2.6), egg(29.5, 0, 41.4, 1.7, 2.4, 1.3))
    lumps = [body, neck, head, beak]
    for side in (-1, 1):
        wing = Lump("#b4c6d6", egg(0, 10 * side, 19.5, 9, 3.8, 6), egg(-14, 8 * side, 23, 2.5, 2, 2))
        lumps.append(wing.paint("#86a0b8", *(egg(-6, 12 * side, z, 6, 6, 0.55) for z in (18, 20.6))))
        lumps.append(Lump(orange, egg(-2, 5.2 * side, 2, 2.9), egg(-2, 4.8 * side, 11, 2.7)))
        lumps.append(Lump(orange, egg(-8, 5.4 * side, 0.6, 4, 4, 3), egg(5, 6.2 * side, 0.6, 4, 5.2, 2.4)))
    return lumps


def octopus() -> list[Lump]:
    purple = "#9a6bc0"
    pale = "#e0cbf0"
    head = Lump(purple, egg(0, 0, 22.5, 14, 13.5, 14), high=33.5)
    freckles = [(-140, 36, 1.7), (-165, 22, 1.2), (-30, 34, 1.4), (20, 20, 1.8), (60, 36, 1.3), (115, 18, 2)]
    head.paint("#b994d8", *(head.spot(*freckle) for freckle in freckles))
    head.paint(DARK, head.spot(-90, -16, 3.1, 0.8) - head.spot(-90, -11, 3.7, 0.62))
    head.eyes(-90, 24, 7, 2.2)
    lumps = [head, Lump(purple, egg(0, 0, 4.5, 11.5, 11.5, 9))]
    for heading in np.radians(np.arange(22.5, 360, 45)):

        def out(far: float, z: float, radius: float, heading: float = heading) -> Egg:
            return egg(far * math.cos(heading), far * math.sin(heading), z, radius)

        lumps.append(Lump(purple, out(6.5, 9, 4.6), out(14.5, 2.8, 3.8)))
        tip = Lump(purple, out(14.5, 2.9, 3.7), out(19, 6.8, 2.5))
        lumps.append(tip.paint(pale, out(20.6, 5.4, 1.6), out(18.6, 2.2, 1.7)))
    return lumps


def squirrel() -> list[Lump]:
    rust = "#c05a2e"
    top = 41
    body = Lump(rust, egg(3, 0, 11, 10.5, 10, 14)).paint(CREAM, egg(12, 0, 11, 6, 6.5, 11))
    head = Lump(rust, egg(8.5, 0, 28, 8.8, 9, 8), egg(16.5, 0, 26.3, 3))
    head.paint(CREAM, egg(15, 0, 22.5, 8, 7.5, 4.3)).eyes(0, 44, 15, 1.7).paint(DARK, egg(19.6, 0, 27.4, 1.7))
    root = Lump("#d9793a", egg(-9, 0, 5, 7, 7.5, 8), egg(-16, 0, 22, 7.5, 9.5, 9))
    plume = Lump("#d9793a", egg(-15.5, 0, 22, 7.4, 9.4, 9), egg(-14, 0, 34.5, 11.5, 11.5, 10), high=top)
    across = Manifold.cylinder(40, 1, 1, 28, center=True).rotate((90, 0, 0))
    curl = across.scale((7, 1, 6.5)).translate((-14.5, 0, 32)) - across.scale((4.8, 1, 4.8)).translate((-15.8, 0, 31))
    plume.paint("#f3c08a", curl)
    acorn = Lump("#d8a24a", egg(16, 0, 15, 3.5, 3.5, 4.3)).paint("#6e4526", egg(16, 0, 20, 6, 6, 4))
    lumps = [body, head, root, plume, acorn]
    for side in (-1, 1):
        ear = Lump(rust, egg(6, 5.2 * side, 34, 2.6, 3.2, 3), egg(5.5, 6.3 * side, 40.3, 1.9), high=top)
        lumps.append(ear.paint(BLUSH, egg(8.3, 6 * side, 37, 1.4, 1.5, 2.4)))
        lumps.append(Lump(rust, egg(1, 7.5 * side, 6.5, 8, 4.4, 7.8)))
        lumps.append(Lump(rust, egg(8.5, 7.5 * side, 0.8, 7, 3.3, 3.2)).paint(CREAM, egg(15.5, 7.5 * side, 1, 4.4)))
        lumps.append(Lump(rust, egg(7, 7.6 * side, 18, 2.8), egg(14.5, 4.2 * side, 15, 2.2)))
    return lumps


def sculpture(name: str, lumps: list[Lump]) -> Sculpture:
    coats = [(colour, solid.as_original()) for lump in lumps for colour, solid in lump.coats]
    whole = union([solid for _, solid in coats])
    # Manifold remembers which solid each run of triangles came from.
    colour_of = {solid.original_id(): ImageColor.getrgb(colour) for colour, solid in coats}
    runs = whole.to_mesh64()
    lengths = np.diff(runs.run_index).astype(int)
    corner_colours = np.repeat([colour_of[id] for id in runs.run_original_id], lengths, axis=0)
    mesh = mesh_of(whole)
    mass = mesh.mass_properties
    parts = [lump.solid(FELT).hull() for lump in lumps]
    surface = Surface.of(mesh)._replace(colours=corner_colours.reshape(-1, 3, 3).astype(np.uint8))
    form = Form(
        surface=surface._replace(vertices=surface.vertices - mass.center_mass),
        parts=tuple(np.array(mesh_of(part).vertices) - mass.center_mass for part in parts),
        volume=float(mass.volume),
        tensor=mass.inertia / mass.mass,
        fit=FIT,
        strays=float(Gauge(union(parts)).outside(mesh.vertices).max()),
    )
    main_colour, _ = coats[0]
    return Sculpture(name, form, colour=main_colour)


def animals() -> list[Sculpture]:
    return [sculpture(lumps.__name__, lumps()) for lumps in (tiger, goose, octopus, squirrel)]


if __name__ == "__main__":
    content = {"format": FORMAT, "pieces": {animal.name: table(animal) for animal in animals()}}
    text = "# Made from meshes/carved.py by `make meshes`.\n" + tomlkit.dumps(content)
    write_atomically(MESHES / "carved.toml", text.encode())
