import os
import subprocess
import sys
from ctypes.util import find_library

import numpy as np
import pytest
from PIL import Image

from tests.cli.test_duel import SAMPLE

needs_egl = pytest.mark.skipif(not find_library("EGL"), reason="needs libEGL to draw without a display")


def without_display(*arguments):
    environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    command = [sys.executable, "-m", "sim", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=200)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("arguments", [[], ["view", "first-tower"]])
def test_no_display_says_what_to_install_and_what_works(arguments):
    done = without_display(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "libgl1" in done.stderr
    assert "teeter run" in done.stderr
    assert "Traceback" not in done.stderr


@needs_egl
def test_a_png_shows_the_tower_from_the_tiger_up(tmp_path):
    assert without_display("view", "first-tower", "--out", tmp_path / "t.png").returncode == 0
    red, green, blue = np.asarray(Image.open(tmp_path / "t.png"), int).transpose(2, 0, 1)
    purple, orange = np.nonzero((blue > red + 20) & (red > green + 20)), np.nonzero((red > 220) & (red > blue + 170))
    assert red.shape == (720, 1280)
    assert len(purple[0]) > 3000
    assert np.median(orange[0]) > purple[0].max()


@needs_egl
def test_a_gif_of_a_record(tmp_path):
    assert without_display("view", SAMPLE, "--out", tmp_path / "g.gif", "--at", 1, "--size", "320x180").returncode == 0
    with Image.open(tmp_path / "g.gif") as film:
        assert (film.size, film.n_frames > 15) == ((320, 180), True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["--out", "t.jpg"], ".png, .gif or .mp4"), (["--out", "t.png", "--size", "big"], "1280x720")],
)
def test_bad_arguments(teeter, arguments, words):
    status, _, err = teeter("view", "first-tower", *arguments)
    assert status == 2
    assert words in err
