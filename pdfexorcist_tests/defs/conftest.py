from contextlib import nullcontext

import dagster as dg
import pytest

from pdfexorcist_assets import build_definitions
from pdfexorcist_assets.defs.instance import open_instance
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_tests.defs.daemon import Daemon
from pdfexorcist_tests.group_folder import GroupFolder


@pytest.fixture(scope="session")
def warm_session(tmp_path_factory):
    with Session(cache=tmp_path_factory.mktemp("cache")) as session:
        yield session


@pytest.fixture
def folder(tmp_path, warm_session, monkeypatch):
    """Its runs share one warm session, since starting a worker costs more than reading a sample."""
    monkeypatch.setenv("EXORCIST_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    for module in ("defs.resources", "defs.automation", "cli.commands.run", "cli.commands.retire"):
        monkeypatch.setattr(
            f"pdfexorcist_assets.{module}.open_session", lambda *_, **__: nullcontext(warm_session)
        )
    return GroupFolder(tmp_path / "data", warm_session)


@pytest.fixture
def daemon(folder):
    """On the instance that `exorcist run` writes to."""
    with open_instance(folder.data) as instance:
        yield Daemon(build_definitions(folder.data), instance)


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance
