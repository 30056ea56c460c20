"""`teeter --help` beside a Python that does nothing; medians of 11."""

import statistics
import subprocess
import sys
import timeit


def seconds(*arguments):
    def call():
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    return statistics.median(timeit.repeat(call, number=1, repeat=11))


def measure():
    helping, idle = seconds("-m", "sim", "--help"), seconds("-c", "")
    return {"help_s": round(helping, 3), "times_bare_python": round(helping / idle, 1)}
