"""A pile as a height map, and where a piece of any shape comes to rest on it. Many poses are worked out at once.

A piece is a cloud of points on its convex parts. Lengths here follow its size, so that any scale costs the same.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from sim.pieces.piece import Floats, Piece
from sim.pieces.solid import areas, scattered
from sim.pieces.triangles import Indices, rasterise, unit
from sim.stack.layout import Layout, Placed
from sim.stack.silhouette import CACHED_PIECES
from sim.statics.plane import Bools

# A piece as points

SHARP = np.cos(np.radians(25))
"""An edge whose faces meet at a sharper cosine gets points along it."""

BURIED = 0.002
"""A point that is deeper in another part, as a share of the piece's reach, can touch nothing."""


class Cloud(NamedTuple):
    points: Floats
    normals: Floats
    """Zero on a corner or an edge. There the other piece gives the normal of a contact."""
    near: float
    """A point with a smaller gap (mm) counts as touching: the error that the spacing of the points may cause."""


@lru_cache(maxsize=CACHED_PIECES)
def _hulls(piece: Piece) -> list[ConvexHull]:
    return [ConvexHull(part) for part in piece.parts()]


@lru_cache(maxsize=CACHED_PIECES)
def cloud(piece: Piece, count: int) -> Cloud:
    """About so many points, evenly spread. Corners and edges go before faces."""
    hulls = _hulls(piece)
    spacing = np.sqrt(ConvexHull(piece.corners).area / count)
    triangles = np.concatenate([hull.points[hull.simplices] for hull in hulls])
    normals = np.concatenate([hull.equations[:, :3] for hull in hulls])
    beyond = np.concatenate([hull.equations[hull.neighbors, :3] for hull in hulls])

    corners = np.vstack([hull.points[hull.vertices] for hull in hulls])
    corners = corners[np.argsort(-np.linalg.norm(corners, axis=1))]
    rng = np.random.default_rng(0)
    face, opposite = np.nonzero(np.vecdot(beyond, normals[:, None]) < SHARP)
    edges = triangles[face[:, None], (opposite[:, None] + np.arange(1, 3)) % 3]
    on_edges, _ = scattered(edges, 2 * np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1) / spacing, rng)
    on_faces, face = scattered(triangles, 4 * areas(triangles) / spacing**2, rng)

    points = np.vstack([corners, on_edges, on_faces])
    point_normals = np.vstack([np.zeros((len(corners) + len(on_edges), 3)), normals[face]])
    depth = BURIED * piece.reach
    (exposed,) = np.nonzero(~_is_inside(points + 2 * depth * point_normals, hulls, depth))
    _, firsts = np.unique(np.floor(points[exposed] / spacing), axis=0, return_index=True)
    return Cloud(points[exposed[firsts]], point_normals[exposed[firsts]], near=2 * spacing**2 / piece.reach)


def _is_inside(points: Floats, hulls: list[ConvexHull], depth: float) -> Bools:
    inside = np.zeros(len(points), bool)
    for hull in hulls:
        (near,) = np.nonzero(~inside & ((hull.min_bound < points) & (points < hull.max_bound)).all(axis=1))
        inside[near] = (points[near] @ hull.equations[:, :3].T < -depth - hull.equations[:, 3]).all(axis=1)
    return inside


# The pile

CELLS_A_REACH = 90
MOST_CELLS = 800
"""The map has so many cells for each reach of the piece that lands on it, but no more than this along a side."""

BARE = -1
"""The owner of a cell in which the table shows."""


