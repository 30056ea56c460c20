"""The colours and the texture of a mesh, and carrying them over to the triangles of its repaired body."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image, ImageColor

from sim.files.writing import encoded
from sim.pieces.meshes.bodies import Nearest
from sim.pieces.piece import BEECH, Floats, Surface

GAMMA = 2.2
"""glTF's colours count light. This turns them into those of a screen."""

LARGEST_TEXTURE = 1024
"""In pixels across. That is sharp on a toy that fills the window, and keeps records small."""

SMALLEST_TEXTURE = 256
"""A smaller one is often a palette, with a pixel for each colour. It is enlarged, or those would run together."""

WHITE = (255, 255, 255)


class Look(NamedTuple):
    """Of some triangles. Where there is a texture, the colours multiply it."""

    colours: NDArray[np.uint8]
    """[face, corner, (red, green, blue)]"""
    uv: Floats | None = None
    """[face, corner, (u, v)]"""
    texture: Image.Image | None = None

    @classmethod
    def of(cls, colours: NDArray[Any], uv: Floats | None = None, texture: Image.Image | None = None) -> "Look":
        """From a file's numbers, which may be anything."""
        finite = None if uv is None else np.nan_to_num(uv, posinf=0, neginf=0)
        return cls(np.rint(np.nan_to_num(colours).clip(0, 255)).astype(np.uint8), finite, texture)

    @classmethod
    def even(
        cls, colour: Sequence[int], faces: int, uv: Floats | None = None, texture: Image.Image | None = None
    ) -> "Look":
        return cls.of(np.full((faces, 3, 3), colour, np.uint8), uv, texture)


class Part(NamedTuple):
    """Of a file, in its place."""

    triangles: Floats
    """[triangle, corner, (x, y, z)]"""
    look: Look | None


def to_light(colours: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(255 * (colours / 255) ** GAMMA), np.uint8)


def to_screen(light: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(255 * (light / 255) ** (1 / GAMMA)), np.uint8)


def joined(parts: Sequence[Part]) -> Look | None:
    """One look for all their triangles in turn. None if the file gives them none."""
    if not any(part.look for part in parts):
        return None
    looks = [look or Look.even(ImageColor.getrgb(BEECH), len(triangles)) for triangles, look in parts]
    colours = np.vstack([look.colours for look in looks])
    if any(look.texture for look in looks):
        return Look(colours, *_one_texture(looks))
    is_one_grey = colours.min() == colours.max()  # That is what programs give by default.
    return None if is_one_grey else Look(colours)


def _one_texture(looks: Sequence[Look]) -> tuple[Floats, Image.Image]:
    """Where each corner is in it, and the texture. Different ones are packed side by side."""
    white = Image.new("RGB", (1, 1), WHITE)  # Those with no texture lie in its middle, and keep their colours.
    textures = [_enlarged(look.texture) if look.texture else white for look in looks]
    uvs = [np.full((len(look.colours), 3, 2), 0.5) if look.uv is None else look.uv for look in looks]
    materials = [trimesh.visual.material.SimpleMaterial(texture) for texture in textures]
    are_all_alike = len({hash(material) for material in materials}) == 1
    if are_all_alike:
        return np.vstack(uvs), textures[0]
    atlas, uv = trimesh.visual.material.pack(materials, [each.reshape(-1, 2) for each in uvs])
    return uv.reshape(-1, 3, 2), atlas.image


def _enlarged(texture: Image.Image) -> Image.Image:
    times = SMALLEST_TEXTURE // max(texture.size)
    return (
        texture.resize((times * texture.width, times * texture.height), Image.Resampling.NEAREST) if times else texture
    )


def dress(mesh: trimesh.Trimesh, original: trimesh.Trimesh, look: Look | None) -> Surface:
    """Each triangle takes the look of the original one that is nearest, spread over its own corners."""
    bare = Surface.of(mesh)
    if look is None:
        return bare
    sources = Nearest(original).faces(mesh.triangles_center)
    under = np.repeat(original.triangles[sources], 3, axis=0)
    with np.errstate(all="ignore"):
        weights = trimesh.triangles.points_to_barycentric(under, mesh.triangles.reshape(-1, 3))
    weights = np.nan_to_num(weights, nan=1 / 3, posinf=1 / 3, neginf=1 / 3).reshape(-1, 3, 3)  # [face, own, source]
    within = weights.clip(0, 1)
    within /= within.sum(axis=2, keepdims=True)
    colours = np.rint(within @ look.colours[sources]).astype(np.uint8)
    if look.uv is None or look.texture is None:
        return bare._replace(colours=colours)
    return bare._replace(colours=colours, uv=weights @ look.uv[sources], texture=_jpeg(look.texture))


def _jpeg(texture: Image.Image) -> bytes:
    image = texture.convert("RGB")
    image.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
    return encoded(image, "JPEG", quality=92, subsampling=0)
