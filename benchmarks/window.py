"""25 s of a duel between two bots, in real time, in a 1280×720 window under Xvfb with software rendering."""

import time

import numpy as np

from sim.duel.side import four_pieces
from sim.window.app import App, Options
from sim.window.duel_screen import DuelScreen, Entry
from sim.window.menus import MainMenu
from sim.window.shell import Shell
from tests.window.xvfb import virtual_screen

SECONDS = 25


def measure():
    app = App(Options(four_pieces(None), 1), MainMenu)
    with virtual_screen():
        shell = Shell(app, (1280, 720))
        shell.frame(0)
        app.show(screen := DuelScreen(app, "match", [Entry("Hard", "hard"), Entry("Medium", "medium")]))
        frames, marks = [], [(time.perf_counter(), 0, screen.duel)]

        def each_frame():
            marks.append((time.perf_counter(), screen.duel.seconds, screen.duel))
            (then, game_then, duel), (now, game_now, _) = marks[-2:]
            if screen.phase == "race" and duel is screen.duel and game_then:
                frames.append((now - then, game_now - game_then))
            if screen.phase == "ruling":
                app.key_down("enter")
            app.closed = sum(frame[0] for frame in frames) > SECONDS

        shell.run(each_frame)
        wall, game = np.array(frames).T
        # At one frame a tick, and with hardly any pixels, what is left is our own work.
        shell = Shell(app := App(app.options, MainMenu), (1280, 720))
        app.resize(1280, 720)
        app.show(screen := DuelScreen(app, "match", [Entry("Hard", "hard"), Entry("Medium", "medium")]))
        own = []
        while screen.phase != "ruling":
            start = time.thread_time()
            app.update(1 / 60)
            shell.renderer.draw(app.picture(), (16, 9))
            own += [time.thread_time() - start] * (screen.phase == "race")
        shell.glass.close()
    return {
        "frames_per_s": round(len(wall) / wall.sum(), 1),
        "game_over_real_time": round(game.sum() / wall.sum(), 3),
        "longest_frame_ms": round(1000 * wall.max()),
        "own_work_ms_per_tick": round(1000 * np.mean(own), 1),
    }
