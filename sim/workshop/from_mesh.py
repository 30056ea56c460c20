"""The outline and thickness of a flat cut-out, or the silhouette of a sculpted model."""

import io
import logging
import re
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import contourpy
import numpy as np
import shapely
import trimesh
from mapbox_earcut import triangulate_float64
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sim.errors import TeeterError
from sim.files import read_bytes
from sim.pieces.areas import size
from sim.pieces.piece import Floats
from sim.workshop.sketch import Aside, Sketch

LARGEST_MESH = 100_000_000
"""In bytes, unpacked."""

MOST_TRIANGLES, MOST_PARTS = 1_000_000, 5000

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


class _Beside(trimesh.resolvers.FilePathResolver):
    """A mesh's buffers and materials are read only from plain files in or below its folder."""

    def get(self, name: str) -> bytes:
        folder = Path(self.parent).resolve()
        path = (folder / unquote(name.strip()).replace("\\", "/")).resolve()
        if not (path.is_relative_to(folder) and path.is_file()):
            raise FileNotFoundError(f"{name} is not beside it")
        data = read_bytes(path, LARGEST_MESH)
        return _text(data) if path.suffix.lower() == ".mtl" else data


def from_mesh(path: Path, data: bytes, kind: str, up: str | None) -> Sketch:
    parts, unit = _load(path, data, kind)
    triangles = np.vstack([part for _, part in parts])
    colours = np.repeat([colour for colour, _ in parts], [len(part) for _, part in parts])
    if len(set(colours)) == 1 and colours[0][1:3] * 3 == colours[0][1:]:
        colours[:] = ""  # One grey is what programs give by default.
    shells, notes = _shells(triangles)
    main = _with_limbs([triangles[shell] for shell in shells])
    y_up = kind in ("glb", "gltf") or (kind == "obj" and b"Blender" in data[:100])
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


def _text(data: bytes) -> bytes:
    """As trimesh can read it. Only names and comments are ever more than ASCII."""
    return data.decode("utf-8-sig", "replace").replace("\t", " ").encode()


def _load(path: Path, data: bytes, kind: str) -> tuple[list[tuple[str, Floats]], float | None]:
    """Each part's colour and triangles, in place; and the millimetres in a unit."""
    logging.getLogger("trimesh").addHandler(logging.NullHandler())
    too_much = TeeterError(f"the mesh has over {MOST_TRIANGLES:,} triangles or {MOST_PARTS:,} parts. Decimate it.")
    if kind == "stl" and 84 < (end := 84 + 50 * int.from_bytes(data[80:84], "little")) <= len(data):
        data = bytes(80) + data[80:end]  # Binary, whatever its header says, and whatever follows.
    elif kind in ("stl", "obj", "gltf"):
        data = _text(data)
    # Text is slow to read, so its faces are counted first.
    promised = sum(map(int, re.findall(rb"element face (\d{1,12})", data[:2000] * (kind == "ply"))))
    if max(promised, data.count(b"\nf "), data.count(b"endfacet")) > MOST_TRIANGLES:
        raise too_much
    try:
        packed = zipfile.ZipFile(io.BytesIO(data)).infolist() if kind == "3mf" else []
        if sum(entry.file_size for entry in packed) > LARGEST_MESH:
            raise too_much
        with np.errstate(all="ignore"):
            options: dict[str, Any] = {"resolver": _Beside(str(path)), "process": False}
            scene = trimesh.load_scene(io.BytesIO(data), kind, **options)
        nodes = [scene.graph[node] for node in scene.graph.nodes_geometry[: MOST_PARTS + 1]]
        meshes = [(turn, mesh) for turn, name in nodes if isinstance(mesh := scene.geometry[name], trimesh.Trimesh)]
        if len(nodes) > MOST_PARTS or sum(len(mesh.faces) for _, mesh in meshes) > MOST_TRIANGLES:
            raise too_much
        parts = [
            (_colour(mesh), _unfanned(trimesh.transform_points(mesh.vertices, turn), mesh.faces))
            for turn, mesh in meshes
            if len(mesh.faces)
        ]
        sound = parts and all((abs(part) < 1e12).all() for _, part in parts) and any(_areas(p).any() for _, p in parts)
        unit = 1000 * trimesh.units.unit_conversion(scene.units, "meters") if scene.units else None
    except TeeterError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the library.
        raise TeeterError(f"this is not a whole {kind.upper()} file ({error!s:.100}). Export it again.") from None
    # An OBJ file has no mark at its end, but its faces come last.
    named = {
        word.split(b"/")[0] for line in re.findall(rb"(?m)^f (.*)", data * (kind == "obj")) for word in line.split()
    }
    if (
        not sound
        or len(parts[0][1]) < promised
        or (kind == "obj" and len(named) < 0.9 * data.count(b"\nv ") and b"-1" not in named)
        or (kind == "stl" and data[:5] == b"solid" and b"facet" in data[:400] and b"endsolid" not in data[-400:])
    ):
        raise TeeterError(
            f"this holds no whole {kind.upper()} mesh: it is empty, cut short or of another kind. Export it again."
        )
    return parts, unit


