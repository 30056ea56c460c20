"""The next step of the stored solution, from wherever the player has got to."""

from collections.abc import Sequence
from dataclasses import replace

from sim.games.puzzles.game import PuzzleGame
from sim.games.puzzles.puzzle import Puzzle
from sim.games.puzzles.taking_out import drawn_out
from sim.planner.trial import Pile
from sim.play.hints import Advice, Hint, Press
from sim.referee.rules import contact_graph
from sim.scenario.format import Place
from sim.stack.layout import TABLE, Placed, Scene, loose
from sim.stack.silhouette import figure

IN_PLACE = 2.5
"""A piece is where the stored solution has it if it looks the same to within this (mm).
More, and the rest of that solution would often fall. Less, and a piece that rocks would never get there."""

RESTING = 0.3
"""A piece can be put straight down where it rests if it stops no further from there (mm)."""


def next_step(game: PuzzleGame) -> Advice | None:
    """Where to put which piece, which may be in the tray or in hand. None while there is only the verdict to await."""
    puzzle = game.puzzle
    held = game.hand.holding
    if not (held or game.tray or game.to_take_out or game.has_failed):
        return None  # Any solution counts, however unlike the stored one.
    scene = game.world.scene().without(held)
    go_back = Press.UNDO if game.can_undo else Press.AGAIN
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
        return Press.AGAIN if game.has_failed else None
    if to_do[0] not in puzzle.given:
        touching = contact_graph(scene).neighbours(to_do[0]) if to_do[0] != held else ()
        is_clear = not any(placed.id in touching for placed in astray)
        return Hint(_in_basket(game, game.world.placed(to_do[0]))) if is_clear else go_back
    return _placing(game, puzzle.given[to_do[0]], astray, scene) or go_back


def _placing(game: PuzzleGame, wanted: Placed, astray: Sequence[Placed], scene: Scene) -> Hint | None:
    """With the id of the piece to use: the one in hand, or else the highest that is astray, or else a new one."""
    held = [placed for id, placed in game.puzzle.given.items() if id == game.hand.holding]
    highest_first = sorted(astray, key=lambda placed: -placed.pose.z)
    mover = next(placed.id for placed in (*held, *highest_first, *game.tray) if placed.piece == wanted.piece)
    graph = contact_graph(scene)
    heights = {placed.id: placed.pose.z for placed in astray}
    for id in heights.keys() - {mover}:
        is_on_mover = graph.touch(id, mover) and heights[id] > heights[mover]
        if is_on_mover or set(graph.neighbours(id)) - {TABLE, *heights}:
            return None
    rests = next(placed for stage in game.puzzle.stages for placed in stage if placed.id == wanted.id)
    pile = Pile(scene.without(mover).layout, game.material)
    # Where it comes to rest is the surer place, unless it must swing or roll there, or tips another.
    for target, within in ((rests, RESTING), (wanted, 2 * IN_PLACE)):
        if abs(pile.landing(target).pose.z - target.pose.z) <= within:
            return Hint(replace(target, id=mover))
    return None


def _in_basket(game: PuzzleGame, placed: Placed) -> Placed:
    x, _, _ = game.basket
    y = (drawn_out(placed, game.world.layout()) or placed.pose).y
    return replace(placed, pose=placed.pose._replace(x=x, y=y, z=placed.pose.z - placed.bottom))


def _rests_as(placed: Placed, id: str, puzzle: Puzzle) -> bool:
    """Whether it is where the piece of that id rests at some stage of the stored solution."""
    rests = (other for stage in puzzle.stages for other in loose(stage) if other.id == id)
    return any(other.piece == placed.piece and _look_alike(placed, other) for other in rests)


def _look_alike(first: Placed, second: Placed) -> bool:
    """From the front, and in depth. A block that is upside down will do."""
    one = figure(first)
    other = figure(second)
    if max(abs(one.front - other.front), abs(one.back - other.back)) > IN_PLACE:
        return False
    # Areas are compared, not edges: a solid's figure can have a hairline crack between two convex parts.
    return bool(one.shape.buffer(IN_PLACE).covers(other.shape) and other.shape.buffer(IN_PLACE).covers(one.shape))
