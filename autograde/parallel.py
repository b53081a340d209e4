"""Spreading chunks of work over the cores, in order and in bounded memory."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TypeAlias, TypeVar

from autograde.errors import ExamError
from autograde.remedies import Message, Remedy

T = TypeVar("T")
R = TypeVar("R")

# Told the name of a stage, how much of it is done, and its total.
Progress: TypeAlias = Callable[[str, int, int], None]

# Papers in one piece of work. Below two chunks, starting a worker costs more than it saves.
CHUNK = 400
# Within a chunk, each step is taken for so many papers before the next step. The step's code and
# tables then stay in the processor's caches, which saves about a fifth of the time.
BATCH = 50
# Chunks handed out for each worker: enough to keep it busy, and few results to hold in memory.
_CHUNKS_AHEAD = 2
_NEW_OBJECTS_PER_COLLECTION = 50_000


def no_progress(stage: str, done: int, total: int) -> None:
    """Show nothing. This is the default `Progress`."""


def all_cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def collect_garbage_seldom() -> None:
    """Tune a process of ours for work that makes many small objects and few cycles."""
    gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)


def chunked(items: Sequence[T]) -> list[Sequence[T]]:
    """Cut a sequence into pieces of `CHUNK` items. The last may be shorter."""
    return [items[start : start + CHUNK] for start in range(0, len(items), CHUNK)]


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Yield the items in lists of `BATCH`, taking only so many at a time."""
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def in_order(work: Callable[[T], R], chunks: Sequence[T], jobs: int) -> Iterator[R]:
    """Yield the result of `work` on each chunk, in order, using up to `jobs` processes.

    With several jobs, `work`, the chunks and the results must pickle.
    """
    jobs = min(jobs, len(chunks))
    if jobs <= 1:
        yield from map(work, chunks)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(jobs, get_context("spawn"), initializer=_start_worker)
    try:
        submitted = (pool.submit(_work_and_collect, work, chunk) for chunk in chunks)
        waiting = deque(islice(submitted, _CHUNKS_AHEAD * jobs))
        while waiting:
            result = waiting.popleft().result()
            waiting.extend(islice(submitted, 1))
            yield result
    except BrokenProcessPool:
        raise ExamError(
            Message("a worker process stopped, perhaps for want of memory. ", Remedy.ONE_JOB)
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _work_and_collect(work: Callable[[T], R], chunk: T) -> R:
    """Work on a chunk, then free its cycles, which would otherwise pile up over a long job."""
    result = work(chunk)
    gc.collect()
    _freeze_once()
    return result


@cache
def _freeze_once() -> None:
    """Keep what the first chunk left, mostly modules and tables, out of all later collections."""
    gc.freeze()


def _start_worker() -> None:
    collect_garbage_seldom()
    _follow_parent()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed outright."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
