"""Run a command and measure all of its processes."""

import contextlib
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

SHARED = Path(__file__).parents[3] / "shared"
EXORCIST = Path(sys.executable).with_name("exorcist")
# An installed package has its bytecode. Without it every process would compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds, children included
    wall: float  # seconds
    megabytes: float  # the peak of the largest process


def measure(*command, ok=(0, 1), **options):
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], **{"stdout": subprocess.DEVNULL} | options)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    with contextlib.suppress(ChildProcessError):
        process.wait()
    if os.waitstatus_to_exitcode(status) not in ok:
        sys.exit(f"failed: {' '.join(map(str, command[:4]))} …")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def cpu_of(work):
    """The CPU seconds of a call in this process, with those of its living workers and their programs."""

    def so_far():
        return time.process_time() + sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children())

    before = so_far()
    work()
    return so_far() - before


def extract(files, out, *options):
    return measure(EXORCIST, "extract", *files, "--format", "json", "--out", out, *options)


def report(work, ratio, target):
    print(f"{work:<68}{ratio:>8.2f}   target {target}", flush=True)
