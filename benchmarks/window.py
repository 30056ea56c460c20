"""Each game in real time, in a 1280×720 window under Xvfb with software rendering: 12 s of each."""

import time
from pathlib import Path

import numpy as np

from benchmarks.fixtures.xvfb import keep_a_virtual_screen
from sim.files.catalogue import locate
from sim.games.puzzles.collection import entry
from sim.games.puzzles.puzzle import open_puzzle
from sim.games.turns.bot import LEVELS, TurnsBot
from sim.games.turns.game import Phase as Turn
from sim.physics.moves import finish
from sim.play.table import Command
from sim.window.app import App
from sim.window.events import Events
from sim.window.games.duel.screen import DuelScreen, Phase
from sim.window.games.puzzles.gallery import puzzle_screen
from sim.window.games.race.screen import RaceScreen
from sim.window.games.turns.challenges import ClimbScreen
from sim.window.games.turns.screen import TurnsScreen
from sim.window.menus.main import MainMenu
from sim.window.preferences import Competitor, Options
from sim.window.shell import Shell

SECONDS = 12
PILE = 15
PERSON = Competitor(name="Player")


def bot(level):
    return Competitor(name=level, plays=level)


def wave_an_animal(app, seconds):
    """As a person who takes one, and moves it up and down while turning it."""
    if app.screen.controls.people and not app.screen.controls.people[0].busy:
        Events(app).key_down("space")
    app.devices.keys = {"q", "w" if int(seconds * 1.5) % 2 == 0 else "s"}
    if getattr(app.screen, "phase", None) is Phase.RULING:
        Events(app).key_down("enter")


def with_a_tall_pile(app):
    """A game for one person, in which `hard` has made the moves so far. It tries until a pile gets so far."""
    while True:
        screen = TurnsScreen.dealt(app, [PERSON])
        game = screen.game
        player = TurnsBot(LEVELS["hard"], np.random.default_rng(1))
        while game.report.to_come:
            if game.phase is Turn.WAITING and len(game.pile) == PILE:
                return screen
            game.tick(player.command(game) if game.is_in_hand else Command())


def by_the_river(app):
    path = locate("03-dry-feet")
    return puzzle_screen(app, entry(path), finish(open_puzzle(path)))


GAMES = {
    "duel": ("herd", lambda app: DuelScreen(app, [PERSON, bot("hard")])),
    "duel_of_bots": ("herd", lambda app: DuelScreen(app, [bot("medium"), bot("hard")])),
    "carved_duel": ("carved", lambda app: DuelScreen(app, [PERSON, bot("hard")])),
    "turns_of_bots": ("herd", lambda app: TurnsScreen.dealt(app, [bot("medium"), bot("hard")])),
    "climb": ("herd", ClimbScreen),
    "river": ("herd", by_the_river),
    "race": ("herd", lambda app: RaceScreen(app, ["greedy", "strong"])),
    "pile": ("herd", with_a_tall_pile),
}


def figures(pieces, make, seconds=SECONDS, server=None):
    """The game is opened after two seconds of the main menu. The frame in which that happens is timed apart."""
    app = App(Options.of_set(Path(pieces), 1), MainMenu)
    app.server = server
    ready = make(app) if make in (with_a_tall_pile, by_the_river) else None
    began = time.perf_counter()
    clocks = []

    def each_frame():
        app.paused = False  # With no window manager, the window starts without focus.
        now = time.perf_counter()
        if now < began + 2:
            return
        clocks.append((now, getattr(app.screen, "ticks", 0), app.screen.pace))
        if len(clocks) == 1:
            app.show(counting_ticks(ready or make(app)))
        wave_an_animal(app, now)
        if now > began + 2 + seconds:
            app.quit()

    Shell(app, (1280, 720), antialias=False).run(each_frame)
    wall, ticks, _ = np.diff(clocks, axis=0).T
    is_running = np.array(clocks)[1:, 2] > 0
    return {
        "frames_per_s": round(len(wall[2:]) / wall[2:].sum().item(), 1),
        "game_over_real_time": round(ticks[is_running].sum() / 60 / wall[is_running].sum(), 2) if ticks.any() else None,
        "longest_frame_ms": round(1000 * wall[2:].max()),
        "opening_ms": round(1000 * wall[:2].sum()),
    }


def counting_ticks(screen):
    tick = screen.tick
    screen.ticks = 0

    def count():
        screen.ticks += 1
        tick()

    screen.tick = count
    return screen


def measure():
    keep_a_virtual_screen()
    return {name: figures(*game) for name, game in GAMES.items()}
