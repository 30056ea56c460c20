"""From a model in a file to the form of a solid: its size, its mass, and the parts that collide."""

import logging
from pathlib import Path

import numpy as np
from manifold3d import Manifold, OpType
from scipy.spatial import KDTree

from sim.errors import TeeterError
from sim.pieces.meshes import looks
from sim.pieces.meshes.bodies import Gauge, bounds_of, mesh_of
from sim.pieces.meshes.mesh_file import MeshFile
from sim.pieces.meshes.recipe import Recipe
from sim.pieces.meshes.repair import repair
from sim.pieces.meshes.splitting import split
from sim.pieces.meshes.triangles import loose
from sim.pieces.piece import Floats, require_size
from sim.pieces.solid import Form
from sim.pieces.units import MILLIMETRES, Note, choose_scale

# From a file's units and axes to ours: millimetres, with z up

UPRIGHT = {
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "-z": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "-y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "x": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    "-x": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
}
"""The rotation that turns each axis of a file upwards."""


def usual_up(model: MeshFile) -> str:
    return "y" if model.y_up else "z"


def extents(model: MeshFile, up: str) -> Floats:
    """Its width, thickness and height, in the file's units."""
    return np.asarray(abs(UPRIGHT[up] @ model.mesh.extents))


def in_place(model: MeshFile, recipe: Recipe, notes: list[Note]) -> Floats:
    """Its triangles, round the middle of their bounds."""
    up = recipe.up or usual_up(model)
    centred = np.asarray(model.mesh.triangles) - model.mesh.bounds.mean(axis=0)
    return np.asarray(_scale(model, recipe, extents(model, up), notes) * centred @ np.transpose(UPRIGHT[up]))


def _scale(model: MeshFile, recipe: Recipe, sizes: Floats, notes: list[Note]) -> float:
    _, _, height = sizes
    if recipe.height:
        if not height:
            raise TeeterError("it is completely flat. Give it walls, or another axis as up.")
        return float(recipe.height / height)
    if recipe.unit:
        return MILLIMETRES[recipe.unit]
    return choose_scale(model.unit, sizes.max(), notes, dashes="")


# The form

USUAL_FIT = 0.02
"""As a share of the piece's size: 0.9 mm for an animal, which then has some ten to forty parts."""

AIM = 0.75
"""Parts are made to stand out by at most this share of the fit. The rest is room for smoothing and measuring."""

SMOOTH = 0.02
"""Corners that stand out of their neighbours by less than this share of the fit are dropped."""

MOST_FACES = 20_000
"""A finer body is smoothed until it has no more, to be split and drawn. Its mass is still the whole one's."""

log = logging.getLogger(__name__)


def shape(model: MeshFile, recipe: Recipe, path: Path) -> Form:
    log.info("Repairing %s", path.name)
    notes: list[Note] = []
    triangles = in_place(model, recipe, notes)
    body, outside = repair(triangles, notes)
    if recipe.height:  # A floor that has been left out does not count.
        scale = recipe.height / np.ptp(bounds_of(body)[:, 2])
        triangles = scale * triangles
        body = body.scale((scale, scale, scale))
        outside = outside.scale((scale, scale, scale))
    low, high = bounds_of(body)
    wide, thick, tall = (high - low).round(6)  # Scaling must not carry it over a limit.
    require_size(wide, tall, thick)
    fit = recipe.fit or float(f"{USUAL_FIT * max(high - low):.2g}")

    parts, strays = _convex_parts(outside, fit, path)
    mass = mesh_of(body).mass_properties
    centre = mass.center_mass
    look = looks.joined(model.meshes, in_light=model.in_light)
    surface = looks.dress(mesh_of(_smoothed(body, fit)), loose(triangles), look)
    return Form(
        surface=surface._replace(vertices=surface.vertices - centre),
        parts=tuple(part - centre for part in parts),
        volume=float(mass.volume),
        tensor=mass.inertia / mass.mass,
        fit=fit,
        strays=strays,
        notes=tuple(notes),
    )


def _convex_parts(body: Manifold, fit: float, path: Path) -> tuple[list[Floats], float]:
    """The corners of each, and how far they stray from the body, outwards or inwards."""
    gauge = Gauge(body)

    def progress(done: float) -> None:
        log.info("Splitting %s into convex parts, once only: %d%%", path.name, 100 * done)

    hulls = split(_smoothed(body, fit), gauge, AIM * fit, progress)
    hulls = [_fewer_corners(hull, fit) for hull in hulls]
    outwards = max(gauge.most(hull) for hull in hulls)
    inwards = Gauge(Manifold.batch_boolean(hulls, OpType.Add)).outside(mesh_of(body).vertices).max()
    strays = max(outwards, float(inwards))
    if strays > fit:
        raise TeeterError(f"its convex parts stray by {strays:.2g} mm, however it is split. Give it a larger fit.")
    return [np.array(mesh_of(hull).vertices) for hull in hulls], strays


def _smoothed(body: Manifold, fit: float) -> Manifold:
    """The same body, unless it has too many triangles."""
    smooth = body
    tolerance = SMOOTH * fit
    while smooth.num_tri() > MOST_FACES and tolerance < (1 - AIM) * fit:
        smooth = smooth.simplify(tolerance)
        tolerance *= 2
    if smooth.num_tri() > 2 * MOST_FACES:
        raise TeeterError(f"it has too much detail for a fit of {fit:g} mm. Give it a larger fit, or decimate it.")
    return smooth


def _fewer_corners(hull: Manifold, fit: float) -> Manifold:
    """Cuts leave many along its edges. A very thin part could vanish, and is kept as it is."""
    simple = hull.simplify(SMOOTH * fit)
    if simple.volume() < hull.volume() / 2:
        return hull
    # Simplifying also moves the corners that it keeps, and flat faces must stay flat.
    corners = np.array(mesh_of(hull).vertices)
    _, kept = KDTree(corners).query(mesh_of(simple).vertices)
    return Manifold.hull_points(corners[kept])
