"""Sets with a planted flaw, and one with none: who is blamed for three seeds, and what `teeter mend` gains."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tomlkit

import sim
from benchmarks.fixtures.flaws import SETS

SEEDS = (1, 2, 3)
TRIALS = 40


def summary(piece_set, seed):
    folder = piece_set.with_name(f"{piece_set.stem}-{seed}")
    sim.run_study("orders", folder, pieces=piece_set, trials=TRIALS, seed=seed)
    return json.loads((folder / "summary.json").read_text())


def blamed(figures):
    worst = figures["blame"][0]
    return f"{worst['piece']}: {worst['role']}, {worst['rate']:.2f}" if worst["clear"] else None


def mend(piece_set, mended):
    start = time.perf_counter()
    command = [sys.executable, "-m", "sim", "mend", piece_set, "--out", mended, "--json"]
    process = subprocess.run(command, capture_output=True, check=False)
    return json.loads(process.stdout) | {"status": process.returncode, "seconds": round(time.perf_counter() - start)}


def hardest(figures):
    return round(figures["hardest_roll"]["rate"], 2)


def of_set(pieces, folder):
    piece_set = folder / "set.toml"
    mended = folder / "mended.toml"
    piece_set.write_text(tomlkit.dumps({"pieces": pieces}))
    studies = [summary(piece_set, seed) for seed in SEEDS]
    told = mend(piece_set, mended)
    return {
        "blamed": [blamed(figures) for figures in studies],
        **{key: told[key] for key in ("status", "seconds", "piece", "change", "changed")},
        "hardest_as_mend_tells": [told[key] and round(told[key]["hardest"], 2) for key in ("before", "after")],
        "hardest_before": [hardest(figures) for figures in studies],
        "hardest_after": hardest(summary(mended, SEEDS[0])) if mended.exists() else None,
    }


def measure():
    figures = {}
    for name, pieces in SETS.items():
        with tempfile.TemporaryDirectory() as folder:
            figures[name] = of_set(pieces, Path(folder))
    return figures