class Relief:
    """It begins as the bare table, large enough for the layout and for that piece on it."""

    def __init__(self, layout: Layout, piece: Piece) -> None:
        corners = np.vstack([placed.corners[:, :2] for placed in layout])
        size = np.ptp(corners, axis=0).max()
        self._cell = max(piece.reach / CELLS_A_REACH, size / MOST_CELLS)
        self._origin = corners.min(axis=0) - 2 * self._cell
        self._side = int(size / self._cell) + 5
        self.heights = np.zeros(self._side**2, np.float32)
        self.owners = np.full(self._side**2, BARE)
        self.normals = np.tile([0.0, 0.0, 1.0], (self._side**2, 1))

    def add(self, placed: Placed, owner: int) -> None:
        hulls = _hulls(placed.piece)
        normals = np.concatenate([hull.equations[:, :3] for hull in hulls]) @ placed.pose.rotation.T
        is_up = normals[:, 2] > 0
        triangles = placed.pose.carry(np.concatenate([hull.points[hull.simplices] for hull in hulls])[is_up])
        triangles[..., :2] = (triangles[..., :2] - self._origin) / self._cell
        covered = rasterise(triangles, self._side, self._side)
        (heights,) = covered.blend(triangles[..., 2:]).T
        is_higher = heights > self.heights[covered.pixels]
        shown = covered.only(is_higher)
        self.heights[shown.pixels] = heights[is_higher]
        self.owners[shown.pixels] = owner
        self.normals[shown.pixels] = normals[is_up][shown.faces]

    def cells(self, centres: Floats, offsets: Floats) -> Indices:
        """Under [pose, (x, y), point] offsets from [pose, (x, y)] centres. The map's border is bare table."""
        shifts = ((centres - self._origin) / self._cell + 0.5).astype(offsets.dtype)
        across = (offsets * (1 / float(self._cell)) + shifts[..., None]).clip(0, self._side - 1).astype(np.int32)
        return np.asarray(across[:, 1] * self._side + across[:, 0])


# Coming to rest

MOST_ROCKING = 0.2
"""In one round a piece rocks this far (radians), or up to twice that in some directions."""

PIVOTS = 9
"""Steps of the simplex method. Few poses need more, and those are left a little short of their rest."""

HEADINGS = np.exp(2j * np.pi * (np.arange(8) + 0.3) / 8)
"""A support is outlined by its furthest contacts in these directions. None is square to a box's side."""

STIFF = 8.0
"""In sharing the weight among contacts, friction costs this many times as much as a push."""