def _unfanned(points: Floats, faces: NDArray[np.int64]) -> Floats:
    """The triangles. trimesh cuts a many-sided face into a fan, which folds over and spills out if it is concave."""
    triangles = points[faces]
    crosses = trimesh.triangles.cross(triangles)
    follows = (faces[1:, 0] == faces[:-1, 0]) & (faces[1:, 1] == faces[:-1, 2])
    starts = np.flatnonzero(np.r_[True, ~follows])
    ends, normals = np.r_[starts[1:], len(faces)], trimesh.unitize(np.add.reduceat(crosses, starts))
    along = (trimesh.unitize(crosses) * np.repeat(normals, ends - starts, axis=0)).sum(axis=1)
    for fan in np.flatnonzero(np.minimum.reduceat(along, starts) < LEVEL - 1):
        start, end = starts[fan], ends[fan]
        ring = points[np.r_[faces[start, :2], faces[start:end, 2]]]
        flat = np.ascontiguousarray(np.delete(ring, abs(normals[fan]).argmax(), axis=1))
        cut = ring[triangulate_float64(flat, np.array([len(ring)], np.uint32)).reshape(-1, 3)]
        triangles[start:end] = ring[0]
        triangles[start : start + len(cut)] = cut
    return triangles


def _colour(mesh: trimesh.Trimesh) -> str:
    """Its own colour, if it has one and no texture."""
    visual: Any = mesh.visual
    material = getattr(visual, "material", None)
    if visual.kind in ("vertex", "face"):
        colour = visual.main_color
    elif material is None or getattr(material, "baseColorTexture", None) or getattr(material, "image", None):
        return ""
    elif (colour := getattr(material, "baseColorFactor", None)) is not None:
        colour = 255 * (colour / 255) ** (1 / 2.2)  # glTF counts light, not looks.
    elif (colour := getattr(material, "diffuse", None)) is None:
        return ""
    return "#" + bytes(round(float(part)) for part in colour[:3]).hex()


def _areas(triangles: Floats) -> Floats:
    return np.asarray(trimesh.triangles.area(triangles))


def _shells(triangles: Floats) -> tuple[list[NDArray[np.int64]], list[str]]:
    """Which triangles make each connected part, largest first, once nearby corners are welded; and notes."""
    points = triangles.reshape(-1, 3) - triangles.min(axis=(0, 1))
    grid = np.rint(points / points.max() / WELD).astype(np.int64)
    corners = np.unique(grid @ (1, 1 << 20, 1 << 40), return_inverse=True)[1].reshape(-1, 3)
    labels = trimesh.graph.connected_component_labels(np.vstack([corners[:, :2], corners[:, 1:]]), corners.max() + 1)
    labels, areas = labels[corners[:, 0]], _areas(triangles)
    # A soup of loose triangles or faces has no parts to speak of.
    if labels.max() > 200 or (labels.max() > 1 and np.median(np.bincount(labels)) <= 2):
        labels = 0 * labels
    shells = [np.flatnonzero((labels == n) & (areas > 0)) for n in np.unique(labels[areas > 0])]
    shells.sort(key=lambda shell: -areas[shell].sum())
    sheets = [_is_sheet(triangles[shell]) for shell in shells[:2]]
    if sheets == [True, False] and areas[shells[0]].sum() > areas.sum() / 2:
        return shells[1:], ["Left out a floor or a backdrop."]
    return shells, []


def _is_sheet(triangles: Floats) -> bool:
    least, _, most = np.linalg.eigvalsh(np.cov(triangles.reshape(-1, 3).T))
    return bool(least < WELD**2 * most)


def _with_limbs(shells: list[Floats]) -> Floats:
    """The first, and the large ones that reach into it: an animal may be built of blocks that were never united."""
    low, high, least = shells[0].min(axis=(0, 1)), shells[0].max(axis=(0, 1)), LIMB * _areas(shells[0]).sum()
    touching = [s for s in shells if (s.min(axis=(0, 1)) <= high).all() and (s.max(axis=(0, 1)) >= low).all()]
    return np.vstack([shell for shell in touching if _areas(shell).sum() > least])


def _thickness_axis(triangles: Floats) -> tuple[Floats, float]:
    """The direction along which it is most like a cut-out, and how much so. Normals may point either way."""
    crosses, areas = trimesh.triangles.cross(triangles), _areas(triangles)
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
    flat = flat[abs(ax * by - ay * bx) > 2 * _areas(triangles) * (0.5 if square else 1e-6)]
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
