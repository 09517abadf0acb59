"""Sharing work among the cores, in the one way that Windows has too: by starting new processes."""

from __future__ import annotations

import contextlib
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from types import TracebackType
from typing import Any, Self, TypeVar

from tigen.errors import TigenError

T = TypeVar("T")
Progress = Callable[[float], None]

_MOST_WORKERS = 61  # Windows cannot wait for more


def stage(progress: Progress | None, index: int, count: int) -> Progress | None:
    """The progress of one of `count` equal stages, as part of the whole."""
    return progress and (lambda done: progress((index + done) / count))


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Workers:
    """`jobs` processes, started when first needed; None is one a core. With one, all runs in this process."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs = min(jobs or cores(), _MOST_WORKERS)
        self._pool: ProcessPoolExecutor | None = None
        self._strangers = set(multiprocessing.active_children())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._pool is not None:
            if kind is not None:
                for worker in set(multiprocessing.active_children()) - self._strangers:
                    worker.terminate()
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenProcessPool):
            raise TigenError(
                "a worker process ended unexpectedly",
                hint='Try --jobs 1. A script that asks for several jobs must do so under if __name__ == "__main__".',
            ) from error

    def map(
        self, work: Callable[..., T], tasks: Sequence[tuple[Any, ...]], progress: Progress | None = None
    ) -> list[T]:
        """`work(*task)` for each task, with the results in the tasks' order."""
        results: dict[int, T] = {}
        if progress:
            progress(0.0)
        for index, result in self._finish(work, tasks):
            results[index] = result
            if progress:
                progress(len(results) / len(tasks))
        return [results[index] for index in range(len(tasks))]

    def start(self, work: Callable[..., T], *task: Any) -> Callable[[], T]:
        """Begin `work(*task)` while this process does something else. The function that is returned waits for it."""
        if self._jobs == 1 or not _can_be_sent(task):
            return partial(work, *task)
        return self._submit(work, task).result

    def _finish(self, work: Callable[..., T], tasks: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, T]]:
        if self._jobs == 1 or len(tasks) <= 1 or not _can_be_sent(tasks[0]):
            yield from ((index, work(*task)) for index, task in enumerate(tasks))
            return
        futures = {self._submit(work, task): index for index, task in enumerate(tasks)}
        for future in as_completed(futures):
            yield futures[future], future.result()

    def _submit(self, work: Callable[..., T], task: tuple[Any, ...]) -> Future[T]:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(self._jobs, multiprocessing.get_context("spawn"), _begin_work)
        with _interrupts_deferred():
            return self._pool.submit(work, *task)


def _can_be_sent(task: object) -> bool:
    """A user's spec may have a class of its own, which no other process can import."""
    try:
        pickle.dumps(task)
    except (pickle.PicklingError, AttributeError):
        return False
    return True


@contextlib.contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Workers started meanwhile inherit the mask, so Ctrl-C brings no traceback from one that is still importing."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _begin_work() -> None:
    gc.set_threshold(50_000)  # at Python's usual rate, looking for garbage is a sixth of a verification
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
