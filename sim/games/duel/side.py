"""One player's half of the table, with four animals and a hand; and what that player sees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

import numpy as np
from shapely import LinearRing

from sim.errors import TeeterError, spelling
from sim.numbers import clamp
from sim.physics import moves
from sim.pieces.animals import ANIMALS, animal
from sim.pieces.piece import Piece
from sim.pieces.sets import read_set
from sim.play.hints import Goal
from sim.play.table import Command, Tabletop
from sim.referee.roll import ANY, Roll
from sim.referee.rules import Ruling, judge
from sim.stack.layout import TABLE, TABLE_DEPTH, TABLE_WIDTH, Placed, Scene, Touch
from sim.stack.material import Material
from sim.stack.pose import Pose
from sim.stack.silhouette import front_outline
from sim.stack.stances import at_ease

HALF = TABLE_WIDTH / 2
"""The width of a side (mm)."""

LARGEST = 80.0
"""An animal reaches at most this far from its centre (mm), so that four fit on a side."""

ELBOW_ROOM = 6.0
"""Between waiting animals (mm)."""

OVER_THE_EDGE = 40.0
"""How far a hand reaches past the table's edges (mm)."""

CEILING = 700.0
"""How high a hand reaches (mm)."""

MIDDLE_MARGIN = LARGEST / 2
"""A hand stays this far from the line between the two sides (mm)."""

FURTHEST_APART = 72.0
LOW = 90.0
"""Beside close towers, even long animals wait no further off (mm), if they are low enough to see over (mm)."""

LEEWAY = 0.6
LANDED = 10.0
"""Between close towers, an animal may tumble this share of the way to the other, until it is this slow (mm/s)."""

ONE_COLLAPSE = 2.0
"""Animals that fall within this time (s) fall in the same collapse."""

LEFT = 0
RIGHT = 1
"""Whatever comes in twos in a duel is listed in this order."""


def four_pieces(path: Path | None) -> tuple[Piece, ...]:
    """Those of a piece set, or the four animals."""
    return duel_pieces(read_set(path), path) if path else tuple(map(animal, ANIMALS))


def duel_pieces(pieces: Sequence[Piece], path: Path | str) -> tuple[Piece, ...]:
    """The same pieces, if a duel can be played with them. The path of their set is for errors."""
    if len(pieces) != len(ANIMALS):
        raise TeeterError(f"{path}: the Duel takes four pieces, and this set has {len(pieces)}. Give it exactly four.")
    return playable(pieces, path)


def playable(pieces: Sequence[Piece], path: object) -> tuple[Piece, ...]:
    """The same pieces, if none is too large and none has a name that the game needs."""
    for piece in pieces:
        if piece.reach > LARGEST:
            raise TeeterError(
                f"{path}: '{piece.name}' is too large to play. Keep it within {LARGEST:g} mm of its centre."
            )
        if piece.name.casefold() in (TABLE, ANY):
            raise TeeterError(f"{path}: the game needs the name '{piece.name}' for itself. Rename that piece.")
    return tuple(pieces)


