"""The software that decides how a simulation ends."""

import platform
from collections.abc import Mapping
from functools import cache
from importlib import metadata

from sim.errors import TeeterError

PACKAGES = ("teeter", "pybullet", "numpy", "shapely")


@cache
def versions() -> dict[str, str]:
    packages = {package: metadata.version(package) for package in PACKAGES}
    return {"python": platform.python_version()} | packages


def require_versions(expected: Mapping[str, str]) -> None:
    """On a worker: refuse work from a machine with other packages. Its Python may differ."""
    for package in PACKAGES:
        here = versions()[package]
        if here != expected[package]:
            mend = "Install the same versions everywhere, or results would depend on the worker."
            raise TeeterError(f"a worker has {package} {here}, and this machine has {expected[package]}. {mend}")