class Landings:
    """A piece in many turns, each lowered onto the relief at its own x and y, and rocked until three points bear it."""

    def __init__(self, relief: Relief, points: Cloud, turns: Floats, places: Floats) -> None:
        self._relief = relief
        self._cloud = points
        # Single precision is twice as fast. Arrays are [pose, axis, point].
        self._offsets: Floats = np.matmul(turns, points.points.T, dtype=np.float32)
        self._cells = relief.cells(places, self._offsets[:, :2])
        # The height that the centre would have if each point touched, after that point's x and y.
        self._needs = self._offsets.copy()
        self._needs[:, 2] = relief.heights[self._cells] - self._offsets[:, 2]
        self._bearing, shares, plane = _highest_facet(self._needs)
        slope_x, slope_y, z = plane.T
        self._gaps = z[:, None] - _above(self._needs, plane)

        self.rocked = np.hypot(slope_x, slope_y)
        """In radians. The rest is exact only if this is small."""
        rocking = np.column_stack([slope_y, -slope_x, np.zeros(len(z))])
        self.turns = Rotation.from_rotvec(rocking).as_matrix() @ turns
        self.tops = z + self._offsets[:, 2].max(axis=1)
        drop = np.vecdot(shares, self._at(self._bearing)[..., 2])
        self.centres = np.column_stack([places + drop[:, None] * plane[:, :2], z])

    def _at(self, chosen: Indices) -> Floats:
        """Those points of each pose, as [pose, chosen, axis] from its centre."""
        return np.take_along_axis(self._offsets, chosen[:, None], axis=2).swapaxes(1, 2).astype(float)

    def owners(self, within: float) -> tuple[Indices, Indices]:
        """The least and the greatest owner of the cells that each pose comes so near to (mm)."""
        owners = self._relief.owners[self._cells]
        is_near = self._gaps < within
        return owners.min(axis=1, where=is_near, initial=1 << 30), owners.max(axis=1, where=is_near, initial=BARE)

    def supports(self) -> Floats:
        """The edges of each support, as [pose, edge, (outward x, outward y, offset, z)]."""
        ranked = self._offsets.copy()
        ranked[:, 2] = self._gaps > self._cloud.near
        directions = np.column_stack([HEADINGS.real, HEADINGS.imag, np.full(len(HEADINGS), -1e6)])
        corners = self._at((directions.astype(np.float32) @ ranked).argmax(axis=2)) + self.centres[:, None]
        following = np.roll(corners, -1, axis=1)
        x, y, _ = np.moveaxis(following - corners, -1, 0)
        outward = np.stack([y, -x], axis=-1)
        # Where one corner is the furthest in two headings, the edge between them is a line through that corner.
        between = HEADINGS + np.roll(HEADINGS, -1)
        outward = unit(np.where(outward.any(axis=-1, keepdims=True), outward, np.c_[between.real, between.imag]))
        offsets = np.vecdot(outward, corners[..., :2])
        return np.dstack([outward, offsets, (corners + following)[..., 2] / 2])

    def friction_needed(self) -> Floats:
        """Roughly the coefficient that holds each pose: the forces of least squares that balance it."""
        own = self._cloud.normals[self._bearing] @ self.turns.swapaxes(1, 2)
        theirs = self._relief.normals[np.take_along_axis(self._cells, self._bearing, axis=1)]
        normals = np.where(own.any(axis=-1, keepdims=True), -own, theirs)  # [pose, contact, axis]
        arms = self._at(self._bearing)
        moments = np.cross(arms[:, :, None], np.eye(3))
        wrenches = np.concatenate([np.broadcast_to(np.eye(3), moments.shape), moments], axis=-1)
        weighted = (np.eye(3) + (STIFF - 1) * normals[..., None] * normals[..., None, :]) @ wrenches
        matrix = np.einsum("pcai,pcaj->pij", wrenches, weighted) + 1e-6 * np.eye(6)  # Contacts may lie in a line.
        forces = np.einsum("pcai,pi->pca", weighted, np.linalg.solve(matrix, np.eye(6)[2]))
        pushes = np.vecdot(forces, normals)
        friction = np.linalg.norm(forces - pushes[..., None] * normals, axis=-1).sum(axis=1)
        return np.asarray(friction / np.maximum(pushes.clip(0).sum(axis=1), 1e-9))


def _above(points: Floats, planes: Floats) -> Floats:
    """How far each of [pose, axis, point] is above a plane with those slopes through the origin."""
    rows = np.column_stack([-planes[:, :2], np.ones(len(planes))]).astype(points.dtype)
    return np.asarray((rows[:, None] @ points)[:, 0])


def _highest_facet(points: Floats) -> tuple[Indices, Floats, Floats]:
    """Of each upper convex hull over the origin: its three points, their shares, and (slope x, slope y, height).

    The triangle begins far out and low down, which limits the slope. The point highest above it then replaces a corner.
    """
    poses = np.arange(len(points))
    far = 100 * float(abs(points[0, :2]).max())
    ring = far * np.exp(2j * np.pi * (np.arange(3) + 0.1) / 3)
    corners = np.tile([ring.real, ring.imag, np.ones(3)], (len(points), 1, 1))  # [pose, (x, y, 1), corner]
    heights = np.full((len(points), 3), -MOST_ROCKING * far) + points[:, 2].max(axis=1, keepdims=True)
    chosen = np.tile(points[:, 2].argmax(axis=1)[:, None], 3)
    for step in range(PIVOTS + 1):
        inverse = np.linalg.inv(corners)
        shares = inverse[:, :, 2]
        plane = (heights[:, None] @ inverse)[:, 0]
        if step < PIVOTS:
            highest = _above(points, plane).argmax(axis=1)
            x, y, z = points[poses, :, highest].T
            entering = np.column_stack([x, y, np.ones(len(x))])
            moves = np.vecdot(inverse, entering[:, None])
            leaving = np.divide(shares, moves, out=np.full(moves.shape, np.inf), where=moves > 1e-7).argmin(axis=1)
            corners[poses, :, leaving] = entering
            heights[poses, leaving] = z
            chosen[poses, leaving] = highest
    return chosen, shares, plane
