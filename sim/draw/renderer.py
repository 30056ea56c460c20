"""Drawing a Picture with OpenGL 3.3. Import it only once there is a context."""

import ctypes
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor
from pyglet import gl

from sim.draw import room, shaders
from sim.draw.colours import PLAIN
from sim.draw.gl_objects import (
    DEPTH_UNIT,
    SHADOW_UNIT,
    DepthTarget,
    Framebuffer,
    Program,
    Size,
    Texture,
    TextureTarget,
    Uploads,
    enabled,
    generate,
    upload_image,
)
from sim.draw.picture import Picture, Prop, Sprite
from sim.stack.layout import TABLE_DEPTH, TABLE_WIDTH

SHADOW_SIZE = (360, 240)
"""Pixels over the table top. They are blurred anyway."""

DEPTH_SIZE = (1440, 960)
"""Likewise, for the shadows that pieces cast on one another."""

MOST_SPRITES = 1000
"""Kept on the graphics card."""

SOFTWARE_DRIVERS = ("llvmpipe", "soft", "swiftshader", "basic render")
"""Parts of their names."""

GHOST_OFFSET = (2.0, 400.0)
"""A ghost is drawn a little behind where it is (pixels of slope, steps of depth), or it would speckle its animal."""

HALF_TABLE = (TABLE_WIDTH / 2, TABLE_DEPTH / 2, 0, 0)


def _has_graphics_card() -> bool:
    driver = ctypes.string_at(gl.glGetString(gl.GL_RENDERER)).decode(errors="replace").lower()
    return not any(name in driver for name in SOFTWARE_DRIVERS)


def _light(picture: Picture) -> dict[str, Any]:
    """The uniforms of every program that knows of light."""
    towards_sun, sun, _ = picture.lighting
    direction = np.divide(towards_sun, np.linalg.norm(towards_sun))
    return {"towards_sun": (*direction, 0), "sun_colour": (*sun, 0), "table": HALF_TABLE}


