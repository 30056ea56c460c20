"""Small pictures of saved games and scenarios. Another process paints them, for a file may be slow to open."""

import time
from pathlib import Path
from typing import assert_never

from PIL import Image, ImageDraw

from sim.draw.painter import ANGLED, FRONT, shade
from sim.draw.sprites import portrait
from sim.errors import TeeterError
from sim.files.catalogue import kind_of
from sim.files.records import is_record
from sim.files.writing import encoded
from sim.games.duel.record import DuelRecord
from sim.games.registry import load_record
from sim.games.turns.record import TurnsRecord, last_pile
from sim.physics.world import World
from sim.pieces.animals import animal
from sim.pieces.piece import all_flat
from sim.play.record import pose_at
from sim.race.record import RaceRecord
from sim.race.rules import COLOURS, State
from sim.race.runner import play_scenario
from sim.scenario.runner import play
from sim.scenario.scenario import load
from sim.stack.layout import Layout, Placed
from sim.window.render.jungle.cut_outs import SHIRTS, cut_out
from sim.window.render.jungle.ground import GRASS, SQUARE
from sim.window.render.jungle.places import square_centre
from sim.window.ui.gallery import Thumbnail

SIZE = (540, 450)
"""In pixels. It is shrunk to fit."""

LONGEST_WORK = 3.0
"""A scenario is shown as far as it has got in this much of the processor's time (s), for others are waiting."""


def thumbnail(path: Path) -> Thumbnail:
    """Of how it ends."""
    try:
        if not is_record(path):
            return _of_race(play_scenario(path).game.state) if kind_of(path) == "race" else _of_scenario(path)
        match record := load_record(path):
            case DuelRecord():
                return _of_duels(record)
            case RaceRecord():
                return _of_race(record.games[0].replay().state)
            case TurnsRecord():
                game = record.games[0]
                return Thumbnail(_paint_layout(last_pile(game, record.by_name())), game.score)
            case _:
                assert_never(record)
    except TeeterError:
        return Thumbnail(is_faulty=True)


def _of_scenario(path: Path) -> Thumbnail:
    scenario = load(path)
    if not scenario.steps:
        return Thumbnail(_paint_layout(scenario.start))
    with World(scenario.material) as world:
        deadline = time.process_time() + LONGEST_WORK
        for _ in play(scenario, world):
            if time.process_time() > deadline:
                break
        return Thumbnail(_paint_layout(tuple(world.placed(id) for id in world.ids)))


def _of_duels(record: DuelRecord) -> Thumbnail:
    """The side that called Stop in the first game's last duel."""
    if not (record.outcomes and record.outcomes[0].duels):
        return Thumbnail()
    outcome = record.outcomes[0]
    duel = outcome.duels[-1]
    tracks = duel.tracks[duel.seats.index(duel.caller) if duel.caller in duel.seats else 0]
    layout = tuple(Placed(piece.name, piece, pose_at(tracks[piece.name], duel.seconds)) for piece in record.cut())
    winners = " & ".join(outcome.players[seat] for seat in outcome.winners)
    score = ":".join(map(str, sorted(outcome.wins, reverse=True)))
    return Thumbnail(_paint_layout(layout), f"{winners} {score}".strip())


def _of_race(state: State) -> Thumbnail:
    image = Image.new("RGBA", SIZE)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, *SIZE), 50, GRASS)

    def place(square: int) -> tuple[int, int]:
        centre = 1.1 * square_centre(square, state.squares)
        return round(image.width / 2 + centre.real), round(image.height / 2 - centre.imag)

    rims = dict(zip(state.homes, SHIRTS, strict=False))
    for square in range(state.squares):
        pen.circle(place(square), min(32, 600 / state.squares), SQUARE, rims.get(square), 10)
    figures = [(cut_out("monkey", seat), square) for seat, team in enumerate(state.monkeys) for square in team]
    if state.tiger is not None:
        figures.append((animal("tiger"), state.tiger))
    for piece, square in figures:
        x, y = place(square)
        image.alpha_composite(portrait(piece, 120), (x - 60, y - 64))
    if state.winner is None:
        return Thumbnail(_png(image))
    image.alpha_composite(portrait(cut_out("monkey", state.winner), 220), (160, 115))
    return Thumbnail(_png(image), f"{COLOURS[state.winner]} wins")


def _paint_layout(layout: Layout) -> bytes:
    """What has fallen off the table is left out."""
    layout = tuple(placed for placed in layout if placed.pose.z >= 0)
    if not layout:
        return b""
    view = ANGLED if not all_flat(placed.piece for placed in layout) else FRONT
    shaded = shade(layout, view, SIZE[0] - 20, line_width=3).image
    shaded.thumbnail(SIZE)
    image = Image.new("RGBA", SIZE)
    image.paste(shaded, ((image.width - shaded.width) // 2, (image.height - shaded.height) // 2))
    return _png(image)


def _png(image: Image.Image) -> bytes:
    return encoded(image, "png", compress_level=1)
