"""From a model in a file to the form of a solid: its size, its mass, and the parts that collide."""

import logging
from pathlib import Path

import numpy as np
import trimesh
from manifold3d import Manifold, OpType

from sim.errors import TeeterError
from sim.pieces.meshes import looks
from sim.pieces.meshes.bodies import bounds_of, mesh_of
from sim.pieces.meshes.gauge import Gauge
from sim.pieces.meshes.mesh_file import Model
from sim.pieces.meshes.recipe import Recipe
from sim.pieces.meshes.repair import repair
from sim.pieces.meshes.splitting import split
from sim.pieces.notes import Note
from sim.pieces.piece import BEECH, Floats, require_size
from sim.pieces.sculpture import Form
from sim.pieces.units import MILLIMETRES, choose_scale

USUAL_FIT = 0.02
"""As a share of the piece's size: 0.9 mm for an animal, which then has some ten to forty parts."""

AIM = 0.75
"""Parts are made to stand out by at most this share of the fit. The rest is room for smoothing and measuring."""

SMOOTH = 0.02
"""Corners that stand out of their neighbours by less than this share of the fit are dropped."""

MOST_FACES = 20_000
"""A finer body is smoothed until it has no more, to be split and drawn. Its mass is still the whole one's."""

UPRIGHT = {
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "-z": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "-y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "x": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    "-x": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
}
"""The rotation that turns each axis of a file upwards."""

log = logging.getLogger(__name__)


def shape(model: Model, recipe: Recipe, path: Path) -> Form:
    log.info("Repairing %s", path.name)
    notes: list[Note] = []
    triangles = _in_place(model, recipe, notes)
    body, outside = repair(triangles, notes)
    low, high = bounds_of(body)
    wide, thick, tall = high - low
    require_size(wide, tall, thick)
    fit = recipe.fit or float(f"{USUAL_FIT * max(high - low):.2g}")

    parts, strays = _convex_parts(outside, fit, path)
    mass = mesh_of(body).mass_properties
    centre = mass.center_mass
    shown = body if body.num_tri() <= MOST_FACES else _smoothed(body, fit)
    original = trimesh.Trimesh(triangles.reshape(-1, 3), model.mesh.faces, process=False)
    look = looks.joined(model.meshes, bare=list(bytes.fromhex(BEECH[1:])))
    surface = looks.dress(mesh_of(shown), original, look)
    return Form(
        surface=surface._replace(vertices=surface.vertices - centre),
        parts=tuple(part - centre for part in parts),
        volume=float(mass.volume),
        tensor=mass.inertia / mass.mass,
        fit=fit,
        strays=strays,
        notes=tuple(notes),
    )


def usual_up(model: Model) -> str:
    return "y" if model.y_up else "z"


def _in_place(model: Model, recipe: Recipe, notes: list[Note]) -> Floats:
    """Its triangles, in millimetres and with z up."""
    turned = np.asarray(model.mesh.triangles) @ np.transpose(UPRIGHT[recipe.up or usual_up(model)])
    sizes = np.ptp(turned, axis=(0, 1))
    if recipe.height:
        if not sizes[2]:
            raise TeeterError("it is quite flat, and has no height. Give it walls, or another axis as up.")
        scale = recipe.height / sizes[2]
    elif recipe.unit:
        scale = MILLIMETRES[recipe.unit]
    else:
        scale = choose_scale(model.unit, sizes.max(), notes, dashes="")
    middle = turned.min(axis=(0, 1)) + sizes / 2
    return np.asarray(scale * (turned - middle))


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
    tolerance = SMOOTH * fit
    smooth = body.simplify(tolerance)
    while smooth.num_tri() > MOST_FACES and tolerance < (1 - AIM) * fit / 2:
        tolerance *= 2
        smooth = smooth.simplify(tolerance)
    if smooth.num_tri() > 2 * MOST_FACES:
        raise TeeterError(f"it has too much detail for a fit of {fit:g} mm. Give it a larger fit, or decimate it.")
    return smooth


def _fewer_corners(hull: Manifold, fit: float) -> Manifold:
    """Cuts leave many along its edges. A very thin part could vanish, and is kept as it is."""
    fewer = hull.simplify(SMOOTH * fit).hull()
    return fewer if fewer.volume() > hull.volume() / 2 else hull
