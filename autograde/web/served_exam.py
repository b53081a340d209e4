"""One exam, shared among the service's threads.

Readers borrow connections. Students' writes go through one thread, which commits together whatever
is waiting, so that a class that saves at once shares one trip to the disk. The instructor's changes
open the exam for themselves, as commands do.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any, NamedTuple, TypeVar

from autograde.exam.records import Paper, now
from autograde.exam.store import Store, open_store
from autograde.exam.written_parts import WrittenParts
from autograde.language import speaking
from autograde.online.answer_lists import AnswerLists
from autograde.online.refusals import Refusal
from autograde.question.model import Posed
from autograde.responses.paper_index import IndexedPapers

T = TypeVar("T")

# A student works on one question at a time, so this serves as many students.
_QUESTIONS_CACHED = 16_384


class _Job(NamedTuple):
    """A write that waits for its turn, and where its result goes."""

    run: Callable[[Store], Any]
    result: Future[Any]


class ServedExam:
    """An exam that is kept open for a service. Call `close` when the service ends.

    `answer_lists` has the written answers, for the marking page.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = Lock()
        # An error in here passes through `open_store`, which gives it a plain message.
        with ExitStack() as stack:
            self._writer = stack.enter_context(open_store(folder))
            self._writer.share(True)
            self.cover = self._writer.exam.cover
            self.language = self._writer.exam.language
            self.is_scannable = self._writer.exam.printing.scannable
            self._stack = stack.pop_all()
        self._readers = self._stack.enter_context(ExitStack())
        self._idle: SimpleQueue[Store] = SimpleQueue()
        # None in this queue tells the writing thread to end.
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._papers: list[Paper] = []
        self._question_ids: list[str] = []
        # By the number of papers.
        self._has_written_parts: dict[int, bool] = {}
        self.answer_lists = AnswerLists(self.papers)
        self._is_closing = False
        self._issued_at = lru_cache(maxsize=_QUESTIONS_CACHED)(self._read_issued)
        self._thread = Thread(target=self._write_all, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Finish the writes that are waiting, and close every connection."""
        self._is_closing = True
        self._jobs.put(None)
        self._thread.join()
        self._readers.close()
        self._writer.share(False)
        self._stack.close()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """Lend a store that gives one unchanging view of the exam."""
        try:
            store = self._idle.get_nowait()
        except Empty:
            with self._lock:
                store = self._readers.enter_context(open_store(self.folder))
        try:
            with store.transaction(writes=False):
                yield store
        finally:
            self._idle.put(store)

    def papers(self, store: Store) -> list[Paper]:
        """Return all papers. They are only ever added, so are reread only if there are more."""
        if len(self._papers) < store.paper_count():
            self._papers = IndexedPapers(store.papers())
        return self._papers

    def allows_practice(self) -> bool:
        """Whether its schedule allows practice just now."""
        with self.reading() as store:
            return store.sittings.schedule().allows_practice(now())

    def has_written_parts(self) -> bool:
        """Whether people mark any part. In a pool, only a paper that is added can change that."""
        with self.reading() as store:
            count = store.paper_count()
            if count not in self._has_written_parts:
                self._has_written_parts[count] = bool(WrittenParts(store).columns)
        return self._has_written_parts[count]

    def issued(self, paper: int, columns: Iterable[str] | None = None) -> list[Posed]:
        """Return a paper's questions as they were issued, or only those with these columns."""
        if not self._question_ids:
            # Every paper has the same ids. Any may supply them, so a damaged one fails alone.
            with self.reading() as store:
                self._question_ids = [posed.id for posed in store.issued(paper)]
        wanted = (
            self._question_ids if columns is None else {each.partition(".")[0] for each in columns}
        )
        return [
            self._issued_at(paper, position)
            for position, question in enumerate(self._question_ids)
            if question in wanted
        ]

    def _read_issued(self, paper: int, position: int) -> Posed:
        with self.reading() as store:
            return store.issued_at(paper, position)

    def write(self, job: Callable[[Store], T]) -> T:
        """Run `job`, and return only once it is on disk. It waits out any other writer.

        What it wrote before it refused with a `Refusal` is kept. After any other error
        nothing is, so it may be run again, and must change nothing but the store.
        """
        result: Future[T] = Future()
        self._jobs.put(_Job(job, result))
        return result.result()

    def _write_all(self) -> None:
        while first := self._jobs.get():
            batch = [first]
            while not self._jobs.empty():
                if (job := self._jobs.get()) is None:
                    self._jobs.put(None)
                    break
                batch.append(job)
            self._commit(batch)

    def _commit(self, batch: list[_Job]) -> None:
        try:
            outcomes = self._run(batch)
        except Exception as error:
            if len(batch) > 1:
                # One by one, so that the job at fault fails alone.
                for job in batch:
                    self._commit([job])
                return
            outcomes = [error]
        for job, outcome in zip(batch, outcomes, strict=True):
            if isinstance(outcome, Exception):
                job.result.set_exception(outcome)
            else:
                job.result.set_result(outcome)

    def _run(self, jobs: list[_Job]) -> list[Any]:
        """Return each job's result or refusal, once one transaction has stored them all."""
        while True:
            try:
                with self._writer.transaction():
                    return [self._outcome(job) for job in jobs]
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or self._is_closing:
                    raise

    def _outcome(self, job: _Job) -> Any:
        try:
            with speaking(self.language):
                return job.run(self._writer)
        except Refusal as refusal:
            return refusal
