from pathlib import Path

import pytest
from hypothesis import settings

from pdfexorcist_assets.engines import registry
from pdfexorcist_tests.samples.permits import draw_permits

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real test sets beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "sets").is_dir():
        pytest.skip("the real test sets are not in ../shared")
    return folder


@pytest.fixture
def permits(tmp_path):
    return draw_permits(tmp_path / "permits.pdf")


@pytest.fixture
def plug_ins():
    """Forget the engines that a test registers."""
    before = dict(registry.all_engines())
    yield
    registry.ENGINES.clear()
    registry.ENGINES.update(before)
