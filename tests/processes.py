"""Other processes for tests to start, wait for and kill."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import pytest

import sim
from sim.jobs import pools


def until(condition):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(sim.TeeterError, OSError, ValueError):
            if found := condition():
                return found
        time.sleep(0.02)
    pytest.fail("It never happened.")


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, start_new_session=True, **quiet | options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def cluster(folder, workers, threads=1):
    """On this machine alone. It gives the scheduler's address, and the workers' processes."""
    from distributed import Client

    file = folder / "scheduler.json"
    local = ("--host", "127.0.0.1", "--no-dashboard")
    with ExitStack() as stack:
        scheduler = ("distributed.cli.dask_scheduler", "--port", 0, "--dashboard-address", "127.0.0.1:0")
        stack.enter_context(started(*scheduler, "--scheduler-file", file, *local))
        address = until(lambda: json.loads(file.read_text())["address"])
        worker = ("distributed.cli.dask_worker", address, "--nthreads", threads, "--no-nanny", *local)
        processes = [stack.enter_context(started(*worker, cwd=folder)) for _ in range(workers)]
        with Client(address) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address, processes


def kill_every_worker(monkeypatch):
    """From now on, each job in the background takes its process down."""
    submit = pools._submit
    monkeypatch.setattr(pools, "_submit", lambda _: submit(partial(os._exit, 1)))
