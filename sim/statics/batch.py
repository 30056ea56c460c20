"""Many layouts in arrays: the lines along which their pieces touch, and which pieces are inside one another."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import shapely

from sim.pieces.cutout import cutout
from sim.pieces.outlines import edges, polygons
from sim.pieces.piece import Floats, Piece
from sim.stack.layout import TOUCH_GAP, Layout
from sim.stack.material import Material
from sim.stack.silhouette import MOST_ASKEW
from sim.statics.contacts import Grids, Groups, Outlines, grid, split
from sim.statics.plane import (
    TABLE_TOP,
    Bools,
    Ints,
    Placements,
    Points,
    cross,
    flat,
    kinds_of,
    own_core,
    placements,
    poses_of,
)
from sim.statics.program import Bodies, PointContacts

ASKEW_ERROR = 2 * np.sin(np.radians(MOST_ASKEW)) ** 2
"""Contacts with an askew piece are out of place by less than this share of its size."""

SAME_DIGITS = 9
"""Points (mm) and normals that agree to this many decimals differ only by rounding."""

WALL = 1e-6
"""A contact whose normal rises less (a sine) is upright but for rounding. It bears weight only if it is squeezed."""


class Lines(NamedTuple):
    """A contact in the plane is a line across the depth that both pieces share. Each array is [line]."""

    first: Ints
    """A body. The lines are in rising order of this one, and then of the second."""
    second: Ints
    """A later body of the same layout."""
    point: Points
    normal: Points
    """From the first body into the second."""
    front: Floats
    """The least y."""
    back: Floats
    friction: Floats

    def take(self, index: Ints | Bools | slice) -> "Lines":
        return Lines._make(array[index] for array in self)

    def distinct(self) -> "Lines":
        """Where corner stands on corner, each of the two gives the same line."""
        keys = np.stack([self.first, self.second, self.point, self.normal], axis=1).round(SAME_DIGITS)
        index_by_key = {tuple(key): index for index, key in enumerate(keys.tolist())}
        return self.take(np.array(list(index_by_key.values()), dtype=np.intp))

    def ends(self) -> PointContacts:
        """The two ends of each line, front first. They can bear whatever the whole line can."""
        point = self.point.repeat(2)
        normal = self.normal.repeat(2)
        y = np.stack([self.front, self.back], axis=1).ravel()
        return PointContacts(
            pairs=np.stack([self.first, self.second], axis=1).repeat(2, axis=0),
            points=np.stack([point.real, y, point.imag], axis=1),
            normals=np.stack([normal.real, np.zeros(len(y)), normal.imag], axis=1),
            frictions=self.friction.repeat(2),
        )


class Kinds:
    """The different cut-outs in some layouts, and then the table. Each array is [kind]."""

    def __init__(self, pieces: Sequence[Piece], material: Material) -> None:
        everything = (*pieces, TABLE_TOP.piece)
        self.table = len(pieces)
        self.outlines = Outlines(everything, TOUCH_GAP)
        self.mass = np.array([piece.mass(material.density) for piece in everything])
        self.friction = np.array([piece.friction_or(material.friction) for piece in everything])
        self.reach = np.array([piece.reach for piece in everything])
        self.thickness = np.array([cutout(piece).thickness for piece in everything])


class Batch:
    """Layouts with the same number of pieces. Their bodies are numbered through: each one's table, then its pieces."""

    def __init__(self, kinds: Kinds, kind: Ints, poses: Floats) -> None:
        """`kind` is [layout, piece], and `poses` is [layout, piece, 6]. The batch's own arrays are [body]."""
        self.kinds = kinds
        self.count = len(kind)
        self.size = kind.shape[1] + 1
        """Bodies in one layout."""
        tables = np.broadcast_to(TABLE_TOP.pose, (self.count, 1, 6))
        self.poses = np.concatenate([tables, poses], axis=1).reshape(-1, 6)
        self.kind = np.concatenate([np.full((self.count, 1), kinds.table), kind], axis=1).ravel()
        self.placements = placements(self.kind, self.poses)
        self.low, self.high = kinds.outlines.bounds(self.placements)
        self.neighbours = self._neighbours()

    @classmethod
    def of(cls, layout: Layout, material: Material) -> Self:
        pieces, kind = kinds_of(layout)
        return cls(Kinds(pieces, material), kind[None], poses_of(layout)[None])

    def bodies(self, layout: int) -> Bodies:
        own = slice(layout * self.size, (layout + 1) * self.size)
        return Bodies(self.poses[own, :3], self.kinds.mass[self.kind[own]], self.kinds.reach[self.kind[own]])

    def layouts_with(self, bodies: Ints) -> Bools:
        """Whether each layout has any of these bodies."""
        return np.bincount(bodies // self.size, minlength=self.count) > 0

    def lines(self) -> Lines:
        first, second = self.neighbours
        contacts = self.kinds.outlines.contacts(self.placements.take(first), self.placements.take(second))
        first = first[contacts.pair]
        second = second[contacts.pair]
        fronts, backs = self._depth_at(np.stack([first, second]), contacts.point)
        normal = contacts.normal / abs(contacts.normal)  # An askew piece's is a little short.
        friction = np.sqrt(self.kinds.friction[self.kind[first]] * self.kinds.friction[self.kind[second]])
        lines = Lines(first, second, contacts.point, normal, fronts.max(axis=0), backs.min(axis=0), friction)
        return lines.take(lines.front <= lines.back)

    def _neighbours(self) -> tuple[Ints, Ints]:
        """The pairs of bodies whose bounding boxes touch."""
        margin = (TOUCH_GAP + ASKEW_ERROR * self.kinds.reach[self.kind])[:, None]
        low = (self.low - margin).reshape(self.count, self.size, 2)
        high = (self.high + margin).reshape(self.count, self.size, 2)
        first, second = np.triu_indices(self.size, 1)
        meet = (low[:, first] <= high[:, second]) & (low[:, second] <= high[:, first])  # [layout, pair, (x, z)]
        layout, pair = np.nonzero(meet[..., 0] & meet[..., 1])
        return layout * self.size + first[pair], layout * self.size + second[pair]

    def _depth_at(self, bodies: Ints, points: Points) -> tuple[Floats, Floats]:
        """The y of each body's front face and back face at a point of the plane."""
        lean, yaw = np.radians(self.poses[:, 4:]).T
        # The faces of an askew piece slope in y, by so much for each millimetre of x and of z.
        slope_x = np.tan(yaw)
        slope_z = -np.tan(lean) / np.cos(yaw)
        offset = points - self.placements.centre[bodies]
        middle = self.poses[bodies, 1] + slope_x[bodies] * offset.real + slope_z[bodies] * offset.imag
        half = self.kinds.thickness[self.kind[bodies]] / 2
        return middle - half, middle + half


# Overlaps, for many pairs at once: what `require_apart` asks of one layout

STRETCH = 0.25
"""A rim is cut into stretches no longer than this share of its piece's radius. It affects only the speed."""

NEAR = 0.51
"""An edge that crosses a stretch is within this share of its length from its middle: a half, and 2% for being askew."""


class Cores:
    """Some pieces' cores. Two overlap if their rims cross, or else if one has a part wholly inside the other."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._cores = np.array([own_core(piece) for piece in pieces])
        shapely.prepare(self._cores)
        grids = []
        longest = []
        stretches = []
        samples = []
        for core in self._cores:
            rims = [flat(edges(part)) for part in polygons(core)]  # Each is [edge, end].
            start, end = np.concatenate(rims).T
            limit = STRETCH * abs(start).max()
            _, first, last = split(start, end, np.ceil(abs(end - start) / limit).astype(np.intp))
            grids.append(grid(start, end, NEAR * limit))
            longest.append(limit)
            stretches.append(np.stack([(first + last) / 2, (last - first) / 2]))
            samples.append([rim[0, 0] for rim in rims])
        self._grids = Grids(grids)
        self._longest = np.array(longest)
        self._stretches_by_kind = Groups([each.shape[1] for each in stretches])
        self._middles, self._halves = np.concatenate(stretches, axis=1)
        self._samples_by_kind = Groups([len(each) for each in samples])
        self._samples = np.concatenate(samples)

    def overlap(self, placements: Placements, first: Ints, second: Ints) -> Bools:
        """For each pair of indices into the placements."""
        # A grid is made for stretches no longer than its own piece's, so the smaller piece supplies them.
        first_is_smaller = self._longest[placements.kind[first]] < self._longest[placements.kind[second]]
        small = placements.take(np.where(first_is_smaller, first, second))
        large = placements.take(np.where(first_is_smaller, second, first))
        return self._rims_cross(small, large) | self._is_inside(small, large) | self._is_inside(large, small)

    def _rims_cross(self, small: Placements, large: Placements) -> Bools:
        seen = _seen_from(large, small)
        pair, stretch = self._stretches_by_kind.members(seen.kind)
        middles = seen.carry(pair, self._middles[stretch])
        found, edge = self._grids.edges_near(large.kind[pair], middles)

        pair = pair[found]
        half = seen.turn(pair, self._halves[stretch[found]])
        start = self._grids.start[edge] - middles[found]
        end = self._grids.end[edge] - middles[found]
        edge_straddles = cross(half, start) * cross(half, end) <= 0
        stretch_straddles = abs(cross(start, end)) < abs(cross(half, end - start))
        return np.bincount(pair[edge_straddles & stretch_straddles], minlength=len(seen.kind)) > 0

    def _is_inside(self, inner: Placements, outer: Placements) -> Bools:
        """One point of each part tells, so long as the rims do not cross."""
        seen = _seen_from(outer, inner)
        pair, sample = self._samples_by_kind.members(seen.kind)
        points = seen.carry(pair, self._samples[sample])
        inside = shapely.intersects_xy(self._cores[outer.kind[pair]], points.real, points.imag)
        return np.bincount(pair[inside], minlength=len(seen.kind)) > 0


def _seen_from(viewer: Placements, other: Placements) -> Placements:
    """Each other placement in the axes of its viewer, even where being askew has sheared those a little."""
    area = cross(viewer.right, viewer.up)

    def in_axes(vectors: Points) -> Points:
        return cross(vectors, viewer.up) / area + 1j * (cross(viewer.right, vectors) / area)

    return Placements(other.kind, in_axes(other.centre - viewer.centre), in_axes(other.right), in_axes(other.up))
