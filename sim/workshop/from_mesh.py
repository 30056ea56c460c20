"""The outline and thickness of a flat cut-out, or the silhouette of a sculpted model."""

from pathlib import Path
from typing import Any

import contourpy
import numpy as np
import shapely
import trimesh
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sim.errors import TeeterError
from sim.pieces.areas import size
from sim.pieces.piece import Floats
from sim.workshop.mesh_file import areas_of, read_mesh
from sim.workshop.sketch import Aside, Sketch

FLAT, SQUARE = 0.5, 0.98
"""A cut-out has this share of its surface on its two faces, or square to them: with round edges, and without."""

LEVEL = 0.02
"""Faces and sides are true within this sine, and this share of the thickness."""

WELD = 1e-4
"""Corners this close are one, as a share of the size."""

LIMB = 0.1
"""A part with this share of the largest one's surface is a limb; a smaller one, such as an eye, is a detail."""

EXACTLY, PIXELS = 20_000, 3000
"""More triangles than the first are not united but drawn, so many pixels across: 0.02 mm on a toy."""

AXES = dict(zip("xyz", np.eye(3), strict=True))


def from_mesh(path: Path, data: bytes, kind: str, up: str | None) -> Sketch:
    parts, unit = read_mesh(path, data, kind)
    triangles = np.vstack([part for _, part in parts])
    colours = np.repeat([colour for colour, _ in parts], [len(part) for _, part in parts])
    if len(set(colours)) == 1 and colours[0][1:3] * 3 == colours[0][1:]:
        colours[:] = ""  # One grey is what programs give by default.
    shells, notes = _shells(triangles)
    main = _with_limbs([triangles[shell] for shell in shells])
    # glTF has y up, but trimesh writes a model as it finds it.
    y_up = (kind in ("glb", "gltf") and b"mikedh/trimesh" not in data) or (kind == "obj" and b"Blender" in data[:100])
    normal, flatness = _thickness_axis(main)
    if flatness < FLAT:
        # Seen from its broadest side, which is never from above.
        above = up[-1] if up else "y" * y_up
        normal = min((AXES[name] for name in AXES if name != above), key=lambda axis: np.ptp(main @ axis))
        notes.append("This is a sculpted model, not a flat cut-out. The piece is its silhouette.")
    elif flatness < SQUARE:
        notes.append("Its edges or faces are not quite flat. The piece is its silhouette, cut square.")
    axis = int(abs(normal).argmax())
    if not up:
        up = ("y" if y_up or kind == "obj" else "z", "-z" if y_up else "z", "y")[axis]
        down = f"-{up}".removeprefix("--")
        notes.append(Aside(f"Took {up} as up. If it is on its side or its head, give --up, such as --up={down}."))
    # The viewer looks from +x, from +z, or from -y unless that is below.
    frame = _frame(normal * np.sign(normal[axis]) * (1, 1 if y_up else -1, 1)[axis], up)
    seen, depth, square = triangles @ frame.T, main @ frame[2], flatness > 0.999
    shadows, reach = [_shadow(seen[shell], square) for shell in shells], LEVEL * np.ptp(main @ frame[0])
    sketch = Sketch(shapely.Polygon(), [], unit, "" if unit else f"{kind.upper()} files state no unit", notes=notes)
    kept = []
    for shell, shadow in zip(shells, shadows, strict=True):
        z = seen[shell, :, 2]
        if (z.min() < depth.max() + reach and z.max() > depth.min() - reach) or not shadow.intersects(shadows[0]):
            kept.append(shadow)
            for colour in np.unique(own := colours[shell]):
                patch = shadow if (own == colour).all() else _shadow(seen[shell[own == colour]], square)
                sketch.paint += [(str(colour), patch)] * bool(colour)
            if flatness >= FLAT and np.ptp(z) > WELD * size(shadow):
                sketch.depths.append((shadow, float(np.ptp(z))))
    if len(kept) < len(shells):
        notes.append(f"Left out {len(shells) - len(kept)} separate bodies in front of the largest, or behind it.")
    sketch.wood = shapely.union_all(kept)
    sketch.paint.sort(key=lambda layer: -layer[1].area)
    return sketch


