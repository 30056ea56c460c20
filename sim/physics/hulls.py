"""The convex hulls with which a piece collides. Each is an array of corners, in the piece's own axes.

In one step, Bullet finds one point of the contact between two hulls, and it loses those that slide. So a block that
slid on its own hull would dip and veer, and a faceted log would gain speed. Studs cure that: a speck of a hull at
each corner, which finds its own contact in every step. Bullet can find a whole face at once instead, but then keeps
four of its corners at random, and blocks that are turned on one another never come to rest.
"""

import numpy as np

from sim.pieces.cutout import Cutout
from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import Cylinder, Sculpture
from sim.stack.stances import FLAT, stances

STUD = 0.002
"""A stud is its part, shrunk towards a corner to this share of its size. A larger one would have several contacts, and
where two smaller ones met, they would push each other off their rounded edges."""

ROUNDING = 2e-4
"""Bullet's rounding shrinks a part by up to this share. Its studs keep as far in, or it would stand askew on them."""

LOW = 45.0
"""A piece of several parts has studs only on bases that take this much tilt (degrees). On those it may carry a load as
it slides. Its other corners do without, for studs everywhere would slow a tower of animals by a third."""

FEW_CORNERS = 24
"""A prism of twelve sides has so many. It rocks more than it rolls."""

RIM_STUDS = 32
"""Round each end of a cylinder. It then tips at most 0.14° early."""

RECESS = 0.008
MOST_RECESS = 0.002
"""What is to keep out of a contact lies this much deeper (mm), but no more than this share of the piece."""


def parts(piece: Piece, inset: float) -> list[Floats]:
    found = piece.parts(inset)
    if not isinstance(piece, Cutout):
        return found
    # Lying flat, it would have contacts for every part. So all but the largest are a hair thinner.
    recess = min(RECESS, MOST_RECESS * piece.thickness / 2)
    found.sort(key=lambda part: -np.ptp(part, axis=0).prod())
    return [part - np.sign(part) * (0, recess * min(rank, 2), 0) for rank, part in enumerate(found)]


def studs(piece: Piece, parts: list[Floats]) -> list[Floats]:
    if len(parts) == 1:
        return [_stud(parts[0], corner) for corner in parts[0]]
    corners = np.vstack(parts)
    owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    chosen: set[int] = set()
    for pose, margin in stances(piece):
        if margin >= LOW:
            x, y, z = pose.carry(corners).T
            on_base = np.flatnonzero(z < z.min() + FLAT)
            chosen |= {on_base[(right * x + back * y)[on_base].argmax()] for right in (-1, 1) for back in (-1, 1)}
    return [_stud(parts[owners[index]], corners[index]) for index in sorted(chosen)]


def is_faceted(piece: Piece) -> bool:
    """Whether it is a mesh that has studs all round a curve."""
    return isinstance(piece, Sculpture) and len(piece.form.parts) == 1 and len(piece.corners) > FEW_CORNERS


def rim_studs(cylinder: Cylinder, inset: float) -> list[Floats]:
    """They keep within its side, so that it never rolls on them."""
    radius = cylinder.radius - inset - min(RECESS, MOST_RECESS * cylinder.diameter)
    rim = radius * np.exp(2j * np.pi * np.arange(RIM_STUDS) / RIM_STUDS)
    corners = np.array([(at.real, at.imag, end * (cylinder.height / 2 - inset)) for end in (-1, 1) for at in rim])
    return [_stud(corners, corner) + cylinder.middle for corner in corners]


def _stud(part: Floats, corner: Floats) -> Floats:
    middle = (part.min(axis=0) + part.max(axis=0)) / 2
    return np.asarray(corner + STUD * (part - corner) + ROUNDING * (middle - corner))
