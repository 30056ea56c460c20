"""From which side a model is seen to be a cut-out, and which way is then up."""

from typing import NamedTuple

import numpy as np
import trimesh

from sim.errors import TeeterError
from sim.pieces.meshes.mesh_file import MeshFile
from sim.pieces.piece import Floats
from sim.pieces.recipe import AXES
from sim.pieces.solid import areas
from sim.pieces.units import Note

FLAT = 0.5
"""The flatness of a cut-out with round edges. A model with less is sculpted."""

SQUARE = 0.98
"""The flatness of a cut-out with square edges."""

TIE = 0.01
"""Flatnesses that differ by less are as good as each other."""

LEVEL = 0.02
"""Faces and sides are true within this sine, and this share of the thickness."""

ROUNDING = 1e-9
"""A sheet with no thickness lies on its own face within this, in the file's units."""

TRIED_NORMALS = 20
"""Every flat face with more than one part in this many of the surface is tried as the front."""

ALONG = 0.9
"""An axis that has a greater cosine with the line of sight cannot be up."""


class Viewpoint(NamedTuple):
    rotation: Floats
    """Its rows point right, up, and at the viewer."""
    flatness: float
    """The share of the surface that lies on the front or the back, or is square to them."""


class _Fit(NamedTuple):
    """How well a model is a cut-out that is seen along this normal."""

    normal: Floats
    flatness: float
    thickness: float


def choose_viewpoint(model: MeshFile, body: Floats, up: str | None, notes: list[Note]) -> Viewpoint:
    """For these triangles of the model. `up` is the user's word, such as "y" or "-z"."""
    fit = _best_fit(body)
    normal = fit.normal
    if fit.flatness < FLAT:
        normal = _broadest_side(model, body, up)
        flattened = "This is a sculpted model, not a flat cut-out. The piece is its silhouette."
        notes.append(Note(f"{flattened} --solid keeps it in 3D."))
    elif fit.flatness < SQUARE:
        notes.append(Note("Its edges or faces are not quite flat. The piece is its silhouette, cut square."))

    nearest = int(abs(normal).argmax())
    line_of_sight = "xyz"[nearest]
    if not up:
        up = _usual_up(model, line_of_sight)
        down = f"-{up}".removeprefix("--")
        text = f"Took {up} as up. If it is on its side or its head, give --up, such as --up={down}."
        notes.append(Note(text, routine=True))

    # The viewer looks from +x, from +z, or from -y unless that is below.
    towards_viewer = normal * np.sign(normal[nearest])
    if line_of_sight == "y" and not model.y_up:
        towards_viewer = -towards_viewer
    return Viewpoint(_rotation(towards_viewer, up), fit.flatness)


def _broadest_side(model: MeshFile, body: Floats, up: str | None) -> Floats:
    """The axis along which it is thinnest, but never the one that is known to be upright."""
    upright = up or ("y" if model.y_up else "")
    axes = [np.array(AXES[name], float) for name in "xyz" if name not in upright]
    return min(axes, key=lambda axis: np.ptp(body @ axis))


def _usual_up(model: MeshFile, line_of_sight: str) -> str:
    if line_of_sight == "x":
        return "y" if model.y_up or model.kind == "obj" else "z"
    if line_of_sight == "y":
        return "-z" if model.y_up else "z"
    return "y"


def _rotation(towards_viewer: Floats, up: str) -> Floats:
    wanted = np.array(AXES[up], float)
    cosine = wanted @ towards_viewer
    if abs(cosine) > ALONG:
        raise TeeterError(f"--up {up} points through the piece's thickness. Give one of the other two axes.")
    top = trimesh.unitize(wanted - cosine * towards_viewer)
    right = np.cross(top, towards_viewer)
    return np.array([right, top, towards_viewer])


def _best_fit(triangles: Floats) -> _Fit:
    surface = _Surface(triangles)
    fits = [surface.fit(normal) for normal in (*np.eye(3), *surface.common_normals())]
    # Seen from its end, a cut-out with bevelled edges can look squarer than from its face. So there the thinnest wins.
    best = max(fit.flatness for fit in fits)
    if best >= SQUARE:
        fits = [fit for fit in fits if fit.flatness > best - TIE]
    return min(fits, key=_thinnest_then_flattest)


def _thinnest_then_flattest(fit: _Fit) -> tuple[float, float]:
    rounded_thickness = float(f"{fit.thickness:.3g}")
    return rounded_thickness, -fit.flatness


class _Surface:
    """Triangles with their areas and normals. The normals may point either way."""

    def __init__(self, triangles: Floats) -> None:
        self.triangles = triangles
        self.areas = areas(triangles)
        self.crosses: Floats = trimesh.triangles.cross(triangles)
        self.normals = self.crosses / (2 * self.areas[:, None])

    def common_normals(self) -> Floats:
        """Triangles are sorted by their normals, and sampled at even steps of area. So no large face is missed."""
        order = np.lexsort(abs(self.normals).round(2).T)
        steps = self.areas.sum() * np.arange(0.5, TRIED_NORMALS) / TRIED_NORMALS
        sampled = np.searchsorted(np.cumsum(self.areas[order]), steps)
        normals: Floats = self.normals[order[sampled]]
        return normals

    def fit(self, normal: Floats) -> _Fit:
        cosines = self.normals @ normal
        is_facing = abs(cosines) > 1 - LEVEL**2
        if is_facing.any():
            # Their mean is truer than any one of them.
            normal = trimesh.unitize(np.sign(cosines[is_facing]) @ self.crosses[is_facing])

        depths = self.triangles @ normal  # [triangle, corner]
        thickness = float(np.ptp(depths))
        insets = np.minimum(depths - depths.min(), depths.max() - depths)
        is_outermost = insets.max(axis=1) <= LEVEL * thickness + ROUNDING
        is_side = abs(self.normals @ normal) < LEVEL

        face_area = self.areas[is_facing & is_outermost].sum()
        side_area = self.areas[is_side].sum()
        flatness = float((face_area + side_area) / self.areas.sum()) if face_area > 0 else 0.0
        return _Fit(normal, flatness, thickness)
