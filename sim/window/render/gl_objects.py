"""Textures, meshes, programs and framebuffers on the graphics card. Import it only once there is a context."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from sim.window.render.mesh import Mesh

Size = tuple[int, int]
"""Width and height, in pixels."""

VERTEX_ATTRIBUTES = (3, 3, 2)
"""How many numbers a position, a normal and a uv take."""

SHADOW_UNIT = 1
"""The texture unit that holds the shadows. Skins are in unit 0."""


def generate(gl_generate: Callable[..., None]) -> int:
    """One new object's handle, from a function such as glGenTextures."""
    handle = gl.GLuint()
    gl_generate(1, handle)
    return handle.value


class Texture(NamedTuple):
    handle: int
    width: int
    height: int

    def bind(self) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.handle)

    def delete(self) -> None:
        gl.glDeleteTextures(1, gl.GLuint(self.handle))


def new_texture(size: Size, pixels: bytes | None = None, *, mipmaps: bool = False) -> Texture:
    texture = Texture(generate(gl.glGenTextures), *size)
    texture.bind()
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    shrinking = gl.GL_LINEAR_MIPMAP_NEAREST if mipmaps else gl.GL_LINEAR
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, shrinking)
    for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_CLAMP_TO_EDGE)
    if mipmaps:
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    return texture


def upload_image(image: Image.Image, *, mipmaps: bool = False) -> Texture:
    return new_texture(image.size, image.convert("RGBA").tobytes(), mipmaps=mipmaps)


class VertexArray:
    def __init__(self, mesh: Mesh) -> None:
        self._handle = generate(gl.glGenVertexArrays)
        self._count = len(mesh.indices)
        gl.glBindVertexArray(self._handle)
        for kind, data in ((gl.GL_ARRAY_BUFFER, mesh.vertices), (gl.GL_ELEMENT_ARRAY_BUFFER, mesh.indices)):
            gl.glBindBuffer(kind, generate(gl.glGenBuffers))
            gl.glBufferData(kind, data.nbytes, data.tobytes(), gl.GL_STATIC_DRAW)
        stride = sum(VERTEX_ATTRIBUTES) * mesh.vertices.itemsize
        offset = 0
        for location, numbers in enumerate(VERTEX_ATTRIBUTES):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, numbers, gl.GL_FLOAT, False, stride, offset)
            offset += numbers * mesh.vertices.itemsize

    def draw(self) -> None:
        gl.glBindVertexArray(self._handle)
        gl.glDrawElements(gl.GL_TRIANGLES, self._count, gl.GL_UNSIGNED_INT, 0)


class Program:
    """It sets uniforms itself, for pyglet is slow at that."""

    def __init__(self, vertex: str, fragment: str) -> None:
        program = ShaderProgram(Shader(vertex, "vertex"), Shader(fragment, "fragment"))
        self._program = program
        self._locations = {name: gl.glGetUniformLocation(program.id, name.encode()) for name in program.uniforms}
        self._sent: dict[str, object] = {}
        if "shadows" in self._locations:
            program["shadows"] = SHADOW_UNIT

    def use(self, **uniforms: Any) -> None:
        gl.glUseProgram(self._program.id)
        self.set(**uniforms)

    def set(self, **uniforms: Any) -> None:
        """Each is a matrix, or a tuple of four numbers, which is sent only if it has changed."""
        for name, value in uniforms.items():
            if not isinstance(value, tuple):
                numbers = (gl.GLfloat * 16).from_buffer(value.astype(np.float32, order="C"))
                gl.glUniformMatrix4fv(self._locations[name], 1, True, numbers)
            elif value != self._sent.get(name):
                self._sent[name] = value
                gl.glUniform4f(self._locations[name], *value)


class Framebuffer:
    """Somewhere to draw in colour and depth."""

    def __init__(self, samples: int = 0) -> None:
        self.size: Size | None = None
        self._samples = samples
        self._handle = generate(gl.glGenFramebuffers)
        self._colour = generate(gl.glGenRenderbuffers)
        self._depth = generate(gl.glGenRenderbuffers)

    def bind(self, size: Size) -> None:
        """At a new size, it is blank."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._handle)
        if size != self.size:
            self.size = size
            self._attach(self._colour, gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0, size)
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
        pixels = (gl.GLubyte * (4 * width * height))()
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        upside_down = Image.frombytes("RGBA", size, bytes(pixels)).convert("RGB")
        return upside_down.transpose(Image.Transpose.FLIP_TOP_BOTTOM)


class TextureTarget:
    """Somewhere to draw that can then be used as a texture."""

    def __init__(self, size: Size) -> None:
        self.texture = new_texture(size)
        self._handle = generate(gl.glGenFramebuffers)
        self.bind()
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self.texture.handle, 0)

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._handle)
