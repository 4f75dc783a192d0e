"""Spreading a long stream of work over the cores, with the results in order."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator
from queue import Empty, Queue
from threading import Thread
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

#: The caller works alone for this much CPU time, as a short job would be over before the other processes were ready.
SOLO_SECONDS = 0.25
_BATCH_ITEMS, _BATCH_BYTES = 64, 1 << 19

_work: Callable[[Any], Any]


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    items: Iterator[Item], size: Callable[[Item], int], worker: Callable[[], Callable[[Item], Result]], jobs: int
) -> Iterator[tuple[Item, Result | None]]:
    """Yield each item with its result, or with None where the caller is to do the work.

    Args:
        size: Gives an item's bytes, which bounds what is held at once.
        worker: Makes the function that each of the `jobs` processes applies. It must be picklable.
    """
    due = None
    for item in items:
        if jobs > 1 and due is not None and time.process_time() >= due:
            yield from _pooled(item, items, size, worker, jobs)
            return
        yield item, None
        due = due or time.process_time() + SOLO_SECONDS  # the first item also loads the code


def _pooled(
    first: Item,
    items: Iterator[Item],
    size: Callable[[Item], int],
    worker: Callable[[], Callable[[Item], Result]],
    jobs: int,
) -> Iterator[tuple[Item, Result | None]]:
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start, initargs=(worker,))
    try:
        # The first job starts the processes. A fork must come before the reading thread, which holds locks.
        running = deque([([first], pool.submit(_apply, [first]))])
        batches = _Batches(items, size)
        while running or not batches.ended:
            if len(running) < 2 * jobs and (batch := batches.take(wait=not running)):
                running.append((batch, pool.submit(_apply, batch)))
            elif running:
                batch, future = running.popleft()
                yield from zip(batch, future.result(), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


class _Batches(Generic[Item]):
    """Reads ahead in a thread, so that results go out while a pipe is quiet."""

    def __init__(self, items: Iterator[Item], size: Callable[[Item], int]) -> None:
        self.ended = False
        self._size = size
        self._queue: Queue[tuple[Item] | BaseException | None] = Queue(_BATCH_ITEMS)
        Thread(target=self._read, args=(items,), daemon=True).start()

    def take(self, *, wait: bool) -> list[Item]:
        """Return the items that have come, up to a batch. With `wait`, none only at the end."""
        batch: list[Item] = []
        held = 0
        while not self.ended and len(batch) < _BATCH_ITEMS and held < _BATCH_BYTES:
            try:
                found = self._queue.get(timeout=None if wait and not batch else 0.002)
            except Empty:
                break
            if isinstance(found, BaseException):
                raise found
            self.ended = found is None
            batch += found or ()
            held += self._size(found[0]) if found else 0
        return batch

    def _read(self, items: Iterator[Item]) -> None:
        try:
            for item in items:
                self._queue.put((item,))
            self._queue.put(None)
        except BaseException as error:  # noqa: BLE001 (raised again by `take`)
            self._queue.put(error)


def _start(worker: Callable[[], Callable[[Any], Any]]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    Thread(target=_exit_with_parent, daemon=True).start()
    _work = worker()


def _exit_with_parent() -> None:
    """A pool's processes would otherwise wait for ever once their parent is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _apply(batch: list[Any]) -> list[Any]:
    return [_work(item) for item in batch]
