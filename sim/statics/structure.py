"""A layout as the linear program sees it: bodies with weights, and points at which they touch."""

from typing import NamedTuple

import numpy as np
import shapely

from sim.pieces.solid import Sculpture
from sim.stack.layout import TABLE, TOUCH_GAP, Layout, is_over_the_table, loose
from sim.stack.material import Material
from sim.stack.stances import rocking_base
from sim.statics import space
from sim.statics.batch import WALL, Batch
from sim.statics.chain import ALIKE
from sim.statics.plane import Ints, require_apart
from sim.statics.program import FACETS, FINE_FACETS, FIRST_EDGES, UNHELD, Bodies, PointContacts
from sim.statics.squeeze import Holding
from sim.statics.touches import NO_TOUCHES, joined


class Structure(NamedTuple):
    ids: list[str]
    """Of each body. The first is the table, with all that is fixed to it."""
    bodies: Bodies
    contacts: PointContacts
    patch: Ints
    """[contact]: the number of the line or area of which it is a corner."""
    in_plane: bool

    def without(self, body: int) -> "Structure":
        kept = (self.contacts.pairs != body).all(axis=1)
        contacts = self.contacts.take(kept)
        contacts = contacts._replace(pairs=contacts.pairs - (contacts.pairs > body))
        bodies = Bodies._make(np.delete(each, body, axis=0) for each in self.bodies)
        return Structure(self.ids[:body] + self.ids[body + 1 :], bodies, contacts, self.patch[kept], self.in_plane)

    def balances(self) -> bool:
        """Most piles need only their level contacts, and that is much the quicker question."""
        return self.level().holds(FIRST_EDGES) or self.holds()

    def level(self) -> "Structure":
        """With only its level contacts."""
        kept = self.contacts.normals[:, 2] > ALIKE
        return self._replace(contacts=self.contacts.take(kept), patch=self.patch[kept])

    def holds(self, facets: int | None = None) -> bool:
        is_touched = np.isin(np.arange(1, len(self.ids)), self.contacts.pairs)
        return not len(is_touched) or (bool(is_touched.all()) and self.holding(facets).unheld().share < UNHELD)

    def holding(self, facets: int | None = None) -> Holding:
        usual = FACETS if self.in_plane else FINE_FACETS  # In the plane, few are exact in the directions that matter.
        return Holding(self.bodies, self.contacts, facets or usual, in_plane=self.in_plane)


def planar_structure(layout: Layout, material: Material) -> Structure:
    """From the outlines of upright cut-outs."""
    require_apart(layout)
    contacts = Batch.of(layout, material).lines().distinct().ends()
    line = np.arange(len(contacts.pairs)) // 2
    return _assemble(layout, material, contacts, line, in_plane=True)


def spatial_structure(layout: Layout, material: Material) -> Structure:
    """From the convex parts of any pieces."""
    patches = space.patches(layout)
    touches = joined(NO_TOUCHES, *(each.corners for each in patches))
    patch = np.repeat(np.arange(len(patches)), [len(each.corners.gaps) for each in patches])
    pairs = np.array([(each.first, each.second) for each in patches], np.intp).reshape(-1, 2)[patch]
    frictions = np.array([material.friction, *(placed.piece.friction_or(material.friction) for placed in layout)])
    contacts = PointContacts(pairs, touches.points, touches.normals, np.sqrt(frictions[pairs].prod(axis=1)))
    return _assemble(layout, material, contacts, patch, in_plane=False)


def with_room_to_rock(structure: Structure, layout: Layout) -> Structure:
    """A sculpture that is alone on the table top gets a base that tips when it goes over, not when it first rocks."""
    for body, placed in enumerate(loose(layout), 1):
        if not isinstance(placed.piece, Sculpture):
            continue
        contacts = structure.contacts
        is_own = (contacts.pairs == body).any(axis=1)
        own = contacts.take(is_own)
        is_alone = not own.pairs[:, 0].any() and abs(own.points[:, 2]).max() < TOUCH_GAP
        if is_alone and is_over_the_table(placed) and (base := rocking_base(placed.piece, placed.pose)).area:
            corners = shapely.get_coordinates(shapely.force_3d(base), include_z=True)[:-1]
            # The others stay, and one of its own stands for every corner.
            index = np.append(np.flatnonzero(~is_own), np.full(len(corners), is_own.argmax()))
            contacts = contacts.take(index)
            contacts.points[-len(corners) :] = corners
            structure = structure._replace(contacts=contacts, patch=structure.patch[index])
    return structure


def _assemble(layout: Layout, material: Material, contacts: PointContacts, patch: Ints, *, in_plane: bool) -> Structure:
    """The contacts come with a body for every piece. Those that are fixed become the table."""
    moving = loose(layout)
    bodies = Bodies(
        centres=np.array([(0.0, 0.0, 0.0), *(placed.pose.position for placed in moving)]),
        masses=np.array([1.0, *(placed.piece.mass(material.density) for placed in moving)]),
        reaches=np.array([1.0, *(placed.piece.reach for placed in moving)]),
    )
    if len(moving) < len(layout):
        moves = np.array([False, *(not placed.fixed for placed in layout)])
        body = np.where(moves, np.cumsum(moves), 0)
        matters = np.flatnonzero(moves[contacts.pairs].any(axis=1))
        contacts = contacts._replace(pairs=body[contacts.pairs]).take(matters)
        patch = patch[matters]
    ids = [TABLE, *(placed.id for placed in moving)]
    return Structure(ids, bodies, _lower_first(contacts, len(ids)), patch, in_plane)


def _lower_first(contacts: PointContacts, bodies: int) -> PointContacts:
    """Whatever the order of the layout, the lower of two pieces is the one that pushes the other up.

    The table is the lower even where it is a wall or a roof.
    """
    first, second = contacts.pairs.T
    pair = first * bodies + second
    lift = np.bincount(pair, contacts.normals[:, 2])
    first_is_upper = (lift[pair] <= -WALL) & (first > 0)
    swap = (first_is_upper | (second == 0))[:, None]
    return contacts._replace(
        pairs=np.where(swap, contacts.pairs[:, ::-1], contacts.pairs),
        normals=np.where(swap, -contacts.normals, contacts.normals),
    )
