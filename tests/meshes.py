"""Meshes whose measures are known, and the solids that their files make."""

import io
import warnings

import numpy as np
import trimesh
from PIL import Image

from sim.errors import TeeterWarning
from sim.pieces.sets import PieceTable, piece_of


def box(sides=(40, 30, 20), at=(0, 0, 0)):
    return trimesh.creation.box(sides).apply_translation(at)


def ell():
    """A bar of 40 × 10 × 10 with a cube of 10 on its left end."""
    outline = [(0, 0), (40, 0), (40, 10), (10, 10), (10, 20), (0, 20)]
    flat = trimesh.creation.extrude_triangulation(outline, [(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5)], 10)
    return trimesh.Trimesh(flat.vertices[:, [0, 2, 1]], flat.faces[:, ::-1])


def cup(sections=24):
    return trimesh.creation.revolve([(0, 0), (15, 0), (20, 30), (17, 30), (12.5, 3), (0, 3)], sections=sections)


def soup(*triangles):
    """Triangles that share no vertices."""
    corners = np.vstack(triangles).reshape(-1, 3)
    return trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)


def halves(left, right):
    """A texture of two colours."""
    image = Image.new("RGB", (64, 64), left)
    image.paste(right, (32, 0, 64, 64))
    return image


def textured(mesh, image):
    """The texture's u runs along x."""
    uv = 0.5 + 0.9 * (mesh.vertices - mesh.centroid)[:, :2] / mesh.extents[:2]
    mesh.visual = trimesh.visual.TextureVisuals(uv, trimesh.visual.material.SimpleMaterial(image, diffuse=[255] * 4))
    return mesh


def load(path, **keys):
    keys = keys if "height" in keys else {"unit": "mm"} | keys
    with warnings.catch_warnings(action="ignore", category=TeeterWarning):
        return piece_of("it", PieceTable.read({"mesh": path.name} | keys), path.parent)


def solid_of(mesh, folder, name="it.stl", **keys):
    mesh.export(folder / name)
    return load(folder / name, **keys)


def colour_at(solid, point):
    """As it is drawn, at the place on its surface that is nearest to a point from its centre."""
    surface = solid.surface
    triangles = surface.vertices[surface.faces]
    nearest = trimesh.triangles.closest_point(triangles, np.tile(point, (len(triangles), 1)))
    face = np.linalg.norm(nearest - point, axis=1).argmin()
    [weights] = trimesh.triangles.points_to_barycentric(triangles[[face]], nearest[[face]])
    colour = weights @ surface.colours[face]
    if surface.texture:
        image = Image.open(io.BytesIO(surface.texture))
        u, v = weights @ surface.uv[face] % 1
        colour = colour * image.getpixel((int(u * image.width), int((1 - v) * image.height) % image.height)) / 255
    return tuple(colour)