class Renderer:
    def __init__(self, *, antialias: bool | None) -> None:
        """Unless told, it smooths edges only on a real graphics card."""
        self.has_graphics_card = _has_graphics_card()
        self.antialias = self.has_graphics_card if antialias is None else antialias

        self._prop_program = Program(shaders.PROP_VERTEX, shaders.PROP_FRAGMENT)
        self._pile_program = Program(shaders.PILE_VERTEX, shaders.PILE_FRAGMENT)
        self._table_program = Program(shaders.TABLE_VERTEX, shaders.TABLE_FRAGMENT)
        self._scenery_program = Program(shaders.SCENERY_VERTEX, shaders.SCENERY_FRAGMENT)
        self._shadow_program = Program(shaders.SHADOW_VERTEX, shaders.SHADOW_FRAGMENT)
        self._survey_program = Program(shaders.SURVEY_VERTEX, shaders.SURVEY_FRAGMENT)
        self._image_program = Program(shaders.QUAD_VERTEX, shaders.IMAGE_FRAGMENT)
        self._blur_program = Program(shaders.QUAD_VERTEX, shaders.BLUR_FRAGMENT)

        self._no_vertices = generate(gl.glGenVertexArrays)
        self._uploads = Uploads()
        self._sprites: OrderedDict[Hashable, Texture] = OrderedDict()
        """The one that was used longest ago is first."""

        self._multisampled = Framebuffer(samples=4)
        self._off_screen = Framebuffer()
        self._surveyed = Framebuffer(storage=gl.GL_RG32F)
        self._sharp_shadows = TextureTarget(SHADOW_SIZE)
        self._soft_shadows = TextureTarget(SHADOW_SIZE, SHADOW_UNIT)
        self._depths = DepthTarget(DEPTH_SIZE, DEPTH_UNIT)

        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glPolygonOffset(*GHOST_OFFSET)

    def draw(self, picture: Picture, size: Size, *, to_window: bool = True) -> None:
        self._uploads.delete_unused()
        self._draw_shadows(picture)
        if picture.has_solids:
            self._draw_depths(picture)
        gl.glViewport(0, 0, *size)
        if self.antialias:
            self._multisampled.bind(size)
            self._draw_room(picture)
            self._bind_output(size, to_window)
            self._multisampled.copy_to_bound(size)
        else:
            self._bind_output(size, to_window)
            self._draw_room(picture)
        self._draw_sprites(picture, size)
        gl.glFlush()

    def photograph(self, picture: Picture, size: Size) -> Image.Image:
        self.draw(picture, size, to_window=False)
        image = self._off_screen.read(size)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        return image

    def survey(self, picture: Picture, size: Size) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        """At the centre of each pixel: which prop is there, counting from 1, and how far ahead of the eye (mm)."""
        self._surveyed.bind(size)
        gl.glViewport(0, 0, *size)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        self._survey_program.use(camera=picture.camera.matrix @ picture.table_matrix)
        table = Prop(picture.table_model or room.wooden_table(), np.eye(4))
        with enabled(gl.GL_DEPTH_TEST, gl.GL_CULL_FACE):
            for number, prop in enumerate([table, *picture.props]):
                self._survey_program.set(model=prop.matrix, number=(number, 0, 0, 0))
                self._uploads.draw_bare(prop.model)
        numbers, depths = np.moveaxis(self._surveyed.read_pairs(size), -1, 0)
        return numbers.astype(np.uint8), np.where(depths > 0, depths, np.inf)

    def _bind_output(self, size: Size, to_window: bool) -> None:
        if to_window:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        else:
            self._off_screen.bind(size)

    def _draw_shadows(self, picture: Picture) -> None:
        """Flatten everything onto the table along the light, and blur that."""
        self._sharp_shadows.bind()
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glBlendEquation(gl.GL_MAX)
        with enabled(gl.GL_BLEND, gl.GL_CULL_FACE):
            self._draw_from_the_light(picture)
        gl.glBlendEquation(gl.GL_FUNC_ADD)

        self._soft_shadows.bind()
        self._blur_program.use(box=(-1, -1, 1, 1))
        self._draw_quad(self._sharp_shadows.texture)

    def _draw_depths(self, picture: Picture) -> None:
        self._depths.bind()
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        with enabled(gl.GL_DEPTH_TEST, gl.GL_CULL_FACE):
            self._draw_from_the_light(picture)

    def _draw_from_the_light(self, picture: Picture) -> None:
        self._shadow_program.use(**_light(picture))
        for prop in picture.props:
            if prop.opacity == 1:
                self._shadow_program.set(model=prop.matrix)
                self._uploads.draw_bare(prop.model.shadow_caster or prop.model)

    @enabled(gl.GL_DEPTH_TEST, gl.GL_CULL_FACE)
    def _draw_room(self, picture: Picture) -> None:
        """The scenery, what is opaque, the table, and then what can be seen through."""
        red, green, blue = np.divide(ImageColor.getrgb(PLAIN), 255)
        gl.glClearColor(red, green, blue, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        if picture.backdrop != "plain":
            self._scenery_program.use(camera=picture.camera.matrix)
            self._uploads.draw_bare(room.scenery(picture.backdrop))
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)  # Wherever the camera stands, no furniture hides the table.

        camera = picture.camera.matrix @ picture.table_matrix
        program = self._pile_program if picture.has_solids else self._prop_program
        program.use(camera=camera, eye=(*picture.camera.eye, 1), **_light(picture))
        for prop in picture.props:
            if prop.opacity == 1:
                self._draw_prop(program, prop)

        self._table_program.use(camera=camera, stain=(*picture.lighting.table, 1), **_light(picture))
        self._table_program.set(flow=(picture.flow, 0, 0, 0))
        self._uploads.draw(picture.table_model or room.wooden_table())

        program.use()
        with enabled(gl.GL_BLEND, gl.GL_POLYGON_OFFSET_FILL):
            for prop in picture.props:
                if prop.opacity < 1:
                    self._draw_prop(program, prop)

    def _draw_prop(self, program: Program, prop: Prop) -> None:
        program.set(model=prop.matrix, tint=prop.tint, opacity=(prop.opacity,) * 4)
        self._uploads.draw(prop.model)

    @enabled(gl.GL_BLEND)
    def _draw_sprites(self, picture: Picture, size: Size) -> None:
        width, height = size
        self._image_program.use()
        for sprite in picture.sprites:
            texture = self._painted(sprite)
            # On whole pixels, or text blurs. Clip space runs from -1 to 1.
            left = 2 * round(sprite.x - texture.width / 2) / width - 1
            top = 1 - 2 * round(sprite.y - texture.height / 2) / height
            right = left + 2 * texture.width / width
            bottom = top - 2 * texture.height / height
            self._image_program.set(box=(left, top, right, bottom))
            self._draw_quad(texture)
        while len(self._sprites) > MOST_SPRITES:
            _, oldest = self._sprites.popitem(last=False)
            oldest.delete()

    def _painted(self, sprite: Sprite) -> Texture:
        key = (sprite.paint, sprite.arguments)
        texture = self._sprites.pop(key, None) or upload_image(sprite.paint(*sprite.arguments))
        self._sprites[key] = texture
        return texture

    def _draw_quad(self, texture: Texture) -> None:
        texture.bind()
        gl.glBindVertexArray(self._no_vertices)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
