"""Start a worker process, watch it, and end it when an engine hangs or eats memory."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO, Any

import cloudpickle
import psutil

from pdfexorcist_assets.model.errors import ExorcistError
from pdfexorcist_assets.pipeline.workers.tasks import GuardedCall, PageTask

WATCH_SECONDS = 0.2
PROGRAMS_SECONDS = 1  # between looks for the programs that a worker runs, since each lists every process
START_SECONDS = 300
# Work is spread by page, so threads inside the libraries would only compete for the same cores.
ONE_THREAD = dict.fromkeys(
    ("OMP_THREAD_LIMIT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "ORT_INTRA_OP_NUM_THREADS"), "1"
)
# Each page needs large buffers again, which glibc would otherwise hand back and fault in anew.
KEEP_BUFFERS = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
# The caller's import path comes first, so that the worker finds the same package and the same plug-ins.
WORKER = "pdfexorcist_assets.pipeline.workers.worker"
PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {WORKER} import main; main()"


class WorkerLost(Exception):
    def __init__(self, engine: str | None, cause: str) -> None:
        super().__init__(cause)
        self.engine, self.cause = engine, cause


class _Relay:
    """A worker's messages. Which engine is at work changes often, and is noted without waking anyone."""

    def __init__(self) -> None:
        self.messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self.engine: str | None = None
        self.heard = 0.0

    def listen(self, answers: IO[bytes]) -> None:
        with answers, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, content = pickle.load(answers)
                self.heard = time.monotonic()
                if kind == "engine":
                    self.engine = content
                else:
                    self.messages.put((kind, content))
        self.messages.put(("ended", None))


class Supervisor:
    """One worker, started when it is needed and again after each loss. For one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._relay = _Relay()
        self._ready = False

    def start(self) -> "subprocess.Popen[bytes]":
        if self._process is not None and self._process.poll() is not None:
            self.stop()
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-c", PROGRAM, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if os.environ.get("EXORCIST_DEBUG") else subprocess.DEVNULL,
                env=KEEP_BUFFERS | os.environ | ONE_THREAD,
            )
            self._relay, self._ready = _Relay(), False
            threading.Thread(target=self._relay.listen, args=(self._process.stdout,), daemon=True).start()
        return self._process

    def run(self, task: GuardedCall | PageTask) -> Iterator[Any]:
        """The answers to a task. Raises WorkerLost, with the engine that was at work."""
        process, finished = self.start(), False
        try:
            self._await_start()
            assert process.stdin
            with contextlib.suppress(BrokenPipeError):  # its end is reported below
                process.stdin.write(cloudpickle.dumps(task))
                process.stdin.flush()
            for kind, content in self._watch(process, task):
                if kind == "answer":
                    yield content
                    continue
                finished = True
                if kind == "error":
                    raise content
                return
        finally:
            if not finished:
                self.stop()

    def _await_start(self) -> None:
        if self._ready:
            return
        with contextlib.suppress(queue.Empty):
            self._ready = self._relay.messages.get(timeout=START_SECONDS)[0] == "ready"
        if not self._ready:
            raise ExorcistError("The reading process did not start. Set EXORCIST_DEBUG=1 to see why.")

    def _watch(
        self, process: "subprocess.Popen[bytes]", task: GuardedCall | PageTask
    ) -> Iterator[tuple[str, Any]]:
        limits, relay = task.settings.limits, self._relay
        began = listed = time.monotonic()
        while True:
            try:
                kind, content = relay.messages.get(timeout=WATCH_SECONDS)
            except queue.Empty:
                now = time.monotonic()
                if now - max(began, relay.heard) > limits.page_seconds:
                    cause = f"took more than {limits.page_seconds:g} s (limit page_seconds)"
                    raise WorkerLost(relay.engine, cause) from None
                listed = now if now - listed >= PROGRAMS_SECONDS else listed
                if _megabytes(_family(process, programs=listed == now)) > limits.memory_mb:
                    cause = f"took more than {limits.memory_mb} MB (limit memory_mb)"
                    raise WorkerLost(relay.engine, cause) from None
                continue
            if kind == "ended":
                raise WorkerLost(relay.engine, f"crashed its process (exit status {process.wait()})")
            yield kind, content
            began = time.monotonic()

    def stop(self, gently: bool = False) -> None:
        """End the worker and the programs that it runs. An idle one ends by itself when its input closes."""
        process, self._process = self._process, None
        if process is None:
            return
        if not (gently and self._ready):
            for member in _family(process):
                with contextlib.suppress(psutil.Error):
                    member.kill()
        assert process.stdin
        with contextlib.suppress(OSError):
            process.stdin.close()
        process.wait()


def _family(process: "subprocess.Popen[bytes]", programs: bool = True) -> list[psutil.Process]:
    if process.poll() is None:
        with contextlib.suppress(psutil.Error):
            worker = psutil.Process(process.pid)
            return [worker, *worker.children(recursive=True)] if programs else [worker]
    return []


def _megabytes(family: list[psutil.Process]) -> float:
    total = 0
    for member in family:
        with contextlib.suppress(psutil.Error):
            total += member.memory_info().rss
    return total / 1e6
