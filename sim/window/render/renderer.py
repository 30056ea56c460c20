"""Drawing a Picture with OpenGL 3.3, into a framebuffer of our own. Import it only once there is a context."""

import ctypes
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from PIL import Image
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH
from sim.window.render import art, models, shaders
from sim.window.render.picture import Picture, Prop

SHADOW_SIZE = (360, 240)
"""Pixels over the table top. They are blurred anyway."""

MOST_SPRITES = 400
"""Flat pictures kept on the graphics card."""


def _new(make: Callable[..., None]) -> int:
    name = gl.GLuint()
    make(1, name)
    return name.value


def _texture(size: tuple[int, int], pixels: bytes | None = None, *, mipmaps: bool = False) -> int:
    gl.glBindTexture(gl.GL_TEXTURE_2D, name := _new(gl.glGenTextures))
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    gl.glTexParameteri(
        gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST if mipmaps else gl.GL_LINEAR
    )
    for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_CLAMP_TO_EDGE)
    if mipmaps:
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    return name


def _upload(picture: Image.Image, *, mipmaps: bool = False) -> int:
    return _texture(picture.size, picture.convert("RGBA").tobytes(), mipmaps=mipmaps)


class _Program:
    def __init__(self, vertex: str, fragment: str) -> None:
        self._program = ShaderProgram(Shader(vertex, "vertex"), Shader(fragment, "fragment"))
        self._places = {
            name: gl.glGetUniformLocation(self._program.id, name.encode()) for name in self._program.uniforms
        }
        if "shadows" in self._places:
            self._program["shadows"] = 1
        self._values: dict[str, object] = {}

    def use(self, **uniforms: Any) -> None:
        gl.glUseProgram(self._program.id)
        self.set(**uniforms)

    def set(self, **uniforms: Any) -> None:
        """Each is a matrix or four numbers. Only what has changed is sent."""
        for name, value in uniforms.items():
            if not isinstance(value, tuple):
                numbers = (gl.GLfloat * 16).from_buffer(value.astype(np.float32, order="C"))
                gl.glUniformMatrix4fv(self._places[name], 1, True, numbers)
            elif value != self._values.get(name):
                self._values[name] = value
                gl.glUniform4f(self._places[name], *value)


class _Target:
    """Somewhere to draw."""

    def __init__(self) -> None:
        self.name, self._buffers = _new(gl.glGenFramebuffers), [_new(gl.glGenRenderbuffers) for _ in range(2)]
        self._shape: tuple[int, ...] = ()

    def begin(self, size: tuple[int, int], samples: int) -> bool:
        """Tells whether it is blank, being new or of a new size."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)
        if blank := self._shape != (*size, samples):
            self._shape = (*size, samples)
            kinds = ((gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0), (gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT))
            for buffer, (storage, attachment) in zip(self._buffers, kinds, strict=True):
                gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
                gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, storage, *size)
                gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)
        return blank


class Renderer:
    def __init__(self, *, fine: bool | None = None) -> None:
        """Unless told, it smooths edges only on a real graphics card."""
        name = ctypes.string_at(gl.glGetString(gl.GL_RENDERER)).decode(errors="replace").lower()
        self.fine = (
            not any(word in name for word in ("llvmpipe", "soft", "swiftshader", "basic render"))
            if fine is None
            else fine
        )
        self._wood, self._table = (_Program(shaders.SOLID, fragment) for fragment in (shaders.WOOD, shaders.TABLE))
        self._cast = _Program(shaders.CAST, shaders.SHADE)
        self._flat, self._blur = (_Program(shaders.QUAD, fragment) for fragment in (shaders.FLAT, shaders.BLUR))
        self._no_vertices, self._wall = _new(gl.glGenVertexArrays), _upload(art.jungle())
        self._models: dict[models.Model, tuple[int, int]] = {}
        self._sprites: OrderedDict[Hashable, tuple[int, int, int]] = OrderedDict()
        self._smooth, self._plain, self._backdrop = _Target(), _Target(), _Target()
        self._shadows = [(_new(gl.glGenFramebuffers), _texture(SHADOW_SIZE)) for _ in range(2)]
        for framebuffer, texture in self._shadows:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
            gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, texture, 0)

    def draw(self, picture: Picture, size: tuple[int, int], *, to_window: bool = True) -> None:
        self._draw_shadows(picture)
        gl.glViewport(0, 0, *size)
        if self.fine:
            self._smooth.begin(size, 4)
            self._draw_wall(size)
            self._draw_room(picture)
            self._begin(size, to_window, self._smooth)
        else:
            # In software, copying the wall is far quicker than drawing it.
            if self._backdrop.begin(size, 0):
                self._draw_wall(size)
            self._begin(size, to_window, self._backdrop)
            self._draw_room(picture)
        self._draw_sprites(picture, size)
        gl.glFlush()

    def photograph(self, picture: Picture, size: tuple[int, int]) -> Image.Image:
        self.draw(picture, size, to_window=False)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._plain.name)
        pixels = (gl.GLubyte * (4 * size[0] * size[1]))()
        gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        return Image.frombytes("RGBA", size, bytes(pixels)).convert("RGB").transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def _begin(self, size: tuple[int, int], to_window: bool, source: _Target) -> None:
        """Start the final picture as a copy."""
        if to_window:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        else:
            self._plain.begin(size, 0)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source.name)
        gl.glBlitFramebuffer(0, 0, *size, 0, 0, *size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def _draw_wall(self, size: tuple[int, int]) -> None:
        wide = max(1, 16 / 9 * size[1] / size[0])
        self._flat.use(box=(-wide, 1, wide, -1))
        self._draw_quad(self._wall)

    def _draw_shadows(self, picture: Picture) -> None:
        """Flatten everything onto the table along the light, and blur that."""
        (sharp, sharp_texture), (soft, soft_texture) = self._shadows
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, sharp)
        gl.glViewport(0, 0, *SHADOW_SIZE)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendEquation(gl.GL_MAX)
        gl.glEnable(gl.GL_CULL_FACE)
        self._cast.use(table=(TABLE_WIDTH / 2, TABLE_DEPTH / 2, 0, 0))
        for prop in picture.props:
            if prop.opacity == 1:
                self._cast.set(model=prop.matrix)
                self._draw_model(prop.model.shade or prop.model, painted=False)
        gl.glBlendEquation(gl.GL_FUNC_ADD)
        gl.glDisable(gl.GL_BLEND)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, soft)
        self._blur.use(box=(-1, -1, 1, 1))
        self._draw_quad(sharp_texture)
        gl.glActiveTexture(gl.GL_TEXTURE1)
        gl.glBindTexture(gl.GL_TEXTURE_2D, soft_texture)
        gl.glActiveTexture(gl.GL_TEXTURE0)

    def _draw_room(self, picture: Picture) -> None:
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        camera, eye = picture.camera.matrix @ picture.table, (*picture.camera.eye, 1)

        def draw(prop: Prop) -> None:
            self._wood.set(model=prop.matrix, tint=prop.tint, opacity=(prop.opacity,) * 4)
            self._draw_model(prop.model)

        self._wood.use(camera=camera, eye=eye)
        for prop in picture.props:
            if prop.opacity == 1:
                draw(prop)
        self._table.use(camera=camera, model=np.eye(4), table=(TABLE_WIDTH / 2, TABLE_DEPTH / 2, 0, 0))
        self._draw_model(picture.top or models.table(mats=False))
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        self._wood.use()
        for prop in picture.props:
            if prop.opacity < 1:
                draw(prop)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glDisable(gl.GL_DEPTH_TEST)

    def _draw_sprites(self, picture: Picture, size: tuple[int, int]) -> None:
        self._flat.use()
        for paint, arguments, x, y in picture.sprites:
            if not (sprite := self._sprites.pop(key := (paint, arguments), None)):
                image = paint(*arguments)
                sprite = (_upload(image), *image.size)
            texture, width, height = self._sprites[key] = sprite
            # On whole pixels, or text blurs.
            left, top = 2 * round(x - width / 2) / size[0] - 1, 1 - 2 * round(y - height / 2) / size[1]
            self._flat.set(box=(left, top, left + 2 * width / size[0], top - 2 * height / size[1]))
            self._draw_quad(texture)
        while len(self._sprites) > MOST_SPRITES:
            gl.glDeleteTextures(1, gl.GLuint(self._sprites.popitem(last=False)[1][0]))

    def _draw_quad(self, texture: int) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
        gl.glBindVertexArray(self._no_vertices)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

    def _draw_model(self, model: models.Model, *, painted: bool = True) -> None:
        if model not in self._models:
            gl.glBindVertexArray(array := _new(gl.glGenVertexArrays))
            for kind, data in zip((gl.GL_ARRAY_BUFFER, gl.GL_ELEMENT_ARRAY_BUFFER), model.mesh, strict=True):
                gl.glBindBuffer(kind, _new(gl.glGenBuffers))
                gl.glBufferData(kind, data.nbytes, data.tobytes(), gl.GL_STATIC_DRAW)
            for index, (count, offset) in enumerate(((3, 0), (3, 12), (2, 24))):
                gl.glEnableVertexAttribArray(index)
                gl.glVertexAttribPointer(index, count, gl.GL_FLOAT, False, 32, offset)
            self._models[model] = (array, _upload(model.skin, mipmaps=True))
        array, skin = self._models[model]
        if painted:
            gl.glBindTexture(gl.GL_TEXTURE_2D, skin)
        gl.glBindVertexArray(array)
        gl.glDrawElements(gl.GL_TRIANGLES, len(model.mesh.triangles), gl.GL_UNSIGNED_INT, 0)
