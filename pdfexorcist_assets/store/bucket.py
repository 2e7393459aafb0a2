"""Object storage through fsspec, with its many errors as one. Credentials come from the environment alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pdfexorcist_assets.model.errors import ExorcistError

# s3fs would try for minutes. Whoever calls this tries again later.
S3_PATIENCE = {"connect_timeout": 10, "read_timeout": 60, "retries": {"total_max_attempts": 2}}
S3_TRIES = 2


class BucketError(ExorcistError):
    """The storage cannot be reached, or refused."""


@contextmanager
def opened(url: str) -> Iterator[tuple[Any, str]]:
    """Yields the file system, and the address's path in it."""
    try:
        import fsspec

        options: dict[str, Any] = {"use_listings_cache": False}
        if url.startswith("s3://"):
            options["config_kwargs"] = S3_PATIENCE | fsspec.config.conf.get("s3", {}).get("config_kwargs", {})
        storage, path = fsspec.url_to_fs(url, **options)
        if url.startswith("s3://"):
            storage.retries = S3_TRIES
        yield storage, path.rstrip("/")
    except ImportError:
        raise BucketError(
            "it needs more packages: pip install 'pdfexorcist-assets[buckets]', and gcsfs or adlfs for "
            "Google's or Azure's storage"
        ) from None
    except ExorcistError:
        raise
    except Exception as error:  # each storage's library has errors of its own, with no common base
        raise BucketError(_cause(error)) from None


def _cause(error: Exception) -> str:
    """Without the user, password or signature of any address in it."""
    text = (str(error).strip() or type(error).__name__).splitlines()[0]
    if isinstance(error, FileNotFoundError):
        text = f"there is no such bucket or file ({text})"
    return re.sub(r"(?<=//)[^/\s]*@|\?[^\s\"']*", "", text).rstrip(".")
