"""Reading glTF 2.0 as a viewer shows it at rest. trimesh applies none of skins, morphs, sparse data or instances."""

import base64
import json
import struct
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from sim.errors import TeeterError
from sim.pieces.meshes.beside import Beside
from sim.pieces.meshes.looks import Look, Part, to_screen
from sim.pieces.meshes.triangles import Indices
from sim.pieces.piece import Floats
from sim.pieces.recipe import MOST_TRIANGLES, too_large

KNOWN = (
    *("KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_texture_", "EXT_texture_"),
    *("KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_xmp"),
)
"""How the names begin of the extensions that are applied, or that cannot change a shape."""

COMPRESSIONS = ("draco", "meshopt")
TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLES, STRIP, FAN = 4, 5, 6
"""A primitive's modes. The lower ones are points and lines."""

Json = dict[str, Any]


class Gltf:
    def __init__(self, data: bytes, beside: Beside) -> None:
        self._binary = b""
        if data.startswith(b"glTF"):
            _, _, whole, length = struct.unpack_from("<4I", data)
            if whole > len(data):
                raise ValueError("it is cut short")
            data, self._binary = data[20 : 20 + length], data[28 + length :]
        self._file: Json = json.loads(data.rstrip(b"\0"))
        self._beside = beside
        self._nodes: dict[int, Json] = dict(enumerate(self._file.get("nodes", ())))
        self._parents = {child: number for number, node in self._nodes.items() for child in node.get("children", ())}
        self._buffer = cache(self._read_buffer)
        self._array = cache(self._read_array)
        self._image = cache(self._read_image)
        self._world = cache(self._world_matrix)
        self.keeps_to_the_format = "mikedh/trimesh" not in self._file["asset"].get("generator", "")
        """glTF has y up and counts light, but trimesh writes a model as it finds it."""
        self._require_known()

    def parts(self) -> Iterator[Part]:
        scenes = self._file.get("scenes")
        shown = set(scenes[self._file.get("scene", 0)].get("nodes", ()) if scenes else self._nodes)
        for number, node in self._nodes.items():
            if "mesh" in node and self._is_within(number, shown):
                mesh = self._file["meshes"][node["mesh"]]
                for primitive in mesh["primitives"]:
                    yield from self._copies(primitive, number, node.get("weights", mesh.get("weights", ())))

    def _require_known(self) -> None:
        if self._file["asset"].get("version", "2").startswith("1"):
            raise TeeterError("it is glTF 1.0, which cannot be read. Export it as glTF 2.0.")
        for name in self._file.get("extensionsRequired", ()):
            for compression in COMPRESSIONS:
                if compression in name:
                    raise TeeterError(f"it is compressed with {compression.title()} ({name:.60}). Export it without.")
            if not name.startswith(KNOWN):
                raise TeeterError(f"it needs the extension {name:.60}, which cannot be read. Export it without that.")

    # Shapes

    def _is_within(self, number: int, shown: set[int]) -> bool:
        return number in shown or (number in self._parents and self._is_within(self._parents[number], shown))

    def _world_matrix(self, number: int) -> Floats:
        node = self._nodes[number]
        own = np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else _matrix(node)
        return np.asarray(self._world(self._parents[number]) @ own if number in self._parents else own, float)

    def _copies(self, primitive: Json, number: int, morph_weights: list[float]) -> Iterator[Part]:
        attributes = primitive["attributes"]
        points = self._array(attributes["POSITION"])
        for weight, target in zip(morph_weights, primitive.get("targets", ()), strict=False):
            if weight and "POSITION" in target:
                points = points + weight * self._array(target["POSITION"])
        faces = self._faces(primitive, len(points))
        for matrix in self._placings(number, attributes):
            placed = np.einsum("...ij,...j->...i", matrix[..., :3, :3], points) + matrix[..., :3, 3]
            is_mirrored = np.linalg.det(matrix[..., :3, :3]).mean() < 0
            corners = faces[:, ::-1] if is_mirrored else faces
            yield Part(placed[corners], self._look(primitive, corners))

    def _faces(self, primitive: Json, points: int) -> Indices:
        order = self._array(primitive["indices"]).ravel().astype(int) if "indices" in primitive else np.arange(points)
        mode = primitive.get("mode", TRIANGLES)
        if mode == TRIANGLES:
            return order.reshape(-1, 3)
        steps = np.arange(len(order) - 2 if mode in (STRIP, FAN) else 0)
        odd = steps % 2
        corners = (steps, steps + 1 + odd, steps + 2 - odd) if mode == STRIP else (0 * steps, steps + 1, steps + 2)
        return order[np.column_stack(corners)]

    def _placings(self, number: int, attributes: Json) -> Iterator[Floats]:
        """A matrix for each copy. A skinned mesh has one for each vertex, and its node's own does not count."""
        node = self._nodes[number]
        if "skin" in node and "JOINTS_0" in attributes:
            yield self._skinning(self._file["skins"][node["skin"]], attributes)
        elif instances := _extension(node, "EXT_mesh_gpu_instancing").get("attributes"):
            for row in zip(*map(self._array, instances.values()), strict=True):
                yield self._world(number) @ _matrix(dict(zip(map(str.lower, instances), row, strict=True)))
        else:
            yield self._world(number)

    def _skinning(self, skin: Json, attributes: Json) -> Floats:
        bones = np.array([self._world(joint) for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            bones = bones @ self._array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[: len(bones)]
        sets = [key.removeprefix("JOINTS") for key in attributes if key.startswith("JOINTS_")]
        joints = np.hstack([self._array(attributes[f"JOINTS{each}"]) for each in sets]).astype(int)
        weights = np.hstack([self._array(attributes[f"WEIGHTS{each}"]) for each in sets])  # [vertex, influence]
        weights[weights.sum(axis=1) == 0, 0] = 1  # Viewers give such a vertex to its first joint.
        weights /= weights.sum(axis=1, keepdims=True)
        return np.asarray(np.einsum("vb,vbij->vij", weights, bones[np.where(weights > 0, joints, 0)]))

    # Looks

    def _look(self, primitive: Json, corners: Indices) -> Look | None:
        attributes = primitive["attributes"]
        material = self._file["materials"][primitive["material"]] if "material" in primitive else {}
        glossy = _extension(material, "KHR_materials_pbrSpecularGlossiness")
        usual = material.get("pbrMetallicRoughness", {})
        factor = glossy.get("diffuseFactor") or usual.get("baseColorFactor")
        link = glossy.get("diffuseTexture") or usual.get("baseColorTexture")
        colours = np.broadcast_to(to_screen(255 * np.clip(factor or (1, 1, 1), 0, 1)[:3]), (*corners.shape, 3))
        if "COLOR_0" in attributes:
            painted = 255 * np.nan_to_num(self._array(attributes["COLOR_0"])[corners, :3]).clip(0, 1)
            colours = colours / 255 * (to_screen(painted) if self.keeps_to_the_format else painted)
        if link and (mapped := self._mapping(link, attributes)):
            uv, texture = mapped
            return Look.of(colours, uv[corners], texture)
        return Look.of(colours) if "COLOR_0" in attributes or (factor and not link) else None

    def _mapping(self, link: Json, attributes: Json) -> tuple[Floats, Image.Image] | None:
        """Where each vertex is in a texture, from its lower left, and that texture."""
        texture = self._file["textures"][link["index"]]
        sources = [each["source"] for each in (texture, *texture.get("extensions", {}).values()) if "source" in each]
        transform = _extension(link, "KHR_texture_transform")
        coordinates = attributes.get(f"TEXCOORD_{transform.get('texCoord', link.get('texCoord', 0))}")
        if not sources or coordinates is None or not (image := self._image(sources[0])):
            return None
        scaled = (self._array(coordinates) * transform.get("scale", 1)) @ (1, 1j)
        moved = scaled * np.exp(-1j * transform.get("rotation", 0)) + complex(*transform.get("offset", (0, 0)))
        return np.column_stack([moved.real, 1 - moved.imag]), image

    def _read_image(self, number: int) -> Image.Image | None:
        image = self._file["images"][number]
        if "uri" in image and not image["uri"].startswith("data:"):
            return self._beside.texture(image["uri"])
        data = self._fetch(image["uri"]) if "uri" in image else bytes(self._view(image["bufferView"]))
        return self._beside.decoded(data, image.get("name", f"number {number}"))

    # Numbers

    def _fetch(self, uri: str) -> bytes:
        return base64.b64decode(uri.partition(",")[2]) if uri.startswith("data:") else self._beside.read(uri)

    def _read_buffer(self, number: int) -> bytes:
        uri = self._file["buffers"][number].get("uri")
        return self._fetch(uri) if uri else self._binary

    def _view(self, number: int) -> memoryview:
        view = self._file["bufferViews"][number]
        return memoryview(self._buffer(view["buffer"]))[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _stored(self, place: Json, kind: int, count: int, width: int) -> Floats:
        dtype = np.dtype(TYPES[kind])
        stride = self._file["bufferViews"][place["bufferView"]].get("byteStride") or width * dtype.itemsize
        data = self._view(place["bufferView"])
        stored = np.ndarray((count, width), dtype, data, place.get("byteOffset", 0), (stride, dtype.itemsize))
        return stored.astype(float)

    def _read_array(self, number: int) -> Floats:
        """An accessor's numbers, as [element, component]."""
        accessor = self._file["accessors"][number]
        kind = accessor["componentType"]
        count = accessor["count"]
        width = WIDTHS[accessor["type"]]
        if count > 3 * MOST_TRIANGLES:
            raise too_large()
        array = self._stored(accessor, kind, count, width) if "bufferView" in accessor else np.zeros((count, width))
        if sparse := accessor.get("sparse"):
            rows = self._stored(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            array[rows.ravel().astype(int)] = self._stored(sparse["values"], kind, sparse["count"], width)
        is_normalised = accessor.get("normalized") and np.dtype(TYPES[kind]).kind != "f"
        return np.maximum(array / np.iinfo(TYPES[kind]).max, -1) if is_normalised else array


def _extension(owner: Json, name: str) -> Any:
    return owner.get("extensions", {}).get(name, {})


def _matrix(placing: Json) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat(placing.get("rotation", (0, 0, 0, 1))).as_matrix() * placing.get("scale", 1)
    matrix[:3, 3] = placing.get("translation", 0)
    return matrix
