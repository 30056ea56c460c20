"""From a model in a file to the form of a solid: its size, its mass, and the parts that collide."""

import json
import logging
from contextlib import suppress
from pathlib import Path

import numpy as np
from manifold3d import Manifold
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from sim.errors import TeeterError
from sim.pieces.meshes import looks, store
from sim.pieces.meshes.bodies import FIN, Gauge, bounds_of, mesh_of, points_of, union
from sim.pieces.meshes.mesh_file import read_mesh
from sim.pieces.meshes.repair import repair
from sim.pieces.meshes.splitting import split
from sim.pieces.meshes.triangles import loose
from sim.pieces.piece import Floats, Surface, require_size
from sim.pieces.recipe import Recipe
from sim.pieces.solid import Form
from sim.pieces.units import MILLIMETRES, Note, choose_scale

UPRIGHT = {
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "-z": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "-y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "x": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    "-x": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
}
"""The rotation that turns each axis of a file upwards."""


WORKING_SIZE = 100.0
"""Every mesh is repaired and split at this size (mm) and in its own axes. So one split serves any size and way up."""

USUAL_FIT = 0.02
"""As a share of the piece's size: 0.9 mm for an animal, which then has some ten to forty parts."""

AIM = 0.75
"""Parts are made to stand out by at most this share of the fit. The rest is room for smoothing and measuring."""

SMOOTH = 0.02
"""Corners that stand out of their neighbours by less than this share of the fit are dropped."""

MOST_FACES = 20_000
"""A finer body is smoothed until it has no more, to be split and drawn. Its mass is still the whole one's."""


MEASURINGS = 24
"""The parts are measured in so many groups. One at a time would be slow for a thousand, and all at once is rough."""

log = logging.getLogger(__name__)


