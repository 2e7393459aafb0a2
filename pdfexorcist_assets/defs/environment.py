"""What the definitions take from the environment, read when it is needed."""

import os
from pathlib import Path

from pdfexorcist_assets.groups.links import REVIEW_PORT


def data_folder() -> Path:
    return Path(os.environ.get("EXORCIST_DATA") or "data").absolute()


def review_url() -> str:
    return os.environ.get("EXORCIST_REVIEW_URL") or f"http://127.0.0.1:{REVIEW_PORT}"
