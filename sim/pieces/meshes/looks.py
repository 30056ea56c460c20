"""The colours and the texture of a mesh, and carrying them over to the triangles of its repaired body."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image, ImageColor

from sim.pieces.meshes.bodies import Nearest
from sim.pieces.piece import BEECH, Floats, Surface

GAMMA = 2.2
"""glTF's colours count light. This turns them into those of a screen."""

LARGEST_TEXTURE = 1024
"""In pixels across. That is sharp on a toy that fills the window, and keeps records small."""

WHITE = (255, 255, 255)


class Look(NamedTuple):
    """Of some triangles. Where there is a texture, the colours multiply it."""

    colours: NDArray[np.uint8]
    """[face, corner, (red, green, blue)]"""
    uv: Floats | None = None
    """[face, corner, (u, v)]"""
    texture: Image.Image | None = None


def to_light(colours: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(255 * (colours / 255) ** GAMMA), np.uint8)


def to_screen(light: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(255 * (light / 255) ** (1 / GAMMA)), np.uint8)


def look_of(mesh: trimesh.Trimesh, in_light: bool) -> Look | None:
    """None if it has none."""
    visual: Any = mesh.visual
    if visual.kind == "face":
        return Look(np.repeat(visual.face_colors[:, None, :3], 3, axis=1))
    texture = _whole(texture_of(mesh)) if getattr(visual, "uv", None) is not None else None
    is_gltf = hasattr(getattr(visual, "material", None), "baseColorFactor")
    tint = None if texture and not is_gltf else material_colour(mesh)  # OBJ's is a stand-in for its texture.
    painted = _vertex_colours(visual, in_light)
    if texture is None and tint is None and painted is None:
        return None

    colours = _even(tint or WHITE, len(mesh.faces))
    if painted is not None:
        colours = np.rint(colours * (painted[mesh.faces] / 255)).astype(np.uint8)
    if texture is None:
        return Look(colours)
    uv = np.nan_to_num(visual.uv[mesh.faces], posinf=0, neginf=0)
    return Look(colours, uv, texture)


def _whole(texture: Image.Image | None) -> Image.Image | None:
    """None if it is damaged, as trimesh has it for one that is missing."""
    try:
        return None if texture is None else texture.convert("RGB")
    except (OSError, SyntaxError, ValueError):
        return None


def _vertex_colours(visual: Any, in_light: bool) -> NDArray[np.uint8] | None:
    """[vertex, (red, green, blue)]. Beside a material, trimesh keeps them as the file has them."""
    if visual.kind == "vertex":
        colours = visual.vertex_colors
    elif "color" in getattr(visual, "vertex_attributes", ()):
        stored = visual.vertex_attributes["color"]
        full = np.iinfo(stored.dtype).max if stored.dtype.kind == "u" else 1
        colours = 255 * np.nan_to_num(stored / full).clip(0, 1)
    else:
        return None
    return to_screen(colours[:, :3]) if in_light else np.rint(colours[:, :3]).astype(np.uint8)


def texture_of(mesh: trimesh.Trimesh) -> Image.Image | None:
    material = getattr(mesh.visual, "material", None)
    return getattr(material, "baseColorTexture", None) or getattr(material, "image", None)


def material_colour(mesh: trimesh.Trimesh) -> Sequence[int] | None:
    material = getattr(mesh.visual, "material", None)
    light = getattr(material, "baseColorFactor", None)
    colour = getattr(material, "diffuse", None) if light is None else to_screen(light)
    return None if colour is None else [round(float(channel)) for channel in colour[:3]]


def joined(meshes: Sequence[trimesh.Trimesh], in_light: bool) -> Look | None:
    """One look for all their triangles in turn. None if the file gives them none."""
    own = [look_of(mesh, in_light) for mesh in meshes]
    if not any(own):
        return None
    looks = [look or _bare_wood(mesh) for look, mesh in zip(own, meshes, strict=True)]
    colours = np.vstack([look.colours for look in looks])
    if any(look.texture for look in looks):
        uv, texture = _one_texture(looks)
        return Look(colours, uv, texture)
    is_one_grey = colours.min() == colours.max()  # That is what programs give by default.
    return None if is_one_grey else Look(colours)


def _bare_wood(mesh: trimesh.Trimesh) -> Look:
    return Look(_even(ImageColor.getrgb(BEECH), len(mesh.faces)))


def _one_texture(looks: Sequence[Look]) -> tuple[Floats, Image.Image]:
    """Where each corner is in it, and the texture. Different ones are packed side by side."""
    white = Image.new("RGB", (1, 1), WHITE)  # It leaves the colours of those with no texture as they are.
    textures = [look.texture or white for look in looks]
    uvs = [_uv(look) for look in looks]
    materials = [trimesh.visual.material.SimpleMaterial(texture) for texture in textures]
    are_all_alike = len({hash(material) for material in materials}) == 1
    if are_all_alike:
        return np.vstack(uvs), textures[0]
    atlas, uv = trimesh.visual.material.pack(materials, [each.reshape(-1, 2) for each in uvs])
    return uv.reshape(-1, 3, 2), atlas.image


def _uv(look: Look) -> Floats:
    """Without a texture of its own, every corner is in the middle of one."""
    return np.full((len(look.colours), 3, 2), 0.5) if look.uv is None else look.uv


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


def _even(colour: Sequence[int], faces: int) -> NDArray[np.uint8]:
    return np.full((faces, 3, 3), colour, np.uint8)


def _jpeg(texture: Image.Image) -> bytes:
    image = texture.convert("RGB")
    image.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92, subsampling=0)
    return file.getvalue()
