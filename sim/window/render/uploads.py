"""Models on the graphics card, for as long as anything else holds them. Import it only once there is a context."""

import weakref

from sim.window.render.gl_objects import Texture, VertexArray, draw_triangles, upload_image
from sim.window.render.mesh import Model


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
        draw_triangles(len(model.mesh.indices))

    def delete_unused(self) -> None:
        """An owner may die at any time, when another context is current. So deleting waits for this call."""
        while self._unused:
            self._unused.pop().delete()

    def _keep(self, owner: object, upload: Texture | VertexArray) -> None:
        self._by_id[id(owner)] = upload
        weakref.finalize(owner, self._forget, id(owner))

    def _forget(self, key: int) -> None:
        self._unused.append(self._by_id.pop(key))