def _shells(triangles: Floats) -> tuple[list[NDArray[np.int64]], list[str]]:
    """Which triangles make each connected part, largest first, once nearby corners are welded; and notes."""
    points = triangles.reshape(-1, 3) - triangles.min(axis=(0, 1))
    grid = np.rint(points / points.max() / WELD).astype(np.int64)
    corners = np.unique(grid @ (1, 1 << 20, 1 << 40), return_inverse=True)[1].reshape(-1, 3)
    labels = trimesh.graph.connected_component_labels(np.vstack([corners[:, :2], corners[:, 1:]]), corners.max() + 1)
    labels, areas = labels[corners[:, 0]], areas_of(triangles)
    # A soup of loose triangles or faces has no parts to speak of.
    if labels.max() > 200 or (labels.max() > 1 and np.median(np.bincount(labels)) <= 2):
        labels = 0 * labels
    shells = [np.flatnonzero((labels == n) & (areas > 0)) for n in np.unique(labels[areas > 0])]
    shells.sort(key=lambda shell: -areas[shell].sum())
    sides = np.sort(np.vstack([corners[:, :2], corners[:, 1:], corners[:, ::2]]), axis=1)
    uses = np.unique(sides[sides[:, 0] != sides[:, 1]] @ (1, len(points)), return_counts=True)[1]
    gaps = ["Its surface has gaps. The outline is taken across them."] * bool((uses == 1).any())
    sheets = [_is_sheet(triangles[shell]) for shell in shells[:2]]
    if sheets == [True, False] and areas[shells[0]].sum() > areas.sum() / 2:
        return shells[1:], ["Left out a floor or a backdrop."]
    return shells, gaps * (not sheets[0])


def _is_sheet(triangles: Floats) -> bool:
    least, _, most = np.linalg.eigvalsh(np.cov(triangles.reshape(-1, 3).T))
    return bool(least < WELD**2 * most)


def _with_limbs(shells: list[Floats]) -> Floats:
    """The first, and the large ones that reach into it: an animal may be built of blocks that were never united."""
    low, high, least = shells[0].min(axis=(0, 1)), shells[0].max(axis=(0, 1)), LIMB * areas_of(shells[0]).sum()
    touching = [s for s in shells if (s.min(axis=(0, 1)) <= high).all() and (s.max(axis=(0, 1)) >= low).all()]
    return np.vstack([shell for shell in touching if areas_of(shell).sum() > least])


def _thickness_axis(triangles: Floats) -> tuple[Floats, float]:
    """The direction along which it is most like a cut-out, and how much so. Normals may point either way."""
    crosses, areas = trimesh.triangles.cross(triangles), areas_of(triangles)
    normals = crosses / (2 * areas[:, None])
    # Wherever a running sum of the area passes a twentieth: so each large flat face is tried.
    order = np.lexsort(abs(normals).round(2).T)
    tried = order[np.searchsorted(np.cumsum(areas[order]), areas.sum() * np.arange(0.5, 20) / 20)]

    def fit(normal: Floats) -> tuple[Floats, float, float]:
        along = normals @ normal
        face = abs(along) > 1 - LEVEL**2
        if face.any():
            normal = trimesh.unitize(np.sign(along[face]) @ crosses[face])
        depth = triangles @ normal
        outer = np.minimum(depth - depth.min(), depth.max() - depth).max(axis=1) <= LEVEL * np.ptp(depth) + 1e-9
        faces, sides = areas[face & outer].sum(), areas[abs(normals @ normal) < LEVEL].sum()
        return normal, float((faces + sides) / areas.sum()) * (faces > 0), float(np.ptp(depth))

    fits = [fit(normal) for normal in (*AXES.values(), *normals[tried])]
    best = max(flatness for _, flatness, _ in fits)
    # Seen from its end, a cut-out with bevelled edges can look squarer than from its face. So there the thinnest wins.
    fits = [each for each in fits if best < SQUARE or each[1] > best - 0.01]
    return min(fits, key=lambda each: (float(f"{each[2]:.3g}"), -each[1]))[:2]


def _frame(towards: Floats, up: str) -> Floats:
    """Rows that point right, up, and at the viewer."""
    wanted = AXES[up[-1]] * (-1 if up[0] == "-" else 1)
    if abs(wanted @ towards) > 0.9:
        raise TeeterError(f"--up {up} points through the piece's thickness. Give one of the other two axes.")
    top = trimesh.unitize(wanted - (wanted @ towards) * towards)
    return np.array([np.cross(top, towards), top, towards])


def _shadow(triangles: Floats, square: bool) -> shapely.Geometry:
    """Of a cut-out that is `square`, the sides add nothing."""
    flat = triangles[..., :2]
    (ax, ay), (bx, by) = (flat[:, 1] - flat[:, 0]).T, (flat[:, 2] - flat[:, 0]).T
    flat = flat[abs(ax * by - ay * bx) > 2 * areas_of(triangles) * (0.5 if square else 1e-6)]
    if len(flat) <= EXACTLY:
        return shapely.union_all(shapely.polygons(flat))
    low, scale = flat.min(axis=(0, 1)), (PIXELS - 5) / np.ptp(flat, axis=(0, 1)).max()
    pen = ImageDraw.Draw(picture := Image.new("L", (PIXELS, PIXELS)))
    for corners in ((flat - low) * scale + 2).round().reshape(-1, 6).tolist():
        pen.polygon(corners, 1)
    contours: Any = contourpy.contour_generator(z=np.asarray(picture), fill_type="OuterOffset")
    rings, offsets = contours.filled(0.9, 2)
    outlines = (np.split((points - 2) / scale + low, cuts[1:-1]) for points, cuts in zip(rings, offsets, strict=True))
    return shapely.union_all([shapely.Polygon(shell, holes).simplify(1 / scale) for shell, *holes in outlines])
