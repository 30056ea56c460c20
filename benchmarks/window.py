"""Duels in real time, in a 1280×720 window under Xvfb with software rendering: 15 s of racing each."""

import time
from unittest.mock import patch

import numpy as np

from sim.games.duel.side import four_pieces
from sim.window.app import App, Options
from sim.window.screens.duel import PERSON, DuelScreen, Entry, Phase
from sim.window.screens.main_menu import MainMenu
from sim.window.shell import Shell
from tests.window.xvfb import virtual_screen

SECONDS = 15


def race(left):
    """For each frame of the race: wall-clock time, the main thread's time, and game time."""
    app = App(Options(four_pieces(None), 1), MainMenu)
    app.show(screen := DuelScreen(app, "match", [Entry("Left", left), Entry("Right", "hard")]))
    frames, marks, played = [], [np.zeros(3)], 0

    def each_frame():
        nonlocal played
        app.paused = False  # With no window manager, the window starts without focus.
        marks.append(np.array([time.perf_counter(), time.thread_time(), screen.duel.seconds]))
        if screen.phase in (Phase.BUILDING, Phase.INSPECTION) and marks[-1][2] > 0:
            frames.append(marks[-1] - marks[-2])
            played += frames[-1][0]
            if left == PERSON:  # Takes an animal, and waves it up and down, turning.
                if not screen.controls.people[0].busy:
                    app.key_down("space")
                app.devices.keys = {"q", "ws"[int(screen.duel.seconds * 1.5) % 2]}
        if screen.phase is Phase.RULING:
            app.key_down("enter")
        app.closed = played > SECONDS

    Shell(app, (1280, 720), antialias=False).run(each_frame)
    return np.array(frames).T


def figures(left):
    wall, _, game = race(left)
    from pyglet import gl, window

    # Make every call again, but with one triangle and no pixels: what is left is our work, not Mesa's.
    draw, view = gl.glDrawElements, gl.glViewport
    with (
        patch.object(gl, "glDrawElements", lambda mode, _, *rest: draw(mode, 3, *rest)),
        patch.object(gl, "glViewport", lambda *_: view(0, 0, 1, 1)),
        patch.object(gl, "glBlitFramebuffer", lambda *_: None),
        patch.object(window.Window, "flip", lambda _: None),
    ):
        _, own, own_game = race(left)
    return {
        "frames_per_s": round(len(wall) / wall.sum(), 1),
        "game_over_real_time": round(game.sum() / wall.sum(), 3),
        "longest_frame_ms": round(1000 * wall.max()),
        "own_work_ms_per_tick": round(1000 * own.sum() / (60 * own_game.sum()), 1),
    }


def measure():
    with virtual_screen():
        return {"person_and_bot": figures(PERSON), "two_bots": figures("medium")}
