"""The links on a publisher's web page, as a browser finds them."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin

import httpx

from pdfexorcist_assets.model.recipe_source import Source
from pdfexorcist_assets.store.addresses import is_url, shown, with_login, without_password
from pdfexorcist_assets.store.download import Download, DownloadError, download

PAGE_MB = 20
MOST_LINKS = 2000


def linked(client: httpx.Client, source: Source, scratch: Path) -> list[str]:
    """The addresses of the links that match. The page is downloaded to `scratch`."""
    page = download(client, source.url, scratch, PAGE_MB)
    assert page and source.links
    links = _links(page, scratch.read_bytes())
    pattern = re.compile(source.links, re.IGNORECASE)
    urls = [
        with_login(url, source.url)
        for url, text in links.items()
        if is_url(url) and (pattern.search(unquote(url)) or pattern.search(" ".join(text.split())))
    ]
    if not 0 < len(urls) <= MOST_LINKS:
        raise DownloadError(
            f"{len(urls)} of the {len(links)} links on {shown(source.url)} match {source.links!r}. "
            f"From 1 to {MOST_LINKS} must: look at the page, and mend `links`."
        )
    return urls


def _links(page: Download, content: bytes) -> dict[str, str]:
    """The text of each link, by its whole address. Python's own parser reads `&region=` as `®ion=`."""
    from selectolax.lexbor import LexborHTMLParser
    from w3lib.encoding import html_to_unicode
    from w3lib.url import safe_url_string

    encoding, text = html_to_unicode(page.content_type, content)
    tree, base = LexborHTMLParser(text), without_password(page.url)
    with suppress(ValueError):
        base = urljoin(base, next((n.attributes["href"] or "" for n in tree.css("base[href]")), "").strip())
    links: dict[str, str] = defaultdict(str)
    for link in tree.css("a[href]"):
        with suppress(ValueError):
            if href := (link.attributes["href"] or "").strip():
                url = urldefrag(urljoin(base, href)).url
                # A query is sent in the page's own encoding.
                in_query = encoding if not encoding.startswith("utf") else "utf-8"
                links[url if url.isascii() else safe_url_string(url, in_query)] += link.text()
    return links
