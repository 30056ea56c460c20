"""Who does the work: processes on this machine, or a Dask cluster. Either way, answers come back in order."""

import concurrent.futures
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from sim import workers
from sim.errors import TeeterError, needs
from sim.study.trial import versions

AHEAD = 4
"""Batches that are out at one time, for each worker: enough to keep all busy behind a slow one."""

CHANCES = 3
"""Work that takes down its worker this often, all alone, has crashed."""

CONNECTING, NO_WORKERS = 5, 60
"""Patience with a scheduler that does not answer, and with one that has no workers (s)."""

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Batch(NamedTuple, Generic[Item, Answer]):
    do: Callable[[Item], Answer]
    items: Sequence[Item]


class WorkerDiedError(Exception):
    pass


def _work(batch: Batch[Item, Answer], expected: dict[str, str]) -> list[Answer]:
    for package, version in versions().items():
        if package != "python" and version != expected[package]:
            mend = "Install the same versions everywhere, or results would depend on the worker."
            raise TeeterError(f"a worker has {package} {version}, and this machine has {expected[package]}. {mend}")
    return list(map(batch.do, batch.items))


class Local:
    def __init__(self, size: int) -> None:
        self.size, self._pool = size, workers.pool(size)

    def submit(self, batch: Batch[Any, Any]) -> Any:
        with suppress(concurrent.futures.BrokenExecutor):
            return self._pool.submit(_work, batch, versions())

    def wait(self, future: Any) -> Any:
        if future:
            with suppress(concurrent.futures.BrokenExecutor):
                return future.result()
        self.close()
        self._pool = workers.pool(self.size)
        raise WorkerDiedError

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)  # type: ignore[call-arg]


class Cluster:
    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        with needs("cluster", "--scheduler"):
            import distributed

        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # We say what went wrong, in one line.
        self._address, self._tell, self._died = address, tell, distributed.KilledWorker
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECTING, set_as_default=False)
        except Exception as error:
            mend = "Check the address, such as tcp://127.0.0.1:8786, and that `dask scheduler` runs there."
            raise TeeterError(f"cannot reach a scheduler at {address} ({str(error).rstrip('.')}). {mend}") from None
        self.size, self._counted = 1, -float("inf")

    def submit(self, batch: Batch[Any, Any]) -> Any:
        with suppress(Exception):  # Waiting for it will tell.
            return self._client.submit(_work, batch, versions(), pure=False)

    def wait(self, future: Any) -> Any:
        idle = 0
        try:
            while idle < NO_WORKERS:
                if time.monotonic() > self._counted + 1:
                    threads = sum(self._client.sync(self._client.scheduler.ncores, callback_timeout=30).values())
                    self.size, self._counted, idle = max(1, threads), time.monotonic(), 0 if threads else idle + 1
                    if idle == 2:
                        self._tell(f"Waiting for a worker. Start one with: dask worker {self._address}")
                with suppress(TimeoutError):
                    return future.result(timeout=1)
        except self._died:
            raise WorkerDiedError from None
        except TeeterError:
            raise
        except Exception as error:
            mend = "Check that it still runs, and that it and its workers have Teeter. Then run the same command."
            raise TeeterError(f"the cluster at {self._address} failed ({error!s:.200}). {mend}") from None
        raise TeeterError(f"the scheduler has no workers. Start one with `dask worker {self._address}`, and try again.")

    def close(self) -> None:
        with suppress(Exception):  # It may be gone already.
            self._client.close(timeout=CONNECTING)


Crew = Local | Cluster


def in_order(crew: Crew, batches: Iterator[Batch[Item, Answer]]) -> Iterator[list[tuple[Item, Answer | None]]]:
    """Each batch's items with their answers: None for one that crashes its worker. Batches are taken only as needed."""
    out: deque[tuple[Batch[Item, Answer], Any]] = deque()
    while True:
        while len(out) < AHEAD * crew.size and (batch := next(batches, None)):
            out.append((batch, crew.submit(batch)))
        if not out:
            return
        batch, future = out.popleft()
        try:
            answers = crew.wait(future)
        except WorkerDiedError:
            # Any of those that were out may be to blame, or none.
            others, out = [other for other, _ in out], deque()
            answers = [_alone(crew, Batch(batch.do, [item])) for item in batch.items]
            out.extend((other, crew.submit(other)) for other in others)
        yield list(zip(batch.items, answers, strict=True))


def _alone(crew: Crew, batch: Batch[Item, Answer]) -> Answer | None:
    for _ in range(CHANCES):
        with suppress(WorkerDiedError):
            answers: list[Answer] = crew.wait(crew.submit(batch))
            return answers[0]
    return None
