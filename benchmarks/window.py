"""Duels and a tall pile in real time, in a 1280×720 window under Xvfb with software rendering: 15 s of each."""

import time
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.fixtures.xvfb import virtual_screen
from sim.games.duel.side import four_pieces
from sim.games.turns.bot import LEVELS, TurnsBot
from sim.games.turns.game import Phase as Turn
from sim.physics.settings import TICK
from sim.play.table import Command
from sim.window.app import App
from sim.window.events import Events
from sim.window.games.duel.screen import DuelScreen, Phase
from sim.window.games.turns import TurnsScreen
from sim.window.menus.main import MainMenu
from sim.window.preferences import PERSON, Competitor, Options
from sim.window.shell import Shell

SECONDS = 15
PILE = 15


class Times(NamedTuple):
    """Of each frame, in seconds."""

    wall: np.ndarray
    main_thread: np.ndarray
    all_threads: np.ndarray
    game: np.ndarray


def wave_an_animal(app, screen, seconds):
    """As a person who takes one, and moves it up and down while turning it."""
    (person,) = screen.controls.people
    if not person.busy:
        Events(app).key_down("space")
    rising = int(seconds * 1.5) % 2 == 0
    app.devices.keys = {"q", "w" if rising else "s"}


def play(left):
    app = App(Options(four_pieces(None), 1), MainMenu)
    screen = DuelScreen(app, [Competitor(name="Left", plays=left), Competitor(name="Right", plays="hard")])
    app.show(screen)
    frames = []
    clocks = np.zeros(4)
    played = 0

    def each_frame():
        nonlocal clocks, played
        app.paused = False  # With no window manager, the window starts without focus.
        before = clocks
        clocks = np.array([time.perf_counter(), time.thread_time(), time.process_time(), screen.duel.seconds])
        if screen.pace and screen.duel.seconds > 0:
            wall, *_ = frame = clocks - before
            frames.append(frame)
            played += wall
            if left == PERSON:
                wave_an_animal(app, screen, screen.duel.seconds)
        if screen.phase is Phase.RULING:
            Events(app).key_down("enter")
        if played > SECONDS:
            app.quit()

    Shell(app, (1280, 720), antialias=False).run(each_frame)
    return Times(*np.transpose(frames))


def play_without_pixels(left):
    """Every call is made, but with one triangle and no pixels: what is left is our work, not Mesa's."""
    from pyglet import gl, window

    draw = gl.glDrawElements
    set_viewport = gl.glViewport
    with (
        patch.object(gl, "glDrawElements", lambda mode, _, *rest: draw(mode, 3, *rest)),
        patch.object(gl, "glViewport", lambda *_: set_viewport(0, 0, 1, 1)),
        patch.object(gl, "glBlitFramebuffer", lambda *_: None),
        patch.object(window.Window, "flip", lambda _: None),
    ):
        return play(left)


def figures(left):
    whole = play(left)
    own = play_without_pixels(left)
    ticks = own.game.sum() / TICK
    return {
        "frames_per_s": round(len(whole.wall) / whole.wall.sum(), 1),
        "game_over_real_time": round(whole.game.sum() / whole.wall.sum(), 3),
        "longest_frame_ms": round(1000 * whole.wall.max()),
        "processor_ms_per_frame": round(1000 * whole.all_threads.mean(), 1),
        "own_work_ms_per_tick": round(1000 * own.main_thread.sum() / ticks, 1),
    }


def with_a_tall_pile(app):
    """A game for one person, in which `hard` has made the moves so far. It tries until a pile gets so far."""
    while True:
        screen = TurnsScreen.dealt(app, [Competitor(name="Player")])
        game = screen.game
        bot = TurnsBot(LEVELS["hard"], np.random.default_rng(1))
        while game.report.to_come:
            if game.phase is Turn.WAITING and len(game.pile) == PILE:
                return screen
            game.tick(bot.command(game) if game.phase in (Turn.WAITING, Turn.CARRYING) else Command())


def pile_figures():
    app = App(Options.of_set(Path("herd"), 1), MainMenu)
    screen = with_a_tall_pile(app)
    app.show(screen)
    clocks = []

    def each_frame():
        app.paused = False
        clocks.append((time.perf_counter(), screen.game.world.time))
        wave_an_animal(app, screen, screen.game.world.time)
        if clocks[-1][0] - clocks[0][0] > SECONDS:
            app.quit()

    Shell(app, (1280, 720), antialias=False).run(each_frame)
    wall, game = np.diff(clocks, axis=0).T
    return {
        "animals": len(screen.game.pile),
        "frames_per_s": round(len(wall) / wall.sum(), 1),
        "game_over_real_time": round(game.sum() / wall.sum(), 3),
        "longest_frame_ms": round(1000 * wall.max()),
    }


def measure():
    with virtual_screen():
        return {"person_and_bot": figures(PERSON), "two_bots": figures("medium"), "pile": pile_figures()}
