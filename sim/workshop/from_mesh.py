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
from PIL import Image, ImageDraw

from sim.errors import TeeterError
from sim.files import read_bytes
from sim.pieces.piece import Floats
from sim.workshop.sketch import Aside, Sketch

LARGEST = 100_000_000
"""In bytes, unpacked."""

MOST_TRIANGLES, MOST_PARTS = 1_000_000, 5000

FLAT = 0.75
"""A cut-out has this share of its surface on its two faces, or square to them. The rest may be rounded edges."""

LEVEL = 0.02
"""Faces and sides are true within this sine, and this share of the thickness."""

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
        return read_bytes(path, LARGEST)


def from_mesh(path: Path, data: bytes, kind: str, up: str | None) -> Sketch:
    parts, unit = _load(path, data, kind)
    shells = [(colour, shell) for colour, mesh in parts for shell in _shells(mesh)]
    shells.sort(key=lambda entry: -_areas(entry[1]).sum())
    y_up = kind in ("glb", "gltf", "obj")
    normal, flatness = _thickness_axis(shells[0][1])
    if flatness < FLAT:
        # Seen from its broadest side, which is never from above.
        corners, top = shells[0][1].reshape(-1, 3), AXES[up[-1]] if up else np.zeros(3)
        normal = min((a for a in AXES.values() if not a @ top), key=lambda axis: np.ptp(corners @ axis))
    frame = _frame(normal, up, y_up)
    seen = [(colour, shell @ frame.T) for colour, shell in shells]
    layers = [(colour, _shadow(shell, flatness > 0.999), shell[..., 2]) for colour, shell in seen]
    (_, body, depths), notes = layers[0], []
    reach = LEVEL * np.ptp(seen[0][1])
    kept = [
        (colour, shadow, z)
        for colour, shadow, z in layers
        if (z.min() < depths.max() + reach and z.max() > depths.min() - reach) or not shadow.intersects(body)
    ]
    if len(kept) < len(layers):
        notes.append(f"Left out {len(layers) - len(kept)} separate bodies in front of the largest, or behind it.")
    if flatness < FLAT:
        notes.append("This is a sculpted model, not a flat cut-out. The piece is its silhouette.")
    elif flatness < 0.98:
        notes.append("Its edges or faces are not quite flat. The piece is its silhouette, cut square.")
    if not up:
        name = max(AXES, key=lambda axis: frame[1] @ AXES[axis])
        notes.append(Aside(f"Took {name} as up. If it is on its side or its head, give --up, such as --up=-{name}."))
    return Sketch(
        shapely.union_all([shadow for _, shadow, _ in kept]),
        [(colour, shadow) for colour, shadow, _ in kept if colour],
        unit,
        "" if unit else f"{kind.upper()} files state no unit",
        [(shadow, float(np.ptp(z))) for _, shadow, z in kept if flatness >= FLAT and np.ptp(z) > 1e-3 * reach],
        notes,
    )


def _load(path: Path, data: bytes, kind: str) -> tuple[list[tuple[str | None, trimesh.Trimesh]], float | None]:
    """Each part's colour and mesh, where the scene has it; and the millimetres in a unit."""
    logging.getLogger("trimesh").addHandler(logging.NullHandler())
    too_much = TeeterError(f"the mesh has over {MOST_TRIANGLES:,} triangles or {MOST_PARTS:,} parts. Decimate it.")
    try:
        if kind == "3mf" and sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST:
            raise too_much
        with np.errstate(all="ignore"):
            options: dict[str, Any] = {"resolver": _Beside(str(path)), "process": False}
            scene = trimesh.load_scene(io.BytesIO(data.removeprefix(b"\xef\xbb\xbf")), kind, **options)
        nodes = [scene.graph[node] for node in scene.graph.nodes_geometry[: MOST_PARTS + 1]]
        meshes = [(turn, mesh) for turn, name in nodes if isinstance(mesh := scene.geometry[name], trimesh.Trimesh)]
        if len(nodes) > MOST_PARTS or sum(len(mesh.faces) for _, mesh in meshes) > MOST_TRIANGLES:
            raise too_much
        parts = [
            (_colour(mesh), trimesh.Trimesh(trimesh.transform_points(mesh.vertices, turn), mesh.faces, process=False))
            for turn, mesh in meshes
            if len(mesh.faces)
        ]
        sound = parts and all((abs(mesh.triangles) < 1e12).all() for _, mesh in parts) and any(m.area for _, m in parts)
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
        or (kind == "obj" and len(named) < 0.9 * data.count(b"\nv ") and b"-1" not in named)
        or (kind == "stl" and data[:5] == b"solid" and b"facet" in data[:400] and b"endsolid" not in data[-400:])
    ):
        raise TeeterError(
            f"this holds no whole {kind.upper()} mesh: it is empty, cut short or of another kind. Export it again."
        )
    return parts, unit


def _colour(mesh: trimesh.Trimesh) -> str | None:
    """Its own colour, if it has one and no texture."""
    visual: Any = mesh.visual
    material = getattr(visual, "material", None)
    if visual.kind in ("vertex", "face"):
        colour = visual.main_color
    elif material is None or getattr(material, "baseColorTexture", None) or getattr(material, "image", None):
        return None
    elif (colour := getattr(material, "baseColorFactor", None)) is not None:
        colour = 255 * (colour / 255) ** (1 / 2.2)  # glTF counts light, not looks.
    elif (colour := getattr(material, "diffuse", None)) is None:
        return None
    red, green, blue = (round(float(part)) for part in colour[:3])
    return (
        None if red == green == blue else f"#{red:02x}{green:02x}{blue:02x}"
    )  # Grey is what programs give by default.


def _areas(triangles: Floats) -> Floats:
    return np.asarray(trimesh.triangles.area(triangles))


def _shells(mesh: trimesh.Trimesh) -> list[Floats]:
    """The triangles of each connected part, once nearby corners are welded."""
    triangles = np.asarray(mesh.triangles)
    grid = np.rint((triangles.reshape(-1, 3) - mesh.bounds[0]) / (mesh.scale or 1) * 1e4).astype(np.int64)
    corners = np.unique(grid @ (1, 1 << 20, 1 << 40), return_inverse=True)[1].reshape(-1, 3)
    labels = trimesh.graph.connected_component_labels(np.vstack([corners[:, :2], corners[:, 1:]]), corners.max() + 1)
    labels, areas = labels[corners[:, 0]], _areas(triangles)
    # A soup of loose triangles or faces has no parts to speak of.
    if labels.max() > 200 or np.median(np.bincount(labels)) <= 2:
        labels = 0 * labels
    return [triangles[(labels == n) & (areas > 0)] for n in np.unique(labels[areas > 0])]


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
    return min((each for each in fits if each[1] > best - 0.01), key=lambda each: float(f"{each[2]:.4g}"))[:2]


def _frame(normal: Floats, up: str | None, y_up: bool) -> Floats:
    """Rows that point right, up, and at the viewer, who looks from +x, from -y or from +z."""
    axis = int(abs(normal).argmax())
    towards = normal * np.sign(normal[axis]) * (1, -1, 1)[axis]
    wanted = AXES[up[-1]] * (-1 if up[0] == "-" else 1) if up else AXES[("zy"[y_up], "z", "y")[axis]]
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
