from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real test sets beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "sets").is_dir():
        pytest.skip("the real test sets are not in ../shared")
    return folder
