"""Textures, meshes, programs and framebuffers on the graphics card. Import it only once there is a context.

pyglet's own classes delete themselves when they are collected, and cannot tell which thread's context is current.
"""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader

from sim.pieces.triangles import Mesh, Model

Size = tuple[int, int]
"""Width and height, in pixels."""

VERTEX_ATTRIBUTES = (3, 3, 2, 3)
"""How many numbers a position, a normal, a uv and a colour take."""

SHADOW_UNIT = 1
DEPTH_UNIT = 2
"""The texture units that hold the shadows on the table, and what the light sees. Skins are in unit 0."""


def generate(gl_generate: Callable[..., None]) -> int:
    """One new object's handle, from a function such as glGenTextures."""
    handle = gl.GLuint()
    gl_generate(1, handle)
    return handle.value


@contextmanager
def enabled(*capabilities: int) -> Iterator[None]:
    for capability in capabilities:
        gl.glEnable(capability)
    try:
        yield
    finally:
        for capability in capabilities:
            gl.glDisable(capability)


class Texture(NamedTuple):
    handle: int
    width: int
    height: int

    def bind(self) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.handle)

    def delete(self) -> None:
        gl.glDeleteTextures(1, gl.GLuint(self.handle))


def new_texture(size: Size, pixels: bytes | None = None, *, mipmaps: bool = False, repeats: bool = False) -> Texture:
    texture = Texture(generate(gl.glGenTextures), *size)
    texture.bind()
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    shrinking = gl.GL_LINEAR_MIPMAP_NEAREST if mipmaps else gl.GL_LINEAR
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, shrinking)
    for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_REPEAT if repeats else gl.GL_CLAMP_TO_EDGE)
    return texture


