"""Flattening a model: the outline and thickness of a cut-out, or the silhouette of a sculpture."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.pieces.areas import Layer, size
from sim.pieces.meshes.mesh_file import NO_COLOUR, MeshFile
from sim.pieces.notes import Note
from sim.pieces.piece import Floats
from sim.workshop.meshes.main_body import WELD, find_shells, main_body
from sim.workshop.meshes.silhouette import silhouette
from sim.workshop.meshes.viewpoint import FLAT, choose_viewpoint
from sim.workshop.shapes import welded
from sim.workshop.sketch import Sketch, Slab

EXACT = 0.999
"""With this flatness, the faces alone give the outline."""

NEAR = 0.02
"""A shell that comes within this share of the main body's width, in front or behind, belongs to it."""


class _SeenShell(NamedTuple):
    triangles: Floats
    """With x to the right, y up, and z towards the viewer."""
    colours: NDArray[np.str_]
    area: shapely.Geometry
    """Its silhouette."""

    @property
    def depths(self) -> Floats:
        return self.triangles[..., 2]


def from_mesh(model: MeshFile, up: str | None) -> Sketch:
    notes: list[Note] = []
    triangles = np.asarray(model.mesh.triangles)
    shells = find_shells(triangles, notes)
    body = main_body([triangles[shell] for shell in shells])
    viewpoint = choose_viewpoint(model, body, up, notes)

    turned = triangles @ viewpoint.rotation.T
    faces_only = viewpoint.flatness > EXACT
    seen = []
    for shell in shells:
        area = silhouette(turned[shell], faces_only=faces_only)
        seen.append(_SeenShell(turned[shell], model.colours[shell], area))
    seen = _without_strays(seen, body, viewpoint.rotation, notes)

    wood = welded(shapely.union_all([shell.area for shell in seen]))
    paint = [layer for shell in seen for layer in _paint(shell, faces_only=faces_only)]
    paint.sort(key=lambda layer: -layer.shape.area)
    slabs = _slabs(seen) if viewpoint.flatness >= FLAT else []
    return Sketch(wood, paint, model.unit, notes, slabs)


def _without_strays(shells: list[_SeenShell], body: Floats, rotation: Floats, notes: list[Note]) -> list[_SeenShell]:
    """A shell that stands apart from the main body, in front or behind, would merge with it in the silhouette."""
    right, _, towards_viewer = rotation
    body_depths = body @ towards_viewer
    margin = NEAR * np.ptp(body @ right)
    front = body_depths.max() + margin
    back = body_depths.min() - margin
    largest = shells[0]
    kept = []
    for shell in shells:
        is_abreast = shell.depths.min() < front and shell.depths.max() > back
        if is_abreast or not shell.area.intersects(largest.area):
            kept.append(shell)
    strays = len(shells) - len(kept)
    if strays:
        notes.append(Note(f"Left out {strays} separate bodies in front of the largest, or behind it."))
    return kept


def _paint(shell: _SeenShell, *, faces_only: bool) -> list[Layer]:
    layers = []
    for colour in np.unique(shell.colours):
        if colour == NO_COLOUR:
            continue
        has_colour = shell.colours == colour
        area = shell.area if has_colour.all() else silhouette(shell.triangles[has_colour], faces_only=faces_only)
        layers.append(Layer(str(colour), area))
    return layers


def _slabs(shells: list[_SeenShell]) -> list[Slab]:
    """A mere sheet, such as a painted eye, says nothing of the thickness."""
    slabs = [Slab(shell.area, float(np.ptp(shell.depths))) for shell in shells]
    return [slab for slab in slabs if slab.thickness > WELD * size(slab.area)]
