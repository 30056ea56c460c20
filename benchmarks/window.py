"""25 s of a duel between two bots, in real time, in a 1280×720 window under Xvfb with software rendering."""

import multiprocessing
import os
import time

import numpy as np

from sim.duel.side import four_pieces
from sim.window.app import App, Options
from sim.window.duel_screen import DuelScreen, Entry
from sim.window.menus import MainMenu
from sim.window.shell import Shell
from tests.window.xvfb import virtual_screen

SECONDS = 25


def race(environment):
    """For each frame of the race: wall-clock time, the main thread's time, and game time."""
    os.environ.update(environment)
    app = App(Options(four_pieces(None), 1), MainMenu)
    app.show(screen := DuelScreen(app, "match", [Entry("Hard", "hard"), Entry("Medium", "medium")]))
    frames, marks = [], [np.zeros(3)]

    def each_frame():
        marks.append(np.array([time.perf_counter(), time.thread_time(), screen.duel.seconds]))
        if screen.phase == "race" and marks[-1][2] > 0:
            frames.append(marks[-1] - marks[-2])
        if screen.phase == "ruling":
            app.key_down("enter")
        app.closed = sum(frame[0] for frame in frames) > SECONDS

    Shell(app, (1280, 720), fine=False).run(each_frame)
    return np.array(frames).T


def measure():
    with virtual_screen(), multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        wall, _, game = pool.apply(race, [{}])
        # With this, Mesa takes every call and draws nothing, so what is left is our own work.
        _, own, own_game = pool.apply(race, [{"GALLIUM_NOOP": "1"}])
    return {
        "frames_per_s": round(len(wall) / wall.sum(), 1),
        "game_over_real_time": round(game.sum() / wall.sum(), 3),
        "longest_frame_ms": round(1000 * wall.max()),
        "own_work_ms_per_tick": round(1000 * own.sum() / (60 * own_game.sum()), 1),
    }
