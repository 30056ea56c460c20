"""The next step of the stored solution, from wherever the player has got to."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from sim.games.assists.silhouette import figure
from sim.games.puzzles.game import Game
from sim.games.puzzles.puzzle import Puzzle
from sim.physics.world import World
from sim.referee.rules import contact_graph
from sim.scenario.format import Place
from sim.stack.layout import TABLE, Layout, Placed, Scene, loose

IN_PLACE = 2.5
"""A piece is where the stored solution has it if it looks the same to within this (mm).
More, and the rest of that solution would often fall. Less, and a piece that rocks would never get there."""


class GoBack(Enum):
    """When the stored solution cannot go on from here."""

    UNDO = auto()
    AGAIN = auto()


def next_step(game: Game) -> Placed | GoBack | None:
    """Where to put which piece, which may be in the tray or in hand. None while there is only the verdict to await."""
    puzzle = game.puzzle
    held = game.sandbox.hand.holding
    scene = game.world.scene().without(held)
    go_back = GoBack.UNDO if game.sandbox.can_undo else GoBack.AGAIN
    on_table = {placed.id: placed for placed in scene.layout}
    if not all(
        placed.id in on_table and _rests_as(on_table[placed.id], placed.id, puzzle) for placed in puzzle.to_leave
    ):
        return go_back

    astray = [placed for placed in scene.layout if placed.id in puzzle.given]
    to_do: list[str] = []
    for move in puzzle.moves:
        if not isinstance(move, Place):
            to_do += [move.remove] if move.remove in game.to_take_out else []
        elif done := next((placed for placed in astray if _rests_as(placed, move.piece_id, puzzle)), None):
            astray.remove(done)
        else:
            to_do.append(move.piece_id)
    if not to_do:
        return GoBack.AGAIN if game.has_failed else None
    if to_do[0] not in puzzle.given:
        return _in_basket(game, game.world.placed(to_do[0]))
    return _placing(game, puzzle.given[to_do[0]], astray, scene) or go_back


def _placing(game: Game, wanted: Placed, astray: Sequence[Placed], scene: Scene) -> Placed | None:
    """With the id of the piece to use: the one in hand, or else the highest that is astray, or else a new one."""
    held = [placed for id, placed in game.puzzle.given.items() if id == game.sandbox.hand.holding]
    highest_first = sorted(astray, key=lambda placed: -placed.pose.z)
    mover = next(placed.id for placed in (*held, *highest_first, *game.tray) if placed.piece == wanted.piece)
    graph = contact_graph(scene)
    heights = {placed.id: placed.pose.z for placed in astray}
    for id in heights.keys() - {mover}:
        is_on_mover = graph.touch(id, mover) and heights[id] > heights[mover]
        if is_on_mover or set(graph.neighbours(id)) - {TABLE, *heights}:
            return None
    target = replace(wanted, id=mover)
    return target if _can_land(target, scene.without(mover).layout, game) else None


def _can_land(target: Placed, layout: Layout, game: Game) -> bool:
    """Whether it would stop there, as it comes straight down."""
    with World(game.world.material) as world:
        for placed in layout:
            world.add(placed)
        return abs(world.from_above(target.piece, target.pose).z - target.pose.z) <= 2 * IN_PLACE


def _in_basket(game: Game, placed: Placed) -> Placed:
    as_set_out = game.puzzle.start_of(placed.id)
    return replace(placed, pose=as_set_out.pose._replace(x=game.basket_x, z=as_set_out.pose.z - as_set_out.bottom))


def _rests_as(placed: Placed, id: str, puzzle: Puzzle) -> bool:
    """Whether it is where the piece of that id rests at some stage of the stored solution."""
    rests = (other for stage in puzzle.stages for other in loose(stage) if other.id == id)
    return any(other.piece == placed.piece and _look_alike(placed, other) for other in rests)


def _look_alike(first: Placed, second: Placed) -> bool:
    """From the front, and in depth. A block that is upside down will do."""
    one = figure(first)
    other = figure(second)
    gaps = (one.shape.hausdorff_distance(other.shape), one.front - other.front, one.back - other.back)
    return bool(max(map(abs, gaps)) <= IN_PLACE)
