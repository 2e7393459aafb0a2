"""One file from the web: conditionally, with retries and limits, under a name that is safe to store."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx

from pdfexorcist_assets.model.errors import UnreadableError

TRIES = 4
PASSING = (408, 425, 429, 500, 502, 503, 504)
FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 120
SILENCE_SECONDS = 30
WHOLE_SECONDS = 1800  # for a server that drips
NAME_BYTES = 150
SUFFIXES = (".pdf", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".png", ".jpg", ".jpeg", ".tif", ".tiff")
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


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    url: str  # after redirects
    charset: str
    conditions: dict[str, str]  # headers that ask for it again only if it has changed


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def shown(url: str) -> str:
    """Without a password."""
    return re.sub(r"(?<=//)[^/]*@", "", url, count=1)


@contextmanager
def web_client() -> Iterator[httpx.Client]:
    headers = {"User-Agent": "pdfexorcist-assets"}
    with httpx.Client(follow_redirects=True, timeout=SILENCE_SECONDS, headers=headers) as client:
        yield client


def download(
    client: httpx.Client, url: str, target: Path, most_mb: int, conditions: dict[str, str] | None = None
) -> Download | None:
    """None if the server says that it has not changed."""
    for attempt in range(TRIES):
        wait: float = FIRST_WAIT_SECONDS * 2**attempt
        try:
            with client.stream("GET", url, headers=conditions) as response:
                if response.status_code == 304 and conditions:
                    return None
                if response.status_code == 200:
                    _save(response, target, most_mb)
                    return _described(response, target)
                cause = f"the server answered {response.status_code} {response.reason_phrase}"
                wait = _asked_wait(response, wait)
                if response.status_code not in PASSING:
                    break
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects, UnicodeError) as error:
            cause = str(error)
            break
        except httpx.HTTPError as error:
            cause = (
                "the server did not answer in time"
                if isinstance(error, httpx.TimeoutException)
                else str(error)
            )
        if wait > LONGEST_WAIT_SECONDS:
            cause += f", and asks to wait {wait:.0f} s"
            break
        if attempt < TRIES - 1:
            time.sleep(wait)
    raise DownloadError(f"{shown(url)} was not downloaded: {cause.rstrip('.')}.")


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


def _asked_wait(response: httpx.Response, otherwise: float) -> float:
    asked = response.headers.get("Retry-After", "").strip()
    try:
        if asked.isdecimal():
            return float(asked)
        return max(0, (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return otherwise


def _described(response: httpx.Response, body: Path) -> Download:
    headers = Message()
    for name in ("Content-Type", "Content-Disposition"):
        headers[name] = response.headers.get(name, "")
    given = headers.get_filename() or unquote(urlsplit(str(response.url)).path.rstrip("/"))
    validators = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
    return Download(
        safe_name(given, _suffix(headers.get_content_type(), body)),
        str(response.url),
        response.encoding or "utf-8",
        {ask: response.headers[told] for ask, told in validators.items() if told in response.headers},
    )


def _suffix(media_type: str, body: Path) -> str:
    """For an address that does not end like a document. Servers often call every file an octet stream."""
    with body.open("rb") as file:
        start = file.read(128)
    if start.startswith(b"PK"):
        return ".ods" if b"opendocument" in start else ".xlsx"
    by_content = (suffix for signature, suffix in SIGNATURES.items() if start.startswith(signature))
    return next(by_content, ".tsv" if media_type == "text/tab-separated-values" else ".csv")


def safe_name(given: str, suffix: str) -> str:
    """One plain, visible part of a path. `suffix` is added unless it ends like a document already."""
    name = re.sub(r"[^\w.()+ -]+", "_", re.split(r"[/\\]", given)[-1]).strip(" .-")
    stem, own = Path(name).stem, Path(name).suffix.lower()
    if own in SUFFIXES:
        name, suffix = stem, own
    return (name.encode()[:NAME_BYTES].decode(errors="ignore") or "download") + suffix
