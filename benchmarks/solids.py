"""A sculpted animal of 10,000 triangles: its import, a run's start, and four of them simulated and balanced."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sim
from benchmarks.fixtures.sculptures import animal
from benchmarks.realtime import speed


def command_seconds(folder, *arguments):
    environment = os.environ | {"TEETER_CACHE": str(folder / "cache")}
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "sim", *map(str, arguments)], env=environment, check=True, capture_output=True
    )
    return round(time.perf_counter() - start, 2)


def first_step_seconds(folder, piece):
    """Of `teeter run`, with the piece put down and no time to settle."""
    path = folder / "one.toml"
    use = '["zoo.toml"]' if piece == "elephant" else "[]"
    path.write_text(f'use = {use}\npatience = 0\nstep = [{{ place = "{piece}" }}]\n')
    return min(command_seconds(folder, "run", path) for _ in range(3))


def pile(piece_set):
    """Each lies on its side, across the last."""
    steps = [{"place": "elephant", "id": str(number), "lean": 90, "yaw": 90 * number} for number in range(4)]
    return sim.run({"use": [str(piece_set)], "rules": ["standing"], "step": steps})


def measure():
    mesh = animal("elephant")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        mesh.export(folder / "elephant.stl")
        zoo = folder / "zoo.toml"
        importing = ["piece", "import", folder / "elephant.stl", "--solid", "--unit", "mm", "--out", zoo]
        figures = {"triangles": len(mesh.faces), "import_s": command_seconds(folder, *importing)}
        figures["run_solid_s"] = first_step_seconds(folder, "elephant")
        figures["run_cut_out_s"] = first_step_seconds(folder, "tiger")
        result = pile(zoo)
    start = time.perf_counter()
    sim.balance(result.scenario)
    figures["balance_four_s"] = round(time.perf_counter() - start, 2)
    figures["touching_pairs"] = len(result.contacts)
    return figures | {"four_times_real_time": speed(result.scenario, 5)}
