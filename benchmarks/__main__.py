"""python -m benchmarks [NAME ...] [--json]"""

import argparse
import json
import os
from importlib import import_module

NAMES = [
    "realtime",
    "startup",
    "memory",
    "verdicts",
    "blocks",
    "agreement",
    "piles",
    "growth",
    "solids",
    "planner",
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
    "assists",
]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure Teeter on this machine.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each benchmark")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}. Choose from: {', '.join(NAMES)}")

    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # Figures are for one core.
    for name in arguments.names or NAMES:
        module = import_module(f"benchmarks.{name}")
        figures = module.measure()
        if arguments.json:
            print(json.dumps({"benchmark": name, **figures}), flush=True)
        else:
            print(
                f"{name}: {module.__doc__}",
                *(f"  {key:28}{json.dumps(value)}" for key, value in figures.items()),
                sep="\n",
                flush=True,
            )


if __name__ == "__main__":
    main()
