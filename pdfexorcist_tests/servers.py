"""Real PostgreSQL, Redis and S3 servers on loopback, for the tests that need one."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=240):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.25)
    return value


def accepts(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


@contextmanager
def running(command, **options):
    """A process that is killed at the end, with all that it started."""
    with subprocess.Popen([str(part) for part in command], **options) as process:
        try:
            yield process
        finally:
            kill_family(process)


def kill_family(process):
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        for member in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()


@contextmanager
def postgres_server():
    """Yields the URL of an empty database."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.skip("PostgreSQL is not installed")
    programs, port = found[-1].parent, free_port()
    # PostgreSQL refuses to run as root, and pytest's own folders are closed to other users.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="exorcist-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -F"
        run("pg_ctl", "-o", options, "-l", f"{folder}/log", "-w", "start")
        try:
            yield f"postgresql://test@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


@contextmanager
def redis_server():
    """Yields its URL."""
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: accepts(port), "Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


class S3Server:
    """SeaweedFS, which can be killed and started again on the same data and ports."""

    KEY, SECRET = "test-key", "test-secret-of-no-value"

    def __init__(self, folder):
        self.program = shutil.which("weed") or shutil.which("weed", path=f"{sys.prefix}/programs/bin")
        if not self.program:
            pytest.skip("SeaweedFS is not installed: `make test` gets it where micromamba is on PATH")
        self.folder, self.process = folder, None
        names = [
            f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        ]
        with ExitStack() as stack:
            probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
            self.ports = {name: probe.getsockname()[1] for name, probe in zip(names, probes, strict=True)}
        self.url = f"http://127.0.0.1:{self.ports['s3.port']}"
        keys = [{"accessKey": self.KEY, "secretKey": self.SECRET}]
        identity = {"name": "test", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def environment(self):
        """With it, a client has no reason to look for an address or for keys anywhere else."""
        return {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ENDPOINT_URL_S3": self.url,
            "AWS_ACCESS_KEY_ID": self.KEY,
            "AWS_SECRET_ACCESS_KEY": self.SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }

    def client(self):
        s3fs = pytest.importorskip("s3fs", reason="the buckets extra is not installed")
        return s3fs.S3FileSystem(
            key=self.KEY, secret=self.SECRET, endpoint_url=self.url, use_listings_cache=False
        )

    def start(self):
        options = self.ports | {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": self.folder,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 16,
            "master.raftHashicorp": "true",
            "volume.max": 100,
            "volume.minFreeSpace": 0,
            "s3.config": self.folder / "s3.json",
            "s3.port.iceberg": 0,
        }
        command = [self.program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        wait_until(self._stores, "the S3 server")

    def _stores(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()[-2000:]
        if accepts(self.ports["s3.port"]):
            with suppress(OSError):
                self.client().makedirs("reports", exist_ok=True)
                self.client().pipe_file("reports/ready", b"yes" * 1000)
                return True
        return False

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@contextmanager
def s3_server():
    """Yields it, with the bucket `reports`, and with the environment set for its clients."""
    with tempfile.TemporaryDirectory(prefix="exorcist-s3-") as folder, pytest.MonkeyPatch.context() as patch:
        server = S3Server(Path(folder))
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        for name, value in server.environment().items():
            patch.setenv(name, value)
        server.client().clear_instance_cache()
        patch.setitem(pytest.importorskip("fsspec").config.conf, "s3", {"endpoint_url": server.url})
        try:
            server.start()
            yield server
        finally:
            server.kill()
