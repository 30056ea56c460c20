"""Solids to look at, made without the mesh reader."""

import io

import numpy as np
import trimesh
from PIL import Image

from sim.pieces.piece import Surface
from sim.pieces.solid import Form, Sculpture

QUARTERS = {"upper left": "#ff0000", "upper right": "#00ff00", "lower left": "#0000ff", "lower right": "#ffff00"}


def sculpture(name, mesh, colour="#e3bf8f", **looks):
    """It collides as its hull."""
    mesh.apply_translation(-mesh.center_mass)
    surface = Surface.of(mesh)._replace(**looks)
    form = Form(surface, (np.array(mesh.convex_hull.vertices),), mesh.volume, mesh.moment_inertia / mesh.volume)
    return Sculpture(name, form, colour=colour)


def cup(colour="#3f8fd0"):
    """40 mm high, with walls and a floor of 3 mm."""
    profile = [(0, 0), (20, 0), (26, 40), (23, 40), (17.4, 3), (0, 3)]
    return sculpture("cup", trimesh.creation.revolve(profile, sections=48), colour)


def ring(colour="#f0b030", sections=48):
    """Lying flat: 56 mm across and 16 mm thick."""
    return sculpture("ring", trimesh.creation.torus(20, 8, sections, sections // 2), colour)


def quartered_box(colours=None):
    """A 40 mm cube. From the front, its texture shows as QUARTERS says."""
    image = Image.new("RGB", (64, 64))
    for colour, (x, y) in zip(QUARTERS.values(), [(0, 0), (32, 0), (0, 32), (32, 32)], strict=True):
        image.paste(colour, (x, y, x + 32, y + 32))
    file = io.BytesIO()
    image.save(file, "png")
    mesh = trimesh.creation.box((40, 40, 40))
    uv = 0.5 + mesh.triangles[..., [0, 2]] / 41
    if colours is not None:
        colours = np.full((12, 3, 3), colours, np.uint8)
    return sculpture("quartered", mesh, "#804080", uv=uv, texture=file.getvalue(), colours=colours)


def hue(pixel):
    """The name of a pure colour, however it is lit."""
    strong = tuple(bool(value > 0.6 * max(pixel)) for value in pixel[:3])
    names = {(1, 0, 0): "red", (0, 1, 0): "green", (0, 0, 1): "blue", (1, 1, 0): "yellow", (1, 1, 1): "white"}
    return names.get(strong)
