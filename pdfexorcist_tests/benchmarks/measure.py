"""Run a command and measure all of its processes."""

import contextlib
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared"
EXORCIST = Path(sys.executable).with_name("exorcist")


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds, children included
    wall: float  # seconds
    megabytes: float  # the peak of the largest process


def measure(*command, ok=(0, 1)):
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    with contextlib.suppress(ChildProcessError):
        process.wait()
    if os.waitstatus_to_exitcode(status) not in ok:
        sys.exit(f"failed: {' '.join(map(str, command[:4]))} …")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def extract(files, out, *options):
    return measure(EXORCIST, "extract", *files, "--format", "json", "--out", out, *options)


def report(work, ratio, target):
    print(f"{work:<68}{ratio:>8.2f}   target {target}", flush=True)
