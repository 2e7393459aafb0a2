"""One file from the web: conditionally, with retries and limits, under a name that is safe to store."""

import re
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import collapse_rfc2231_value
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from pdfexorcist_assets.model.document import IMAGE_SUFFIXES, WORKBOOK_SUFFIXES
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.store.addresses import shown
from pdfexorcist_assets.store.pacing import LONGEST_WAIT_SECONDS, ClosedError, Pacing, asked_wait

TRIES = 4
PASSING = (408, 425, 429, 500, 502, 503, 504)
FIRST_WAIT_SECONDS = 1
SILENCE_SECONDS = 30
WHOLE_SECONDS = 1800  # for a server that drips
NAME_BYTES = 150
SUFFIXES = (".pdf", ".csv", ".tsv", *WORKBOOK_SUFFIXES, *IMAGE_SUFFIXES)
SIGNATURES = {
    b"%PDF-": ".pdf",
    b"\xd0\xcf\x11\xe0": ".xls",
    b"\x89PNG": ".png",
    b"\xff\xd8\xff": ".jpg",
    b"II*\0": ".tiff",
    b"MM\0*": ".tiff",
}


class DownloadError(UnreadableError):
    """The address gave no document."""


class _PassingFault(Exception):
    """Another try may succeed, after the seconds that the server asked for, if it did."""

    def __init__(self, cause: str, asked: float | None = None) -> None:
        super().__init__(cause)
        self.asked = asked


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    url: str  # after redirects
    content_type: str
    conditions: dict[str, str]  # headers that ask for it again only if it has changed


@contextmanager
def web_client() -> Iterator[httpx.Client]:
    pacing = Pacing()
    with httpx.Client(
        follow_redirects=True,
        timeout=SILENCE_SECONDS,
        headers={"User-Agent": "pdfexorcist-assets"},
        event_hooks={"request": [pacing.before], "response": [pacing.after]},
    ) as client:
        yield client


def download(
    client: httpx.Client, url: str, target: Path, most_mb: int, conditions: dict[str, str] | None = None
) -> Download | None:
    """None if the server says that it has not changed."""
    retrying = Retrying(
        retry=retry_if_exception_type(_PassingFault),
        stop=stop_after_attempt(TRIES),
        wait=_wait,
        sleep=time.sleep,
        reraise=True,
    )
    try:
        return retrying(_attempt, client, url, target, most_mb, conditions)
    except _PassingFault as fault:
        raise _failure(url, fault) from None


def _wait(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "asked", None)
    return FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1) if asked is None else asked


def _attempt(
    client: httpx.Client, url: str, target: Path, most_mb: int, conditions: dict[str, str] | None
) -> Download | None:
    try:
        with client.stream("GET", url, headers=conditions) as response:
            if response.status_code == 304 and conditions:
                return None
            if response.status_code == 200:
                _save(response, target, most_mb)
                return _described(response, target)
    except (
        httpx.InvalidURL,
        httpx.UnsupportedProtocol,
        httpx.TooManyRedirects,
        UnicodeError,
        ClosedError,
    ) as error:
        raise _failure(url, error) from None
    except httpx.TimeoutException:
        raise _PassingFault("the server did not answer in time") from None
    except httpx.HTTPError as error:
        raise _PassingFault(str(error)) from None
    cause, asked = (
        f"the server answered {response.status_code} {response.reason_phrase}",
        asked_wait(response),
    )
    if response.status_code not in PASSING:
        raise _failure(url, cause)
    if asked and asked > LONGEST_WAIT_SECONDS:
        raise _failure(url, f"{cause}, and asks to wait {asked:.0f} s")
    raise _PassingFault(cause, asked)


def _failure(url: str, cause: object) -> DownloadError:
    return DownloadError(f"{shown(url)} was not downloaded: {str(cause).rstrip('.')}.")


def _save(response: httpx.Response, target: Path, most_mb: int) -> None:
    url, deadline = shown(str(response.url)), time.monotonic() + WHOLE_SECONDS
    too_large = DownloadError(f"{url} is larger than {most_mb} MB. Raise the limit file_mb if that is right.")
    declared = response.headers.get("Content-Length", "")
    if declared.isdecimal() and int(declared) > most_mb * 1e6:
        raise too_large
    with target.open("wb") as file:
        for chunk in response.iter_bytes():
            file.write(chunk)
            if file.tell() > most_mb * 1e6:
                raise too_large
            if time.monotonic() > deadline:
                raise DownloadError(f"{url} was still arriving after {WHOLE_SECONDS} s.")


def _described(response: httpx.Response, body: Path) -> Download:
    content_type = response.headers.get("Content-Type", "")
    given = _given_name(response.headers.get("Content-Disposition", ""))
    validators = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
    return Download(
        file_name(given or unquote(urlsplit(str(response.url)).path.rstrip("/")), body, content_type),
        str(response.url),
        content_type,
        {ask: response.headers[told] for ask, told in validators.items() if told in response.headers},
    )


def _given_name(disposition: str) -> str:
    """`filename*` wins over `filename`, which stands beside it for old browsers (RFC 6266, 4.3)."""
    headers = Message()
    headers["Content-Type"] = f"disposition; {disposition}"
    names = [value for key, value in headers.get_params() or () if key.lower() == "filename"]
    extended = (collapse_rfc2231_value(name) for name in names if isinstance(name, tuple))
    return next(extended, "") or unquote(next((name for name in names if isinstance(name, str)), ""))


def file_name(given: str, body: Path, content_type: str = "") -> str:
    """With a suffix by its content, where it has none. Servers often call every file an octet stream."""
    with body.open("rb") as file:
        start = file.read(128)
    if start.startswith(b"PK"):
        given = re.sub(r"(?i)\.zip$", "", given)
        if _is_archive(body):
            return str(Path(safe_name(given, ".zip")).with_suffix(".zip"))
        return safe_name(given, ".ods" if b"opendocument" in start else ".xlsx")
    by_content = (suffix for signature, suffix in SIGNATURES.items() if start.startswith(signature))
    return safe_name(given, next(by_content, ".tsv" if "tab-separated" in content_type.lower() else ".csv"))


def _is_archive(body: Path) -> bool:
    """Of files, and not the parts of one office document."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(body) as archive:
        return not {"[Content_Types].xml", "xl/workbook.xml", "mimetype"} & set(archive.namelist())
    return False


def safe_name(given: str, suffix: str) -> str:
    """One plain, visible part of a path. `suffix` is added unless it ends like a document already."""
    name = re.sub(r"[^\w.()+ -]+", "_", re.split(r"[/\\]", given)[-1]).strip(" .-")
    stem, own = Path(name).stem, Path(name).suffix.lower()
    if own in SUFFIXES:
        name, suffix = stem, own
    return (name.encode()[:NAME_BYTES].decode(errors="ignore") or "download") + suffix
