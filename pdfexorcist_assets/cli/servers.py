"""Start and stop the servers behind `exorcist up`."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
import uvicorn

from pdfexorcist_assets.model.errors import UsageError

LOOPBACK = "127.0.0.1"
STOP_SECONDS = 15


def listen(host: str, port: int | None, usual: int) -> socket.socket:
    """On the port that was asked for; else on the usual one, or on any if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, usual), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise UsageError(
            f"Cannot listen on {host}, port {port or usual}: {reason}. Choose another."
        ) from None


def address(host: str, port: int) -> str:
    host = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname()}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def accepts(port: int) -> bool:
    with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
        return True
    return False


@contextmanager
def dagster(
    home: Path, port: int, environment: dict[str, str], log: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """Dagster's UI and daemon. The UI has no login and can launch code, so it stays on loopback."""
    command = [sys.executable, "-m", "dagster", "dev", "-m", "pdfexorcist_assets.definitions"]
    command += ["--host", LOOPBACK, "--port", str(port), "--log-level", "warning"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        yield process
    finally:
        _stop(process)


def reload_definitions(port: int) -> None:
    """In the background. If it fails, the UI's own button does the same."""

    def ask() -> None:
        query = {"query": "mutation { reloadWorkspace { __typename } }"}
        with suppress(httpx.HTTPError):
            httpx.post(f"{address(LOOPBACK, port)}/graphql", json=query, timeout=None, trust_env=False)

    threading.Thread(target=ask, daemon=True).start()


@contextmanager
def serving(app: Any, listener: socket.socket) -> Iterator[threading.Thread]:
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join(STOP_SECONDS)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Runs in progress are ended too. They lose nothing, and are taken up at the next start."""
    family: list[psutil.Process] = []
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(STOP_SECONDS)
    process.kill()
    process.wait()
    for child in family:
        with suppress(psutil.NoSuchProcess):
            child.kill()
