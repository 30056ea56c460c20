"""A duel of two people in the window, as `window` plays it, with a guest on the loopback at a phone's size."""

import io
import json
import multiprocessing
import time

import numpy as np
import psutil
from PIL import Image
from websockets.sync.client import connect

from benchmarks import window
from benchmarks.fixtures.xvfb import keep_a_virtual_screen
from sim.window.games.duel.screen import COLUMN, DuelScreen
from sim.window.server import Server
from sim.window.ui.canvas import SMALL_PAGE

PHONE = (844, 390)
PAGE_WIDTH = SMALL_PAGE[1] * PHONE[0] / PHONE[1]
HINT = (1 - (COLUMN + 28) / PAGE_WIDTH, 216 / SMALL_PAGE[1])
"""A bare spot on the guest's Hint button, which changes colour at each touch. As shares of the picture."""

SECONDS = 30
SETTLED = 8
"""The guest measures from this long after it has joined (s), when the dice have been thrown."""


def joined(link):
    socket = connect(link.replace("http", "ws") + "socket", proxy=None)
    socket.send(json.dumps({"kind": "hello", "size": PHONE}))
    return socket


def playing_guest(link, answers):
    """It decodes each picture, as a browser must, and touches its button about three times a second."""
    socket = joined(link)
    began = time.perf_counter() + SETTLED
    next_touch = began
    touched = None
    delays, sizes = [], []
    while (now := time.perf_counter()) < began + SECONDS - SETTLED:
        data = socket.recv()
        if isinstance(data, str):
            continue
        image = Image.open(io.BytesIO(data))
        colour = np.array(image.getpixel(tuple(np.multiply(HINT, image.size).astype(int).tolist())))
        socket.send(json.dumps({"kind": "seen"}))
        sizes += [len(data)] if now > began else []
        if touched and abs(colour - touched[1]).max() > 60:
            delays.append(time.perf_counter() - touched[0])
            touched = None
        elif not touched and now > next_touch:
            time.sleep(np.random.default_rng(len(delays)).uniform(0, 0.03))  # A finger keeps no time with the pictures.
            touched = (time.perf_counter(), colour)
            socket.send(json.dumps({"kind": "press", "at": HINT, "word": "left"}))
            socket.send(json.dumps({"kind": "lift", "word": "left"}))
            next_touch = now + 0.3
    answers.put(
        {
            "touches": len(delays),
            "median_answer_ms": round(1000 * np.median(delays)),
            "slowest_tenth_ms": round(1000 * np.percentile(delays, 90)),
            "guest_frames_per_s": round(len(sizes) / (SECONDS - SETTLED), 1),
            "megabits_per_s": round(8e-6 * sum(sizes) / (SECONDS - SETTLED), 1),
        }
    )
    socket.close()


def deaf_guest(link, answers):
    """It takes no picture. It does answer pings, or it would be dropped, and so cost nothing."""
    host = psutil.Process().parent()
    with joined(link):
        time.sleep(SETTLED)
        before = host.memory_info().rss
        time.sleep(SECONDS - SETTLED)
        answers.put({"memory_after_over_before": round(host.memory_info().rss / before, 3)})


def with_guest(guest):
    context = multiprocessing.get_context("spawn")
    answers = context.Queue()
    server = Server("127.0.0.1")
    process = context.Process(target=guest, args=(server.link, answers))
    if guest:
        process.start()
        while not server.browsers:
            time.sleep(0.01)
    host = window.figures("herd", lambda app: DuelScreen(app, [window.PERSON] * 2), SECONDS, server)
    server.close()
    return {"host_frames_per_s": host["frames_per_s"], **(answers.get() if guest else {})}


def measure():
    keep_a_virtual_screen()
    return {"alone": with_guest(None), "playing": with_guest(playing_guest), "deaf": with_guest(deaf_guest)}
