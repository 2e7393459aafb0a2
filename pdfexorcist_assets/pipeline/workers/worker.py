"""The process in which engines run. It says which engine is at work, so that a crash or a hang has a name."""

import gc
import os
import pickle
import sys
import traceback
from typing import BinaryIO

import msgspec

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.engine_runner import EngineRunner
from pdfexorcist_assets.pipeline.page_task import run_task
from pdfexorcist_assets.pipeline.workers.tasks import Fault, GuardedCall, PageResult, PageTask

# Allocations between collections. A page makes tens of thousands of objects and hardly any cycles.
COLLECT_EVERY = 100_000


class Worker:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._runner: EngineRunner | None = None
        self._runner_for: object = None

    def send(self, kind: str, content: object = None) -> None:
        pickle.dump((kind, content), self._answers)
        self._answers.flush()

    def do(self, task: GuardedCall | PageTask) -> None:
        try:
            if isinstance(task, GuardedCall):
                self.send("answer", task.work())
            else:
                runner = self._runner_of(task)
                for number in task.numbers:
                    self.send("answer", msgspec.msgpack.encode(_page_result(runner, task, number)))
        except ExorcistError as error:
            self.send("error", error)
        except Exception as error:
            traceback.print_exc()
            self.send("error", Fault(f"{type(error).__name__}: {error}"))
        else:
            self.send("done")

    def _runner_of(self, task: PageTask) -> EngineRunner:
        """The last document stays open, since a long one arrives a few pages at a time."""
        purpose = task.document, task.settings, task.engines, task.cache
        if self._runner is None or purpose != self._runner_for:
            if self._runner:
                self._runner.close()
            self._runner = EngineRunner(*purpose, announce=lambda engine: self.send("engine", engine))
            self._runner_for = purpose
        self._runner.lost = task.lost
        return self._runner


def _page_result(runner: EngineRunner, task: PageTask, number: int) -> PageResult:
    try:
        return run_task(runner, task, number)
    except ExorcistError:
        raise
    except Exception as error:
        traceback.print_exc()
        message = f"Page {number} could not be processed ({type(error).__name__}: {error})."
        return PageResult(number, problems=(Problem("unreadable_page", message, page=number),))


def main() -> None:
    # Libraries print, so the answers get a descriptor of their own.
    worker = Worker(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    gc.freeze()
    gc.set_threshold(COLLECT_EVERY)
    worker.send("ready")
    while True:
        try:
            task = pickle.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)  # nothing is unsaved, and unloading the libraries takes longer than a page
        worker.do(task)
