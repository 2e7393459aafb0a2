"""The links on a publisher's web page."""

import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin

import httpx

from pdfexorcist_assets.model.recipe_source import Source
from pdfexorcist_assets.store.download import DownloadError, download, is_url, shown

PAGE_MB = 20
MOST_LINKS = 2000


def linked(client: httpx.Client, source: Source, scratch: Path) -> list[str]:
    """The addresses of the links that match. The page is downloaded to `scratch`."""
    page = download(client, source.url, scratch, PAGE_MB)
    assert page and source.links
    links = _Links(page.url)
    links.feed(scratch.read_text(page.charset, errors="replace"))
    pattern = re.compile(source.links, re.IGNORECASE)
    urls = [
        url
        for url, text in links.found.items()
        if is_url(url) and (pattern.search(unquote(url)) or pattern.search(" ".join(text.split())))
    ]
    if not 0 < len(urls) <= MOST_LINKS:
        raise DownloadError(
            f"{len(urls)} of the {len(links.found)} links on {shown(source.url)} match {source.links!r}. "
            f"From 1 to {MOST_LINKS} must: look at the page, and mend `links`."
        )
    return urls


class _Links(HTMLParser):
    """The text of each link, by its whole address."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self.found: dict[str, str] = {}
        self._base, self._open = base, ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("a", "base") and (href := dict(attrs).get("href")):
            try:
                url = urldefrag(urljoin(self._base, href.strip())).url
            except ValueError:
                return
            if tag == "base":
                self._base = url
            else:
                self._open = url
                self.found.setdefault(url, "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._open = ""

    def handle_data(self, data: str) -> None:
        if self._open:
            self.found[self._open] += data
