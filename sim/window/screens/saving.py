"""Where screens save what was played."""

from pathlib import Path


def free_path(stem: str, suffix: str) -> Path:
    """A file name in the working folder that overwrites nothing, such as game-1.teeter."""
    number = 1
    while Path(f"{stem}-{number}{suffix}").exists():
        number += 1
    return Path(f"{stem}-{number}{suffix}")
