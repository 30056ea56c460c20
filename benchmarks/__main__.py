"""python -m benchmarks [NAME ...] [--json] [--tosses FOLDER]"""

import argparse
import json
import os
from importlib import import_module
from pathlib import Path

NAMES = [
    "realtime",
    "startup",
    "memory",
    "verdicts",
    "blocks",
    "agreement",
    "structures",
    "piles",
    "questions",
    "tosses",
    "growth",
    "solids",
    "boxes",
    "planner",
    "carved",
    "sculptures",
    "duels",
    "turns",
    "puzzles",
    "study",
    "intervals",
    "mending",
    "dataset",
    "race",
    "envs",
    "window",
    "sharing",
    "assists",
]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure Teeter on this machine.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each benchmark")
    parser.add_argument("--tosses", type=Path, metavar="FOLDER", help="the filmed tosses, which are not bundled")
    arguments = parser.parse_args()
    if "tosses" in arguments.names and not arguments.tosses:
        parser.error("tosses needs --tosses FOLDER. docs/benchmarks.md says where to get them.")
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}. Choose from: {', '.join(NAMES)}")

    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # Figures are for one core.
    for name in arguments.names or [name for name in NAMES if name != "tosses" or arguments.tosses]:
        module = import_module(f"benchmarks.{name}")
        figures = module.measure(arguments.tosses) if name == "tosses" else module.measure()
        if arguments.json:
            print(json.dumps({"benchmark": name, **figures}), flush=True)
        else:
            print(
                f"{name}: {module.__doc__}",
                *(f"  {key:27} {json.dumps(value)}" for key, value in figures.items()),
                sep="\n",
                flush=True,
            )


if __name__ == "__main__":
    main()
