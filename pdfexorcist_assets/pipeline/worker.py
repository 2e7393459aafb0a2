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
from pdfexorcist_assets.pipeline.desk import Desk
from pdfexorcist_assets.pipeline.study import study
from pdfexorcist_assets.pipeline.tasks import Call, Fault, Studied, Study

# Allocations between collections. A page makes tens of thousands of objects and hardly any cycles.
COLLECT_EVERY = 100_000


class Worker:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._desk: Desk | None = None
        self._desk_for: object = None

    def send(self, kind: str, content: object = None) -> None:
        pickle.dump((kind, content), self._answers)
        self._answers.flush()

    def do(self, task: Call | Study) -> None:
        try:
            if isinstance(task, Call):
                self.send("answer", task.work())
            else:
                desk = self._desk_of(task)
                for number in task.numbers:
                    self.send("answer", msgspec.msgpack.encode(_studied(desk, task, number)))
        except ExorcistError as error:
            self.send("error", error)
        except Exception as error:
            traceback.print_exc()
            self.send("error", Fault(f"{type(error).__name__}: {error}"))
        else:
            self.send("done")

    def _desk_of(self, task: Study) -> Desk:
        """The last document stays open, since a long one arrives a few pages at a time."""
        purpose = task.document, task.settings, task.engines, task.cache
        if self._desk is None or purpose != self._desk_for:
            if self._desk:
                self._desk.close()
            self._desk = Desk(*purpose, announce=lambda engine: self.send("engine", engine))
            self._desk_for = purpose
        self._desk.lost = task.lost
        return self._desk


def _studied(desk: Desk, task: Study, number: int) -> Studied:
    try:
        return study(desk, task, number)
    except ExorcistError:
        raise
    except Exception as error:
        traceback.print_exc()
        message = f"Page {number} could not be processed ({type(error).__name__}: {error})."
        return Studied(number, problems=(Problem("unreadable_page", message, page=number),))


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