def upload_image(image: Image.Image, *, mipmaps: bool = False, repeats: bool = False) -> Texture:
    """In software, glGenerateMipmap would take a third of a frame for each image."""
    texture = new_texture(image.size, image.convert("RGBA").tobytes(), mipmaps=mipmaps, repeats=repeats)
    for level in range(1, max(image.size).bit_length() if mipmaps else 1):
        size = (max(1, image.width // 2), max(1, image.height // 2))
        image = image.convert("RGB").resize(size, Image.Resampling.BOX)
        pixels = image.convert("RGBA").tobytes()
        gl.glTexImage2D(gl.GL_TEXTURE_2D, level, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    return texture


class VertexArray:
    def __init__(self, mesh: Mesh) -> None:
        self._handle = generate(gl.glGenVertexArrays)
        self._buffers = []
        self.bind()
        for kind, data in ((gl.GL_ARRAY_BUFFER, mesh.vertices), (gl.GL_ELEMENT_ARRAY_BUFFER, mesh.indices)):
            self._buffers.append(generate(gl.glGenBuffers))
            gl.glBindBuffer(kind, self._buffers[-1])
            gl.glBufferData(kind, data.nbytes, data.tobytes(), gl.GL_STATIC_DRAW)
        stride = sum(VERTEX_ATTRIBUTES) * mesh.vertices.itemsize
        offset = 0
        for location, numbers in enumerate(VERTEX_ATTRIBUTES):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, numbers, gl.GL_FLOAT, False, stride, offset)
            offset += numbers * mesh.vertices.itemsize

    def bind(self) -> None:
        gl.glBindVertexArray(self._handle)

    def delete(self) -> None:
        gl.glDeleteVertexArrays(1, gl.GLuint(self._handle))
        for buffer in self._buffers:
            gl.glDeleteBuffers(1, gl.GLuint(buffer))


class Program:
    """It links and sets uniforms itself, for pyglet knows no shadow samplers, and is slow."""

    def __init__(self, vertex: str, fragment: str) -> None:
        self._handle = gl.glCreateProgram()
        shaders = [Shader(vertex, "vertex"), Shader(fragment, "fragment")]
        for shader in shaders:
            gl.glAttachShader(self._handle, shader.id)
        gl.glLinkProgram(self._handle)
        linked = gl.GLint()
        gl.glGetProgramiv(self._handle, gl.GL_LINK_STATUS, linked)
        if not linked.value:
            raise RuntimeError("the driver cannot link a shader")
        self._locations: dict[str, int] = {}
        self._sent: dict[str, object] = {}
        self.use()
        gl.glUniform1i(self._location("shadows"), SHADOW_UNIT)
        gl.glUniform1i(self._location("depths"), DEPTH_UNIT)

    def _location(self, name: str) -> int:
        """OpenGL ignores what is sent to a uniform that the program does not have."""
        if name not in self._locations:
            self._locations[name] = gl.glGetUniformLocation(self._handle, name.encode())
        return self._locations[name]

    def use(self, **uniforms: Any) -> None:
        gl.glUseProgram(self._handle)
        self.set(**uniforms)

    def set(self, **uniforms: Any) -> None:
        """Each is a matrix, or a tuple of four numbers, which is sent only if it has changed."""
        for name, value in uniforms.items():
            if not isinstance(value, tuple):
                numbers = (gl.GLfloat * 16).from_buffer(value.astype(np.float32, order="C"))
                gl.glUniformMatrix4fv(self._location(name), 1, True, numbers)
            elif value != self._sent.get(name):
                self._sent[name] = value
                gl.glUniform4f(self._location(name), *value)


class Framebuffer:
    """Somewhere to draw in colour and depth."""

    def __init__(self, samples: int = 0, storage: int = gl.GL_RGBA8) -> None:
        self.size: Size | None = None
        self._samples = samples
        self._storage = storage
        self._handle = generate(gl.glGenFramebuffers)
        self._colour = generate(gl.glGenRenderbuffers)
        self._depth = generate(gl.glGenRenderbuffers)

    def bind(self, size: Size) -> None:
        """At a new size, it is blank."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._handle)
        if size != self.size:
            self.size = size
            self._attach(self._colour, self._storage, gl.GL_COLOR_ATTACHMENT0, size)
            self._attach(self._depth, gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT, size)

    def _attach(self, buffer: int, storage: int, attachment: int, size: Size) -> None:
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
        gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, self._samples, storage, *size)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)

    def copy_to_bound(self, size: Size) -> None:
        """Copy its colours to whatever is being drawn in."""
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._handle)
        gl.glBlitFramebuffer(0, 0, *size, 0, 0, *size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def read(self, size: Size) -> Image.Image:
        self.bind(size)
        width, height = size
        pixels = np.empty(4 * width * height, np.uint8)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return Image.frombytes("RGB", size, pixels.data, "raw", "RGBX", 0, -1)  # The rows run upwards.

    def read_pairs(self, size: Size) -> np.ndarray:
        """Of one that stores two floats for each pixel: [row from the top, column, 2]."""
        self.bind(size)
        width, height = size
        pairs = np.empty((height, width, 2), np.float32)
        gl.glReadPixels(0, 0, width, height, gl.GL_RG, gl.GL_FLOAT, pairs.ctypes.data)
        return pairs[::-1]


class TextureTarget:
    """Somewhere to draw that shaders then read as a texture. That is left bound to the unit."""

    def __init__(self, size: Size, unit: int = 0) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        self.texture = new_texture(size)
        self._handle = generate(gl.glGenFramebuffers)
        self.bind()
        self._attach()
        gl.glActiveTexture(gl.GL_TEXTURE0)

    def _attach(self) -> None:
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture.handle, 0)

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._handle)
        gl.glViewport(0, 0, self.texture.width, self.texture.height)


class DepthTarget(TextureTarget):
    """For depth alone, with which shaders can then compare theirs."""

    def _attach(self) -> None:
        handle, width, height = self.texture
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_DEPTH_COMPONENT24, width, height, 0, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, None
        )
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, gl.GL_TEXTURE_2D, handle, 0)
        gl.glDrawBuffer(gl.GL_NONE)
        gl.glReadBuffer(gl.GL_NONE)


class Uploads:
    def __init__(self) -> None:
        self._by_id: dict[int, Texture | VertexArray] = {}
        """By the id of a model, or of a skin, which models may share."""
        self._unused: list[Texture | VertexArray] = []

    def draw(self, model: Model) -> None:
        if id(model.skin) not in self._by_id:
            self._keep(model.skin, upload_image(model.skin, mipmaps=model.mipmaps, repeats=model.repeats))
        self._by_id[id(model.skin)].bind()
        self.draw_bare(model)

    def draw_bare(self, model: Model) -> None:
        """For a program that needs no skin."""
        if id(model) not in self._by_id:
            self._keep(model, VertexArray(model.mesh))
        self._by_id[id(model)].bind()
        gl.glDrawElements(gl.GL_TRIANGLES, len(model.mesh.indices), gl.GL_UNSIGNED_INT, 0)

    def delete_unused(self) -> None:
        """An owner may die at any time, when another context is current. So deleting waits for this call."""
        while self._unused:
            self._unused.pop().delete()

    def _keep(self, owner: object, upload: Texture | VertexArray) -> None:
        self._by_id[id(owner)] = upload
        weakref.finalize(owner, self._forget, id(owner))

    def _forget(self, key: int) -> None:
        self._unused.append(self._by_id.pop(key))