class Model:
    """A mesh file, repaired."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.file = read_mesh(path)
        log.info("Repairing %s", self.name)
        corners = self.file.triangles.reshape(-1, 3)
        self._zoom = WORKING_SIZE / np.ptp(corners, axis=0).max()
        self.origin = -self._zoom * (corners.min(axis=0) + corners.max(axis=0)) / 2
        """Where the file's is."""
        self._triangles = self._zoom * self.file.triangles + self.origin
        self.notes = list(dict.fromkeys(self.file.beside.notes))
        self.repaired = repair(self._triangles, self.notes)
        self._extents = np.ptp(bounds_of(self.repaired.body), axis=0)

    @property
    def usual_up(self) -> str:
        """By its format alone."""
        return "y" if self.file.y_up else "z"

    def extents(self, up: str) -> Floats:
        """Its width, thickness and height, in the file's units."""
        return np.asarray(abs(UPRIGHT[up] @ self._extents) / self._zoom)

    def form(self, recipe: Recipe) -> Form:
        notes: list[Note] = []
        scale, rotation = self._placing(recipe, notes)
        placed = mesh_of(self.repaired.body)
        placed.vertices = scale * placed.vertices @ rotation.T
        wide, thick, tall = placed.extents.round(6)  # Scaling must not carry it over a limit.
        require_size(wide, tall, thick)

        size = self._extents.max()
        fit = recipe.fit or float(f"{USUAL_FIT * scale * size:.2g}")
        working_fit = float(f"{recipe.fit / scale:.6g}") if recipe.fit else USUAL_FIT * size
        surface = self._dressed(_smoothed(self.repaired.body, working_fit))
        parts, strays = self._convex_parts(working_fit)
        if scale * strays > fit:
            raise TeeterError(
                f"its convex parts stray by {scale * strays:.2g} mm, however it is split. Give it a larger fit."
            )

        mass = placed.mass_properties
        return Form(
            surface=surface._replace(vertices=scale * surface.vertices @ rotation.T - mass.center_mass),
            parts=tuple(scale * part @ rotation.T - mass.center_mass for part in parts),
            volume=float(mass.volume),
            tensor=mass.inertia / mass.mass,
            fit=fit,
            strays=scale * strays,
            notes=(*notes, *self.notes),
        )

    def whole_surface(self, recipe: Recipe) -> Surface:
        """As that of its form, but with every triangle."""
        scale, rotation = self._placing(recipe, [])
        surface = self._dressed(self.repaired.body)
        centre = mesh_of(self.repaired.body).center_mass
        return surface._replace(vertices=scale * (surface.vertices - centre) @ rotation.T)

    def from_the_file(self, recipe: Recipe) -> tuple[float, Floats, Floats]:
        """The millimetres in a unit of the file, the rotation to our axes, and the even piece's centre in the file."""
        scale, rotation = self._placing(recipe, [])
        return scale * self._zoom, rotation, (mesh_of(self.repaired.body).center_mass - self.origin) / self._zoom

    def _placing(self, recipe: Recipe, notes: list[Note]) -> tuple[float, Floats]:
        """The scale from the working size to millimetres, and the rotation from the file's axes to ours."""
        up = recipe.up or self.usual_up
        rotation = Rotation.from_euler("z", recipe.turn or 0, degrees=True).as_matrix().round(15) @ UPRIGHT[up]
        self.repaired.require_enough(up)
        sizes = self.extents(up)
        if recipe.height:
            return recipe.height / sizes[2] / self._zoom, rotation
        unit = MILLIMETRES[recipe.unit] if recipe.unit else choose_scale(self.file.unit, sizes.max(), notes, dashes="")
        return unit / self._zoom, rotation

    def _dressed(self, body: Manifold) -> Surface:
        return looks.dress(mesh_of(body), loose(self._triangles), looks.joined(self.file.parts))

    def _convex_parts(self, fit: float) -> tuple[list[Floats], float]:
        """The corners of each, and how far they stray from the body, outwards or inwards."""
        entry = store.Entry(fit, self._triangles.tobytes())
        with suppress(ValueError):  # It is missing or damaged.
            parts, strays = json.loads(entry.read())
            return [np.array(part) for part in parts], strays

        def progress(done: float) -> None:
            log.info("Splitting %s into convex parts, once only: %d%%", self.name, 100 * done)

        body = self.repaired.outside.as_original().simplify(FIN)
        gauge = Gauge(body)
        found = split(_smoothed(body, fit), self.repaired.shells, gauge, AIM * fit, progress)
        hulls = [_fewer_corners(hull, fit) for hull in found]
        outwards = max(gauge.most(union(hulls[first::MEASURINGS])) for first in range(MEASURINGS)[: len(hulls)])
        inwards = Gauge(union(hulls)).outside(points_of(body)).max()
        strays = max(outwards, float(inwards))
        parts = [points_of(hull) for hull in hulls]
        entry.write(json.dumps([[part.tolist() for part in parts], strays]).encode())
        return parts, strays


def _smoothed(body: Manifold, fit: float) -> Manifold:
    """The same body, unless it has too many triangles."""
    smooth = body
    tolerance = SMOOTH * fit
    while smooth.num_tri() > MOST_FACES and tolerance < (1 - AIM) * fit:
        smooth = smooth.as_original().simplify(tolerance)
        tolerance *= 2
    if smooth.num_tri() > 10 * MOST_FACES:
        raise TeeterError("it has too much detail for its fit. Give it a larger fit, or decimate it.")
    return smooth


def _fewer_corners(hull: Manifold, fit: float) -> Manifold:
    """Cuts leave many along its edges. A very thin part could vanish, and is kept as it is."""
    simple = hull.simplify(SMOOTH * fit)
    if simple.volume() < hull.volume() / 2:
        return hull
    # Simplifying also moves the corners that it keeps, and flat faces must stay flat.
    corners = points_of(hull)
    _, kept = KDTree(corners).query(points_of(simple))
    return Manifold.hull_points(corners[kept])
