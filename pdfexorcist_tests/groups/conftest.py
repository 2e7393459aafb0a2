import pytest

from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_tests.group_folder import GroupFolder


@pytest.fixture(scope="session")
def warm_session(tmp_path_factory):
    with Session(cache=tmp_path_factory.mktemp("cache")) as session:
        yield session


@pytest.fixture
def folder(tmp_path, warm_session):
    return GroupFolder(tmp_path / "data", warm_session)


@pytest.fixture
def twin(tmp_path, warm_session):
    """A second data folder, for the undisturbed run."""
    return GroupFolder(tmp_path / "twin", warm_session)