class Side(Tabletop):
    """Each side is a world of its own, so nothing that one player does can touch the other's tower."""

    lets_pieces_sleep = True

    def __init__(
        self,
        side: int,
        pieces: Sequence[Piece],
        roll: Roll,
        material: Material | None = None,
        *,
        close: bool = False,
        tracked: bool = False,
    ) -> None:
        self.pieces = tuple(pieces)
        self._outwards = -1 if side == LEFT else 1
        """The sign of x on this side."""
        corner = _close_corner(pieces) if close else None
        from_middle = max(MIDDLE_MARGIN, *map(_half_width, pieces))
        self.spot = self._outwards * (from_middle + corner[0] if corner else HALF / 2)
        """The x of the place that is kept free for the tower."""
        self.homes = _around(self.spot, *corner) if corner else _homes(pieces, self.spot)
        """Where animals wait, as (x, y)."""
        self._is_close = corner is not None
        self.goal = side_goal(self.pieces, roll, self.spot)
        self.is_building = True
        """Until somebody calls."""
        self.collapses: list[float] = []
        """When its tower came down (s)."""
        waiting = [self._waiting(piece, x, y) for piece, (x, y) in zip(pieces, self.homes, strict=True)]
        super().__init__(tuple(waiting), material, tracked=tracked)

    def _waiting(self, piece: Piece, x: float, y: float) -> Placed:
        facing_the_spot = 180.0 if x > self.spot else 0.0
        return Placed(piece.name, piece, at_ease(piece)._replace(x=x, y=y, yaw=facing_the_spot))

    def allowed(self, command: Command) -> Command:
        names = [piece.name for piece in self.pieces]
        hold = None if command.hold is None else spelling(str(command.hold), names, "animal")
        margin = max(MIDDLE_MARGIN, self.world.piece(hold).reach) if hold and self._is_close else MIDDLE_MARGIN
        return Command(hold, command.to and self.within_reach(command.to, margin), command.lower)

    def apply_rules(self) -> None:
        if self.is_building:
            self._note_collapse()
            self._fetch_strays()

    def _note_collapse(self) -> None:
        """An animal that is knocked over as it waits on the table is none."""
        fallen = {event.pieces[0] for event in self.events if event.kind == "fall"}
        if not fallen or not any(fall.id in fallen and fall.base != TABLE for fall in self.world.falls()):
            return
        if not self.collapses or self.world.time - self.collapses[-1] >= ONE_COLLAPSE:
            self.collapses.append(round(self.world.time, 3))

    def within_reach(self, pose: Pose, margin: float = MIDDLE_MARGIN) -> Pose:
        """The nearest pose that this side's hand can get to."""
        from_middle = clamp(self._outwards * pose.x, margin, HALF + OVER_THE_EDGE)
        furthest_y = TABLE_DEPTH / 2 + OVER_THE_EDGE
        y = clamp(pose.y, -furthest_y, furthest_y)
        z = clamp(pose.z, 0, CEILING)
        return pose._replace(x=self._outwards * from_middle, y=y, z=z)

    def _fetch_strays(self) -> None:
        """Bring back each animal that has left the table, or this half of it."""
        for placed in self.world.layout():
            if placed.id not in self.world or self._has_crossed(placed) or self._has_rolled_away(placed):
                self._send_home(placed)

    def keep_clear_of(self, rival: "Side") -> None:
        """An animal that tumbles over the middle goes home before it would pass through one of the other world's."""
        for placed in self.world.layout():
            is_near = placed.id in self.world and self._outwards * placed.pose.x < placed.piece.reach
            if not is_near or placed.id == self.hand.holding or (self._outwards * placed.corners[:, 0]).min() >= 0:
                continue
            if rival.world.overlaps(replace(placed, id="")).keys() - {TABLE}:
                self._send_home(placed)

    def _has_rolled_away(self, placed: Placed) -> bool:
        """Out of a close picture of the two towers."""
        if not self._is_close or not any(event.pieces[-1] == placed.id for event in self.events):
            return False
        furthest = math.dist(self.homes[0], (self.spot, 0)) + 2 * placed.piece.reach
        return placed.id != self.hand.holding and math.dist(placed.pose[:2], (self.spot, 0)) > furthest

    def _has_crossed(self, placed: Placed) -> bool:
        beyond = -self._outwards * placed.pose.x
        if placed.id == self.hand.holding or beyond <= 0:
            return False
        leeway = LEEWAY * abs(self.spot) if self._is_close else 0
        return beyond > leeway or self.world.motion(placed.id).fastest(placed.piece.reach) < LANDED

    def _send_home(self, placed: Placed) -> None:
        """To the home where it comes down lowest, which is the most free."""
        self.take_away(placed.id)
        stance = at_ease(placed.piece)
        landings = [self.world.from_above(placed.piece, stance._replace(x=x, y=y)) for x, y in self.homes]
        if self._is_close:
            landings.sort(key=self._room_at, reverse=True)  # Or it might come down just in front of another.
        lowest = min(landings, key=lambda pose: round(pose.z))
        moves.place(self.world, Placed(placed.id, placed.piece, lowest))

    def _room_at(self, pose: Pose) -> float:
        return min(math.dist(pose.position, placed.pose.position) for placed in self.world.layout())

    def scene(self) -> Scene:
        """Before the call, falls are forgotten."""
        return replace(self.world.scene(), falls=())


def side_goal(pieces: tuple[Piece, ...], roll: Roll, spot: float) -> Goal:
    left, right = sorted(math.copysign(x, spot) for x in (MIDDLE_MARGIN, HALF))
    return Goal(pieces, roll, left, right, patch=spot)


def _homes(pieces: Sequence[Piece], spot: float) -> list[tuple[float, float]]:
    """In the tower's plane, two on each side of it. Large pieces wait in front of it and behind."""
    width = 2 * max(_half_width(piece) for piece in pieces) + ELBOW_ROOM
    outer = HALF / 2 - width / 2
    inner = outer - width
    if inner >= width:
        return [(spot + x, 0.0) for x in (-outer, -inner, inner, outer)]
    return _around(spot, width / 2, TABLE_DEPTH / 3)


def _around(spot: float, across: float, back: float) -> list[tuple[float, float]]:
    return [(spot + x, y) for y in (-back, back) for x in (-across, across)]


def _close_corner(pieces: Sequence[Piece]) -> tuple[float, float] | None:
    """How far aside and back from the tower animals wait so that none hides another, unless they are too large."""
    width = 2 * max(_half_width(piece) for piece in pieces)
    thickness = max(float(np.ptp(piece.corners[:, 1])) for piece in pieces)
    tallest = max(2 * at_ease(piece).z for piece in pieces)
    if min(width, tallest) > LOW:
        return None
    apart = min(width, FURTHEST_APART)
    return max(apart, (width + ELBOW_ROOM) / 2, MIDDLE_MARGIN), max(apart, thickness + ELBOW_ROOM)


def _half_width(piece: Piece) -> float:
    """From its centre to the further of its two ends, as it waits (mm)."""
    xs = at_ease(piece).carry(piece.corners)[:, 0]
    return float(abs(xs).max())


# What a player, person or bot, sees in each tick

Ring = tuple[tuple[float, float], ...]
"""The corners of a closed line, each once, as (x, z) from an animal's centre of mass (mm)."""


@dataclass(frozen=True)
class View:
    """What a player sees. It always shows the present."""

    roll: Roll
    rng: np.random.Generator
    """For a bot's own chance, seeded with the game."""
    _side: Side = field(repr=False)
    _rival: Side = field(repr=False)

    # What stays the same throughout a duel

    @property
    def outlines(self) -> dict[str, Ring]:
        """By animal: its edge, anticlockwise, as it stands in `Pose()`."""
        return {piece.name: _corners(front_outline(piece).exterior) for piece in self._side.pieces}

    @property
    def holes(self) -> dict[str, tuple[Ring, ...]]:
        """By animal: the edge of each hole in it, clockwise."""
        return {piece.name: tuple(map(_corners, front_outline(piece).interiors)) for piece in self._side.pieces}

    @property
    def thicknesses(self) -> dict[str, float]:
        """By animal: from its front to its back (mm)."""
        return {piece.name: float(np.ptp(piece.corners[:, 1])) for piece in self._side.pieces}

    @property
    def friction(self) -> float:
        """Coulomb's coefficient of each touching pair, the table included."""
        return self._side.world.material.friction

    @property
    def spot(self) -> float:
        """The x of the free place for the tower, at y = 0."""
        return self._side.spot

    @property
    def homes(self) -> tuple[tuple[float, float], ...]:
        """The four places where animals can wait clear of the tower, as (x, y)."""
        return tuple(self._side.homes)

    # What changes

    @property
    def seconds(self) -> float:
        return self._side.world.time

    @property
    def poses(self) -> dict[str, Pose]:
        return self._side.poses

    @property
    def rival_poses(self) -> dict[str, Pose]:
        return self._rival.poses

    @property
    def holding(self) -> str | None:
        return self._side.hand.holding

    @property
    def touching(self) -> bool:
        """Whether the animal that is being lowered has arrived."""
        return self._side.hand.touching

    def clearance(self, animal: str) -> float:
        """How far an animal could go straight down before it touches (mm)."""
        return self._side.world.clearance(spelling(str(animal), self.roll.animals, "animal"))

    def touches(self) -> tuple[Touch, ...]:
        """Every point on this side at which the referee would see two things touch, in the tower or not."""
        return self._side.scene().touches

    def ruling(self) -> Ruling:
        """What the referee would say of the tower if it stayed just as it is."""
        return judge(self._side.scene(), self.roll, largest_group=True)


class DuelPlayer(Protocol):
    def command(self, view: View) -> Command: ...


def _corners(ring: LinearRing) -> Ring:
    return tuple(ring.coords)[:-1]  # Shapely repeats the first at the end.
