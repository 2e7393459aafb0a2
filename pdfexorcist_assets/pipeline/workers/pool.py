"""Spread pages over worker processes, and go on without an engine that hung or crashed."""

import contextlib
import queue
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import msgspec

from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.engine_runner import EVERY_PAGE
from pdfexorcist_assets.pipeline.sharing import share
from pdfexorcist_assets.pipeline.workers.supervisor import Supervisor, WorkerLost
from pdfexorcist_assets.pipeline.workers.tasks import Fault, GuardedCall, PageResult, PageTask

MOST_PAGES_A_TASK = 32
TASKS_A_WORKER = 2  # into which the pages that are left would divide
LOSSES_TO_GIVE_UP = 3  # pages of one document on which an engine hung or crashed

Progress = Callable[[int, int], None]
_DECODER = msgspec.msgpack.Decoder(PageResult)


class Pool:
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._all = [Supervisor() for _ in range(jobs)]
        # Last in, first out: a further process starts only when the others are busy.
        self._idle: queue.LifoQueue[Supervisor] = queue.LifoQueue()
        for supervisor in reversed(self._all):
            self._idle.put(supervisor)
        self.closed = False

    def warm(self) -> None:
        """Start the first two workers, which load their libraries while the caller does something else."""
        with contextlib.ExitStack() as held:
            for _ in range(min(self.jobs, 2)):
                held.enter_context(self._supervisor()).start()

    def close(self) -> None:
        self.closed = True
        all_idle = self._idle.qsize() == self.jobs
        for supervisor in self._all:
            supervisor.stop(gently=all_idle)

    @contextlib.contextmanager
    def _supervisor(self) -> Iterator[Supervisor]:
        supervisor = self._idle.get()
        try:
            if self.closed:
                raise RuntimeError("The session is closed.")
            yield supervisor
        finally:
            self._idle.put(supervisor)

    def call(self, task: GuardedCall, name: str) -> Any:
        """`name` is that of the file, for the message."""
        with self._supervisor() as supervisor:
            try:
                [answer] = supervisor.run(task)
            except WorkerLost as lost:
                raise UnreadableError(f"{name} cannot be read: opening it {lost.cause}.") from None
            except Fault as fault:
                raise UnreadableError(f"{name} cannot be read ({fault}).") from None
        return answer

    def read_pages(self, task: PageTask, progress: Progress | None = None) -> list[PageResult]:
        """One answer for each page of the task, in order."""
        lost: dict[tuple[str, int], str] = {}
        answers: dict[int, PageResult] = {}

        def keep(answer: PageResult) -> None:
            answers[answer.number] = answer
            if progress:
                progress(len(answers), len(task.numbers))

        def finish(numbers: Sequence[int]) -> None:
            while left := tuple(number for number in numbers if number not in answers):
                try:
                    with self._supervisor() as supervisor:
                        for packed in supervisor.run(replace(task, numbers=left, lost=dict(lost))):
                            keep(unpacked(packed))
                except WorkerLost as loss:
                    number = next((number for number in left if number not in answers), None)
                    if number is not None and loss.engine:
                        _strike(lost, loss.engine, number, loss.cause)
                    elif number is not None:
                        message = f"Page {number} could not be processed: it {loss.cause}."
                        keep(PageResult(number, problems=(Problem("unreadable_page", message, page=number),)))

        if self.jobs == 1 or len(task.numbers) < 2:
            finish(task.numbers)
        else:
            threads = ThreadPoolExecutor(self.jobs)
            try:
                list(threads.map(finish, _runs(task.numbers, self.jobs)))
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
        return [answers[number] for number in task.numbers]


def _runs(numbers: tuple[int, ...], jobs: int) -> Iterator[tuple[int, ...]]:
    """Ever shorter towards the end, so that the workers finish together."""
    while numbers:
        length = max(1, min(MOST_PAGES_A_TASK, len(numbers) // (jobs * TASKS_A_WORKER)))
        yield numbers[:length]
        numbers = numbers[length:]


def unpacked(packed: bytes) -> PageResult:
    answer = _DECODER.decode(packed)
    share(answer.grids)
    return answer


def _strike(lost: dict[tuple[str, int], str], engine: str, number: int, cause: str) -> None:
    lost[engine, number] = cause
    if Counter(name for name, _ in list(lost))[engine] >= LOSSES_TO_GIVE_UP:
        lost[engine, EVERY_PAGE] = f"was not asked again after it {cause}"
