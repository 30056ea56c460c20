"""Flattening a model: the outline and thickness of a cut-out, or the silhouette of a sculpture."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
import trimesh
from manifold3d import CrossSection
from numpy.typing import NDArray

from sim.errors import TeeterError
from sim.pieces.areas import Layer, size
from sim.pieces.meshes.looks import Part
from sim.pieces.meshes.mesh_file import MeshFile, read_mesh
from sim.pieces.meshes.triangles import Indices, has_open_edge, is_sheet, numbered
from sim.pieces.piece import Floats
from sim.pieces.solid import areas
from sim.pieces.units import Note
from sim.workshop.sketch import ImportOptions, Sketch, Slab, welded
from sim.workshop.viewpoint import FLAT, choose_viewpoint

# Telling the body from its floor and its details. The shells need not be closed, as a solid's must.

WELD = 1e-4
"""Corners this close are one, as a share of the size."""

MOST_SHELLS = 200
"""With more, it is a soup of loose faces."""

LIMB = 0.1
"""A shell with this share of the largest one's surface is a limb; a smaller one, such as an eye, is a detail."""


def find_shells(triangles: Floats, notes: list[Note]) -> list[Indices]:
    """Which triangles make each shell, largest first. A floor is left out, and so are triangles with no area."""
    _, faces = numbered(triangles, WELD)
    labels = _shell_labels(faces)
    sizes = areas(triangles)
    has_area = sizes > 0
    shells = [np.flatnonzero((labels == label) & has_area) for label in np.unique(labels[has_area])]
    shells.sort(key=lambda shell: -sizes[shell].sum())

    largest, *others = shells
    if is_sheet(triangles[largest], WELD):
        is_most = sizes[largest].sum() > sizes.sum() / 2
        if is_most and others and not is_sheet(triangles[others[0]], WELD):
            notes.append(Note("Left out a floor or a backdrop."))
            return others
    elif has_open_edge(faces):
        notes.append(Note("Its surface has gaps. The outline is taken across them."))
    return shells


def main_body(shells: list[Floats]) -> Floats:
    """The first, and the large ones that reach into it: an animal may be built of blocks that were never united."""
    low, high = _bounds(shells[0])
    least_area = LIMB * areas(shells[0]).sum()
    limbs = []
    for shell in shells:
        shell_low, shell_high = _bounds(shell)
        reaches_in = (shell_low <= high).all() and (shell_high >= low).all()
        if reaches_in and areas(shell).sum() > least_area:
            limbs.append(shell)
    return np.vstack(limbs)


def _bounds(triangles: Floats) -> tuple[Floats, Floats]:
    return triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))


def _shell_labels(faces: Indices) -> Indices:
    """For each triangle, the number of its shell."""
    links = np.vstack([faces[:, [0, 1]], faces[:, [1, 2]]])
    corner_labels = trimesh.graph.connected_component_labels(links, faces.max() + 1)
    labels: Indices = corner_labels[faces[:, 0]]
    # A soup of loose triangles or faces has no parts to speak of.
    mostly_single_faces = labels.max() > 1 and np.median(np.bincount(labels)) <= 2
    if labels.max() > MOST_SHELLS or mostly_single_faces:
        return np.zeros_like(labels)
    return labels


# The area that triangles cover, seen along z

EDGE_ON = 1e-6
"""A triangle that shows less than this share of its area adds nothing but rounding."""

FACING = 0.5
"""On a square cut-out, a triangle that shows more than this share of its area belongs to a face."""


def silhouette(triangles: Floats, *, faces_only: bool) -> shapely.Geometry:
    """`faces_only` is for a square cut-out, whose sides add nothing."""
    flat = triangles[..., :2]
    first_x, first_y = (flat[:, 1] - flat[:, 0]).T
    second_x, second_y = (flat[:, 2] - flat[:, 0]).T
    seen_areas = (first_x * second_y - first_y * second_x) / 2
    anticlockwise = np.where(seen_areas[:, None, None] > 0, flat, flat[:, ::-1])
    least_share = FACING if faces_only else EDGE_ON
    covered = CrossSection(list(anticlockwise[abs(seen_areas) > areas(triangles) * least_share]))
    parts = [part.to_polygons() for part in covered.decompose()]
    return shapely.union_all([shapely.Polygon(outer, holes).buffer(0) for outer, *holes in parts])


# The sketch

EXACT = 0.999
"""With this flatness, the faces alone give the outline."""

NEAR = 0.02
"""A shell that comes within this share of the main body's width, in front or behind, belongs to it."""


NO_COLOUR = ""
MOST_COLOURS = 32
"""A part with more is shaded, and not painted in patches."""


class _SeenShell(NamedTuple):
    triangles: Floats
    """With x to the right, y up, and z towards the viewer."""
    colours: NDArray[np.str_]
    area: shapely.Geometry
    """Its silhouette."""

    @property
    def depths(self) -> Floats:
        return self.triangles[..., 2]


def from_mesh(path: Path, options: ImportOptions) -> Sketch:
    if options.cut or options.touching:
        raise TeeterError("--cut and --touching are for the lines of a drawing, and this is a mesh. Leave them out.")
    model = read_mesh(path)
    notes = list(model.beside.notes)
    triangles = model.triangles
    colours = _colours(model)
    shells = find_shells(triangles, notes)
    body = main_body([triangles[shell] for shell in shells])
    viewpoint = choose_viewpoint(model, body, options.up, notes)

    turned = triangles @ viewpoint.rotation.T
    faces_only = viewpoint.flatness > EXACT
    seen = []
    for shell in shells:
        area = silhouette(turned[shell], faces_only=faces_only)
        seen.append(_SeenShell(turned[shell], colours[shell], area))
    seen = _without_strays(seen, body, viewpoint.rotation, notes)

    wood = welded(shapely.union_all([shell.area for shell in seen]))
    paint = [layer for shell in seen for layer in _paint(shell, faces_only=faces_only)]
    paint.sort(key=lambda layer: -layer.shape.area)
    slabs = _slabs(seen) if viewpoint.flatness >= FLAT else []
    return Sketch(wood, paint, model.unit, notes, slabs)


def _colours(model: MeshFile) -> NDArray[np.str_]:
    """Of each triangle: "#rrggbb", or NO_COLOUR."""
    colours = np.concatenate([_flat_colours(part) for part in model.parts])
    is_one_grey = (colours == colours[0]).all() and len(set(bytes.fromhex(colours[0][1:]))) == 1
    return np.full_like(colours, NO_COLOUR) if is_one_grey else colours  # That is what programs give by default.


def _flat_colours(part: Part) -> NDArray[np.str_]:
    """A texture counts as none, and a shaded part as its commonest colour."""
    if part.look is None or part.look.texture:
        return np.full(len(part.triangles), NO_COLOUR)
    codes = part.look.colours @ (1 << 16, 1 << 8, 1)  # [face, corner]
    distinct, which, counts = np.unique(codes[:, 0], return_inverse=True, return_counts=True)
    if len(distinct) > MOST_COLOURS or np.ptp(codes, axis=1).any():
        which[:] = counts.argmax()
    return np.array([f"#{code:06x}" for code in distinct])[which]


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
