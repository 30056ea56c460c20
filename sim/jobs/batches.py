"""Any work in batches, on this machine's processes or on a Dask cluster. Either way, results come back in order."""

import logging
import math
import platform
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any, Generic, NamedTuple, TypeVar

from sim.errors import TeeterError, needs
from sim.jobs.pools import cores, pool

# The software that decides how a simulation ends

PACKAGES = ("teeter", "pybullet", "numpy", "shapely")


@cache
def versions() -> dict[str, str]:
    packages = {package: metadata.version(package) for package in PACKAGES}
    return {"python": platform.python_version()} | packages


# Workers

MOST_WORKERS = 1024

AHEAD = 4
"""Batches that are out at one time, for each worker: enough to keep all busy behind a slow one."""

CHANCES = 3
"""Work that takes down its worker this often, all alone, has crashed."""

CONNECTING = 5
"""Patience with a scheduler that does not answer at first (s)."""

REPLYING = 30
"""Patience with one that has answered before, and may be busy (s)."""

POLL = 1
"""A cluster's workers are counted this often (s)."""

EMPTY_POLLS_TO_TELL = 2
EMPTY_POLLS_TO_GIVE_UP = 60
"""Counts in a row that find no worker, before the user is told, and before the run ends."""

Progress = Callable[[str, int, int], None]
"""Is told what is going on, how much of it is done, and how much there is at most."""

Item = TypeVar("Item")
Output = TypeVar("Output")


class Batch(NamedTuple, Generic[Item, Output]):
    """A function to call with each of the items. All of it must pickle."""

    function: Callable[[Item], Output]
    items: Sequence[Item]


class WorkerDiedError(Exception):
    pass


def _work(batch: Batch[Item, Output], expected: dict[str, str]) -> list[Output]:
    """A worker refuses work from a machine with other versions of the packages. Its Python may differ."""
    for package in PACKAGES:
        here = versions()[package]
        if here != expected[package]:
            advice = "Install the same versions everywhere, or results would depend on the worker."
            raise TeeterError(f"a worker has {package} {here}, and this machine has {expected[package]}. {advice}")
    return [batch.function(item) for item in batch.items]


class Local:
    """Processes on this machine."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._pool = pool(size)

    def submit(self, batch: Batch[Any, Any]) -> Future[Any] | None:
        try:
            return self._pool.submit(_work, batch, versions())
        except BrokenExecutor:
            return None  # Waiting for it will tell.

    def wait(self, future: Future[Any] | None) -> Any:
        if future:
            with suppress(BrokenExecutor):
                return future.result()
        # One death breaks the whole pool.
        self.close()
        self._pool = pool(self.size)
        raise WorkerDiedError

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)  # type: ignore[call-arg]


class Cluster:
    """The workers of a Dask scheduler. They may come and go."""

    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        with needs("cluster", "--scheduler"):
            import distributed

        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # We say what went wrong, in one line.
        self.size = 1
        self._address = address
        self._worker_command = f"dask worker {address} --nworkers -1 --nthreads 1"
        """A process for each core. Python's threads would share one."""
        self._tell = tell
        self._killed_worker = distributed.KilledWorker
        self._counted_at = -math.inf
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECTING, set_as_default=False)
        except Exception as error:
            advice = "Check the address, such as tcp://127.0.0.1:8786, and that `dask scheduler` runs there."
            raise TeeterError(f"cannot reach a scheduler at {address} ({str(error).rstrip('.')}). {advice}") from None

    def submit(self, batch: Batch[Any, Any]) -> Any:
        try:
            return self._client.submit(_work, batch, versions(), pure=False)
        except Exception:
            return None  # Waiting for it will tell.

    def wait(self, future: Any) -> Any:
        try:
            return self._poll(future)
        except self._killed_worker:
            raise WorkerDiedError from None
        except TeeterError:
            raise
        except Exception as error:
            advice = "Check that it still runs, and that it and its workers have Teeter. Then run the same command."
            raise TeeterError(f"the cluster at {self._address} failed ({error!s:.200}). {advice}") from None

    def close(self) -> None:
        with suppress(Exception):  # It may be gone already.
            self._client.close(timeout=CONNECTING)

    def _poll(self, future: Any) -> Any:
        """Wait for as long as there are workers."""
        empty_polls = 0
        while empty_polls < EMPTY_POLLS_TO_GIVE_UP:
            if time.monotonic() > self._counted_at + POLL:
                threads = self._count_threads()
                self.size = max(1, threads)
                empty_polls = 0 if threads else empty_polls + 1
                if empty_polls == EMPTY_POLLS_TO_TELL:
                    self._tell(f"Waiting for a worker. On each machine, run: {self._worker_command}")
            with suppress(TimeoutError):
                return future.result(timeout=POLL)
        raise TeeterError(f"the scheduler has no workers. Run `{self._worker_command}`, and try again.")

    def _count_threads(self) -> int:
        by_worker: dict[str, int] = self._client.sync(self._client.scheduler.ncores, callback_timeout=REPLYING)
        self._counted_at = time.monotonic()
        return sum(by_worker.values())


Workers = Local | Cluster


def check_choice(count: int | None, scheduler: str | None) -> None:
    """Of the user's options. It starts nothing."""
    if count is not None and (scheduler or not 1 <= count <= MOST_WORKERS):
        raise TeeterError(f"give either 1 to {MOST_WORKERS} workers, or a scheduler, which has its own.")


def start(count: int | None, scheduler: str | None, tell: Callable[[str], None]) -> Workers:
    """By default, one process a core. Close them when the work is done."""
    return Cluster(scheduler, tell) if scheduler else Local(count or cores())


def in_order(workers: Workers, batches: Iterator[Batch[Item, Output]]) -> Iterator[list[tuple[Item, Output | None]]]:
    """Each batch's items with their outputs: None for one that crashes its worker. Batches are taken only as needed."""
    pending: deque[tuple[Batch[Item, Output], Any]] = deque()
    while True:
        while len(pending) < AHEAD * workers.size and (fresh := next(batches, None)):
            pending.append((fresh, workers.submit(fresh)))
        if not pending:
            return
        batch, future = pending.popleft()
        try:
            outputs = workers.wait(future)
        except WorkerDiedError:
            # Any batch that was out may be to blame, or none. So try these items one by one, and send the rest again.
            outputs = [_alone(workers, batch.function, item) for item in batch.items]
            pending = deque((other, workers.submit(other)) for other, _ in pending)
        yield list(zip(batch.items, outputs, strict=True))


def _alone(workers: Workers, function: Callable[[Item], Output], item: Item) -> Output | None:
    for _ in range(CHANCES):
        with suppress(WorkerDiedError):
            outputs: list[Output] = workers.wait(workers.submit(Batch(function, [item])))
            return outputs[0]
    return None
